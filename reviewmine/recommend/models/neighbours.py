"""Each item's nearest items, as sparse matrices whose size is linear in the catalogue."""

import numpy as np
from scipy import sparse

from reviewmine.recommend.arrays import Array, Sparse, scaled
from reviewmine.recommend.ratings import Ratings

_MOST_LINKS = 4_000_000
_LONGEST_HISTORY = 1_000  # A user adds work by the square of their ratings.


def fit_graph(ratings: Ratings, damping: float) -> Sparse:
    """Link items that share raters (RP3beta). Links to popular items shrink by `damping`."""
    return _walk(ratings.matrix(_is_recent(ratings)), damping)


def fit_together(ratings: Ratings) -> Sparse:
    """Count the raters that near items share, where there are at least two."""
    roots = np.sqrt(ratings.per_item + 10)
    cosines = _nearest(scaled(ratings.matrix(_is_recent(ratings)), columns=1 / roots))
    counts = scaled(cosines, roots, roots)
    counts.data = counts.data.round() * (counts.data > 1.5)
    counts.eliminate_zeros()
    return counts


def fit_baskets(ratings: Ratings) -> Sparse:
    """Link items that one user rated on one day."""
    basket = np.r_[0, (np.diff(ratings.user) != 0) | (np.diff(ratings.day) != 0)].cumsum()
    kept = _is_recent(ratings)
    cells = np.ones(kept.sum(), np.float32), (basket[kept], ratings.item[kept])
    return _walk(Sparse(cells, shape=(basket[-1] + 1, ratings.items)), 0.5)


def fit_agreement(ratings: Ratings, residuals: Array) -> Sparse:
    """Link items that the same people rate above, or below, what the biases expect."""
    matrix = ratings.matrix(residuals * _is_recent(ratings))
    squares = (matrix * matrix).sum(axis=0) + 10 * np.mean(residuals**2) + 1e-9
    return _nearest(scaled(matrix, columns=squares**-0.5))


def _is_recent(ratings: Ratings) -> Array:
    return ratings.ends[ratings.user] - np.arange(len(ratings)) <= _LONGEST_HISTORY


def _walk(seen: Sparse, damping: float) -> Sparse:
    per_row, per_item = (np.maximum(seen.sum(axis=axis), 1) for axis in (1, 0))
    links = _nearest(scaled(seen, per_row**-0.25, per_item**-damping))
    return scaled(links, rows=per_item ** (damping - 0.5))


def _nearest(matrix: Sparse) -> Sparse:
    """Return the largest positive products of each column with the others."""
    from implicit.nearest_neighbours import all_pairs_knn

    items = matrix.shape[1]
    count = int(np.clip(_MOST_LINKS // items, 20, 200))
    cells = matrix.data.astype(float), matrix.indices.astype("i4"), matrix.indptr.astype("i4")
    found = all_pairs_knn(sparse.csr_matrix(cells, matrix.shape), count + 1, show_progress=False)
    kept = (found.row != found.col) & (found.data > 0)
    links = found.data[kept].astype(np.float32), (found.row[kept], found.col[kept])
    return Sparse(links, shape=(items, items))
