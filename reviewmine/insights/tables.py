"""The table of topics, or of subtopics: counts, means, stars gained and lost, and a verdict."""

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import bdtrc

from reviewmine.insights.effects import estimate

FEWEST_REVIEWS = 5
"""Praise or complaints from fewer reviews than this decide no verdict."""
FEWEST_RATED = 20
_LEAD = 1.5  # How many times as common one side must be as the other, for its verdict.
_EVEN = 1.2  # Up to this many times as many complaints, a topic still divides its customers.

_EFFECTS = ["gain", "gain_low", "gain_high", "loss", "loss_low", "loss_high"]
# For each side: the other side, its effect, its verdict, and the other's verdict.
_SIDES = {
    "praise": ("complaints", "gain", "strength", "weakness"),
    "complaints": ("praise", "loss", "weakness", "strength"),
}
_SCORES = ["polarity", "subjectivity", "textblob_polarity"]


def can_use_stars(reviews: pd.DataFrame) -> bool:
    """Whether enough of the reviews have stars, and not all the same, to regress on."""
    stars = reviews["stars"][reviews["weight"] > 0].dropna()
    return len(stars) >= max(FEWEST_RATED, len(reviews) / 4) and stars.nunique() > 1


def mean_stars(reviews: pd.DataFrame) -> float:
    """Return the weighted mean rating, or NaN if no review with any weight has stars."""
    rated = reviews[reviews["stars"].notna() & (reviews["weight"] > 0)]
    return float(np.average(rated["stars"], weights=rated["weight"])) if len(rated) else np.nan


def tabulate(sentences: pd.DataFrame, groups: pd.Series, reviews: pd.DataFrame) -> pd.DataFrame:
    """Return a row for each of the sentences' `groups` but "", indexed by it, weightiest first.

    `reviews` are the mined ones, indexed by id.
    """
    rows = sentences.assign(group=groups)[groups != ""]
    mentions = (
        rows.assign(praise=rows["side"] == "praise", complaints=rows["side"] == "complaint")
        .groupby(["group", "review_id"], as_index=False)[["praise", "complaints"]]
        .any()
        .join(reviews[["stars", "weight"]], on="review_id")
    )
    weight = mentions["weight"]
    sums = mentions.assign(
        reviews=1,
        rated=weight * mentions["stars"].notna(),
        stars=weight * mentions["stars"],
        praised=weight * mentions["praise"],
        criticised=weight * mentions["complaints"],
    ).groupby("group").sum(numeric_only=True)  # fmt: skip
    table = sums[["reviews", "praise", "complaints"]].astype(int)
    table.insert(1, "share", sums["weight"] / reviews["weight"].sum())
    table[_SCORES] = rows.groupby("group")[_SCORES].mean()
    table["stars"] = sums["stars"] / sums["rated"].where(sums["rated"] > 0)
    table[_EFFECTS] = _effects(mentions, table.index, reviews)
    table = table.round(4)
    table["verdict"] = _verdicts(table, sums["praised"], sums["criticised"])
    order = pd.DataFrame({"stars": table["gain"] + table["loss"], "share": table["share"]})
    return table.loc[order.sort_values(["stars", "share"], ascending=False, kind="stable").index]


def _effects(mentions: pd.DataFrame, groups: pd.Index, reviews: pd.DataFrame) -> pd.DataFrame:
    if not (len(groups) and can_use_stars(reviews)):
        return pd.DataFrame(np.nan, groups, _EFFECTS)
    rated = reviews[reviews["stars"].notna()].sort_index()
    mentions = mentions[mentions["stars"].notna()]
    row, column = rated.index.get_indexer(mentions["review_id"]), mentions["group"]
    sides = [
        sparse.csr_array(
            (mentions[side].to_numpy(float), (row, groups.get_indexer(column))),
            shape=(len(rated), len(groups)),
        )
        for side in ("praise", "complaints")
    ]
    found = estimate(
        sparse.hstack(sides, format="csr"), rated["stars"].to_numpy(), rated["weight"].to_numpy()
    )
    stars, low, high = (np.split(values, 2) for values in (found.stars, found.low, found.high))
    signed = np.array([stars[0], low[0], high[0], -stars[1], -high[1], -low[1]])
    return pd.DataFrame(np.where(signed > 0, signed, 0).T, groups, _EFFECTS)


def is_listed(table: pd.DataFrame, side: str) -> pd.Series:
    """Whether each row belongs among the strengths (`praise`) or the weaknesses (`complaints`).

    Besides those with that verdict, they are the divided topics where the side is established,
    and the one-sided topics whose stars do not plainly point the other way.
    """
    other, effect, verdict, opposite = _SIDES[side]
    # A few complaints can cost many stars, so they are listed however much praise there is.
    allowed = np.where(table["gain"] > table["loss"], _LEAD, _EVEN) * table[side]
    is_minor = (side == "praise") & (table[other] > allowed)
    divided = _established(table, side) & (table["verdict"] != opposite) & ~is_minor
    one_sided = _beyond_chance(table, side) & (table[side] >= _LEAD * table[other])
    return (table["verdict"] == verdict) | divided | (one_sided & (table[f"{effect}_high"] > 0))


def _established(table: pd.DataFrame, side: str) -> pd.Series:
    """Whether a side has enough reviews and, if there are stars, goes with them beyond doubt."""
    low = table[f"{_SIDES[side][1]}_low"]
    return (table[side] >= FEWEST_REVIEWS) & ((low > 0) | low.isna())


def _beyond_chance(table: pd.DataFrame, side: str) -> pd.Series:
    """The sign test, at 5%, of a side having more reviews than the other."""
    return bdtrc(table[side] - 1, table["praise"] + table["complaints"], 0.5) < 0.05


def _verdicts(table: pd.DataFrame, praised: pd.Series, criticised: pd.Series) -> pd.Series:
    def prevails(side: str, leads: pd.Series, leads_in_stars: pd.Series) -> pd.Series:
        confirmed = leads_in_stars | (table["gain"].isna() & _beyond_chance(table, side))
        return _established(table, side) & leads & confirmed

    gain, loss = table["gain"], table["loss"]
    has_both = table[[*_SIDES]].min(axis=1) >= FEWEST_REVIEWS
    conditions = {
        "strength": prevails("praise", praised >= _LEAD * criticised, gain > loss),
        "weakness": prevails("complaints", criticised >= _LEAD * praised, loss > gain),
        "mixed": has_both & (_established(table, "praise") | _established(table, "complaints")),
    }
    return pd.Series(np.select([*conditions.values()], [*conditions], "neutral"), table.index)
