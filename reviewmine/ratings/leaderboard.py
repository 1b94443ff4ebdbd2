"""Rank the validated models."""

from typing import Any

import numpy as np
import pandas as pd

from reviewmine.ratings.calibration import calibrate
from reviewmine.ratings.measures import BASELINE, commonest, summary
from reviewmine.ratings.models.lesson import Lesson


def leaderboard(
    lesson: Lesson,
    scores: dict[str, np.ndarray],
    seconds: dict[str, float],
    passed_over: dict[str, str],
    metric: str,
) -> tuple[pd.DataFrame, int]:
    """Return a row for each model, and the number of reviews on which all were compared.

    They are ranked by log loss, which is far less at the mercy of chance than accuracy or F1.
    """
    shared = ~np.any([np.isnan(own[:, 0]) for own in scores.values()], axis=0)
    labels, thirds = lesson.labels[shared], lesson[shared].folds(3)
    rows: list[dict[str, Any]] = [
        {"model": name, **_judged(own[shared], labels, thirds, metric), "seconds": seconds[name]}
        for name, own in scores.items()
    ]
    rows.sort(key=lambda row: row["log_loss"])
    rows.append({"model": BASELINE, **summary(labels, *commonest(lesson, len(labels)))})
    rows += [{"model": name, "passed_over": why} for name, why in passed_over.items()]
    columns = ["model", "log_loss", "accuracy", "macro_f1", "seconds", "passed_over"]
    return pd.DataFrame([{"passed_over": ""} | row for row in rows], columns=columns), len(labels)


def _judged(
    scores: np.ndarray, labels: np.ndarray, folds: np.ndarray, metric: str
) -> dict[str, float]:
    """Each row is calibrated and decided by what was learnt from the other folds."""
    probabilities, chosen = np.zeros_like(scores), np.zeros_like(labels)
    for fold in np.unique(folds):
        inside = folds == fold
        calibration = calibrate(scores[~inside], labels[~inside], metric)
        probabilities[inside] = calibration.probabilities(scores[inside])
        chosen[inside] = calibration.choose(probabilities[inside])
    return summary(labels, probabilities, chosen)
