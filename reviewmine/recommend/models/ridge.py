"""Each item regressed on all the others, in closed form (Steck's EASE)."""

from dataclasses import dataclass

import numpy as np

from reviewmine.recommend.arrays import Array, Sparse, scaled, slices
from reviewmine.recommend.ratings import Ratings

LARGEST_SIDE = 5_000
"""The model is solved among the users or among the items, so one of them must be this few."""


@dataclass(frozen=True, eq=False)
class Ridge:
    weights: Array
    """Between the rated items or, if there is a `spread`, between the users."""
    rated: Array
    spread: Sparse | None

    def scores(self, ratings: Ratings, users: Array) -> Array:
        if self.spread is not None:
            return np.ascontiguousarray(self.weights[users] @ self.spread)
        scores = np.zeros((len(users), ratings.items), np.float32)
        scores[:, self.rated] = ratings.seen[users][:, self.rated] @ self.weights
        return scores


def is_solvable(ratings: Ratings) -> bool:
    return min(ratings.users, int(np.count_nonzero(ratings.per_item))) <= LARGEST_SIDE


def fit_ridge(ratings: Ratings, penalty: float, damping: float) -> Ridge:
    """With `damping`, a user who rates many items says less about each."""
    rated = np.flatnonzero(ratings.per_item)
    lengths = np.maximum(ratings.per_user, 1)
    seen = scaled(ratings.seen, (lengths / lengths.mean()) ** -damping)
    raters = seen.T.tocsr()
    if len(rated) <= ratings.users:
        inverse = _inverse(raters[rated], penalty)
        inverse /= -inverse.diagonal().copy()
        np.fill_diagonal(inverse, 0)
        return Ridge(inverse, rated, None)
    # By the Woodbury identity, the same order of the items that a user has not rated.
    inverse = _inverse(seen, penalty)
    leverage = np.concatenate(
        [(raters[s] * (raters[s] @ inverse)).sum(axis=1) for s in slices(ratings.items, 2_000)]
    )
    return Ridge(-penalty * inverse, rated, scaled(seen, columns=1 / (1 - leverage)))


def _inverse(rows: Sparse, penalty: float) -> Array:
    from scipy.linalg import inv

    gram = (rows @ rows.T).toarray()
    gram[np.diag_indices_from(gram)] += penalty
    return np.ascontiguousarray(inv(gram, overwrite_a=True, check_finite=False))
