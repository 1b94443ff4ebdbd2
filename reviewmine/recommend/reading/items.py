"""Items' titles, authors and categories, from their own table or from beside the ratings."""

import ast
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import pandas as pd

from reviewmine.errors import InputError
from reviewmine.inputs import raw_tables
from reviewmine.recommend.reading.columns import named_column, untyped
from reviewmine.recommend.settings import RecommendSettings
from reviewmine.reviews.cleaning import clean
from reviewmine.reviews.contents import Column
from reviewmine.reviews.fields import MISSING
from reviewmine.reviews.names import squash
from reviewmine.reviews.raw import NoReviews, RawTable
from reviewmine.reviews.recognition import determines
from reviewmine.reviews.roles import look_up
from reviewmine.reviews.wording import counted, listed, quoted
from reviewmine.settings import ReadSettings

DETAILS = ["title", "author", "category"]

_OF = r"(?:product|item|book|movie|film|game|album|track|song|course|business|beer|recipe)?"
_NAMES = {
    "title": [rf"{_OF}title|titel|titre|titulo", rf"{_OF}name|(?:original|primary)title"],
    "author": [
        rf"{_OF}(?:author|artist|brand|director|creator|writer|developer|autor|auteur)s?(?:name)?",
        r"manufacturer|maker|vendor|store|marke|marque|marca|studios?|publisher",
    ],
    "category": [
        rf"{_OF}(?:categor(?:y|ies)|genres?)(?:name)?|kategorie|categori[ae]",
        rf"(?:main|primary|sub)categor(?:y|ies)|{_OF}(?:class|department|type|tags)(?:name)?",
    ],
}
_SEPARATORS = {"title": None, "author": r"[\n|;]", "category": r"[\n|;>,]"}
_LONGEST = 1_000


def details_beside(raw: RawTable, item: str, taken: set[str], settings: RecommendSettings) -> Any:
    """Return the details in a table of ratings, indexed by item: columns that follow the item."""
    ids = raw.cells[item]
    named = [name for name in raw.cells if name not in taken and any(map(_suits(name), _NAMES))]
    usable = [n for n in named if not ids.duplicated().any() or determines(ids, raw.cells[n])]
    columns = _by_name(raw, usable)
    if "title" not in columns and Column(item, ids).words > 1.5:
        columns["title"] = item
    for role, name in _given(settings).items():
        with suppress(NoReviews):  # It may be a column of --items.
            columns[role] = next(iter(look_up(raw, role, name)), "")
    return _details(raw, item, columns), {role: name for role, name in columns.items() if name}


def read_items(
    source: Any, known: pd.DataFrame, settings: RecommendSettings
) -> tuple[pd.DataFrame, list[str]]:
    """Lay a table of details over the `known` items, and add the items that only it has."""
    raws = raw_tables(source, ReadSettings(encoding=settings.encoding))
    tables = [untyped(raw) for raw in raws if not raw.cells.empty]
    if not tables:
        raise InputError("--items has no rows. Give it a table with a row for each item.")
    notes, found = [], known
    for raw in tables:
        key, is_by_title = _key(raw, known, settings.item_id_column)
        details, columns = _table_details(raw, key, settings)
        if is_by_title:
            matched = details.reindex(known["title"]).set_axis(known.index).dropna()
            details = pd.concat([matched, details[~details.index.isin(known["title"])]])
            details = details[~details.index.duplicated()]
        rated = details.index.isin(known.index).sum()
        found = details.mask(details == "").combine_first(found).fillna("")
        notes.append(
            f"From {raw.name}, took {taken_from({'item': key} | columns)}. It describes {rated:,} "
            f"of the {len(known):,} rated items, and {counted(len(details) - rated, 'other')}."
        )
        if raw.malformed:
            notes.append(f"Could not split {counted(len(raw.malformed), 'row')} of it into cells.")
    return found[DETAILS], notes


def taken_from(columns: dict[str, str]) -> str:
    return ", ".join(f"{role} from {quoted(name)}" for role, name in columns.items())


def _given(settings: RecommendSettings) -> dict[str, str]:
    names = settings.item_title_column, settings.item_author_column, settings.item_category_column
    return {role: name for role, name in zip(DETAILS, names, strict=True) if name}


def _suits(name: str) -> Any:
    return lambda role: any(re.fullmatch(pattern, squash(name)) for pattern in _NAMES[role])


def _by_name(raw: RawTable, names: Sequence[str]) -> dict[str, str]:
    columns: dict[str, str] = {}
    for role, patterns in _NAMES.items():
        for pattern in patterns:
            for name in names:
                if re.fullmatch(pattern, squash(name)) and (raw.cells[name] != "").any():
                    columns.setdefault(role, name)
    return columns


def _table_details(
    raw: RawTable, key: str, settings: RecommendSettings
) -> tuple[pd.DataFrame, dict[str, str]]:
    if raw.has_header:
        columns = _by_name(raw, list(raw.cells))
    else:  # As in MovieLens: a title, and perhaps genres.
        others = [Column(name, cells) for name, cells in raw.cells.items() if name != key]
        written = [column.name for column in others if _has_words(column)]
        columns = dict(zip(("title", "category"), written, strict=False))
    for role, name in _given(settings).items():
        columns[role] = next(iter(look_up(raw, f"item-{role}", name)), "")
    if not (columns := {role: name for role, name in columns.items() if name}):
        raise InputError(
            f"Found no title, author or category in {raw.name}. Its columns are "
            f"{listed(raw.cells)}. Name one with --item-title-column."
        )
    return _details(raw, key, columns), columns


def _has_words(column: Column) -> bool:
    return not column.is_numbers_or_links and not column.mostly(re.compile(r"[\d\W]").match)


def _key(raw: RawTable, known: pd.DataFrame, given: str | None) -> tuple[str, bool]:
    """Return the column that names the rated items, and whether it does so by their titles."""
    names = look_up(raw, "item-id", given) if given else list(raw.cells)
    likeliest = named_column(raw, "product")
    for is_by_title, wanted in enumerate((known.index, known["title"][known["title"] != ""])):
        shared = {name: wanted.isin(raw.cells[name]).sum() for name in names}
        # Row numbers may match as many ids by chance, so a fitting name counts double.
        best = max(names, key=lambda n: shared[n] * (2 if n in likeliest else 1), default=None)
        is_by_chance = not given and best not in likeliest and raw.has_header
        if best and shared[best] > (min(len(wanted), len(raw.cells)) / 5 if is_by_chance else 0):
            return best, bool(is_by_title)
    raise InputError(
        f"No column of {raw.name} holds the rated items' ids, such as {listed(known.index[:3])}. "
        "Check that it describes these items and that no id has lost its leading zeros, "
        "or name the column with --item-id-column."
    )


def _details(raw: RawTable, key: str, columns: dict[str, str]) -> pd.DataFrame:
    rows = raw.cells[(raw.cells[key] != "") & ~raw.cells[key].duplicated()]
    details: dict[str, Any] = dict.fromkeys(DETAILS, "")
    for role in filter(columns.get, DETAILS):
        codes, distinct = rows[columns[role]].factorize()
        details[role] = pd.array([_tidy(cell, role) for cell in distinct.tolist()], "str")[codes]
    return pd.DataFrame(details, index=pd.Index(rows[key].array), dtype="str")


def _tidy(cell: str, role: str) -> str:
    """Return a title on one line, or a list of names with one on each line."""
    cell = cell[:_LONGEST]
    if MISSING.fullmatch(cell) or cell in ("[]", "(no genres listed)", "Unknown"):
        return ""
    if not (separator := _SEPARATORS[role]):
        return " ".join(clean(cell).split())
    if cell.startswith(("['", '["', "[[")):
        with suppress(SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
            cell = "\n".join(pd.Series(ast.literal_eval(cell)).explode().dropna().map(str))
    names = (" ".join(name.split()) for name in re.split(separator, clean(cell)))
    return "\n".join(dict.fromkeys(filter(None, names)))
