"""Ratings as arrays of numbers, which is how every model takes them."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from reviewmine.recommend.arrays import Array, Sparse, runs

_LIKED_ABOVE = (3.5 - 1) / 4


@dataclass(frozen=True, eq=False)
class Ratings:
    """A row for each pair of user and item, in order of user and then of time."""

    user: Array
    item: Array
    value: Array
    """On the table's own scale. NaN where the user had the item but gave it no rating."""
    day: Array
    """Days since 1970. All are 0 in a table without dates."""
    users: int
    items: int
    worst: float
    best: float
    words: Sparse | None = None
    """How often each row's review uses each word."""

    def __len__(self) -> int:
        return len(self.user)

    def take(self, rows: Array) -> Ratings:
        """Return the rows that a mask selects. Users and items keep their numbers."""
        return replace(
            self,
            user=self.user[rows],
            item=self.item[rows],
            value=self.value[rows],
            day=self.day[rows],
            words=None if self.words is None else self.words[np.flatnonzero(rows)],
        )

    def matrix(self, values: Array) -> Sparse:
        """Lay out a value for each row as a matrix of users by items, leaving out zeros."""
        kept = values != 0
        cells = (self.user[kept], self.item[kept])
        return Sparse((values[kept].astype(np.float32), cells), shape=(self.users, self.items))

    def history(self, users: Array, most: int) -> tuple[Array, Array]:
        """Return each user's latest rows, after the position in `users` that each belongs to."""
        lengths = np.minimum(self.per_user[users], most)
        return runs(self.ends[users] - lengths, lengths)

    @property
    def bounds(self) -> tuple[float, float]:
        """The lowest and the highest rating. On some scales the lowest is the best."""
        return min(self.worst, self.best), max(self.worst, self.best)

    @cached_property
    def seen(self) -> Sparse:
        return self.matrix(np.ones(len(self)))

    @cached_property
    def raters(self) -> Sparse:
        return self.seen.T.tocsr()

    @cached_property
    def scored(self) -> Ratings:
        """The rows that have a rating."""
        has_value = np.isfinite(self.value)
        return self if has_value.all() else self.take(has_value)

    @cached_property
    def per_user(self) -> Array:
        return np.bincount(self.user, minlength=self.users)

    @cached_property
    def per_item(self) -> Array:
        return np.bincount(self.item, minlength=self.items)

    @cached_property
    def ends(self) -> Array:
        """Where each user's rows end."""
        return self.per_user.cumsum()

    @cached_property
    def liking(self) -> Array:
        """Each rating from 0 for the worst to 1 for the best. A row without one counts as 0.75."""
        return np.nan_to_num((self.value - self.worst) / (self.best - self.worst), nan=0.75).astype(
            np.float32
        )

    @cached_property
    def is_liked(self) -> Array:
        """Above 3.5 stars, or the same point of another scale."""
        return (self.liking > _LIKED_ABOVE) & np.isfinite(self.value)

    @cached_property
    def is_dated(self) -> bool:
        return bool(len(self) and np.ptp(self.day) > 0)

    @cached_property
    def later(self) -> Array:
        """The share of all rows that are of a later day than each."""
        return 1 - np.searchsorted(np.sort(self.day), self.day, "right") / len(self)

    @cached_property
    def recency(self) -> Array:
        """1 for the rows of a user's last day, and less the more of their rows came after."""
        is_last = np.r_[(np.diff(self.user) != 0) | (np.diff(self.day) != 0), True]
        lasts = np.flatnonzero(is_last)
        day_ends = lasts[np.searchsorted(lasts, np.arange(len(self)))] + 1
        return 1 / (1 + self.ends[self.user] - day_ends)
