"""A random forest and boosted trees over sparse rows."""

from functools import cached_property
from itertools import batched
from typing import Any

import numpy as np

from reviewmine.ratings.extras import extra
from reviewmine.ratings.models.lesson import Lesson
from reviewmine.ratings.parts import part


@part
class Forest:
    """The nodes of all trees, end to end. A leaf has no child, and the classes' shares."""

    roots: np.ndarray
    children: np.ndarray
    columns: np.ndarray
    thresholds: np.ndarray
    shares: np.ndarray

    @classmethod
    def fit(cls, matrix: Any, lesson: Lesson) -> Forest:
        from sklearn.ensemble import RandomForestClassifier

        fitted = RandomForestClassifier(
            150, min_samples_leaf=3, n_jobs=-1, random_state=lesson.seed
        )
        trees = [tree.tree_ for tree in fitted.fit(*lesson.balanced(matrix)).estimators_]
        roots = np.cumsum([0, *(tree.node_count for tree in trees[:-1])])
        children = [np.column_stack([tree.children_left, tree.children_right]) for tree in trees]
        children = [np.where(c < 0, -1, c + root) for c, root in zip(children, roots, strict=True)]
        shares = np.zeros((sum(map(len, children)), lesson.classes), np.float32)
        shares[:, fitted.classes_] = np.vstack([tree.value[:, 0] for tree in trees])
        return cls(
            roots,
            np.vstack(children).astype(np.int32),
            np.concatenate([tree.feature for tree in trees]).astype(np.int32),
            np.concatenate([tree.threshold for tree in trees]),
            shares,
        )

    def __call__(self, matrix: Any) -> np.ndarray:
        blocks = batched(range(matrix.shape[0]), 500, strict=False)
        shares = [self._shares(matrix[block[0] : block[-1] + 1].toarray()) for block in blocks]
        return np.log(np.vstack(shares) + 1e-4)

    def _shares(self, dense: np.ndarray) -> np.ndarray:
        nodes = np.tile(self.roots, len(dense))
        moving = np.arange(len(nodes))
        while len(moving := moving[self.children[nodes[moving], 0] >= 0]):
            at = nodes[moving]
            goes_right = dense[moving // len(self.roots), self.columns[at]] > self.thresholds[at]
            nodes[moving] = self.children[at, goes_right.astype(np.intp)]
        return self.shares[nodes].reshape(len(dense), len(self.roots), -1).mean(axis=1)


@part
class Boosted:
    """An XGBoost model, in that library's own binary JSON."""

    saved: np.ndarray

    @classmethod
    def fit(cls, matrix: Any, lesson: Lesson) -> Boosted:
        xgboost = extra("xgboost")
        matrix, labels, weights = lesson.balanced(matrix)
        options = {"objective": "multi:softprob", "num_class": lesson.classes, "seed": lesson.seed}
        options |= {"eta": 0.3, "max_depth": 4, "max_bin": 8, "colsample_bytree": 0.3}
        booster = xgboost.train(options, xgboost.DMatrix(matrix, labels, weight=weights), 120)
        return cls(np.frombuffer(booster.save_raw("ubj"), np.uint8))

    @cached_property
    def _booster(self) -> Any:
        return extra("xgboost").Booster(model_file=bytearray(self.saved))

    def __call__(self, matrix: Any) -> np.ndarray:
        return self._booster.predict(extra("xgboost").DMatrix(matrix), output_margin=True)
