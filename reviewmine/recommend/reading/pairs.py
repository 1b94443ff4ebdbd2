"""Pairs of user and item whose ratings are to be predicted."""

from typing import Any

import pandas as pd

from reviewmine.errors import InputError
from reviewmine.inputs import raw_tables
from reviewmine.recommend.reading.columns import given_columns, named_column, untyped
from reviewmine.reviews.csv_file import unguard
from reviewmine.reviews.raw import RawTable, cell_text
from reviewmine.reviews.wording import listed
from reviewmine.settings import ReadSettings


def read_pairs(
    source: Any, settings: ReadSettings, trained: dict[str, str], users: pd.Index, items: pd.Index
) -> pd.DataFrame:
    """Return `user` and `item` in the source's order. `trained` has the ratings' own columns."""
    if isinstance(source, list) and all(isinstance(pair, tuple) for pair in source):
        if any(len(pair) != 2 for pair in source):
            raise InputError("Each pair must be a tuple of a user and an item.")
        rows = [[cell_text(cell).strip() for cell in pair] for pair in source]
        return pd.DataFrame(rows, columns=["user", "item"], dtype="str")
    raws = [untyped(raw) for raw in raw_tables(source, settings) if not raw.cells.empty]
    if not raws:
        raise InputError("There are no pairs to predict. Give a table of user and item.")
    tables = [_pairs(raw, settings, trained, users, items) for raw in raws]
    pairs = pd.concat(tables, ignore_index=True)
    for noun, known in (("user", users), ("item", items)):
        bare = unguard(pairs[noun])  # The pairs may be a file that `for-user` wrote.
        pairs[noun] = pairs[noun].mask(bare.isin(known) & ~pairs[noun].isin(known), bare)
    return pairs.set_axis(source.index) if isinstance(source, pd.DataFrame) else pairs


def _pairs(
    raw: RawTable, settings: ReadSettings, trained: dict[str, str], users: pd.Index, items: pd.Index
) -> pd.DataFrame:
    cells, given, found = raw.cells, given_columns(raw, settings), {}
    for role, noun in (("user", "user"), ("product", "item")):
        known = [trained[noun]] if raw.has_header and trained[noun] in cells else []
        if names := given.get(role) or known or named_column(raw, role):
            found[noun] = names[0]
    if not found and cells.shape[1] > 1:
        first, second = names = list(cells)[:2]
        if raw.has_header and (users.isin(names).any() or items.isin(names).any()):
            # The first pair was taken for a header.
            cells = pd.concat([pd.DataFrame([names], columns=names, dtype="str"), cells[names]])
        fits = [
            cells[user].isin(users).sum() + cells[item].isin(items).sum()
            for user, item in (names, names[::-1])
        ]
        if fits[1] > fits[0]:
            first, second = second, first
        found = {"user": first, "item": second} if any(fits) else {}
    for noun in ("user", "item"):
        if noun not in found:
            raise InputError(
                f"Found no {noun} column in {raw.name}. Its columns are {listed(cells)}. "
                f"Name it with --{noun}-column."
            )
    return pd.DataFrame({noun: cells[name] for noun, name in found.items()})
