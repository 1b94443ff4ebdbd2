"""Matrix factorisation, of who rated what and of the ratings themselves."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from reviewmine.recommend.arrays import Array, Sparse, slices
from reviewmine.recommend.ratings import Ratings

_INTEREST_FACTORS = 64
_TASTE_FACTORS = 10
_ERAS = 24
_ROUNDS = 8


@dataclass(frozen=True, eq=False)
class Factors:
    user: Array
    item: Array

    def scores(self, users: Array) -> Array:
        return self.user[users] @ self.item.T

    def at(self, users: Array, items: Array) -> Array:
        return np.einsum("ij,ij->i", self.user[users], self.item[items])


def fit_implicit(ratings: Ratings, confidence: float, penalty: float, seed: int) -> Factors:
    """Fit Hu, Koren and Volinsky's alternating least squares to who rated what."""
    from implicit.cpu.als import AlternatingLeastSquares
    from threadpoolctl import threadpool_limits

    with threadpool_limits(1, "blas"):  # The library runs its own threads.
        model = AlternatingLeastSquares(
            _INTEREST_FACTORS, penalty, confidence, iterations=_ROUNDS, random_state=seed
        )
        model.fit(sparse.csr_matrix(ratings.seen), show_progress=False)
    return Factors(model.user_factors, model.item_factors)


def fit_eras(ratings: Ratings) -> Factors:
    """Score an item by how often it was rated at the times when the user was rating."""
    earlier = np.searchsorted(np.sort(ratings.day), ratings.day)
    era = earlier * _ERAS // len(ratings)
    blur = np.exp(-np.abs(np.subtract.outer(np.arange(_ERAS), np.arange(_ERAS))), dtype="f")

    def shares(numbers: Array, count: int) -> Array:
        counts = np.bincount(numbers * _ERAS + era, minlength=count * _ERAS).astype("f")
        smooth = counts.reshape(count, _ERAS) @ blur + 0.1
        return smooth / smooth.sum(axis=1, keepdims=True)

    return Factors(shares(ratings.user, ratings.users), shares(ratings.item, ratings.items) * _ERAS)


def fit_tastes(ratings: Ratings, residuals: Array, penalty: float, seed: int) -> Factors:
    """Factorise what the biases leave of the ratings."""
    spread = float(residuals.std()) or 1.0
    by_user = ratings.matrix(residuals / spread)
    by_item = by_user.T.tocsr()
    item = np.random.default_rng(seed).normal(0, 0.3, (ratings.items, _TASTE_FACTORS)).astype("f")
    for _ in range(_ROUNDS):
        user = _solved(by_user, item, penalty)
        item = _solved(by_item, user, penalty)
    return Factors(user * spread, item)


def _solved(targets: Sparse, known: Array, penalty: float) -> Array:
    """Solve a ridge regression for each row, on the factors of the columns that it has."""
    size = known.shape[1]
    products = (known[:, :, None] * known[:, None, :]).reshape(len(known), -1)
    solved = []
    for part in slices(targets.shape[0], 50_000):
        rows = targets[part]
        grams = (rows.astype(bool) @ products).reshape(-1, size, size)
        grams += penalty * np.eye(size, dtype="f")
        solved.append(np.linalg.solve(grams, (rows @ known)[:, :, None])[:, :, 0])
    factors = np.concatenate(solved)
    return np.where(np.abs(factors) < 1e-8, 0, factors)  # Denormal numbers are very slow.
