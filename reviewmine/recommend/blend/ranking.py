"""Each model searches the whole catalogue, and a network orders the best that they found."""

from dataclasses import dataclass

import numpy as np

from reviewmine.recommend.arrays import Array, pick, places, slices, top
from reviewmine.recommend.blend.network import Network
from reviewmine.recommend.measuring import is_held, some_users
from reviewmine.recommend.parts import Block, Parts
from reviewmine.recommend.ratings import Ratings

_POOL = 100
_DEPTH = 50
_LEARNING_USERS = 8_000
_LEARNING_CELLS = 1_000_000_000
# The models that propose candidates, each with its weight until validation rows give a better one.
_PROPOSERS = {
    "ridge": 1.0,
    "graph": 0.6,
    "implicit": 0.4,
    "neural": 0.4,
    "content": 0.6,
    "trending": 0.4,
    "keywords": 0.2,
}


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
    proposers = {name: weight for name, weight in _PROPOSERS.items() if name in parts.names}
    votes = block.barred.copy()
    for name, weight in proposers.items():
        items, scores = block.best(block[name], _DEPTH)
        gains = (scores > 1e-8) * weight / (10 + np.arange(items.shape[1]))
        votes[np.arange(len(users))[:, None], items] += gains
    items = block.best(votes, _POOL)[0]
    columns: list[tuple[str, Array, float]] = []
    for name in _signals(block):
        scores = pick(block[name], items)
        centred = scores - scores.mean(axis=1, keepdims=True)
        columns.append((name, centred / (centred.std(axis=1, keepdims=True) + 1e-9), 0))
        if name in proposers:
            columns.append((name, -np.log1p(places(scores)), 0.3 * proposers[name]))
        if name in (*block.views, "eras", "ridge", "graph", "baskets"):
            columns.append((name, np.sign(scores) * np.sqrt(np.abs(scores)), 0))
    counts, spread = parts.ratings.per_item[items], abs(parts.ratings.best - parts.ratings.worst)
    columns += [
        ("popular", np.log1p(counts / len(parts.ratings) * 1e5), 0),
        ("new", counts == 0, 0),
        ("biases", pick(block["biases"], items) / spread, 0),
        ("user", np.log1p(parts.ratings.per_user[users])[:, None], 0),
    ]
    if parts.content:
        columns.append(("described", parts.content.is_described[items], 0))
    if parts.ratings.is_dated:
        columns.append(("trending", np.log((parts.trending[items] + 0.5) / (counts + 1)), 0))
    names, values, prior = zip(*columns, strict=True)
    features = np.empty((len(values), *items.shape), np.float32)
    for feature, value in zip(features, values, strict=True):
        feature[:] = value
    features = np.moveaxis(features, 0, -1)
    return Pool(items, pick(block.barred, items), list(names), features, np.array(prior, "f"))


def _signals(block: Block) -> list[str]:
    models = [name for name in block.parts.names if name not in ("popular", "biases")]
    dated = ["latest", "baskets", "eras"] if block.parts.eras else []
    return [*models, "liked", "agreement", *dated, *block.views]


def fit_ranking(parts: Parts, held: Ratings, seed: int) -> Network:
    """Learn which candidates the users went on to rate, and to rate well."""
    from reviewmine.recommend.blend.learning import learn_ranking

    most = min(_LEARNING_USERS, _LEARNING_CELLS // held.items)
    known = held.take(parts.ratings.per_user[held.user] > 0)
    users = some_users(known, most, seed) if len(known) else np.zeros(1, int)
    liking, lessons = held.matrix(held.liking), []
    for some in slices(len(users), parts.block):
        pool = gather(Block(parts, users[some]))
        wanted = pick(liking[users[some]].toarray(), pool.items) * np.isfinite(pool.barred)
        wanted /= np.sqrt(np.maximum(held.per_user[users[some]], 1))[:, None]
        is_telling = wanted.any(axis=1)
        lessons.append([part[is_telling] for part in (pool.features, pool.barred, wanted)])
    features, barred, wanted = map(np.concatenate, zip(*lessons, strict=True))
    wanted /= wanted.sum(axis=1).mean() if len(wanted) else 1
    return learn_ranking(features, barred, wanted, pool.prior, seed)


def ranked(network: Network, block: Block, pool: Pool, count: int) -> tuple[Array, Array]:
    """Return each user's best items, and each one's share of the user's chances, from 0 to 1."""
    odds = network(pool.features) + pool.barred
    chances = np.exp(odds - odds.max(axis=1, keepdims=True).clip(-1e9))
    chances = chances / np.maximum(chances.sum(axis=1, keepdims=True), 1) + 1e-8
    scores = np.zeros(block.barred.shape, np.float32)
    np.put_along_axis(scores, pool.items, chances, axis=1)
    return block.best(block.or_trending(scores), count)
