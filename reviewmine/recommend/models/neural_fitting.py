"""Training the neural model in torch."""

from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from reviewmine.recommend.arrays import Array
from reviewmine.recommend.models.factors import Factors
from reviewmine.recommend.models.neural import Neural
from reviewmine.recommend.ratings import Ratings

_DIMENSIONS = 48
_HIDDEN = 32
_RIVALS = 256
_LONGEST_HISTORY = 2_000
_RATE = 0.1
_PENALTY = 0.03
_OWN_PENALTY = 1.0
_RATING_WEIGHT = 1.0


def neural_epochs(ratings: Ratings, residuals: Array, seed: int) -> Iterator[Neural]:
    """Train for as long as the caller goes on, and yield the model after each epoch."""
    random = np.random.default_rng(seed)
    network = _Network(ratings, residuals, random)
    tables = [network.users, network.items, network.appeal]
    layers = [network.hidden, network.hidden_bias, network.output]
    optimiser = torch.optim.Adagrad(
        [{"params": tables, "lr": _RATE}, {"params": layers, "lr": _RATE / 5}],
        initial_accumulator_value=0.1,
    )
    active = np.flatnonzero(ratings.per_user)
    rows_in_batch = np.clip(len(ratings) // 40, 128, 4096)
    while True:
        with torch.enable_grad(), torch.sparse.check_sparse_tensor_invariants(False):
            for users in np.array_split(
                random.permutation(active), np.clip(len(ratings) // rows_in_batch, 1, len(active))
            ):
                optimiser.zero_grad()
                network.loss(users).backward()
                optimiser.step()
        yield network.frozen()


class _Network:
    """A user is an embedding of their own plus those of the items that they rated.

    In training, the item to be told is left out of that sum, as a new item would be.
    """

    def __init__(self, ratings: Ratings, residuals: Array, random: np.random.Generator) -> None:
        def weights(spread: float, *shape: int) -> Tensor:
            values = random.normal(0, spread, shape)
            return torch.tensor(values, dtype=torch.float32, requires_grad=True)

        self._ratings, self._random = ratings, random
        self._spread = float(residuals.std()) or 1.0
        self._residuals = torch.tensor(residuals / self._spread, dtype=torch.float32)
        self._popularity = np.log(ratings.per_item + 0.1).astype(np.float32)
        self.users = weights(0, ratings.users, _DIMENSIONS)
        self.items = weights(0.03, ratings.items, _DIMENSIONS)
        self.appeal = weights(0, ratings.items, 1)
        self.hidden = weights(0.1, 3 * _DIMENSIONS, _HIDDEN)
        self.hidden_bias = weights(0, _HIDDEN)
        self.output = weights(0.03, _HIDDEN)

    def loss(self, users: Array) -> Tensor:
        """Tell each rated item from rivals drawn by popularity, and predict its rating."""
        owners, rows = self._ratings.history(users, _LONGEST_HISTORY)
        items = self._ratings.item[rows]
        rivals = self._ratings.item[self._random.integers(len(self._ratings), size=_RIVALS)]
        own, item, rival = (
            _rows(self.users, users), _rows(self.items, items), _rows(self.items, rivals)
        )  # fmt: skip
        owner = torch.from_numpy(owners)
        sums = torch.zeros_like(own).index_add(0, owner, item)
        others = torch.bincount(owner)[owner, None] - 1
        user = (own.index_select(0, owner) + sums.index_select(0, owner) - item) / (
            others + 1
        ).sqrt()

        right = (user * item).sum(1, keepdim=True) + _rows(self.appeal, items)
        wrong = torch.addmm(_rows(self.appeal, rivals).T, user, rival.T)
        interest = functional.softplus(wrong.logsumexp(1, keepdim=True) - right).sum()
        layer = torch.cat([user, item, user * item], 1) @ self.hidden + self.hidden_bias
        errors = layer.relu() @ self.output - self._residuals[rows]
        penalty = _PENALTY * item.square().sum() + _OWN_PENALTY * own.square().sum()
        return interest + _RATING_WEIGHT * errors.square().sum() + penalty

    def frozen(self) -> Neural:
        own, item, appeal, hidden, hidden_bias, output = (
            weights.detach().numpy().copy()
            for weights in (
                self.users, self.items, self.appeal, self.hidden, self.hidden_bias, self.output
            )
        )  # fmt: skip
        item[self._ratings.per_item == 0] = 0
        counts = self._ratings.per_user[:, None].astype(np.float32)
        user = (own + self._ratings.seen @ item) / np.sqrt(counts + 1)
        # Rivals were drawn by popularity, so the network has learnt only what goes beyond it.
        appeal = appeal[:, 0] + self._popularity
        return Neural(Factors(user, item), appeal, hidden, hidden_bias, output * self._spread)


def _rows(table: Tensor, numbers: Array) -> Tensor:
    return functional.embedding(torch.from_numpy(numbers).long(), table, sparse=True)
