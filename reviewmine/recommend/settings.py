"""The options of `recommend`."""

from dataclasses import dataclass
from typing import Any

from reviewmine.settings import Options, ReadSettings, encoder, one_of, option, text, whole

MODELS = {
    "blend": "the single models together, weighed on validation rows",
    "popular": "the most rated items; predicts the mean rating",
    "trending": "the items with the most good ratings, recent ones counting most",
    "biases": "the mean, plus how each user rates and each item is rated",
    "keywords": "what users who write with the same keywords rated highly",
    "content": "likeness of title, author and category",
    "neural": "neural collaborative filtering",
    "graph": "a walk from the user's items, through their raters, to other items",
    "implicit": "matrix factorisation of who rated what (ALS)",
    "ridge": "closed-form item-to-item ridge regression (EASE)",
}
BASELINES = ("popular", "trending", "biases")


@dataclass(frozen=True)
class RecommendSettings(ReadSettings):
    """The options of `recommend train`."""

    model: str = option(
        "blend", one_of(*MODELS), f"one of {', '.join(MODELS)} (default: blend)", "NAME"
    )
    split: str | None = option(
        None,
        one_of("time", "random"),
        "hold out the latest fifth, or a random one (default: time, if there are dates)",
        "time|random",
    )
    item_id_column: str | None = option(None, text, "the column of ids in --items", "NAME")
    item_title_column: str | None = option(None, text, "the column of items' titles", "NAME")
    item_author_column: str | None = option(None, text, "the column of authors or brands", "NAME")
    item_category_column: str | None = option(None, text, "the column of categories", "NAME")
    encoder: Any = option(
        None, encoder, "a sentence-transformers model for items' details, or none", "NAME"
    )
    device: str | None = option(None, text, "the encoder's device (default: a GPU if any)", "NAME")


@dataclass(frozen=True)
class Query(Options):
    """What is asked of a trained recommender."""

    k: int = option(10, whole(1), "how many items")
    model: str | None = option(None, one_of(*MODELS), "one of the models inside a blend")
