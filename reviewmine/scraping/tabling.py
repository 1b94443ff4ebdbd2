"""Reviews from pages as rows of the table of reviews, with the weights that undo their sampling."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import astuple, replace

import pandas as pd

from reviewmine.reviews import Reviews
from reviewmine.reviews.raw import RawTable, cell_text, string_frame
from reviewmine.reviews.roles import Roles
from reviewmine.reviews.table import typed_reviews
from reviewmine.scraping.page import SORTS, Histogram, Review
from reviewmine.settings import ReadSettings

_ROLES = ("product", "id", "stars", "date", "title", "text", "variant", "verified", "helpful")
_ROUNDED_TO_ZERO = 0.25  # A level that has reviews and shows 0% lies between 0 and 0.5%.


def tabled(name: str, reviews: Sequence[tuple[str, Review]], by: str | None = None) -> Reviews:
    """Turn reviews, each with its product, into a part for `combine`."""
    rows = [[product, *map(cell_text, astuple(review))] for product, review in reviews]
    columns = [[row[position] for row in rows] for position in range(len(_ROLES))]
    raw = RawTable(name, string_frame(_ROLES, columns))
    roles = Roles({role: [role] for role in _ROLES}, False, True, [])
    typed = typed_reviews(raw, roles, ReadSettings(stars_scale=(1, 5)), by)
    return replace(typed, notes=typed.notes[1:])  # The first names the columns.


def joined_sorts(sorts: Iterable[str]) -> str:
    """Join values of the column `sort`."""
    named = ",".join(sorts).split(",")
    return ",".join(sort for sort in SORTS if sort in named)


def weights(stars: pd.Series, histogram: Histogram) -> pd.Series:
    """Return weights, 1 on average, that give the levels which have reviews their real shares."""
    counts = stars[stars.isin(histogram)].value_counts()
    shares = counts.index.to_series().map(histogram).clip(lower=_ROUNDED_TO_ZERO)
    return stars.map(shares / shares.sum() * counts.sum() / counts).fillna(1.0).round(9)


def capped(stars: pd.Series, written: Mapping[int, int | None]) -> pd.Series:
    """Tell for each review whether its level has more than these. A level of unknown size may."""
    counts = stars.value_counts()
    has_more = {level: n is None or counts.get(level, 0) < n for level, n in written.items()}
    return stars.map(has_more).astype("boolean")


def weighing_note(stars: pd.Series, histogram: Histogram) -> str:
    """Say what the weights stand for, and what they cannot make up for."""
    mix = ", ".join(f"{share}%" for share in histogram.values())
    note = f"Weighted to the product's ratings, five stars first: {mix}."
    if absent := [
        level for level, share in histogram.items() if share and level not in stars.array
    ]:
        note += (
            f" There are no reviews at {levels_named(absent)} to weigh, so results speak for "
            "the other levels only."
        )
    return note


def levels_named(levels: Sequence[int]) -> str:
    """Return `1 star` or `5, 4 and 2 stars`."""
    *others, last = map(str, levels)
    if not others:
        return f"{last} star{'' if last == '1' else 's'}"
    return f"{', '.join(others)} and {last} stars"
