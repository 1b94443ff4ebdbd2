"""A weighted sum of features, plus one hidden layer."""

from dataclasses import dataclass

import numpy as np

from reviewmine.recommend.arrays import Array

REACH = 6
"""Features are cut at this many standard deviations, beyond which nothing was learnt."""


@dataclass(frozen=True, eq=False)
class Network:
    centre: Array
    spread: Array
    direct: Array
    hidden: Array
    hidden_bias: Array
    output: Array

    def __call__(self, features: Array) -> Array:
        """Take features along the last axis."""
        rows = (features.reshape(-1, features.shape[-1]) - self.centre) / self.spread
        np.clip(rows, -REACH, REACH, out=rows)
        layer = rows @ self.hidden
        layer += self.hidden_bias
        values = rows @ self.direct + np.maximum(layer, 0, out=layer) @ self.output
        return values.reshape(features.shape[:-1])
