"""Fair answers for the reviews that a model was trained on.

A model has half learnt those by heart, stars and all, so it would hardly ever find that their
text and stars disagree. They get the probabilities of a fit that had not seen them.
"""

import numpy as np
import pandas as pd

from reviewmine.encoders import text_key
from reviewmine.ratings.parts import part


@part
class Remembered:
    keys: np.ndarray
    """Hashes of what the model read of each review."""
    probabilities: np.ndarray
    """NaN where every fit saw the review."""

    @classmethod
    def of(cls, inputs: pd.DataFrame, probabilities: np.ndarray) -> Remembered:
        keys, first = np.unique(_keys(inputs), return_index=True)
        return cls(keys, probabilities[first].astype(np.float32))

    def look_up(self, inputs: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
        """Return which rows were trained on, and probabilities that are NaN where none are kept."""
        places = pd.Index(self.keys).get_indexer(_keys(inputs))
        return places >= 0, np.where(places[:, None] >= 0, self.probabilities[places], np.nan)


def _keys(inputs: pd.DataFrame) -> np.ndarray:
    rows = zip(*(column.tolist() for _, column in inputs.items()), strict=True)
    return np.array([int(text_key("\0".join(row))[:16], 16) for row in rows], np.uint64)
