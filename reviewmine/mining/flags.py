"""Flag grave reports, requests, and remarks on other products. No star rating is looked at."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit

from reviewmine.encoders import Vectors, unit
from reviewmine.ids import GRAVE, OTHER_PRODUCT, REQUEST
from reviewmine.mining.brands import masked, mentions, names_in
from reviewmine.mining.detectors import KINDS, ByMeaning, detect
from reviewmine.mining.heads import linear
from reviewmine.mining.language import looks_foreign
from reviewmine.mining.points import Opinions
from reviewmine.mining.topic_model import Mask, Rows, Sentences, TopicModel

# Log-odds. These, and the weights below, were fitted to model-labelled clauses.
_GRAVE = 0.6
_OTHER = 0.6
_REQUEST, _PLAIN_REQUEST = 0.3, 1.5
_SURELY_OTHER = 2.0
_IN_QUESTION = -5.0
_STORY = 4.0  # The sum of the signs of a review's likeliest clauses, read together.

_FEWEST_CLAUSES, _MOST_CLAUSES = 3, 4  # Of a story.
_PLAIN_PRAISE = 0.5

_ENDS_SENTENCE = r"[.!?…]\W*$"
_GOES_ON = r"(?i)\W*(?:(?:and|but|which|that|as|because|so)\W+)?(?:it|they|which|no)\b"
_POINTS_AT_OURS = r"(?i)\b(?:this|these)\b"
_LONGEST_RUN = 2


@dataclass(frozen=True)
class Flags:
    """A `flag` and the `rivals` named for each row of sentences; `odds` for each distinct one."""

    flag: np.ndarray
    rivals: np.ndarray
    odds: dict[str, Vectors]


def flag(
    table: pd.DataFrame,
    rows: Rows,
    products: pd.Series,
    opinions: Opinions,
    model: TopicModel,
    meaning: ByMeaning | None,
    embed: Callable[[list[str]], Vectors],
) -> Flags:
    """Flag a `table` of these `rows` of sentences, each of which reviews one of the `products`."""
    sentences, english = opinions.sentences, model.language == "en"
    texts = sentences.texts
    names = names_in(texts) if english else {}
    odds = detect([masked(text, names) for text in texts], sentences.judged, meaning, english)
    if english:
        _disregard_foreign(odds, texts)

    def is_brand(words: list[str]) -> Vectors:
        return linear(embed(words), meaning.brand) if meaning and words else np.zeros(len(words))

    named = mentions(texts, rows, products, names, expit(odds["rival"]), is_brand)
    has_rival, has_plain_rival, has_own = (
        np.isin(np.arange(len(rows)), named["row"][named[role]])
        for role in ("is_rival", "is_plain_rival", "is_own")
    )
    in_review = pd.Series(opinions.polarity[rows]).groupby(table["review_id"].to_numpy())
    points_at_ours = table["text"].str.contains(_POINTS_AT_OURS)
    by_names = 0.6 * has_rival + 1.3 * has_plain_rival - 1.2 * has_own
    elsewhere = _elsewhere(table, odds[OTHER_PRODUCT][rows], points_at_ours) + by_names
    may_be_grave = (elsewhere < _SURELY_OTHER) & (opinions.polarity[rows] < _PLAIN_PRAISE)
    grave = np.where(may_be_grave, odds[GRAVE][rows], -np.inf)
    mood = in_review.transform("mean").to_numpy()
    asking = _asking(table["text"], odds[REQUEST][rows], in_review.transform("size").to_numpy())
    conditions = {
        GRAVE: _grave(grave, mood, in_review.ngroup().to_numpy(), rows, sentences, meaning),
        OTHER_PRODUCT: _continued(table, elsewhere > _OTHER, points_at_ours | has_own),
        REQUEST: asking > _REQUEST,
    }
    rivals = (
        named[named["is_rival"]].groupby("row")["name"].agg(lambda it: ", ".join(sorted({*it})))
    )
    return Flags(
        flag=np.select([*conditions.values()], [*conditions], ""),
        rivals=rivals.astype(object).reindex(range(len(rows)), fill_value="").to_numpy(),
        odds=odds,
    )


def _elsewhere(table: pd.DataFrame, odds: Vectors, points_at_ours: pd.Series) -> Vectors:
    """Return the log-odds that each row is of another product, before its names are weighed."""
    text, follows = table["text"], table["review_id"] == table["review_id"].shift()
    odds = 0.9 * odds + 1.1 * follows * np.roll(expit(odds), 1)
    length = np.log(text.str.len().clip(upper=100))
    return (odds - 0.6 * points_at_ours + 0.55 * length - 2.4).to_numpy()


def _asking(text: pd.Series, odds: Vectors, review_length: Rows) -> Vectors:
    """Return the log-odds that each row is a request.

    A doubtful one is likelier where plain ones are common, and less so in a long, chatty review.
    """
    usual = np.clip(np.mean(odds > _PLAIN_REQUEST), 0.003, 0.06)
    is_fragment = (text.str.count(r"\S+") <= 3).to_numpy()
    return odds + 0.45 * np.log(usual / review_length) - is_fragment + 2.6


def _grave(
    odds: Vectors,
    mood: Vectors,
    review: Rows,
    rows: Rows,
    sentences: Sentences,
    meaning: ByMeaning | None,
) -> Mask:
    """Flag the clauses that are grave alone, and those that tell a grave story together.

    `mood` is the mean polarity of each clause's review. It can tip a doubtful clause only.
    """
    is_grave = odds - 2.4 * mood.clip(-0.6, 0.2) > _GRAVE
    if meaning is None:
        return is_grave
    likely = pd.Series(odds)[(odds > _IN_QUESTION) & (mood < 0)].sort_values(
        ascending=False, kind="stable"
    )
    for _, clauses in likely.groupby(review[likely.index]):
        if len(told := clauses.index[:_MOST_CLAUSES]) >= _FEWEST_CLAUSES:
            story = unit(sentences.judged[rows[told]].sum(axis=0, keepdims=True))
            if meaning.signs(story)[KINDS.index(GRAVE)].sum() > _STORY:
                is_grave[told[:_FEWEST_CLAUSES]] = True
    return is_grave


def _disregard_foreign(odds: dict[str, Vectors], texts: list[str]) -> None:
    """What was learnt of English says nothing of a sentence in another language."""
    in_question = np.flatnonzero(np.max([odds[kind] for kind in KINDS[:-1]], axis=0) > _IN_QUESTION)
    foreign = [row for row in in_question if looks_foreign(texts[row])]
    for each in odds.values():
        each[foreign] = -np.inf


def _continued(table: pd.DataFrame, is_other: Mask, is_ours: pd.Series) -> Mask:
    """In "I bought an Acme, and it is great", the second clause is of the other product too."""
    text, place = table["text"], table[["review_id", "field"]]
    follows = (place == place.shift()).all(axis=1) & ~text.str.contains(_ENDS_SENTENCE).shift(
        fill_value=True
    )
    goes_on = (
        follows & text.str.match(_GOES_ON) & ~is_ours & ~is_ours.shift(fill_value=True)
    ).to_numpy()
    for _ in range(_LONGEST_RUN):
        is_other = is_other | (goes_on & np.roll(is_other, 1))
    return is_other
