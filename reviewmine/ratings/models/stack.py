"""Several quick models of the title and the text, and a combiner fitted out of fold.

The members learn whether the grade lies above each level. So they use the order of the stars.
Even for two classes, all parts learn from the five stars, whose probabilities are added up last.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from reviewmine.ratings.models import heads
from reviewmine.ratings.models.features import (
    Column,
    Embedded,
    Features,
    Joined,
    Surface,
    Terms,
    tfidf,
)
from reviewmine.ratings.models.heads import Linear
from reviewmine.ratings.models.lesson import Lesson
from reviewmine.ratings.parts import part
from reviewmine.ratings.rows import Rows

_FOLDS = 5
_PENALTY = 10

type Fit = Callable[[Any, np.ndarray], Linear]


@part
class Member:
    """Heads that read the same features."""

    features: Features
    heads: list[Linear]

    def __call__(self, rows: Rows) -> np.ndarray:
        return _opinions(self.heads, self.features(rows))


@part
class Stack:
    inputs: list[Features]
    combiner: Linear
    owners: np.ndarray
    """The class of each of the combiner's grades."""

    def grade_scores(self, rows: Rows) -> np.ndarray:
        return self.combiner(np.hstack([read(rows) for read in self.inputs]))

    def scores(self, rows: Rows) -> np.ndarray:
        return _by_class(self.grade_scores(rows), self.owners)


@part
class Blend:
    """A stack, and a member that reads the encoder's vectors."""

    stack: Stack
    meaning: Member
    combiner: Linear

    def scores(self, rows: Rows) -> np.ndarray:
        matrix = np.hstack([_centred(self.stack.grade_scores(rows)), self.meaning(rows)])
        return _by_class(self.combiner(matrix), self.stack.owners)


def fit_stack(lesson: Lesson) -> Stack:
    return _stack(*_graded(lesson))[0]


def fit_blend(lesson: Lesson) -> Blend:
    """The stack learns from all rows, and the rest from those that there is time to embed."""
    lesson, owners = _graded(lesson)
    stack, scores = _stack(replace(lesson, imbalance="none"), owners)
    some = lesson[lesson.rows.affordable]
    ridge = partial(heads.ordinal_ridge, penalty=4)
    meaning, opinions = _member(Embedded.fit(some.rows), [ridge], some)
    matrix = np.hstack([_centred(scores[lesson.rows.affordable]), opinions])
    return Blend(stack, meaning, heads.scaled_logistic(matrix, some, _PENALTY / 3))


def _graded(lesson: Lesson) -> tuple[Lesson, np.ndarray]:
    """Split each class into its grades. Return the finer lesson, and the class of each grade."""
    absent = np.setdiff1d(np.arange(lesson.classes), lesson.labels)
    pairs = np.column_stack([np.r_[lesson.labels, absent], np.r_[lesson.grades, absent]])
    kinds, finer = np.unique(pairs, axis=0, return_inverse=True)
    return replace(lesson, labels=finer[: len(lesson)], classes=len(kinds)), kinds[:, 0]


def _by_class(scores: np.ndarray, owners: np.ndarray) -> np.ndarray:
    return np.logaddexp.reduceat(scores, np.unique(owners, return_index=True)[1], axis=1)


def _stack(lesson: Lesson, owners: np.ndarray) -> tuple[Stack, np.ndarray]:
    """Also return the training rows' scores, from members that had not seen them."""
    rows, memo = lesson.rows, lesson.rows.corpus.memo
    key = rows.index.tobytes(), lesson.labels.tobytes(), lesson.grades.tobytes(), lesson.seed
    if key not in memo:
        memo[key] = _word_members(lesson)
    plain: list[Features] = [Surface(), *(Column.fit(rows, name) for name in lesson.features)]
    members, opinions = zip(*memo[key], strict=True)
    matrix = np.hstack([*opinions, *(read(rows) for read in plain)])
    combiner = heads.scaled_logistic(matrix, lesson, _PENALTY)
    return Stack([*members, *plain], combiner, owners), combiner(matrix)


def _word_members(lesson: Lesson) -> list[tuple[Member, np.ndarray]]:
    rows, ridge = lesson.rows, partial(heads.ordinal_ridge, penalty=3)
    phrases = [Terms.fit(rows, "both", 3, idf=False), Terms.fit(rows, "title", idf=False)]
    bayesian: list[Fit] = [heads.ordinal_bayes, heads.ordinal_svm]
    return [
        _member(Terms.fit(rows, "title"), [ridge], lesson),
        _member(Terms.fit(rows, "text"), [ridge], lesson),
        _member(tfidf(rows), [ridge], lesson),
        _member(Joined(phrases, [1, 1]), bayesian, lesson),
    ]


def _member(features: Features, fits: list[Fit], lesson: Lesson) -> tuple[Member, np.ndarray]:
    """Return a member fitted on all rows, and each row's scores from a fit without its fold."""
    matrix, folds, levels = features(lesson.rows), lesson.folds(_FOLDS), np.unique(lesson.grades)
    above = lesson.grades[:, None] > levels[: max(1, len(levels) - 1)]
    opinions = np.zeros((len(lesson), len(fits) * above.shape[1]))
    for fold in np.unique(folds) if folds.any() else ():
        rest = matrix[folds != fold]
        fitted = [fit(rest, above[folds != fold]) for fit in fits]
        opinions[folds == fold] = _opinions(fitted, matrix[folds == fold])
    return Member(features, [fit(matrix, above) for fit in fits]), opinions


def _opinions(fitted: list[Linear], matrix: Any) -> np.ndarray:
    return np.hstack([head(matrix) for head in fitted])


def _centred(scores: np.ndarray) -> np.ndarray:
    """A grade that no row has would swamp the others, so its score is cut short."""
    scores = (scores - scores.max(axis=1, keepdims=True)).clip(-12)
    return scores - scores.mean(axis=1, keepdims=True)
