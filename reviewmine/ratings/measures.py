"""How good some predictions are."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from sklearn import metrics

from reviewmine.ratings.models.lesson import Lesson

BASELINE = "commonest class"
_BINS = 10


@dataclass(frozen=True)
class Measures:
    overall: dict[str, float]
    classes: pd.DataFrame
    """A row for each class. What cannot be measured, for want of its reviews, is NaN."""
    confusion: np.ndarray
    """True classes down, predicted ones across."""


def commonest(lesson: Lesson, rows: int) -> tuple[np.ndarray, np.ndarray]:
    """The trivial baseline's probabilities and classes: the shares of the training rows."""
    shares = np.bincount(lesson.labels, minlength=lesson.classes) / len(lesson)
    return np.tile(shares, (rows, 1)), np.full(rows, shares.argmax())


def summary(labels: np.ndarray, probabilities: np.ndarray, chosen: np.ndarray) -> dict[str, float]:
    """Macro figures are means over the classes that occur or are predicted."""
    macro = metrics.precision_recall_fscore_support(
        labels, chosen, average="macro", zero_division=0
    )
    own = probabilities[np.arange(len(labels)), labels]
    return {
        "accuracy": float(np.mean(labels == chosen)),
        **dict(zip(("macro_precision", "macro_recall", "macro_f1"), macro[:3], strict=True)),
        "mean_absolute_error": float(np.abs(labels - chosen).mean()),
        "log_loss": float(-np.log(own.clip(1e-6)).mean()),
    }


def measure(labels: np.ndarray, probabilities: np.ndarray, chosen: np.ndarray) -> Measures:
    every = np.arange(probabilities.shape[1])
    each = metrics.precision_recall_fscore_support(
        labels, chosen, labels=every, average=None, zero_division=0
    )
    classes = pd.DataFrame(dict(zip(("precision", "recall", "f1", "reviews"), each, strict=True)))
    classes["reviews"] = classes["reviews"].astype(int)
    classes.loc[classes["reviews"] == 0, ["precision", "recall", "f1"]] = np.nan
    areas = {"roc_area": metrics.roc_auc_score, "pr_area": metrics.average_precision_score}
    for name, area in areas.items():
        classes[name] = [
            area(labels == label, probabilities[:, label]) if 0 < count < len(labels) else np.nan
            for label, count in enumerate(classes["reviews"])
        ]
    bins = reliability(labels == probabilities.argmax(axis=1), probabilities.max(axis=1))
    gap = np.average((bins["stated"] - bins["found"]).abs(), weights=bins["count"])
    overall = summary(labels, probabilities, chosen) | classes[[*areas]].mean().to_dict()
    confusion = np.bincount(labels * len(every) + chosen, minlength=len(every) ** 2)
    return Measures(
        overall | {"calibration_error": float(gap)}, classes, confusion.reshape(len(every), -1)
    )


def reliability(happened: np.ndarray, stated: np.ndarray) -> pd.DataFrame:
    """For each tenth of the range: the mean probability stated, and how often it came true."""
    table = pd.DataFrame({"stated": stated, "found": happened.astype(float)})
    bins = table.groupby((stated * _BINS).astype(int).clip(max=_BINS - 1))
    return bins.mean().assign(count=bins.size())
