"""Each model searches the whole catalogue, and a network orders the best that they found."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from reviewmine.recommend.arrays import Array, pick, places, slices
from reviewmine.recommend.blend.network import Network
from reviewmine.recommend.measuring import some_users
from reviewmine.recommend.parts import Block, Parts
from reviewmine.recommend.ratings import Ratings

_POOL = 100
_DEPTH = 50
_HISTORY = 300
_LEARNING_USERS = 5_000
_LEARNING_CELLS = 600_000_000
# The models that propose candidates, each with its weight until validation rows give a better one.
_PROPOSERS = {
    "ridge": 1.0,
    "graph": 0.6,
    "implicit": 0.4,
    "neural": 0.4,
    "content": 0.4,
    "kindred": 0.4,
    "trending": 0.4,
    "keywords": 0.2,
}
_GROUNDS = {
    "raters": ["ridge", "graph", "implicit", "neural", "liked", "agreement", "latest", "baskets"],
    "content": ["content", "kindred", "words", "author", "category", "title", "meaning"],
    "keywords": ["keywords"],
    "popular": ["popular", "trending", "eras", "biases"],
}


@dataclass(frozen=True)
class Ranked:
    """A row of items for each user, the best first. A score of minus infinity marks no item."""

    items: Array
    scores: Array
    grounds: dict[str, Array] | None = None
    """In a blend, how much each kind of evidence did for each item."""


@dataclass(frozen=True)
class Pool:
    """A row of candidates for each user."""

    items: Array
    barred: Array
    """Minus infinity where a row was filled up with an item that may not be suggested."""
    names: list[str]
    """The model that each feature comes from."""
    features: Array
    prior: Array


def gather(block: Block) -> Pool:
    """Return the items that the models agree on most, and all that they say of them."""
    parts, users = block.parts, block.users
    signals = _signals(block)
    proposers = {name: weight for name, weight in _PROPOSERS.items() if name in signals}
    votes = block.barred.copy()
    for name, weight in proposers.items():
        items, scores = block.best(block[name], _DEPTH)
        gains = (scores > 1e-8) * weight / (10 + np.arange(items.shape[1]))
        votes[np.arange(len(users))[:, None], items] += gains
    items = block.best(votes, _POOL)[0]
    columns: list[tuple[str, Array, float]] = []
    for name in signals:
        scores = pick(block[name], items)
        centred = scores - scores.mean(axis=1, keepdims=True)
        columns.append((name, centred / (centred.std(axis=1, keepdims=True) + 1e-9), 0))
        if name in proposers:
            columns.append((name, -np.log1p(places(scores)), 0.3 * proposers[name]))
        if name in (*block.views, "eras", "ridge", "graph", "baskets"):
            columns.append((name, np.sign(scores) * np.sqrt(np.abs(scores)), 0))
    columns += [("graph", ties, 0) for ties in _closest_ties(block, items)]
    counts, spread = parts.ratings.per_item[items], abs(parts.ratings.best - parts.ratings.worst)
    columns += [
        ("popular", np.log1p(counts / len(parts.ratings) * 1e5), 0),
        ("new", counts == 0, 0),
        ("biases", pick(block["biases"], items) / spread, 0),
        ("user", np.log1p(parts.ratings.per_user[users])[:, None], 0),
    ]
    if parts.content:
        columns.append(("described", parts.content.is_described[items], 0))
    if parts.eras:
        columns.append(("trending", np.log((parts.trending[items] + 0.5) / (counts + 1)), 0))
        columns.append(("user", parts.idleness[users][:, None], 0))
    names, values, prior = zip(*columns, strict=True)
    features = np.empty((len(values), *items.shape), np.float32)
    for feature, value in zip(features, values, strict=True):
        feature[:] = value
    features = np.moveaxis(features, 0, -1)
    return Pool(items, pick(block.barred, items), list(names), features, np.array(prior, "f"))


def _signals(block: Block) -> list[str]:
    models = [name for name in block.parts.names if name not in ("popular", "biases")]
    dated = ["latest", "baskets", "eras"] if block.parts.eras else []
    described = ["kindred", *block.views] if block.parts.content else []
    return [*models, "liked", "agreement", *dated, *described]


def _closest_ties(block: Block, items: Array) -> Iterator[Array]:
    """Yield each candidate's strongest tie to one of the user's items, by several measures.

    The models add ties up, and so cannot tell a sequel from a book that is faintly like many.
    """
    parts, ratings = block.parts, block.parts.ratings
    owners, rows = ratings.history(block.users, _HISTORY)
    slots = np.full(block.barred.shape, -1, np.int32)
    np.put_along_axis(slots, items, np.arange(items.size).reshape(items.shape), axis=1)

    def ties(links: Any) -> tuple[Array, Array, Array, Array]:
        found = links[ratings.item[rows]].tocoo()
        slot = slots[owners[found.row], found.col]
        ends = ratings.item[rows[found.row]], found.col
        return slot[slot >= 0], found.data[slot >= 0], *(end[slot >= 0] for end in ends)

    def greatest(slot: Array, values: Array) -> Array:
        found = np.zeros(items.size, np.float32)
        np.maximum.at(found, slot, values.astype(np.float32))
        return found.reshape(items.shape)

    slot, weights, *_ = ties(parts.graph)
    yield greatest(slot, np.sqrt(weights))
    slot, shared, own, other = ties(parts.together)
    lift = (shared - 1) / np.sqrt((ratings.per_item[own] + 1) * (ratings.per_item[other] + 1))
    for values in (lift, shared / (ratings.per_item[own] + 2), np.log1p(shared)):
        yield greatest(slot, values)
    yield np.sqrt(np.bincount(slot, lift**2, items.size)).reshape(items.shape)
    usual = np.bincount(owners, np.log1p(ratings.per_item[ratings.item[rows]]), len(block))
    yield (usual / np.bincount(owners, minlength=len(block)).clip(1))[:, None]


@dataclass(frozen=True)
class Choices:
    """The candidates of users who went on to rate some of them."""

    features: Array
    barred: Array
    wanted: Array
    prior: Array


def choices(parts: Parts, held: Ratings, weight: float, seed: int) -> Choices:
    """Note which candidates were rated. A rating counts by how good it is."""
    most = min(_LEARNING_USERS, _LEARNING_CELLS // held.items)
    known = held.take(parts.ratings.per_user[held.user] > 0)
    users = some_users(known, most, seed) if len(known) else np.zeros(1, int)
    liking, found = held.matrix(held.liking), []
    for some in slices(len(users), parts.block):
        pool = gather(Block(parts, users[some]))
        wanted = pick(liking[users[some]].toarray(), pool.items) * np.isfinite(pool.barred)
        wanted *= weight * np.maximum(held.per_user[users[some]], 1)[:, None] ** -0.75
        is_telling = wanted.any(axis=1)
        found.append([part[is_telling] for part in (pool.features, pool.barred, wanted)])
    features, barred, wanted = map(np.concatenate, zip(*found, strict=True))
    return Choices(features, barred, wanted, pool.prior)


def fit_ranking(lessons: Sequence[Choices], seed: int) -> Network:
    from reviewmine.recommend.blend.learning import learn_ranking

    features, barred, wanted = (
        np.concatenate([getattr(lesson, name) for lesson in lessons])
        for name in ("features", "barred", "wanted")
    )
    wanted /= wanted.sum(axis=1).mean() if len(wanted) else 1
    return learn_ranking(features, barred, wanted, lessons[0].prior, seed)


def ranked(network: Network, block: Block, count: int) -> Ranked:
    """Score each candidate by its share of the user's chances, from 0 to 1."""
    pool = gather(block)
    odds = network(pool.features) + pool.barred
    chances = np.exp(odds - odds.max(axis=1, keepdims=True).clip(-1e9))
    chances = chances / np.maximum(chances.sum(axis=1, keepdims=True), 1) + 1e-8
    scores = np.zeros(block.barred.shape, np.float32)
    np.put_along_axis(scores, pool.items, chances, axis=1)
    items, scores = block.best(block.or_trending(scores), count)
    chosen = (items[:, :, None] == pool.items[:, None]).argmax(axis=2)
    return Ranked(items, scores, _grounds(network, pool, chosen))


def _grounds(network: Network, pool: Pool, chosen: Array) -> dict[str, Array]:
    """Return how far the chosen would fall if one ground spoke for them as for any candidate."""
    features = np.take_along_axis(pool.features, chosen[:, :, None], axis=1)
    usual, odds = pool.features.mean(axis=1, keepdims=True), network(features)
    return {
        ground: odds - network(np.where(np.isin(pool.names, names), usual, features))
        for ground, names in _GROUNDS.items()
    }
