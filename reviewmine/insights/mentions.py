"""Which review says what of which topic, in the form that trends and comparisons count."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from reviewmine.insights.effects import Numbers


@dataclass(frozen=True)
class Mentions:
    """Each matrix has a row for each of `reviews`, a column for each of `topics`, and 0 or 1."""

    reviews: pd.DataFrame
    """The mined reviews, each with the `length` of its sentences in characters."""
    topics: pd.Index
    labels: list[str]
    any: sparse.csr_array
    praise: sparse.csr_array
    complaints: sparse.csr_array

    @classmethod
    def of(cls, reviews: pd.DataFrame, sentences: pd.DataFrame, topics: pd.DataFrame) -> Self:
        """Gather the sentences of the mined ones among `reviews`."""
        mined = reviews[reviews["skipped"] == ""].reset_index(drop=True)
        ids = pd.Index(topics["topic_id"])
        row = pd.Index(mined["review_id"]).get_indexer(sentences["review_id"])
        column = ids.get_indexer(sentences["topic_id"])

        def matrix(among: pd.Series | bool) -> sparse.csr_array:
            taken = (column >= 0) & np.asarray(among)
            cells = (np.ones(taken.sum()), (row[taken], column[taken]))
            return sparse.csr_array(cells, shape=(len(mined), len(ids))).sign()

        length = np.bincount(row, sentences["text"].str.len(), len(mined))
        sides = (matrix(sentences["side"] == side) for side in ("praise", "complaint"))
        return cls(mined.assign(length=length), ids, topics["label"].tolist(), matrix(True), *sides)

    def take(self, among: pd.Series) -> Self:
        """Return the mentions of the reviews where `among` is true."""
        rows = np.flatnonzero(among)
        reviews = self.reviews.iloc[rows].reset_index(drop=True)
        matrices = (matrix[rows] for matrix in (self.any, self.praise, self.complaints))
        return type(self)(reviews, self.topics, self.labels, *matrices)

    def length_bands(self) -> np.ndarray:
        """Number the reviews by length. More reviews detect a smaller bias, so get finer bands."""
        fineness = len(self.reviews) ** 0.25 / 3
        return np.floor(np.log1p(self.reviews["length"].to_numpy()) * fineness)


def strata(count: int, *keys: np.ndarray | pd.Series) -> np.ndarray:
    """Number `count` reviews from 0, alike where they agree in all the `keys`."""
    codes = np.zeros(count, int)
    for key in keys:
        numbers, distinct = pd.factorize(key, use_na_sentinel=False)
        codes = pd.factorize(codes * len(distinct) + numbers)[0]
    return codes


def sums(
    matrix: sparse.csr_array, codes: np.ndarray, count: int, weights: Numbers | None = None
) -> Numbers:
    """Add up the rows that share each code from 0 to `count`."""
    factors = np.ones(len(codes)) if weights is None else weights
    members = sparse.csr_array((factors, (codes, np.arange(len(codes)))), (count, len(codes)))
    return (members @ matrix).toarray()


def crossed(stratum: np.ndarray, part: np.ndarray, parts: int) -> Numbers:
    """Count the reviews of each stratum, in rows, and each part, in columns."""
    count = stratum.max(initial=0) + 1
    cells = np.bincount(stratum * parts + part, minlength=count * parts)
    return cells.reshape(count, parts).astype(float)
