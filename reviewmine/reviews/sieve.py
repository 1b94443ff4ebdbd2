"""Going through more rows than memory holds, and keeping those that narrowing could take.

The sieve only lets rows go that cannot be in the result. What it keeps is read as any table is.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from reviewmine.reviews.excerpt import Excerpt
from reviewmine.reviews.narrowing import NothingLeft, lowest
from reviewmine.reviews.records import Record, read_records
from reviewmine.reviews.roles import recognise
from reviewmine.reviews.table import combine
from reviewmine.settings import ReadSettings

OPENING_ROWS = 1_000
"""The first rows are always kept, so that columns are not recognised from a narrow few."""
BATCH_ROWS = 10_000


@dataclass(frozen=True)
class Stream:
    """A source that is gone through once, when it is given the generator of its rows' lots."""

    name: str
    sift: Callable[[np.random.Generator], Excerpt]


class _Row(NamedTuple):
    position: int
    lot: float
    record: Record


def telltale(product: str | None) -> str:
    """Return what every spelling of a product holds, escaped or not, once it is in lower case."""
    return max(re.findall("[A-Za-z0-9]+", product or ""), key=len, default="").lower()


class Sieve:
    """Holds the opening rows, those that passed, and at most a batch that is yet to be judged."""

    def __init__(self, name: str, settings: ReadSettings, lots: np.random.Generator) -> None:
        self._name, self._settings, self._lots = name, settings, lots
        self._opening: list[_Row] = []
        self._passed: list[_Row] = []
        self._batch: list[_Row] = []
        self._offered, self._highest_lot = 0, 1.0

    @property
    def has_sample(self) -> bool:
        """Whether more rows that can be mined have passed than the sample takes."""
        return self._highest_lot < 1

    def offer(
        self,
        count: int,
        record: Callable[[int], Record],
        could_pass: Callable[[int], bool] | None = None,
    ) -> None:
        """Go through the next rows. `record` reads one, and is called for as few as can be."""
        lots, first = self._lots.random(count), self._offered
        self._offered += count
        opening = min(count, OPENING_ROWS - len(self._opening))
        self._opening += [_Row(first + n, lots[n], record(n)) for n in range(opening)]
        if opening and len(self._opening) == OPENING_ROWS:  # A wrong column is refused now.
            recognise(self._excerpt(self._opening).raw, self._settings)
        drawn = (opening + np.flatnonzero(lots[opening:] <= self._highest_lot)).tolist()
        for n in filter(could_pass, drawn) if could_pass else drawn:
            self._batch.append(_Row(first + n, lots[n], record(n)))
            if len(self._batch) >= max(BATCH_ROWS, self._settings.sample or 0):
                self._judge()

    def finish(self) -> Excerpt:
        """Return the rows that are left."""
        rows = [*self._opening, *self._passed, *self._batch]
        if self._settings.sample and len(rows) > self._settings.sample:
            drawn = self._drawn(rows, self._settings.sample)
            rows = self._opening + self._later(drawn) if self.has_sample else rows
        return self._excerpt(rows)

    def _judge(self) -> None:
        if size := self._settings.sample:
            self._passed = self._later(
                self._drawn(self._opening + self._passed + self._batch, size)
            )
        else:
            self._passed += self._later(self._narrowed(self._opening + self._batch, False))
        self._batch = []

    def _drawn(self, rows: list[_Row], size: int) -> list[_Row]:
        """Keep one more than the sample, so that the reader still sees that it has to draw."""
        usable = self._narrowed(rows, True)
        if len(usable) > size:
            usable = [usable[n] for n in lowest(np.array([row.lot for row in usable]), size + 1)]
            self._highest_lot = max(row.lot for row in usable)
        return usable

    def _narrowed(self, rows: list[_Row], only_usable: bool) -> list[_Row]:
        settings = replace(self._settings, sample=None)
        part, _ = self._excerpt(rows).reviews(settings)
        try:
            table = combine([part], [], settings).table
        except NothingLeft:
            return []
        left = set((table[table["skipped"] == ""] if only_usable else table).index.tolist())
        return [row for row in rows if row.position in left]

    def _later(self, rows: list[_Row]) -> list[_Row]:
        return [row for row in rows if row.position >= OPENING_ROWS]

    def _excerpt(self, rows: list[_Row]) -> Excerpt:
        return Excerpt(
            read_records(self._name, [row.record for row in rows]),
            np.array([row.position for row in rows], dtype=int),
            np.array([row.lot for row in rows]),
            self._offered,
        )
