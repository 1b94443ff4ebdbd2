"""A table as its source wrote it: named columns of strings, with no roles yet."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

import numpy as np
import pandas as pd

from reviewmine.errors import InputError


class NoReviews(InputError):
    """A table holds no reviews. Beside others that do, it is passed over."""

    reason = "where no reviews were found"
    """What follows its name in the note that says so."""


@dataclass(frozen=True)
class RawTable:
    """Every cell is a string with no space around it, and an absent one is empty."""

    name: str
    cells: pd.DataFrame
    has_header: bool = True
    malformed: Sequence[int] = ()
    """The positions of rows that could not be split into these columns. Their cells are empty."""
    notes: Sequence[str] = ()


def cell_text(value: Any) -> str:
    """Write a typed value as an export would: no `.0` on an id, and nothing for a missing one."""
    if isinstance(value, str):
        return value
    if value is None or value is pd.NA or value is pd.NaT:
        return ""
    if isinstance(value, float | np.floating):
        return "" if value != value else str(value).removesuffix(".0")
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if isinstance(value, list | tuple | np.ndarray):
        return "\n".join(map(cell_text, value))
    return str(value)


def string_frame(names: Iterable[str], columns: Iterable[Sequence[str]]) -> pd.DataFrame:
    """Build a raw table's cells. Blank and repeated names are numbered."""
    cells: dict[str, pd.Series] = {}
    for position, (name, values) in enumerate(zip(names, columns, strict=True), 1):
        label = " ".join(_valid(name).split()) or f"column {position}"
        while label in cells:
            label += f" ({position})"
        try:
            column = pd.Series(values, dtype="str")
        except UnicodeEncodeError:
            column = pd.Series([_valid(value) for value in values], dtype="str")
        cells[label] = column.str.strip()
    return pd.DataFrame(cells)


def _valid(text: str) -> str:
    """Drop the half of an emoji that is left where an exporter cut a text short."""
    return text.encode(errors="ignore").decode()
