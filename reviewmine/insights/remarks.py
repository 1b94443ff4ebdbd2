"""What the counts of topics hide: specific faults, grave reports, requests and rivals."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from reviewmine.ids import GRAVE, OTHER_PRODUCT
from reviewmine.insights.quotes import Quoter

_SPECIFICS = 3
_GRAVE_CLAUSES = 3


@dataclass(frozen=True)
class Remarks:
    """Each table has the commonest first. Grave reports are unranked, and have the newest first."""

    specifics: pd.DataFrame
    """`topic_id`, `side`, `subtopic_id`, `statement`, `reviews`: three for each side of a topic."""
    grave: pd.DataFrame
    """`review_id`, `text`, `stars`, `date`."""
    requests: pd.DataFrame
    """`statement`, `reviews`, `share`, `stars`."""
    rivals: pd.DataFrame
    """`name`, `reviews`, `stars`, `quote`."""


def remarks(
    rated: pd.DataFrame, subtopics: pd.DataFrame, mined: pd.DataFrame, quoter: Quoter
) -> Remarks:
    """Add up sentences, which have the `stars`, `date` and `weight` of their `mined` reviews."""
    rated = rated.reset_index(drop=True)
    requests = _tally(rated[rated["request"] != ""], "request", mined["weight"].sum())
    naming = rated[rated["rivals"] != ""]
    naming = naming.assign(name=naming["rivals"].str.split(", ")).explode("name")
    rivals = _tally(naming, "name", mined["weight"].sum()).drop(columns="share")
    # A remark on the rival itself is a better quote than a comparison.
    is_of_it = naming["flag"] == OTHER_PRODUCT
    members = (
        naming[is_of_it | ~naming["name"].isin(naming["name"][is_of_it])].groupby("name").groups
    )
    quoted = [quoter.pick(members[name].to_numpy(), 1)[0] for name in rivals["name"]]
    return Remarks(
        specifics=_specifics(subtopics),
        grave=_grave(rated[rated["flag"] == GRAVE]),
        requests=requests.rename(columns={"request": "statement"}),
        rivals=rivals.assign(quote=rated["text"].iloc[quoted].to_numpy()),
    )


def _specifics(subtopics: pd.DataFrame) -> pd.DataFrame:
    points = subtopics[subtopics["side"] != ""]
    table = pd.DataFrame(
        {
            "topic_id": points["parent"],
            "side": points["side"],
            "subtopic_id": points["topic_id"],
            "statement": points["label"],
            "reviews": points["praise"].where(points["side"] == "praise", points["complaints"]),
        }
    )
    table = table[table["reviews"] > 0].sort_values("reviews", ascending=False, kind="stable")
    return table.groupby(["topic_id", "side"]).head(_SPECIFICS).reset_index(drop=True)


def _grave(sentences: pd.DataFrame) -> pd.DataFrame:
    """A row for each review, with its first few grave clauses."""
    first = sentences.drop_duplicates(["review_id", "text"]).groupby("review_id", sort=False)
    reviews = first.head(_GRAVE_CLAUSES).groupby("review_id", sort=False, as_index=False)
    table = reviews.agg({"text": " … ".join, "stars": "first", "date": "first"})
    return table.sort_values("date", ascending=False, kind="stable", ignore_index=True)


def _tally(sentences: pd.DataFrame, column: str, everyone: float) -> pd.DataFrame:
    """The reviews, their weighted share and their mean stars, for each value of a column."""
    once = sentences.drop_duplicates([column, "review_id"])
    weight = once["weight"]
    parts = {"reviews": 1, "share": weight / everyone, "stars": weight * once["stars"]}
    sums = (
        pd.DataFrame(parts | {"rated": weight * once["stars"].notna()})
        .groupby(once[column].to_numpy())
        .sum()
    )
    sums["stars"] /= sums.pop("rated").replace(0, np.nan)
    table = sums.round(4).sort_values("reviews", ascending=False, kind="stable")
    return table.rename_axis(column).reset_index()
