"""What every model is fitted on, and what it must be once fitted."""

import math
from dataclasses import dataclass, replace
from typing import Any, Protocol

import numpy as np

from reviewmine.ratings.balance import balanced
from reviewmine.ratings.rows import Rows
from reviewmine.ratings.splits import folds


class Fitted(Protocol):
    def scores(self, rows: Rows) -> np.ndarray:
        """Return the logarithm of each class's probability, but for a constant in each row."""


@dataclass(frozen=True)
class Lesson:
    """Rows with their answers."""

    rows: Rows
    labels: np.ndarray
    """Numbers below `classes`. A rare class may be missing."""
    classes: int
    grades: np.ndarray
    """The labels, or finer ones in the same order: the stars behind `positive`."""
    features: tuple[str, ...] = ()
    imbalance: str = "none"
    seed: int = 0
    seconds: float = math.inf
    """How long a network may train."""

    def __len__(self) -> int:
        return len(self.labels)

    def __getitem__(self, some: Any) -> Lesson:
        return replace(
            self, rows=self.rows[some], labels=self.labels[some], grades=self.grades[some]
        )

    def folds(self, count: int) -> np.ndarray:
        return folds(self.rows.groups, self.labels, count, self.seed)

    def balanced(self, matrix: Any) -> tuple[Any, np.ndarray, np.ndarray | None]:
        return balanced(matrix, self.labels, self.imbalance, self.seed)
