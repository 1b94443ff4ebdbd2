"""Going through more rows than memory holds, and keeping those that narrowing could take.

The sieve only lets rows go that cannot be in the result. What it keeps is read as any table is.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import batched
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np

from reviewmine.reviews.excerpt import Excerpt
from reviewmine.reviews.narrowing import NothingLeft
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
    content: Any


def telltale(product: str | None) -> str:
    """Return what every spelling of a product holds, escaped or not, once it is in lower case."""
    return max(re.findall("[A-Za-z0-9]+", product or ""), key=len, default="").lower()


class Sieve:
    """Holds the opening rows, those that passed, and a few that wait to be judged.

    `read` turns a row into its record. Rows that take little memory until then can have more
    `waiting`: most of those then lose to a lower lot, and are never read.
    """

    def __init__(
        self,
        name: str,
        settings: ReadSettings,
        lots: np.random.Generator,
        read: Callable[[Any], Record] = dict,
        waiting: int = 0,
    ) -> None:
        self._name, self._settings, self._lots, self._read = name, settings, lots, read
        self._most_waiting = max(BATCH_ROWS, waiting, 3 * (settings.sample or 0))
        self._opening: list[_Row] = []
        self._passed: list[_Row] = []
        self._waiting: list[_Row] = []
        self._offered, self._highest_lot = 0, 1.0

    @property
    def has_sample(self) -> bool:
        """Whether more rows that can be mined have passed than the sample takes."""
        return self._highest_lot < 1

    def offer[T](self, rows: Sequence[T], could_pass: Callable[[T], bool] | None = None) -> None:
        """Go through the next rows."""
        lots, first = self._lots.random(len(rows)), self._offered
        self._offered += len(rows)
        opening = min(len(rows), OPENING_ROWS - len(self._opening))
        self._opening += [_Row(first + n, lots[n], rows[n]) for n in range(opening)]
        if opening and len(self._opening) == OPENING_ROWS:  # A wrong column is refused now.
            recognise(self._excerpt(self._opening).raw, self._settings)
        drawn = (opening + np.flatnonzero(lots[opening:] <= self._highest_lot)).tolist()
        self._waiting += [
            _Row(first + n, lots[n], rows[n])
            for n in drawn
            if not could_pass or could_pass(rows[n])
        ]
        if len(self._waiting) >= self._most_waiting:
            self._judge()

    def finish(self) -> Excerpt:
        """Return the rows that are left."""
        held = self._passed + self._waiting
        if self._settings.sample or len(self._waiting) > BATCH_ROWS:
            self._judge()
            # A sample that is larger than its table leaves it whole, skipped rows included.
            if self.has_sample or len(held) > len(self._passed) + BATCH_ROWS:
                held = self._passed
        return self._excerpt(self._opening + sorted(held))

    def _judge(self) -> None:
        if self._settings.sample:
            self._draw(self._settings.sample)
        else:
            for batch in batched(self._waiting, BATCH_ROWS, strict=False):
                self._passed += _later(self._narrowed(batch))
        self._waiting = []

    def _draw(self, size: int) -> None:
        """Keep one row more than the sample, so that the reader still sees that it has to draw."""
        by_lot = attrgetter("lot")
        rows = sorted(self._passed + self._waiting, key=by_lot)
        self._passed, step = [], max(BATCH_ROWS, size + size // 8)
        for start in range(0, len(rows) or 1, step):
            usable = sorted(self._narrowed(self._passed + rows[start : start + step]), key=by_lot)
            self._passed = _later(usable[: size + 1])
            is_last = start + step >= len(rows)
            # An opening row may have a higher lot than rows that are yet to be judged.
            if len(usable) > size and (is_last or usable[size].lot < rows[start + step].lot):
                self._highest_lot = usable[size].lot
                return

    def _narrowed(self, rows: Sequence[_Row]) -> list[_Row]:
        """Return those of these and the opening rows that the reader would keep, or draw from."""
        rows, settings = self._opening + sorted(rows), replace(self._settings, sample=None)
        part, _ = self._excerpt(rows).reviews(settings)
        try:
            table = combine([part], [], settings).table
        except NothingLeft:
            return []
        kept = table.index[table["skipped"] == ""] if self._settings.sample else table.index
        positions = set(kept.tolist())
        return [row for row in rows if row.position in positions]

    def _excerpt(self, rows: list[_Row]) -> Excerpt:
        return Excerpt(
            read_records(self._name, [self._read(row.content) for row in rows]),
            np.array([row.position for row in rows], dtype=int),
            np.array([row.lot for row in rows]),
            self._offered,
        )


def _later(rows: list[_Row]) -> list[_Row]:
    return [row for row in rows if row.position >= OPENING_ROWS]
