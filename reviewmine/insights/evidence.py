"""Which reviews can show a change over time, and which of them may be compared with each other."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from reviewmine.insights.mentions import Mentions, strata
from reviewmine.insights.periods import piles
from reviewmine.insights.sampling import star_levels
from reviewmine.reviews.wording import counted

_VERSION = re.compile(r"(?i)(?:v|version )?\d+(?:\.\d+)+(?![\d.]*\s?[a-z\"']{1,4}\b)|\d+$")
_FEWEST_RECENT = 30


@dataclass(frozen=True)
class Evidence:
    """The dated reviews that are tested."""

    mentions: Mentions
    stratum: np.ndarray
    """Reviews are compared only with those of the same number."""
    notes: list[str]


def evidence(dated: Mentions, by_stars: bool) -> Evidence:
    """Set aside what would show a change where there is none."""
    reviews = dated.reviews
    piled, voted = piles(reviews["date"]), _chosen_by_votes(reviews)
    notes = _pile_notes(piled, len(reviews))
    kept = ~reviews["date"].isin(piled.index[piled["alone"]])
    if voted.any() and (kept & ~voted).sum() >= _FEWEST_RECENT:
        kept &= ~voted
        notes.append(
            f"The tests leave out {counted(voted.sum(), 'review')} fetched only as the most "
            "helpful, since those are older and longer than the rest."
        )
    elif voted.any():
        notes.append(
            "These reviews were fetched as the most helpful, so a change may lie in what readers "
            "voted for. The most recent reviews are better evidence."
        )
    tested = dated.take(kept)
    reviews = tested.reviews
    keys = [voted[kept]]
    if by_stars:
        keys.append(star_levels(reviews["stars"]))
        notes.append(
            "This is a sample drawn by stars, whose levels cover different periods. Reviews are "
            "compared only within a star level, and the shares over time are adjusted to match. "
            "A fault that only moves reviews to a lower level cannot be seen."
        )
    for column in ("product", "variant"):
        names = reviews[column].unique()
        if len(names) > 1 and not (column == "variant" and _are_versions(names)):
            keys.append(reviews[column])
            notes.append(
                f"Reviews are compared only within a {column}, and the shares over time are "
                f"adjusted to match, so a shift in the mix of {column}s is no change."
            )
    return Evidence(tested, strata(len(reviews), *keys), notes)


def _chosen_by_votes(reviews: pd.DataFrame) -> pd.Series:
    """Whether a review would not be here, had readers not found it helpful."""
    return (reviews["sort"] == "helpful") & reviews["capped"].fillna(True).astype(bool)


def _are_versions(variants: np.ndarray) -> bool:
    """An app's versions follow each other, and comparing within one would hide what it changed."""
    named = [variant for variant in variants if variant]
    return 2 * sum(bool(_VERSION.match(variant)) for variant in named) >= len(named)


def _pile_notes(piled: pd.DataFrame, dated: int) -> list[str]:
    remarks = {
        True: "That may be the day of an import or a scraper's fault, so the tests leave them out.",
        False: "That may be a launch, a sale or where a scrape stopped, and weighs on the tests.",
    }
    notes = []
    for is_alone, remark in remarks.items():
        counts = piled["reviews"][piled["alone"] == is_alone]
        days = [f"{day} ({count:,} reviews, {count / dated:.0%})" for day, count in counts.items()]
        if days:
            notes.append(f"Dates pile up on {' and '.join(days)}. {remark}")
    return notes
