"""Ratings predicted by each single model, and by a network that corrects the biases with them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from reviewmine.recommend.arrays import Array, cells, row_dots, slices
from reviewmine.recommend.blend.network import Network
from reviewmine.recommend.parts import Parts
from reviewmine.recommend.ratings import Ratings

PREDICTORS = ("blend", "popular", "biases", "keywords", "content", "neural")
_HISTORY = 200
_PAIRS = 1_000
_LEARNING_ROWS = 50_000


class Errors(NamedTuple):
    features: Array
    left: Array
    weights: Array


def predict(parts: Parts, network: Network | None, name: str, users: Array, items: Array) -> Array:
    """Return a model's ratings, within the scale. One that only ranks gives the biases'."""
    values = parts.biases.predict(users, items)
    for some in slices(len(users), _PAIRS):
        pairs = _Pairs(parts, users[some], items[some])
        if name == "popular":
            values[some] = parts.biases.mean
        elif name == "blend" and network:
            is_known = parts.ratings.per_user[users[some]] > 0
            is_known |= parts.is_offered[items[some]]
            values[some] += network(pairs.features()) * pairs.unit * is_known
        elif name in PREDICTORS:
            values[some] += pairs.correction(name)
    return values.astype(float).clip(*parts.ratings.bounds)


def errors(parts: Parts, held: Ratings, weight: float, seed: int) -> Errors:
    """Note what the biases leave of the held-out ratings."""
    rows = held.scored
    taken = np.sort(np.random.default_rng(seed).permutation(len(rows))[:_LEARNING_ROWS])
    pieces = [taken[some] for some in slices(max(len(taken), 1), _PAIRS)]
    pairs = [_Pairs(parts, rows.user[piece], rows.item[piece]) for piece in pieces]
    left = parts.biases.residuals(rows)[taken] / pairs[0].unit
    return Errors(np.concatenate([p.features() for p in pairs]), left, np.full(len(left), weight))


def fit_predicting(lessons: Sequence[Errors], seed: int) -> Network:
    from reviewmine.recommend.blend.learning import learn_errors

    features, left, weights = map(np.concatenate, zip(*lessons, strict=True))
    return learn_errors(features, left, weights, seed)


class _Pairs:
    """Pairs of user and item, each beside the user's latest ratings."""

    def __init__(self, parts: Parts, users: Array, items: Array) -> None:
        self._parts, self._users, self._items = parts, users, items
        self._rated = parts.ratings.scored
        self.unit = abs(self._rated.best - self._rated.worst) / 5

    def correction(self, name: str) -> Array | float:
        """What a single model adds to the biases."""
        parts = self._parts
        if name == "neural" and parts.neural:
            return parts.neural.residuals(self._users, self._items)
        if name == "content" and parts.content:
            pair, rows = self._rated.history(self._users, _HISTORY)
            alike = parts.content.between(self._items[pair], self._rated.item[rows]).clip(0)
            return self._mean(pair, parts.scored_residuals[rows], alike**2, 1)[0]
        if name == "keywords" and parts.keywords:
            return self._among_neighbours()
        return 0.0

    def features(self) -> Array:
        parts, users, items, rated = self._parts, self._users, self._items, self._rated
        pair, rows = rated.history(users, _HISTORY)
        own, other, left = items[pair], rated.item[rows], parts.scored_residuals[rows] / self.unit
        weightings: dict[str, tuple[Array, float]]
        weightings = {"all": (np.ones(len(rows)), 1), "latest": (rated.recency[rows] ** 2, 1)}
        for name in ("graph", "agreement"):
            weightings[name] = cells(getattr(parts, name), own, other), 0.2
        if parts.neural:
            weightings["neural"] = parts.neural.cosines(own, other).clip(0) ** 3, 0.5
        if content := parts.content:
            weightings["content"] = content.between(own, other).clip(0) ** 2, 0.5
            for name, (matrix, _) in content.views.items():
                if name != "words":
                    weightings[name] = row_dots(matrix[own], matrix[other]), 1
        columns: list[Array | float]
        columns = [c for pulls in weightings.values() for c in self._mean(pair, left, *pulls)]
        user, item = parts.biases.user[users] / self.unit, parts.biases.item[items] / self.unit
        scatter = np.sqrt(self._mean(pair, left**2, *weightings["all"])[0])
        columns += [user, item, scatter, user * item, scatter * item]
        columns += [
            self._mean(pair, rated.liking[rows] == end, *weightings["all"])[0] for end in (0, 1)
        ]
        columns += [np.log1p(rated.per_user[users]), np.log1p(rated.per_item[items])]
        columns += [self.correction(name) / self.unit for name in ("neural", "keywords")]
        columns += [shared[items] / self.unit for shared in parts.kin_biases]
        if parts.tastes and parts.implicit:
            columns += [parts.tastes.at(users, items) / self.unit, parts.implicit.at(users, items)]
        return np.stack(np.broadcast_arrays(*columns), axis=1, dtype=np.float32)

    def _mean(self, pair: Array, values: Array, weights: Array, shrink: float) -> list[Array]:
        """Return each pair's weighted mean, shrunk towards 0, and how much of it is left."""
        total = np.bincount(pair, weights, len(self._users)) + shrink
        return [np.bincount(pair, weights * values, len(total)) / total, 1 - shrink / total]

    def _among_neighbours(self) -> Array:
        parts = self._parts
        assert parts.keywords
        pair, rows = parts.by_item.history(self._items, _HISTORY)
        vectors = parts.keywords.vectors
        cosines = np.einsum(
            "ij,ij->i", vectors[self._users[pair]], vectors[parts.by_item.item[rows]]
        )
        return self._mean(pair, parts.by_item.value[rows], cosines.clip(0) ** 2, 2)[0]
