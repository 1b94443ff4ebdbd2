"""The rows of a source that are held, which may be all of them."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from reviewmine.reviews.raw import RawTable
from reviewmine.reviews.roles import recognise
from reviewmine.reviews.table import Reviews, typed_reviews
from reviewmine.settings import ReadSettings


@dataclass(frozen=True)
class Excerpt:
    raw: RawTable
    positions: np.ndarray
    """Where each row stands in the source."""
    lots: np.ndarray
    """Each row's random number. A sample takes the lowest."""
    source_rows: int

    @classmethod
    def whole(cls, raw: RawTable, lots: np.random.Generator) -> Self:
        rows = len(raw.cells)
        return cls(raw, np.arange(rows), lots.random(rows), rows)

    def reviews(self, settings: ReadSettings, by: str | None = None) -> tuple[Reviews, bool]:
        """Return a part for `combine`, and whether more shows it to be reviews than its prose."""
        roles = recognise(self.raw, settings)
        part = typed_reviews(self.raw, roles, settings, by)
        table = part.table.assign(lot=self.lots).set_axis(self.positions)
        return replace(part, table=table, let_go=self.source_rows - len(table)), roles.is_sure
