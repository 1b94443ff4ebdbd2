"""Making up for rare classes. Only the rows that a model is being fitted on come here."""

from typing import Any

import numpy as np
from scipy import sparse
from sklearn.neighbors import NearestNeighbors

_NEIGHBOURS = 5
_POOL = 5000  # The most rows of a class among which neighbours are sought.


def class_weights(labels: np.ndarray) -> np.ndarray:
    """Return a weight for each row, so that all classes weigh the same and the mean is 1."""
    sizes = np.bincount(labels)
    return len(labels) / (np.count_nonzero(sizes) * sizes[labels])


def oversampled(labels: np.ndarray, seed: int) -> np.ndarray:
    """Return all rows, and then random repeats that bring each class up to the largest."""
    rng, sizes = np.random.default_rng(seed), np.bincount(labels)
    repeats = [
        rng.choice(np.flatnonzero(labels == label), sizes.max() - sizes[label])
        for label in np.flatnonzero(sizes)
    ]
    return np.concatenate([np.arange(len(labels)), *repeats])


def balanced(
    matrix: Any, labels: np.ndarray, how: str, seed: int
) -> tuple[Any, np.ndarray, np.ndarray | None]:
    """Return the matrix, labels and weights to fit on."""
    if how in ("none", "weights"):
        return matrix, labels, class_weights(labels) if how == "weights" else None
    rows = oversampled(labels, seed)
    if how == "oversample":  # A repeat is a weight, and that takes no more memory.
        return matrix, labels, np.bincount(rows).astype(float)
    rng = np.random.default_rng(seed)
    others, shares = rows.copy(), rng.random(len(rows), np.float32)
    for label in np.unique(labels[rows[len(labels) :]]):
        made = len(labels) + np.flatnonzero(labels[rows[len(labels) :]] == label)
        pool = rng.permutation(np.flatnonzero(labels == label))[:_POOL]
        count = min(_NEIGHBOURS + 1, len(pool))
        near = NearestNeighbors(n_neighbors=count).fit(matrix[pool]).kneighbors(matrix[pool])[1]
        starts = rng.integers(len(pool), size=len(made))
        ranks = rng.integers(min(1, count - 1), count, len(made))  # The nearest is the row itself.
        rows[made], others[made] = pool[starts], pool[near[starts, ranks]]
    shares[: len(labels)] = 1
    places = np.tile(np.arange(len(rows)), 2), np.concatenate([rows, others])
    mixing = sparse.csr_array(
        (np.concatenate([shares, 1 - shares]), tuple(part.astype(np.int32) for part in places)),
        shape=(len(rows), len(labels)),
    )
    return mixing @ matrix, labels[rows], None
