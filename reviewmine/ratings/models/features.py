"""Ways to turn reviews into rows of numbers."""

from typing import Any, Protocol

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.utils.extmath import randomized_svd

from reviewmine.errors import ModelError
from reviewmine.ratings.parts import part
from reviewmine.ratings.rows import Rows

_MOST_VALUES = 30


class Features(Protocol):
    def __call__(self, rows: Rows, /) -> Any: ...


@part
class Terms:
    """TF-IDF of words and runs of words in one field. With no `idf`, their mere presence."""

    field: str
    terms: np.ndarray
    idf: np.ndarray | None

    @classmethod
    def fit(
        cls, rows: Rows, field: str, longest: int = 2, most: int = 300_000, idf: bool = True
    ) -> Terms:
        """Keep the `most` commonest terms of up to `longest` words that two reviews have."""
        counts = rows.corpus.counts
        reviews = np.bincount(rows.counts(field).indices, minlength=len(counts.terms))
        kept = np.flatnonzero((reviews >= 2) & (counts.lengths <= longest))
        keys = counts.terms.to_numpy()[kept]
        order = np.lexsort((keys, -reviews[kept]))[:most]
        weights = np.log((1 + len(rows)) / (1 + reviews[kept[order]])).astype(np.float32) + 1
        if not len(kept):  # The libraries want a column, be it one that no text fills.
            return cls(field, np.zeros(1, np.uint64), np.ones(1, np.float32) if idf else None)
        return cls(field, keys[order], weights if idf else None)

    def __call__(self, rows: Rows) -> sparse.csr_array:
        known = rows.corpus.counts.terms
        columns = known.get_indexer(self.terms)
        matrix = rows.counts(self.field, np.where(columns < 0, len(known), columns))
        matrix.sum_duplicates()
        if self.idf is None:
            matrix.data[:] = 1
            return matrix
        matrix.data = (1 + np.log(matrix.data)) * self.idf[matrix.indices]
        matrix.data /= np.repeat(np.sqrt(matrix.power(2).sum(axis=1)), np.diff(matrix.indptr))
        return matrix


@part
class Joined:
    """Several kinds of terms side by side, each with a weight."""

    parts: list[Terms]
    weights: list[float]

    def __call__(self, rows: Rows) -> sparse.csr_array:
        pairs = zip(self.parts, self.weights, strict=True)
        return sparse.hstack([terms(rows) * weight for terms, weight in pairs], format="csr")


def tfidf(rows: Rows, most: int = 300_000) -> Joined:
    """The words and pairs of the whole review, and those of its title once more."""
    return Joined(
        [Terms.fit(rows, "both", most=most), Terms.fit(rows, "title", most=most // 4)], [1, 0.4]
    )


@part
class Projected:
    """Sparse features along their strongest directions: truncated SVD."""

    features: Features
    directions: np.ndarray

    @classmethod
    def fit(cls, features: Features, rows: Rows, count: int, seed: int) -> Projected:
        matrix = features(rows)
        axes = randomized_svd(matrix, min(count, *matrix.shape), n_iter=2, random_state=seed)[2]
        return cls(features, np.ascontiguousarray(axes.T))

    def __call__(self, rows: Rows) -> np.ndarray:
        return self.features(rows) @ self.directions


@part
class Surface:
    """How many words, exclamation marks and question marks there are."""

    def __call__(self, rows: Rows) -> np.ndarray:
        return np.log1p(rows.corpus.surface[rows.index])


@part
class Embedded:
    """The encoder's vectors, centred, and scaled to a mean length of 1."""

    centre: np.ndarray
    spread: float

    @classmethod
    def fit(cls, rows: Rows) -> Embedded:
        vectors = rows.vectors()
        return cls(vectors.mean(axis=0), float(np.sqrt(vectors.var(axis=0).sum())) + 1e-6)

    def __call__(self, rows: Rows) -> np.ndarray:
        vectors = rows.vectors()
        if vectors.shape[1] != len(self.centre):
            raise ModelError(
                f"The encoder gives {vectors.shape[1]} numbers for a text, and the model was "
                f"trained on {len(self.centre)}. Load it with the encoder that it was trained with."
            )
        return (vectors - self.centre) / self.spread


@part
class Column:
    """One of the user's columns: a number, or else a flag for each of its commonest values."""

    name: str
    values: list[str] | None
    range: list[float]
    """The least, the median and the greatest number met in fitting."""

    @classmethod
    def fit(cls, rows: Rows, name: str) -> Column:
        cells = rows.column(name)
        numbers = _numbers(cells)
        if np.isfinite(numbers).sum() > 0.9 * (cells != "").sum():
            return cls(name, None, np.nanquantile(numbers, [0, 0.5, 1]).tolist())
        counts = cells.value_counts()
        return cls(name, counts.index[counts >= 2][:_MOST_VALUES].tolist(), [])

    def __call__(self, rows: Rows) -> np.ndarray:
        cells = rows.column(self.name)
        if self.values is not None:
            places = pd.Index(self.values, dtype="str").get_indexer(cells)
            return (places[:, None] == np.arange(len(self.values))).astype(float)
        numbers, (least, usual, greatest) = _numbers(cells), self.range
        filled = np.nan_to_num(numbers, nan=usual).clip(least, greatest)
        return np.column_stack([np.arcsinh(filled), np.isnan(numbers)])


def _numbers(cells: pd.Series) -> np.ndarray:
    """Read `12`, `$1,200.50`, `4,5` and `30%`. Anything else is NaN."""
    bare = cells.str.replace(r"[\s$€£¥%]", "", regex=True)
    has_thousands = bare.str.fullmatch(r"-?[1-9]\d{0,2}(,\d{3})+(\.\d+)?")
    bare = bare.str.replace(",", "").where(has_thousands, bare.str.replace(",", "."))
    numbers = pd.to_numeric(bare, errors="coerce").to_numpy(float, na_value=np.nan)
    return np.where(np.isfinite(numbers), numbers, np.nan)
