"""Ratings on their own scale."""

import math

import numpy as np
import pandas as pd

from reviewmine.errors import InputError
from reviewmine.reviews.stars import find_scale, is_thumb, is_thumb_down, read_rating
from reviewmine.reviews.wording import counted, quoted

Scale = tuple[float, float]


def read_values(cells: pd.Series, scale: Scale | None) -> tuple[np.ndarray, Scale, list[str]]:
    """Return the ratings, NaN where there is none; the worst and best possible; and notes."""
    codes, distinct = cells.factorize()
    read = np.array([_read(cell) for cell in distinct.tolist()], dtype=float).reshape(-1, 2)
    tops = np.unique(read[:, 1][read[:, 1] > 0])
    top = tops.max() if len(tops) else math.nan
    values = np.where(read[:, 1] > 0, read[:, 0] * top / read[:, 1].clip(1), read[:, 0])[codes]
    if not np.isfinite(values).any():
        raise InputError(
            "None of the ratings can be read as a number. Name their column with --stars-column."
        )
    is_given = scale is not None
    scale = scale or _scale(values[np.isfinite(values)], top)
    values[~((min(scale) <= values) & (values <= max(scale)))] = np.nan
    if np.isnan(values).all():
        raise InputError(f"No rating lies from {scale[0]:g} to {scale[1]:g}. Check --stars-scale.")
    notes = [f"Ratings run from {scale[0]:g} to {scale[1]:g}."]
    if not is_given and scale[0] == 0 and scale[1] > 1 and (values == 0).mean() > 0.2:
        notes.append(f"If 0 means that no rating was given, pass --stars-scale 1-{scale[1]:g}.")
    if len(lost := cells[np.isnan(values)]):
        example = f", such as {quoted(lost.max())}" if lost.max() else ""
        notes.append(
            f"No rating on that scale in {counted(len(lost), 'row')}{example}. These show only "
            "that the user had the item. If the scale is another, pass --stars-scale."
        )
    return values, scale, notes


def _read(cell: str) -> tuple[float, float]:
    return (float(not is_thumb_down(cell)), math.nan) if is_thumb(cell) else read_rating(cell)


def _scale(values: np.ndarray, top: float) -> Scale:
    """Return a usual scale if the ratings fit one, and otherwise their own range."""
    low, high = float(values.min()), float(values.max())
    if high > 1 or low == high == 1:
        try:
            worst, best = find_scale("", values, top)
        except InputError:
            pass
        else:
            # Marks just beyond its end are no typos: the scale is a longer one.
            if (values == best + 1).mean() < 0.005:
                return float(worst), float(best)
    return (low, high) if low < high else (low - 1, high)
