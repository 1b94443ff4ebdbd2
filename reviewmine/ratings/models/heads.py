"""Linear models over rows of numbers."""

import warnings
from typing import Any, Protocol

import numpy as np
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.svm import LinearSVC

from reviewmine.ratings.models.features import Features
from reviewmine.ratings.models.lesson import Lesson
from reviewmine.ratings.parts import part
from reviewmine.ratings.rows import Rows

_UNSEEN = -20.0  # The score of a class that no training row has.


class Head(Protocol):
    def __call__(self, matrix: Any, /) -> np.ndarray: ...


@part
class Piped:
    """Features, and a head that scores them."""

    features: Features
    head: Head

    def scores(self, rows: Rows) -> np.ndarray:
        return self.head(self.features(rows))


@part
class Linear:
    weights: np.ndarray
    offsets: np.ndarray

    def __call__(self, matrix: Any) -> np.ndarray:
        return matrix @ self.weights + self.offsets


def logistic(matrix: Any, lesson: Lesson, penalty: float) -> Linear:
    """Fit a multinomial logistic regression."""
    matrix, labels, row_weights = lesson.balanced(matrix)
    weights = np.zeros((matrix.shape[1], lesson.classes), np.float32)
    offsets, seen = np.full(lesson.classes, _UNSEEN), np.unique(labels)
    offsets[seen] = 0
    if len(seen) > 1:
        solver = "newton-cg" if sparse.issparse(matrix) else "lbfgs"
        fitted = _quietly(
            LogisticRegression(alpha=penalty, solver=solver, tol=2e-4, max_iter=300),
            *(matrix, labels, row_weights),
        )
        scored = seen[-len(fitted.coef_) :]  # Of two classes, only the second has weights.
        weights[:, scored], offsets[scored] = fitted.coef_.T, fitted.intercept_
    return Linear(weights, offsets)


def scaled_logistic(matrix: np.ndarray, lesson: Lesson, penalty: float) -> Linear:
    """The same, for a few columns in any units."""
    centre, spread = matrix.mean(axis=0, dtype=float), matrix.std(axis=0, dtype=float)
    spread[spread < 1e-6] = np.inf
    inner = logistic((matrix - centre) / spread, lesson, penalty)
    weights = inner.weights / spread[:, None]
    return Linear(weights, inner.offsets - centre @ weights)


def naive_bayes(matrix: Any, lesson: Lesson, smoothing: float) -> Linear:
    """Fit multinomial naive Bayes."""
    matrix, labels, weights = lesson.balanced(matrix)
    members = np.eye(lesson.classes)[labels] * (1 if weights is None else weights[:, None])
    sizes = members.sum(axis=0)
    offsets = np.where(sizes > 0, np.log(sizes.clip(1e-9) / sizes.sum()), _UNSEEN)
    return Linear(_log_shares(matrix, members, smoothing), offsets)


def ordinal_ridge(matrix: Any, above: np.ndarray, penalty: float) -> Linear:
    """Regress each column of `above`, which says whether the grade is above some level."""
    fitted = Ridge(penalty, tol=1e-2).fit(matrix, above.astype(np.float32))
    return Linear(np.atleast_2d(fitted.coef_).T.astype(np.float32), np.ravel(fitted.intercept_))


def ordinal_bayes(present: Any, above: np.ndarray) -> Linear:
    """Weigh each term by how much commoner it is above each level than at or below it."""
    ratios = _log_shares(present, above, 1) - _log_shares(present, ~above, 1)
    return Linear(ratios, np.zeros(above.shape[1]))


def ordinal_svm(present: Any, above: np.ndarray) -> Linear:
    """For each level, a linear SVM on terms that are scaled by their Bayes weights (NBSVM)."""
    weights, offsets = ordinal_bayes(present, above).weights, np.zeros(above.shape[1])
    for level, is_above in enumerate(above.T):
        if is_above.any() and not is_above.all():
            scaled = sparse.csr_array(
                (weights[present.indices, level].astype(float), present.indices, present.indptr),
                shape=present.shape,
            )
            model = LinearSVC(C=0.003, dual=True, tol=0.3, random_state=0)
            fitted = _quietly(model, scaled, is_above)
            weights[:, level] *= fitted.coef_[0]
            offsets[level] = fitted.intercept_[0]
    return Linear(weights, offsets)


def _log_shares(matrix: Any, members: np.ndarray, smoothing: float) -> np.ndarray:
    counts = matrix.T @ members.astype(np.float32) + np.float32(smoothing)
    return np.log(counts / counts.sum(axis=0))


def _quietly(model: Any, *data: Any) -> Any:
    """A fit that stops a little short is as good here, and validation would show otherwise."""
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return model.fit(*data)
