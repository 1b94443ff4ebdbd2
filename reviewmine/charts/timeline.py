"""An axis of periods: days, weeks, months, quarters or years."""

from collections.abc import Iterable
from datetime import date

import numpy as np
from numpy.typing import ArrayLike

from reviewmine.charts.axes import Scale, name_places
from reviewmine.charts.drawing import Box, Drawing

# Not strftime's, which follow the machine's language.
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")


class Periods:
    """Periods of one unit, by the ISO dates of their starts, side by side in a box."""

    def __init__(self, starts: Iterable[str], unit: str, box: Box) -> None:
        self._starts, self._unit, self._box = list(starts), unit, box
        self._scale = Scale(0, len(self._starts), box.left, box.right)
        self.step = box.width / len(self._starts)
        self.middles = self._scale(np.arange(len(self._starts)) + 0.5)

    def edge(self, day: str) -> float:
        """Return the left edge of the first period that starts on or after a day."""
        return float(self._scale(np.searchsorted(self._starts, day)))

    def columns(self, tops: ArrayLike, bottoms: ArrayLike, widths: ArrayLike = 1) -> np.ndarray:
        """Return a box for each period, of this share of the full width."""
        half = min(self.step * 0.43, 40) * np.asarray(widths)
        sides = self.middles - half, tops, self.middles + half, bottoms
        return np.stack(np.broadcast_arrays(*sides), axis=-1)

    def draw(self, drawing: Drawing) -> None:
        """Name the periods under the box."""
        with_year = has_years(self._starts)
        names = [period_name(start, self._unit, with_year) for start in self._starts]
        name_places(drawing, self._box, self.middles, names)


def has_years(starts: Iterable[str]) -> bool:
    """Whether the periods lie in several years, so that their names need them."""
    return len({start[:4] for start in starts}) > 1


def period_name(start: str, unit: str, with_year: bool = True) -> str:
    """Name the period that starts on an ISO date. A month or a quarter always has its year."""
    day = date.fromisoformat(start)
    month = _MONTHS[day.month - 1]
    if unit in ("day", "week"):
        return f"{day.day} {month}" + f" {day.year}" * with_year
    part = {"month": f"{month} ", "quarter": f"Q{(day.month + 2) // 3} ", "year": ""}[unit]
    return f"{part}{day.year}"


def gaps(starts: Iterable[str]) -> str:
    """Say so if the periods do not follow on each other."""
    days = np.diff(np.array(list(starts), "datetime64[D]")).astype(int)
    is_broken = len(days) and days.max() > 1.5 * days.min()
    return "Periods with no reviews are left out." if is_broken else ""
