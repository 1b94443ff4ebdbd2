"""Building the table of reviews from raw tables whose columns have their roles."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from reviewmine.errors import InputError
from reviewmine.reviews.cleaning import clean
from reviewmine.reviews.csv_file import unguard
from reviewmine.reviews.dates import parse_dates
from reviewmine.reviews.fields import MISSING, linked_asin, read_helpful, read_verified
from reviewmine.reviews.identity import (
    DUPLICATE,
    complete_ids,
    duplicates,
    names_one_review,
    without_excerpts,
)
from reviewmine.reviews.limits import MAX_REVIEW_CHARS
from reviewmine.reviews.narrowing import dropping_options, narrow, sample
from reviewmine.reviews.raw import RawTable
from reviewmine.reviews.roles import Roles
from reviewmine.reviews.segments import read_segment, segment_column
from reviewmine.reviews.stars import parse_stars
from reviewmine.reviews.titles import minable_title
from reviewmine.reviews.wording import counted, quoted
from reviewmine.settings import ReadSettings

COLUMNS = (
    *("review_id", "product", "variant", "stars", "date", "title", "text"),
    *("verified", "helpful", "weight", "skipped", "segment", "sort", "capped"),
)
# The last is what a spreadsheet leaves of a long number.
_NO_ID = rf"{MISSING.pattern}|\d[.,]\d+E\+\d\d"


@dataclass(frozen=True)
class Reviews:
    """Reviews as reviews.csv holds them, with what the user should know of their reading."""

    table: pd.DataFrame
    """A row for each review, in the order of the input."""
    columns: dict[str, str]
    """The source's column for each role that was found. Joined columns read `a + b`."""
    notes: list[str]
    """Sentences for the user. The first says which columns were taken."""
    names: list[str] = field(default_factory=list)
    """All the columns of the source."""
    let_go: int = 0
    """How many of the source's rows were not held, since narrowing could not take them."""


def typed_reviews(
    raw: RawTable, roles: Roles, settings: ReadSettings, by: str | None = None
) -> Reviews:
    """Convert one table's cells. The result has a `user` column, and only the input's own ids.

    The column `by`, if the table has it, becomes `segment`.
    """
    blank = pd.Series("", index=raw.cells.index, dtype="str")

    def parts(role: str) -> list[pd.Series]:
        columns = [raw.cells[name] for name in roles.columns.get(role, [])] or [blank]
        return [unguard(column) for column in columns] if roles.is_own else columns

    def cells(role: str) -> pd.Series:
        return parts(role)[0]

    def own(name: str) -> pd.Series:
        return unguard(raw.cells[name]) if roles.is_own and name in raw.cells else blank

    try:
        stars, star_notes = parse_stars(cells("stars"), settings.stars_scale)
        dates, date_notes = parse_dates(cells("date"), settings.day_first, settings.month_first)
    except InputError as error:
        raise InputError(f"{raw.name}: {error}") from None
    segment = segment_column(raw, roles, settings, by) if by else None
    segments = raw.cells[segment] if segment and not roles.is_own else own(segment or "segment")
    table = pd.DataFrame(
        {
            "review_id": cells("id").mask(cells("id").str.fullmatch(_NO_ID), ""),
            "product": _each(cells("product"), lambda cell: linked_asin(cell) or cell, "str"),
            "variant": _joined(parts("variant"), ", "),
            "stars": stars,
            "date": dates,
            "title": _cleaned(raw.name, cells("title")),
            "text": _joined([_cleaned(raw.name, part) for part in parts("text")], "\n"),
            "verified": _each(cells("verified"), read_verified, "boolean"),
            "helpful": _each(cells("helpful"), read_helpful, "Int64"),
            "weight": _weights(raw) if roles.is_own else 1.0,
            "skipped": own("skipped").mask(blank.index.isin(raw.malformed), "malformed row"),
            "segment": _each(segments, read_segment, "str"),
            "sort": own("sort"),
            "capped": _each(own("capped"), read_verified, "boolean"),
            "user": cells("user"),
        }
    )
    _check_length(raw.name, table["text"])
    columns = {role: " + ".join(names) for role, names in roles.columns.items()}
    taken = ", ".join(
        f"{role} from {' and '.join(map(quoted, names))}"
        for role, names in roles.columns.items()
        if role != "user"
    )
    notes = [f"Took {taken}.", *raw.notes, *roles.notes, *star_notes, *date_notes]
    return Reviews(table, columns | ({"segment": segment} if segment else {}), notes, [*raw.cells])


def combine(parts: Sequence[Reviews], notes: list[str], settings: ReadSettings) -> Reviews:
    """Join typed tables, give every row an id, narrow them, and say why rows are skipped."""
    ends = np.cumsum([0, *(len(part.table) + part.let_go for part in parts)])
    table = pd.concat(
        part.table.set_axis(part.table.index + start)
        for part, start in zip(parts, ends.tolist(), strict=False)
    )
    notes, is_excerpt = list(notes), len(table) < ends[-1]
    ids, texts = table["review_id"], table["text"]
    if len(parts) > 1:  # Two exports of one review may cut it or break its lines differently.
        texts = without_excerpts(ids, texts)
    if _ids_collide(parts, ids, texts) or not names_one_review(ids, texts):
        table["review_id"] = pd.Series("", index=table.index, dtype="str")
        notes.append("Different reviews share ids, so new ids were made from their contents.")
    table["review_id"] = complete_ids(table, table.pop("user"))

    narrowed, narrowing_notes = narrow(table, settings, is_excerpt)
    if len(narrowed) < len(table):  # The original of a copy may be gone.
        narrowed = narrowed.assign(skipped=narrowed["skipped"].replace(DUPLICATE, ""))
    table = narrowed.assign(skipped=_reasons(narrowed, settings.min_chars))
    reasons = table["skipped"][table["skipped"] != ""].value_counts()
    if len(reasons) and not (is_excerpt and settings.sample):
        counts = ", ".join(f"{reason} ({count:,})" for reason, count in reasons.items())
        notes.append(f"Skipped {reasons.sum():,} of {counted(len(table), 'row')}: {counts}.")
    lots = table.pop("lot").to_numpy() if "lot" in table else None
    table, sample_notes = sample(table, settings, lots)
    narrowing_notes += sample_notes
    if is_excerpt:  # Those counts would be of the rows that were held.
        options = " ".join(dropping_options(settings))
        narrowing_notes = [f"{options} took {len(table):,} of {counted(ends[-1], 'row')}."]
    columns = {role: name for part in reversed(parts) for role, name in part.columns.items()}
    names = list(dict.fromkeys(name for part in parts for name in part.names))
    return Reviews(table, columns, [*notes, *narrowing_notes], names)


def _ids_collide(parts: Sequence[Reviews], ids: pd.Series, texts: pd.Series) -> bool:
    """Tell files that each number their rows from files that overlap, however small one is."""
    if len(parts) == 1:
        return False
    files = np.repeat(range(len(parts)), [len(part.table) for part in parts])
    rows = pd.DataFrame({"file": files, "id": ids, "text": texts})[ids != ""]
    rows = rows.drop_duplicates(["file", "id"]).drop(columns="file")
    again = rows["id"].duplicated().sum()
    return again > 2 and rows.duplicated().sum() < again / 2


def _reasons(table: pd.DataFrame, min_chars: int) -> pd.Series:
    reasons = table["skipped"].mask(duplicates(table), DUPLICATE)
    titles = table["title"][table["text"] == ""]
    silent = titles.index[[not minable_title(title, "") for title in titles.tolist()]]
    reasons = reasons.mask((reasons == "") & table.index.isin(silent), "no text")
    short = (reasons == "") & (table["text"].str.len() < min_chars)
    return reasons.mask(short, f"shorter than {counted(min_chars, 'character')}")


def _each(cells: pd.Series, read: Callable[[str], Any], dtype: str) -> pd.Series:
    """Read each distinct cell once."""
    codes, distinct = cells.factorize()
    values = pd.array([read(cell) for cell in distinct.tolist()], dtype=dtype)
    return pd.Series(values.take(codes), index=cells.index)


def _cleaned(name: str, cells: pd.Series) -> pd.Series:
    _check_length(name, cells)
    return _each(cells, clean, "str")


def _check_length(name: str, cells: pd.Series) -> None:
    lengths = cells.str.len()
    if lengths.max() > MAX_REVIEW_CHARS:
        raise InputError(
            f"Review {lengths.argmax() + 1:,} in {name} has {lengths.max():,} characters, and the "
            f"limit is {MAX_REVIEW_CHARS:,}. Look there for an unclosed quote, or shorten it."
        )


def _joined(parts: list[pd.Series], separator: str) -> pd.Series:
    if len(parts) == 1:
        return parts[0]
    rows = zip(*(part.tolist() for part in parts), strict=True)
    return pd.Series([separator.join(filter(None, row)) for row in rows], dtype="str")


def _weights(raw: RawTable) -> pd.Series:
    cells = raw.cells["weight"]
    weights = _each(cells, _weight, "float64")
    if len(wrong := np.flatnonzero(~(np.isfinite(weights) & (weights >= 0)))):
        raise InputError(
            f"Review {wrong[0] + 1:,} in {raw.name} has the weight {quoted(cells.iloc[wrong[0]])}. "
            "Make it a number that is not negative, or leave it empty."
        )
    return weights


def _weight(cell: str) -> float:
    try:
        return float(cell.replace(",", ".") or 1)
    except ValueError:
        return np.nan
