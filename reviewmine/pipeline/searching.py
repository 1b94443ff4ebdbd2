"""The `find` job: count the reviews that say something."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from reviewmine.errors import InputError
from reviewmine.ids import OTHER_PRODUCT
from reviewmine.insights import Findings
from reviewmine.insights.tables import mean_stars
from reviewmine.mining.matching import terms_of
from reviewmine.mining.search import by_meaning, by_words, is_subject
from reviewmine.pipeline.fast_half import Edited
from reviewmine.reviews import write_csv
from reviewmine.reviews.csv_file import check_csv_target

MOST_CHARACTERS = 1000
_POLAR = 0.5  # A text this plainly on one side is not said by a sentence on the other.
_COLUMNS = "review_id text match closeness stars date topic_id side polarity flag field start end"


@dataclass(frozen=True)
class Found:
    """The reviews that say a `text`. Shares and mean stars are weighted, and NaN with no stars."""

    text: str
    reviews: int
    share: float
    stars: float
    other_stars: float
    """The mean of all the other mined reviews."""
    praise: int
    complaints: int
    sentences: pd.DataFrame
    """Closest first. Each one's `match` is by `words` or by `meaning`."""


def search(
    edited: Edited, findings: Findings, text: str, out: Path | None, only_words: bool
) -> Found:
    """Find the sentences that say a text, add up their reviews, and write them to `out`."""
    text = text.encode(errors="replace").decode().strip()
    if not 0 < len(text) <= MOST_CHARACTERS:
        raise InputError(
            f"Give a text of 1 to {MOST_CHARACTERS:,} characters; this one has {len(text):,}."
        )
    if out:
        check_csv_target(out)
    mined = findings.reviews[findings.reviews["skipped"] == ""].set_index("review_id")
    table = _matches(edited, findings.sentences, text, only_words)
    table = table.join(mined[["stars", "date"]], on="review_id")[_COLUMNS.split()]
    if out:
        write_csv(table, out)
    says, ours = mined.index.isin(table["review_id"]), table[table["flag"] != OTHER_PRODUCT]
    sides = ours.groupby("side")["review_id"].nunique()
    return Found(
        text=text,
        reviews=int(says.sum()),
        share=float(mined["weight"][says].sum() / (mined["weight"].sum() or 1)),
        stars=mean_stars(mined[says]),
        other_stars=mean_stars(mined[~says]),
        praise=int(sides.get("praise", 0)),
        complaints=int(sides.get("complaint", 0)),
        sentences=table,
    )


def _matches(edited: Edited, table: pd.DataFrame, text: str, only_words: bool) -> pd.DataFrame:
    models, model, rows = edited.models, edited.topics.model, edited.rows
    closeness = by_words(text, edited.sentences.texts, model)[rows]
    says = in_words = closeness > 0
    if not only_words and terms_of(text):  # Marks alone have no meaning to be near to.
        query = models.sentences([text])
        cosines, odds = by_meaning(query.vectors[0], edited.sentences, model)
        polarity = models.scores(query, np.array([0]), [0])[1].polarity[0]
        takes_side = abs(polarity) >= _POLAR and not is_subject(text)
        opposite = ("praise" if polarity < 0 else "complaint") if takes_side else ""
        says = (in_words | (odds[rows] > 0)) & (table["side"] != opposite)
        closeness = cosines[rows].astype(float)
    table = table.assign(match=np.where(in_words, "words", "meaning"), closeness=closeness.round(4))
    return table[says].sort_values("closeness", ascending=False, kind="stable", ignore_index=True)
