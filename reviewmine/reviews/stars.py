"""Ratings, on whatever scale they were given, as one to five stars."""

import math
import re
import unicodedata
from typing import NamedTuple

import numpy as np
import pandas as pd

from reviewmine.errors import InputError
from reviewmine.reviews.wording import counted, quoted

_NUMBER = r"(?<![\d.,])(\d{1,3}(?:[.,]\d+)?)"
_OUT_OF = re.compile(rf"{_NUMBER}[^\d/]{{0,12}}?(?:/|\b(?:of|von|sur|su|de|van)\b) ?(\d{{1,3}})\b")
_JAPANESE = re.compile(rf"(\d)つ星のうち ?{_NUMBER}")
_PLAIN = re.compile(r"[-+]?\d+(?:[.,]\d+)?(?:e[-+]?\d\d?)?")
_LABELLED = re.compile(rf"\D{{0,40}}?{_NUMBER} ?(%)?\D{{0,40}}")
_GLYPHS = re.compile(r"([★⭐🌟*]*)(1⁄2)?([☆✩]*)")
_WORD = re.compile(r"(one|two|three|four|five)(?:[ _]stars?)?")
_WORDS = ("one", "two", "three", "four", "five")
_THUMB = re.compile(
    r"true|false|yes|no|(thumbs ?)?(up|down)|(not )?recommended|positive|negative|(dis)?like|👍|👎"
)
_SCALE_IN_NAME = re.compile(
    r"(?<![\d.-])([01]) ?(?:-|–|to) ?(6|7|10|100)(?![\d-])|out of (6|7|10|100)\b", re.I
)
_STRAYS = 0.05


class Rating(NamedTuple):
    value: float = math.nan
    out_of: float = math.nan
    """The top of the scale, where the cell itself says it."""


def read_rating(cell: str) -> Rating:
    """Read `4`, `4,0`, `4.0 out of 5 stars`, `8/10`, `★★★★☆` or `FOUR`; NaN for anything else."""
    text = " ".join(unicodedata.normalize("NFKC", cell[:200]).lower().split())
    if _PLAIN.fullmatch(text):
        return Rating(_number(text))
    if match := _JAPANESE.search(text):
        return Rating(_number(match[2]), float(match[1]))
    if match := _OUT_OF.search(text):
        is_alone = not re.search(r"\d", text[: match.start()] + text[match.end() :][:2])
        return Rating(_number(match[1]), float(match[2])) if is_alone else Rating()
    if (match := _GLYPHS.fullmatch(re.sub("[ \ufe0f]", "", text))) and (match[1] or match[2]):
        value = len(match[1]) + (0.5 if match[2] else 0)
        return Rating(value, math.ceil(value) + len(match[3]) if match[3] else math.nan)
    if match := _LABELLED.fullmatch(text):
        return Rating(_number(match[1]), 100 if match[2] else math.nan)
    if match := _WORD.fullmatch(text):
        return Rating(_WORDS.index(match[1]) + 1)
    return Rating()


def is_thumb(cell: str) -> bool:
    return bool(_THUMB.fullmatch(cell.lower()))


def is_thumb_down(cell: str) -> bool:
    return is_thumb(cell) and bool(re.search("false|^no|down|negative|dis|👎", cell.lower()))


def parse_stars(
    cells: pd.Series, scale: tuple[float, float] | None = None
) -> tuple[pd.Series, list[str]]:
    """Return a column's stars, NaN where there are none, and notes on how they were read.

    `scale` is the worst and the best rating possible, if the user has said what they are.
    """
    column = quoted(str(cells.name))
    codes, distinct = cells.factorize()
    ratings = np.array([read_rating(cell) for cell in distinct], dtype=float).reshape(-1, 2)
    values, tops = ratings[codes].T
    stars = np.full(len(cells), np.nan)
    if scale is None and _are_thumbs(distinct.tolist(), ratings):
        return pd.Series(stars, cells.index), [f"{column} holds thumbs, so stars are left empty."]

    notes = []
    if scale is None and np.isnan(tops).all() and (named := _SCALE_IN_NAME.search(str(cells.name))):
        if named[3]:
            tops = np.full(len(cells), float(named[3]))
        else:
            scale = float(named[1]), float(named[2])
    stated = np.unique(tops[tops > 1])
    if len(stated) == 1 and not (values[np.isnan(tops)] > stated[0]).any():
        tops = np.where(np.isnan(tops), stated[0], tops)
    for top in [*stated, math.nan]:
        rows = np.isfinite(values) & (np.isnan(tops) if math.isnan(top) else tops == top)
        if not rows.any():
            continue
        worst, best = scale or find_scale(column, values[rows], top)
        rows &= (min(worst, best) <= values) & (values <= max(worst, best))
        stars[rows] = 1 + 4 * (values[rows] - worst) / (best - worst)
        if (worst, best) != (1, 5) and rows.any():
            notes.append(
                f"Ratings in {column} run from {worst:g} to {best:g}, and were mapped evenly onto "
                "1 to 5 stars. If the scale is another, pass --stars-scale."
            )
    if len(lost := cells[np.isnan(stars) & (cells != "")]):
        notes.append(
            f"Left {counted(len(lost), 'rating')} empty that could not be read or lay outside "
            f"the scale, such as {quoted(lost.iloc[0])}."
        )
    return pd.Series(stars.round(2), cells.index), notes


def _number(text: str) -> float:
    return float(text.replace(",", "."))


def _are_thumbs(cells: list[str], ratings: np.ndarray) -> bool:
    """A column of nothing but ones is a file of one-star reviews."""
    numbers = {value for value, top in ratings if math.isfinite(value) and math.isnan(top)}
    if np.isnan(ratings).all():
        return any(map(is_thumb, cells))
    return numbers <= {-1, 0, 1} and bool(numbers - {1}) and np.isnan(ratings[:, 1]).all().item()


def find_scale(column: str, values: np.ndarray, top: float) -> tuple[float, float]:
    """Return the smallest usual scale that holds the ratings. A few typos do not stretch it."""
    strays = max(_STRAYS * len(values), 1 if len(values) >= 10 else 0)
    levels = set(values.tolist())
    if math.isnan(top):
        if levels == {0, 1, 2, 3, 4}:
            return 0, 4
        for step in (10, 20):  # The widths or class names of five drawn stars.
            if levels <= {step * n for n in range(6)} and max(levels) > 10:
                return step, step * 5
        top = next((top for top in (5, 10, 100) if (values > top).sum() <= strays), math.nan)
        highest = values[values <= top].max(initial=0)
        short_of_top = top > 5 and highest <= 0.7 * top
        are_fractions = highest <= 1 and (values % 1 > 0).any()  # Such as a classifier's scores.
        if math.isnan(top) or short_of_top or are_fractions or (values < -1).sum() > strays:
            raise InputError(
                f"The ratings in {column} run from {min(levels):g} to {max(levels):g}, which does "
                "not show their scale. Name the worst and best possible, as in --stars-scale 1-7, "
                "or another column, or none, with --stars-column."
            )
    if top == 5:  # Here a zero means that no rating was given.
        return (0.5 if 0.5 in levels else 1), 5
    return (0 if top == 100 or ((values >= 0) & (values < 1)).any() else 1), top
