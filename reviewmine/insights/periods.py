"""The calendar of a set of reviews: a unit of time that suits them, and dates that pile up."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np
import pandas as pd

_UNITS = {"day": "D", "week": "W", "month": "M", "quarter": "Q", "year": "Y"}
_MOST_PERIODS, _FEWEST_PERIODS = 72, 4
_REVIEWS_A_PERIOD = 15
_LONGEST_AXIS = 200

_PILE_REVIEWS, _PILE_SHARE = 10, 0.05
_PILE_HEIGHT, _NEIGHBOURS = 5, 7  # Times the median of so many dates on each side.
_ALONE = 3  # Times the date before and the date after.


@dataclass(frozen=True)
class Calendar:
    """Periods of one `unit`, in order. Those with no reviews are kept, unless they are hundreds."""

    unit: str
    starts: pd.Index
    """The ISO date on which each period starts. Weeks start on Monday."""

    @classmethod
    def of(cls, dates: pd.Series) -> Self:
        """Choose the finest unit that leaves neither too many periods nor too thin ones."""
        dated = dates[dates != ""]
        if dated.empty:
            return cls("", pd.Index([], dtype="str"))
        days = np.sort(dated.to_numpy().astype("datetime64[D]"))
        strays = len(days) // 100  # A few dates in 1970 must not turn weeks into years.
        unit = _unit(pd.DatetimeIndex(days[strays : len(days) - strays]))
        periods = pd.DatetimeIndex(np.unique(days)).to_period(_UNITS[unit]).unique()
        if (periods[-1] - periods[0]).n < _LONGEST_AXIS:
            periods = pd.period_range(periods[0], periods[-1])
        starts = periods.asfreq("D", "start").asi8.astype("datetime64[D]")
        return cls(unit, pd.Index(starts.astype(str), dtype="str"))

    def place(self, dates: pd.Series) -> np.ndarray:
        """Return the number of each date's period."""
        codes, distinct = dates.factorize()
        return (self.starts.searchsorted(distinct, side="right") - 1)[codes]


def _unit(days: pd.DatetimeIndex) -> str:
    numbers = {unit: days.to_period(code).asi8 for unit, code in _UNITS.items()}
    sizes = {unit: np.bincount(periods - periods[0]) for unit, periods in numbers.items()}
    for unit, coarser in pairwise(sizes):
        is_thin = unit in ("day", "week") and np.median(sizes[unit]) < _REVIEWS_A_PERIOD
        can_widen = len(sizes[coarser]) >= _FEWEST_PERIODS
        if len(sizes[unit]) <= _MOST_PERIODS and not (is_thin and can_widen):
            return unit
    return "year"


def piles(dates: pd.Series) -> pd.DataFrame:
    """Return the dates with far more `reviews` than those around them, by date.

    One that stands `alone` is likely false. A launch or an outage spills over into the next day.
    """
    counts = dates[dates != ""].value_counts().sort_index()
    heights, found = counts.to_numpy(), {}

    def around(place: int, reach: int) -> np.ndarray:
        return np.r_[heights[max(0, place - reach) : place], heights[place + 1 :][:reach]]

    if len(counts) > _NEIGHBOURS:
        fewest = max(_PILE_REVIEWS, _PILE_SHARE * heights.sum())
        for at in np.flatnonzero(heights >= fewest).tolist():
            if heights[at] >= _PILE_HEIGHT * np.median(around(at, _NEIGHBOURS)):
                found[counts.index[at]] = heights[at], heights[at] >= _ALONE * around(at, 1).max()
    table = pd.DataFrame(found.values(), list(found), ["reviews", "alone"])
    return table.astype({"reviews": int, "alone": bool})
