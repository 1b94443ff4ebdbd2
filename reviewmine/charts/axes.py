"""Scales from numbers to places, with their ticks and grid lines."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.ticker import MaxNLocator

from reviewmine.charts.drawing import CENTRE, RIGHT, SMALL, Box, Drawing
from reviewmine.charts.fonts import text_width
from reviewmine.charts.theme import MUTED, RULE

Format = Callable[[float, int], str]


class Scale(NamedTuple):
    """Maps the numbers from `low` to `high` onto the places from `start` to `end`."""

    low: float
    high: float
    start: float
    end: float

    def __call__(self, values: Any) -> Any:
        share = (np.asarray(values, float) - self.low) / (self.high - self.low)
        return self.start + share * (self.end - self.start)

    def ticks(self, apart: float, whole: bool = False) -> np.ndarray:
        """Return round numbers on the scale, whose places are at least so far apart."""
        ticks = _round_numbers(self.low, self.high, abs(self.end - self.start) // apart, whole)
        return ticks[(ticks >= self.low - 1e-9) & (ticks <= self.high + 1e-9)]


def plain(value: float, digits: int) -> str:
    """Write a tick's number with so many decimals."""
    return f"{round(value, digits) + 0:,.{digits}f}".replace("-", "−") if abs(value) > 1e-9 else "0"


def percentage(share: float, digits: int) -> str:
    """Write a tick's share, which has so many decimals."""
    return f"{plain(100 * share, max(digits - 2, 0))}%"


def ceiling(value: float, steps: int = 5) -> float:
    """Return a round number, at or above a positive value, for the top of a scale."""
    return float(_round_numbers(0, value, steps, whole=False)[-1])


def x_axis(
    drawing: Drawing, box: Box, scale: Scale, form: Format = plain, whole: bool = False
) -> None:
    """Draw upright grid lines in a box, with their numbers under it."""
    ticks = scale.ticks(55, whole)
    drawing.rules((scale(ticks), box.top), (scale(ticks), box.bottom), RULE, 0.5)
    for tick in ticks:
        drawing.write(
            scale(tick), box.bottom + 10, form(tick, _digits(ticks)), SMALL, MUTED, CENTRE
        )


def y_axis(
    drawing: Drawing,
    box: Box,
    scale: Scale,
    form: Format = plain,
    whole: bool = False,
    apart: float = 32,
) -> None:
    """Draw level grid lines in a box, with their numbers to its left."""
    ticks = scale.ticks(min(apart, box.height / 4.01), whole)
    drawing.rules((box.left, scale(ticks)), (box.right, scale(ticks)), RULE, 0.5)
    for tick in ticks:
        drawing.write(box.left - 5, scale(tick), form(tick, _digits(ticks)), SMALL, MUTED, RIGHT)


def name_places(drawing: Drawing, box: Box, places: Sequence[float], names: Sequence[str]) -> None:
    """Name evenly spaced places under a box: every one, or every so many, as they fit."""
    widest = max(text_width(name, SMALL) for name in names) + 12
    apart = np.diff(places).min(initial=widest)
    every = next(n for n in (1, 2, 3, 4, 6, *range(12, 100_000, 12)) if n * apart >= widest)
    for place, name in zip(places[::every], names[::every], strict=True):
        if place + text_width(name, SMALL) / 2 <= box.right + 20:
            drawing.rules((place, box.bottom), (place, box.bottom + 3), MUTED, 0.5)
            drawing.write(place, box.bottom + 11, name, SMALL, MUTED, CENTRE)


def _digits(ticks: np.ndarray) -> int:
    return next((n for n in range(6) if np.abs(ticks.round(n) - ticks).max() < 1e-9), 6)


def _round_numbers(low: float, high: float, most: float, whole: bool) -> np.ndarray:
    locator = MaxNLocator(max(int(most), 1), steps=[1, 2, 5, 10], integer=whole)
    return np.asarray(locator.tick_values(low, high))
