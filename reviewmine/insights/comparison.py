"""Products, variants or segments side by side: how often each topic comes up, and how it fares."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from reviewmine.insights.contrasts import FEWEST_IN_A_GROUP, Tally
from reviewmine.insights.groups import group_column, group_names
from reviewmine.insights.mentions import Mentions
from reviewmine.reviews import DUPLICATE
from reviewmine.reviews.wording import counted

_DUEL = ["rival", "topic_id", "label", "outcome"]
_DUEL += ["praise", "complaints", "rival_praise", "rival_complaints"]


@dataclass(frozen=True)
class Comparison:
    """Tables are in the order of `groups`, and within a group in that of the topics."""

    by: str
    """What is compared: product, variant, or the name that `--by` gave."""
    column: str
    """The column of the reviews that holds the group."""
    groups: pd.DataFrame
    """`group`, its mined `reviews`, its mean `stars`, and whether it has `enough` reviews to test.
    Largest first. There may be thousands."""
    table: pd.DataFrame
    """topics_by_product.csv: `product`, `topic_id`, `label`, `reviews`, `share`, `praise`,
    `complaints`, `mentioned` (more, less, same) and `judged` (better, worse, same), each against
    all other groups. Those two may also be "too few to tell" or "not discussed"."""
    focus: str | None
    duels: pd.DataFrame
    """`rival`, `topic_id`, `label`, `outcome` (wins, loses, same, too few to tell, not discussed),
    the focus's `praise` and `complaints`, `rival_praise` and `rival_complaints`."""
    notes: list[str]


def compare(
    reviews: pd.DataFrame,
    mentions: Mentions,
    by_stars: bool,
    by: str | None,
    focus: str | None,
) -> Comparison | None:
    """Compare the segments if there is a `by`, or else products, or else variants, if any."""
    column = group_column(reviews, by)
    if column is None:
        return None
    names = pd.Index(group_names(reviews, column), dtype="str")
    grouped = mentions.take(mentions.reviews[column] != "")
    group = names.get_indexer(grouped.reviews[column])
    # Groups that are themselves star levels have no level in common.
    by_stars = by_stars and grouped.reviews.groupby("stars")[column].nunique().max() > 1
    tally = Tally(grouped, group, len(names), by_stars)
    table = pd.DataFrame(
        {
            "product": names.repeat(len(mentions.topics)),
            "topic_id": np.tile(mentions.topics, len(names)),
            "label": np.tile(mentions.labels, len(names)),
            "reviews": tally.mentioning.ravel(),
            "share": tally.shares.ravel().round(4),
            "praise": tally.praise.ravel(),
            "complaints": tally.complaints.ravel(),
            "mentioned": tally.mentioned().ravel(),
            "judged": tally.judged().ravel(),
        }
    )
    groups = pd.DataFrame({"group": names, "reviews": tally.sizes})
    groups["stars"] = _mean_stars(reviews, column).reindex(names).to_numpy()
    groups["enough"] = tally.sizes >= FEWEST_IN_A_GROUP
    groups = groups.sort_values("reviews", ascending=False, kind="stable", ignore_index=True)
    duels = pd.DataFrame(columns=_DUEL)
    if focus is not None:
        duels = _duels(table, focus, tally.duels(names.get_loc(focus)).ravel())
    notes = _notes(groups, len(mentions.reviews) - len(grouped.reviews), by or column, by_stars)
    return Comparison(by or column, column, groups, table, focus, duels, notes)


def _mean_stars(reviews: pd.DataFrame, column: str) -> pd.Series:
    rated = reviews[(reviews["skipped"] != DUPLICATE) & reviews["stars"].notna()]
    totals = rated.assign(stars=rated["stars"] * rated["weight"])
    totals = totals.groupby(column)[["stars", "weight"]].sum()
    return (totals["stars"] / totals["weight"]).round(3)


def _duels(table: pd.DataFrame, focus: str, outcomes: np.ndarray) -> pd.DataFrame:
    sides, is_own = ["praise", "complaints"], table["product"] == focus
    theirs = {"product": "rival"} | {side: f"rival_{side}" for side in sides}
    rivals = table.assign(outcome=outcomes)[~is_own].rename(columns=theirs)
    own = table[is_own].set_index("topic_id")[sides]
    return rivals.join(own, on="topic_id")[_DUEL].reset_index(drop=True)


def _notes(groups: pd.DataFrame, ungrouped: int, by: str, by_stars: bool) -> list[str]:
    notes = [
        "Longer reviews mention more of everything, so how often a topic is mentioned is compared "
        "between reviews of like length."
    ]
    if small := int((~groups["enough"]).sum()):
        notes.append(
            f"Under {FEWEST_IN_A_GROUP} reviews are too few to tell, which holds for {small:,} of "
            f"the {len(groups):,} compared."
        )
    if ungrouped:
        notes.append(f"The comparison leaves out {counted(ungrouped, 'review')} with no {by}.")
    if by_stars:
        notes.append(
            "This is a sample drawn by stars, so reviews are compared only within a star level."
        )
    return notes
