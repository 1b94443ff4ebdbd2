"""How well suggestions and predictions match ratings that were held out."""

from dataclasses import dataclass

import numpy as np

from reviewmine.recommend.arrays import Array, cells
from reviewmine.recommend.ratings import Ratings

TOP = 10
_DISCOUNTS = 1 / np.log2(np.arange(TOP) + 2)


@dataclass(frozen=True)
class Hits:
    """Recall@10 and NDCG@10 for each user."""

    recall: Array
    ndcg: Array


def some_users(held: Ratings, most: int, seed: int) -> Array:
    """Return the users who have held-out ratings, or a random `most` of them."""
    return np.sort(np.random.default_rng(seed).permutation(np.flatnonzero(held.per_user))[:most])


def is_held(held: Ratings, users: Array, items: Array) -> Array:
    """Tell which of each user's row of items they have in the held-out ratings."""
    return cells(held.seen, users.repeat(items.shape[1]), items.ravel()).reshape(items.shape) > 0


def hits(held: Ratings, users: Array, items: Array) -> Hits:
    """Judge a row of suggestions for each user, against all of their held-out items."""
    found, wanted = is_held(held, users, items), held.per_user[users]
    ideal = _DISCOUNTS.cumsum()[np.minimum(wanted, TOP) - 1]
    return Hits(found.sum(axis=1) / wanted, found @ _DISCOUNTS[: items.shape[1]] / ideal)


def rmse(predicted: Array, held: Ratings) -> float:
    """Return the root of the mean squared error, or NaN if no row has a rating."""
    return float(np.sqrt(np.mean((predicted - held.value) ** 2))) if len(held) else np.nan
