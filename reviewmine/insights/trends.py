"""What changed: each topic's complaints over time, and the shifts that are beyond chance."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from reviewmine.insights.effects import Numbers
from reviewmine.insights.evidence import Evidence, evidence
from reviewmine.insights.mentions import Mentions, crossed, sums
from reviewmine.insights.periods import Calendar
from reviewmine.insights.shifts import FEWEST_ON_A_SIDE, Shift, Timeline
from reviewmine.reviews.wording import counted

_FEWEST_DATED = 30
_DIRECTIONS = {1: "rose", -1: "fell", 0: ""}
_CHANGE = [
    *("topic_id", "direction", "since", "until", "before", "after"),
    *("reviews_before", "complaints_before", "reviews_after", "complaints_after", "p"),
]


@dataclass(frozen=True)
class Changes:
    """Counts are of all the dated, mined reviews. Shares are adjusted as the `notes` say."""

    why_not: str
    """Why no change was looked for, or "" if one was. `series` may be filled all the same."""
    unit: str
    """day, week, month, quarter or year; "" with no dates."""
    notes: list[str]
    series: pd.DataFrame
    """`topic_id`, `period` (the ISO date of its start), `reviews`, `praise`, `complaints`,
    `praise_share` and `complaint_share`. The shares are NaN where a period has nothing to test."""
    found: pd.DataFrame
    """At most a row for each topic, largest change first: `topic_id`, `direction` (rose, fell),
    `since`, `until` (the day it turned back, or ""), the shares that complain `before` and
    `after`, `reviews_before`, `complaints_before`, `reviews_after`, `complaints_after`, and the
    corrected `p`. What is "after" ends at `until`."""
    split_at: str | None
    split: pd.DataFrame
    """As `found`, for every topic at `split_at`, with `direction` "" where it is within chance."""


def changes(
    mentions: Mentions, calendar: Calendar, by_stars: bool, split_at: str | None
) -> Changes:
    """Look for shifts in every topic's complaints, at any time and at the day `split_at`."""
    dated = mentions.take(mentions.reviews["date"] != "")
    tested = evidence(dated, by_stars)
    period, periods = calendar.place(tested.mentions.reviews["date"]), len(calendar.starts)
    why_not = _why_not(dated, period, calendar.unit)
    shifts = [] if why_not else Timeline(tested, period, periods).shifts()
    starts = [*calendar.starts, ""]
    found = _described(dated, tested, shifts, starts)
    notes = tested.notes + _episodes(found, dict(zip(dated.topics, dated.labels, strict=True)))
    if 0 < len(dated.reviews) < len(mentions.reviews):
        undated = counted(len(mentions.reviews) - len(dated.reviews), "review")
        notes.append(f"{undated} with no date cannot be placed in time.")
    at_split, split_notes = _at_split(tested, split_at) if split_at else ([], [])
    return Changes(
        why_not=why_not,
        unit=calendar.unit,
        notes=notes + split_notes if len(dated.reviews) else [],
        series=_series(dated, tested, calendar),
        found=found,
        split_at=split_at,
        split=_described(dated, tested, at_split, ["", split_at or "", ""]),
    )


def _why_not(dated: Mentions, period: np.ndarray, unit: str) -> str:
    if dated.reviews.empty:
        return "The reviews have no dates."
    if dated.topics.empty:
        return "There are no topics to follow over time."
    if len(period) < _FEWEST_DATED:
        return f"It takes {_FEWEST_DATED} reviews with usable dates to tell a change from chance."
    before = np.bincount(period).cumsum()
    if np.minimum(before, len(period) - before).max() < FEWEST_ON_A_SIDE:
        return f"All the reviews, or nearly all, are of one {unit}."
    return ""


def _at_split(tested: Evidence, day: str) -> tuple[list[Shift], list[str]]:
    is_after = (tested.mentions.reviews["date"] >= day).to_numpy(int)
    signs, p = Timeline(tested, is_after, 2).at_the_cut()
    shifts = [Shift(topic, int(sign), 1, 2, p[topic]) for topic, sign in enumerate(signs)]
    sides = crossed(tested.stratum, is_after, 2)
    if sides.min(axis=1).sum() >= FEWEST_ON_A_SIDE:
        return shifts, []
    return shifts, [f"Too few comparable reviews lie on both sides of {day} to show much change."]


def _shares(tested: Evidence, remarks: sparse.csr_array, part: np.ndarray, parts: int) -> Numbers:
    """Each part's remarks over those that its strata lead one to expect, times the overall share.

    With one stratum and no weights, that is the part's plain share.
    """
    sizes = crossed(tested.stratum, part, parts)
    rates = sums(remarks, tested.stratum, len(sizes)) / np.maximum(sizes.sum(axis=1), 1)[:, None]
    weights = tested.mentions.reviews["weight"].to_numpy()
    overall = weights @ remarks / (weights.sum() or 1)
    shares = sums(remarks, part, parts) / np.maximum(sizes.T @ rates, 1e-9) * overall
    return np.where(sizes.sum(axis=0)[:, None] > 0, np.minimum(shares, 1), np.nan).round(4)


def _series(dated: Mentions, tested: Evidence, calendar: Calendar) -> pd.DataFrame:
    periods, topics = len(calendar.starts), len(dated.topics)
    period, of_tested = (calendar.place(it.reviews["date"]) for it in (dated, tested.mentions))
    columns = {
        "praise": sums(dated.praise, period, periods).astype(int),
        "complaints": sums(dated.complaints, period, periods).astype(int),
        "praise_share": _shares(tested, tested.mentions.praise, of_tested, periods),
        "complaint_share": _shares(tested, tested.mentions.complaints, of_tested, periods),
    }
    return pd.DataFrame(
        {
            "topic_id": dated.topics.repeat(periods),
            "period": calendar.starts[np.tile(np.arange(periods), topics)],
            "reviews": np.tile(np.bincount(period, minlength=periods), topics),
            **{name: values.T.ravel() for name, values in columns.items()},
        }
    )


def _described(
    dated: Mentions, tested: Evidence, shifts: list[Shift], starts: list[str]
) -> pd.DataFrame:
    """Tabulate shifts, whose `start` and `end` are positions in `starts`."""
    rows, known = [], {}
    for shift in shifts:
        days = starts[shift.start], starts[shift.end]
        if days not in known:
            known[days] = _before_and_after(dated, tested, *days)
        shares, reviews, complaints = known[days]
        before, after = complaints[:2, shift.topic]
        named = dated.topics[shift.topic], _DIRECTIONS[shift.sign], *days
        rows.append(
            (*named, *shares[:2, shift.topic], reviews[0], before, reviews[1], after, shift.p)
        )
    table = pd.DataFrame(rows, columns=_CHANGE)
    size = (table["after"] - table["before"]).abs().to_numpy(float)
    return table.iloc[np.lexsort((-size, table["direction"] == ""))].reset_index(drop=True)


def _before_and_after(
    dated: Mentions, tested: Evidence, since: str, until: str
) -> tuple[Numbers, np.ndarray, np.ndarray]:
    """Return shares, reviews and complaints: before `since`, from then on, and from `until` on."""

    def part(of: Mentions) -> np.ndarray:
        dates = of.reviews["date"]
        return (dates >= since).to_numpy(int) + ((dates >= until) & bool(until)).to_numpy(int)

    shares = _shares(tested, tested.mentions.complaints, part(tested.mentions), 3)
    parts = part(dated)
    return shares, np.bincount(parts, minlength=3), sums(dated.complaints, parts, 3).astype(int)


def _episodes(found: pd.DataFrame, labels: dict[str, str]) -> list[str]:
    passed = found[found["until"] != ""].itertuples()
    named = "; ".join(f"{labels[it.topic_id]} (on {it.until})" for it in passed)
    return [f"These changes turned back later: {named}."] if named else []
