"""`--by`, `--focus` and `--split-at`: checked against the reviews before anything slow is done."""

from dataclasses import replace

import pandas as pd

from reviewmine.errors import SettingsError
from reviewmine.insights.groups import group_column, group_names, match_focus
from reviewmine.progress import Progress
from reviewmine.reviews import Reviews
from reviewmine.reviews.names import squash
from reviewmine.reviews.roles import no_such_column
from reviewmine.reviews.wording import quoted
from reviewmine.settings import Settings

_TYPED = ("product", "variant", "verified", "stars")


def with_segments(
    reviews: pd.DataFrame, read: Reviews, by: str | None, is_new: bool, progress: Progress
) -> pd.DataFrame:
    """Fill `segment` from a recognised column, if `by` names one. Refuses a new, unknown `by`."""
    if by is None:
        return reviews
    source = read.columns.get("segment")
    for role in _TYPED:
        if read.columns.get(role) == source if source else squash(by) == role:
            return reviews.assign(segment=_as_segments(reviews[role]))
    if source is None:
        if is_new:
            raise SettingsError(no_such_column(read.names, by, "the input", "--by"))
        if (read.table["segment"] == "").all():
            progress.note(f"This input has no column {quoted(by)}, so it adds nothing to --by.")
    return reviews


def _as_segments(column: pd.Series) -> pd.Series:
    if column.name == "verified":
        column = column.map({True: "verified", False: "not verified"})
    elif column.name == "stars":
        column = column.map(lambda n: f"{n:.3g} star{'s' * (n != 1)}", na_action="ignore")
    return column.astype("str").fillna("")


def checked(settings: Settings, reviews: pd.DataFrame) -> Settings:
    """Refuse what these reviews cannot answer. Returns the settings with the focus's full name."""
    if settings.split_at:
        _check_split(str(settings.split_at), reviews["date"][reviews["skipped"] == ""])
    column = group_column(reviews, settings.by)
    if settings.by and column is None:
        raise SettingsError(
            f"--by {settings.by} needs two different values to compare, and these reviews have "
            "fewer. Name another column, or none."
        )
    if settings.focus is None:
        return settings
    if column is None:
        raise SettingsError(
            "--focus needs rivals, and these reviews name no two products or variants. Name their "
            "column with --product-column or --by, do without --product, or pass --focus none."
        )
    return replace(settings, focus=match_focus(settings.focus, group_names(reviews, column)))


def _check_split(day: str, dates: pd.Series) -> None:
    dates = dates[dates != ""]
    if dates.empty:
        raise SettingsError(
            "--split-at needs a column of dates, and none was found. Name it with --date-column, "
            "or leave out --split-at."
        )
    if not dates.min() < day <= dates.max():
        raise SettingsError(
            f"--split-at {day} leaves no reviews on one side: the dates run from {dates.min()} to "
            f"{dates.max()}. Choose a day after the first, up to the last."
        )
