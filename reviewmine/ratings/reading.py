"""From a source of reviews to the table that the models read."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from reviewmine.errors import InputError, SettingsError
from reviewmine.inputs import KEPT, read_reviews
from reviewmine.progress import Progress
from reviewmine.ratings.splits import commonest_labels
from reviewmine.ratings.texts import fair_title
from reviewmine.reviews import DUPLICATE
from reviewmine.reviews.roles import find_column, no_such_column
from reviewmine.reviews.wording import counted, quoted
from reviewmine.settings import ReadSettings

FEWEST_TEXTS, FEWEST_IN_CLASS = 30, 5
_PARSED = ("helpful", "verified", "product", "variant")


@dataclass(frozen=True)
class Source:
    reviews: pd.DataFrame
    """The reader's table."""
    inputs: pd.DataFrame
    """For the same rows, all that a model may read."""

    @property
    def is_readable(self) -> np.ndarray:
        """A copy of another review can be rated too. One with no text cannot."""
        has_words = (self.inputs["title"] != "") | (self.inputs["text"] != "")
        return has_words.to_numpy() & self.reviews["skipped"].isin(["", DUPLICATE]).to_numpy()


def read(
    source: Any, settings: ReadSettings, features: Sequence[str], progress: Progress
) -> Source:
    """Read reviews, with the columns named in `features`."""
    with progress.stage("Reading"):
        reviews = read_reviews(source, settings, keep=features)
    for note in reviews.notes:
        progress.note(note)
    table, roles, columns = reviews.table, reviews.columns, {}
    for name in features:
        column = find_column(reviews.names, name)
        role = next((role for role in roles if roles[role] == column), None if column else name)
        if role in ("stars", "title", "text") and role in roles:
            what = "what is to be predicted" if role == "stars" else "read anyway"
            raise SettingsError(f"The column {quoted(name)} is {what}. Take it out of --features.")
        if role in _PARSED and role in roles:
            columns[name] = table[role]
        elif KEPT + name in table:
            columns[name] = table[KEPT + name]
        else:
            raise InputError(
                no_such_column(reviews.names, name, "the reviews", "--features of train")
            )
    return Source(table, model_inputs(table["title"], table["text"], columns))


def model_inputs(
    titles: pd.Series, texts: pd.Series, columns: dict[str, pd.Series]
) -> pd.DataFrame:
    """Return the columns as text, without the titles that only restate the stars."""
    named = {"title": _as_text(titles), "text": _as_text(texts)}
    named |= {feature(name): _spelt_one_way(_as_text(cells)) for name, cells in columns.items()}
    table = pd.DataFrame(named)
    codes, distinct = table["title"].factorize()
    fair = pd.array([fair_title(title) for title in distinct.tolist()], dtype="str")
    return table.assign(title=fair.take(codes))


def _as_text(column: pd.Series) -> pd.Series:
    return column.astype("str").fillna("").reset_index(drop=True)


def _spelt_one_way(cells: pd.Series) -> pd.Series:
    """Make `46.0` the same as `46`, and `Dresses.` the same as `dresses`."""
    return cells.str.normalize("NFKC").str.lower().str.replace(r"\.0?$", "", regex=True).str.strip()


def feature(name: str) -> str:
    """Return a feature's name among the inputs, where it cannot be taken for the title or text."""
    return KEPT + name


def check_enough(groups: np.ndarray, labels: np.ndarray, names: Sequence[str]) -> None:
    """Refuse reviews from which nothing could be both learnt and measured."""
    texts = commonest_labels(np.unique(groups, return_inverse=True)[1], labels)
    if len(set(labels.tolist())) == 1:
        raise InputError(
            f"Every review is in one class ({names[labels[0]]}), so there is nothing to tell "
            "apart. Add reviews with other ratings, or take a finer --task."
        )
    if len(texts) < FEWEST_TEXTS:
        raise InputError(
            f"Too few reviews to train on: {counted(len(texts), 'different text')} with a rating. "
            f"It takes at least {FEWEST_TEXTS}, and a few thousand for a good model."
        )
    sizes = np.bincount(texts, minlength=len(names))
    if (sizes >= FEWEST_IN_CLASS).sum() < 2:
        found = ", ".join(f"{name}: {size:,}" for name, size in zip(names, sizes, strict=True))
        raise InputError(
            f"Nearly every review is in one class ({found}). It takes two classes with at least "
            f"{FEWEST_IN_CLASS} different texts each. Add reviews with other ratings."
        )
