"""Small operations on blocks of scores and on sparse rows."""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array as Sparse

Array = np.ndarray

_GROUP = 32


def top(scores: Array, count: int) -> Array:
    """Return the columns of each row's highest scores, the best first."""
    rows, width = scores.shape
    count, groups = min(count, width), width // _GROUP
    if groups > 4 * count:
        # The best scores lie in the groups with the best maxima, which are far quicker to find.
        maxima = scores[:, : groups * _GROUP].reshape(rows, _GROUP, groups).max(axis=1)
        members = (top(maxima, count)[:, :, None] + groups * np.arange(_GROUP)).reshape(rows, -1)
        rest = np.tile(np.arange(groups * _GROUP, width), (rows, 1))
        among = np.hstack([members, rest])
        return pick(among, top(pick(scores, among), count))
    best = np.argpartition(scores, width - count, axis=1)[:, width - count :]
    return pick(best, np.lexsort((best, -pick(scores, best))))


def pick(values: Array, columns: Array) -> Array:
    """Return each row's values at its own columns."""
    return np.take_along_axis(values, columns, axis=1)


def places(scores: Array) -> Array:
    """Return how many scores of its row lie above each one."""
    order = np.argsort(-scores, axis=1)
    ordered = pick(scores, order)
    is_new = np.diff(ordered, axis=1, prepend=ordered[:, :1]) != 0
    result = np.empty(scores.shape, np.float32)
    above = np.maximum.accumulate(is_new * np.arange(scores.shape[1]), axis=1)
    np.put_along_axis(result, order, above, axis=1)
    return result


def slices(length: int, step: int) -> Iterator[slice]:
    """Cut a length into pieces of `step`, and the rest."""
    return (slice(start, start + step) for start in range(0, length, step))


def runs(starts: Array, lengths: Array) -> tuple[Array, Array]:
    """Spell out runs of positions. Return which run each position is of, and the position."""
    owners = np.repeat(np.arange(len(starts)), lengths)
    return owners, np.arange(len(owners)) + (starts - (lengths.cumsum() - lengths))[owners]


def scaled(matrix: Sparse, rows: Array | None = None, columns: Array | None = None) -> Sparse:
    """Multiply each row, each column, or both, by a factor."""
    data = matrix.data.astype(np.float32)
    if rows is not None:
        data *= np.repeat(rows, np.diff(matrix.indptr))
    if columns is not None:
        data *= columns[matrix.indices]
    return Sparse((data, matrix.indices.copy(), matrix.indptr.copy()), shape=matrix.shape)


def unit_rows(matrix: Sparse) -> Sparse:
    """Scale rows to length 1, leaving empty ones as they are."""
    return scaled(matrix, 1 / np.maximum(np.sqrt((matrix * matrix).sum(axis=1)), 1e-12))


def cells(matrix: Sparse, rows: Array, columns: Array) -> Array:
    """Return the values at pairs of row and column."""
    return matrix[rows, columns] if len(rows) else np.zeros(0, matrix.dtype)


def row_dots(left: Sparse, right: Sparse) -> Array:
    """Return the dot product of each row with the other's row of the same number."""
    return (left * right).sum(axis=1)
