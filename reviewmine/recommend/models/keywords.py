"""Neighbours among users by the keywords of their reviews: TF-IDF, SVD and cosine."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from reviewmine.encoders import unit
from reviewmine.mining.words import word_list
from reviewmine.recommend.arrays import Array, Sparse, pick, scaled, top, unit_rows
from reviewmine.recommend.ratings import Ratings

_DIMENSIONS = 100
_NEIGHBOURS = 100
_KEPT_PER_USER = 40
_WORD = r"[^\W\d_][^\W_]{2,29}(?:['’][^\W_]+)?"


@dataclass(frozen=True, eq=False)
class Keywords:
    vectors: Array
    weights: Sparse
    """Each user's weightiest words."""
    vocabulary: list[str]

    def neighbours(self, users: Array) -> Sparse:
        """Return a row for each user, with their cosine to their nearest other users."""
        cosines = self.vectors[users] @ self.vectors.T
        cosines[np.arange(len(users)), users] = 0
        nearest = top(cosines, _NEIGHBOURS)
        starts = np.arange(len(users) + 1) * nearest.shape[1]
        values = pick(cosines, nearest).clip(0).ravel()
        return Sparse((values, nearest.ravel(), starts), shape=cosines.shape)


def count_words(texts: Sequence[str]) -> tuple[Sparse | None, list[str]]:
    """Return how often each text has each word, and the words. Bare verdicts do not count."""
    from sklearn.feature_extraction.text import CountVectorizer

    ignored = word_list("stop-en") | word_list("verdicts")
    counter = CountVectorizer(token_pattern=_WORD, dtype=np.float32)
    try:
        counts = Sparse(counter.fit_transform(texts))
    except ValueError:  # There is not a word in them.
        return None, []
    words = counter.get_feature_names_out()
    is_keyword = [word not in ignored and word.isalnum() for word in words]
    kept = np.flatnonzero((counts.count_nonzero(axis=0) > 1) & is_keyword)
    return (counts[:, kept], words[kept].tolist()) if len(kept) else (None, [])


def fit_keywords(ratings: Ratings, words: Sparse, vocabulary: list[str], seed: int) -> Keywords:
    from sklearn.utils.extmath import randomized_svd

    rows = np.arange(len(ratings))
    authors = Sparse((np.ones(len(rows), "f"), (ratings.user, rows)), (ratings.users, len(rows)))
    counts = authors @ words
    counts.data = 1 + np.log(counts.data)
    writers = counts.count_nonzero(axis=0)
    rarity = np.log((1 + ratings.users) / (1 + writers)) * (writers > 1)
    weights = unit_rows(scaled(counts, columns=rarity))
    size = min(_DIMENSIONS, *weights.shape)
    directions = randomized_svd(weights, size, n_iter=2, random_state=seed)[2]
    vectors = weights @ directions.T
    return Keywords(unit(vectors).astype(np.float32), _weightiest(weights), vocabulary)


def _weightiest(weights: Sparse) -> Sparse:
    rows = weights.tocoo().row
    order = np.argsort(rows - weights.data.astype(float) / 2)
    weights.data[order[np.arange(len(rows)) - weights.indptr[rows] >= _KEPT_PER_USER]] = 0
    weights.eliminate_zeros()
    return weights
