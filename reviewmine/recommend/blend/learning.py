"""Fitting the blend's networks to validation rows, in torch."""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor

from reviewmine.recommend.arrays import Array
from reviewmine.recommend.blend.network import REACH, Network

_HIDDEN = 32
_STEPS = 400
_RATE = 0.02
_RANK_PENALTY = 10.0
_RATING_PENALTY = (1000.0, 150.0)


def learn_ranking(
    features: Array, barred: Array, wanted: Array, prior: Array, seed: int
) -> Network:
    """Learn to give the `wanted` items in each user's row of candidates the largest chances."""
    shift, weights = torch.from_numpy(barred.clip(-1e4)), torch.from_numpy(wanted)

    def loss(scores: Tensor, users: Tensor) -> Tensor:
        return -(weights[users] * (scores + shift[users]).log_softmax(1)).sum()

    return _learn(features, loss, prior, (_RANK_PENALTY, _RANK_PENALTY), 96, seed)


def learn_errors(features: Array, errors: Array, weights: Array, seed: int) -> Network:
    """Learn to predict errors whose size is about 1."""
    targets, counts = (torch.tensor(values, dtype=torch.float32) for values in (errors, weights))

    def loss(predicted: Tensor, rows: Tensor) -> Tensor:
        return (predicted - targets[rows]).square() @ counts[rows]

    return _learn(features, loss, np.zeros(features.shape[1], "f"), _RATING_PENALTY, 2048, seed)


def _learn(
    features: Array,
    loss: Callable[[Tensor, Tensor], Tensor],
    prior: Array,
    penalties: tuple[float, float],
    batch: int,
    seed: int,
) -> Network:
    """Weights are drawn towards the `prior` sum, so that a few rows move them little."""
    random, width = np.random.default_rng(seed), features.shape[-1]
    flat = features.reshape(-1, width) if len(features) else np.zeros((1, width), "f")
    centre, spread = (f(flat, axis=0, dtype=float).astype("f") for f in (np.mean, np.std))
    is_constant = spread < 1e-5
    spread[is_constant] = 1
    inputs = torch.from_numpy((features - centre) / spread).clamp_(-REACH, REACH)
    start = torch.from_numpy(prior * spread)
    hidden = random.normal(0, width**-0.5, (width, _HIDDEN)) * ~is_constant[:, None]
    weights = [
        torch.tensor(values, dtype=torch.float32, requires_grad=True)
        for values in (prior * spread, hidden, np.zeros(_HIDDEN), np.zeros(_HIDDEN))
    ]
    direct, layer, bias, output = weights
    optimiser = torch.optim.Adam(weights, _RATE)
    with torch.enable_grad():
        for step in range(_STEPS if len(inputs) else 0):
            optimiser.param_groups[0]["lr"] = _RATE * (1 - step / _STEPS)
            rows = torch.from_numpy(random.choice(len(inputs), min(batch, len(inputs)), False))
            some = inputs[rows]
            values = some @ direct + (some @ layer + bias).relu() @ output
            penalty = penalties[0] * (direct - start).square().sum()
            penalty = penalty + penalties[1] * (layer.square().sum() + output.square().sum())
            optimiser.zero_grad()
            (loss(values, rows) / len(rows) + penalty / len(inputs)).backward()
            optimiser.step()
    learnt = (values.detach().numpy() for values in weights)
    # Denormal numbers are very slow.
    return Network(centre, spread, *(np.where(np.abs(w) < 1e-8, 0, w) for w in learnt))
