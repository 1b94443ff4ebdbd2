"""What can be said without comparing tastes: popularity, and users' and items' biases."""

from dataclasses import dataclass

import numpy as np

from reviewmine.recommend.arrays import Array
from reviewmine.recommend.ratings import Ratings

_ROUNDS = 10


@dataclass(frozen=True, eq=False)
class Biases:
    mean: float
    user: Array
    item: Array

    def predict(self, users: Array, items: Array) -> Array:
        return self.mean + self.user[users] + self.item[items]

    def residuals(self, ratings: Ratings) -> Array:
        """What the biases leave of each row, and 0 for a row with no rating."""
        return np.nan_to_num(ratings.value - self.predict(ratings.user, ratings.item))


def fit_biases(ratings: Ratings, user_shrink: float, item_shrink: float) -> Biases:
    """Fit by ridge regression. A shrink is a number of imagined ratings at the mean."""
    rows = ratings.scored
    mean = float(rows.value.mean()) if len(rows) else (rows.worst + rows.best) / 2
    user = np.zeros(rows.users)
    for _ in range(_ROUNDS):
        left = rows.value - mean - user[rows.user]
        item = np.bincount(rows.item, left, rows.items) / (rows.per_item + item_shrink)
        left = rows.value - mean - item[rows.item]
        user = np.bincount(rows.user, left, rows.users) / (rows.per_user + user_shrink)
    return Biases(mean, user.astype(np.float32), item.astype(np.float32))


def trend(ratings: Ratings, half_life: float) -> Array:
    """Sum the liking for each item, halving its weight with every `half_life` of later ratings.

    Time is told in shares of the ratings, so the same half-life suits a month and a decade.
    """
    weights = ratings.liking * 0.5 ** (ratings.later / half_life)
    return np.bincount(ratings.item, weights, ratings.items).astype(np.float32)
