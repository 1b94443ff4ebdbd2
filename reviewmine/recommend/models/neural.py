"""Neural collaborative filtering as it is saved: embeddings, and a hidden layer over them."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from reviewmine.encoders import unit
from reviewmine.recommend.arrays import Array
from reviewmine.recommend.models.factors import Factors


@dataclass(frozen=True, eq=False)
class Neural:
    """The embeddings' product ranks items. The hidden layer predicts what the biases leave."""

    embeddings: Factors
    appeal: Array
    hidden: Array
    hidden_bias: Array
    output: Array

    def scores(self, users: Array) -> Array:
        scores = self.embeddings.scores(users)
        scores += self.appeal
        return scores

    @cached_property
    def directions(self) -> Array:
        """The items' embeddings, at length 1."""
        return unit(self.embeddings.item)

    def trusted(self, share: float) -> Neural:
        """Return the model with its corrections to the biases cut to a share."""
        return replace(self, output=self.output * share)

    def cosines(self, items: Array, others: Array) -> Array:
        return np.einsum("ij,ij->i", self.directions[items], self.directions[others])

    def residuals(self, users: Array, items: Array) -> Array:
        user, item = self.embeddings.user[users], self.embeddings.item[items]
        layer = np.hstack([user, item, user * item]) @ self.hidden + self.hidden_bias
        return np.maximum(layer, 0) @ self.output
