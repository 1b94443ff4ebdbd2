"""A model's figures in words, for the report and the terminal alike."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from reviewmine.ratings.tasks import CLASSES, worded
from reviewmine.report.document import Table

_MEASURES = {
    "accuracy": "Accuracy",
    "macro_precision": "Macro precision",
    "macro_recall": "Macro recall",
    "macro_f1": "Macro F1",
    "roc_area": "Macro ROC area",
    "pr_area": "Macro PR area",
    "mean_absolute_error": "Mean absolute error",
    "log_loss": "Log loss",
    "calibration_error": "Calibration error",
}
_OF_CLASS = {"precision": "Precision", "recall": "Recall", "f1": "F1"}
_OF_CLASS |= {"roc_area": "ROC area", "pr_area": "PR area"}


def figure(measure: str, value: float | None) -> str:
    if value is None or pd.isna(value):
        return "–"
    return f"{value:.1%}" if measure in ("accuracy", "calibration_error") else f"{value:.3f}"


def overall_table(about: Mapping[str, Any]) -> Table:
    model, baseline = about["test"]["model"], about["test"]["baseline"]
    rows = [(name, figure(m, model[m]), figure(m, baseline[m])) for m, name in _MEASURES.items()]
    unit = "stars" if about["task"] == "stars" else "classes"
    return Table(
        ("Measure", about["model"], "Commonest class"),
        rows,
        f"On {about['reviews']['test']:,} test reviews",
        f"The mean absolute error is in {unit}. For it, for log loss and for calibration error, "
        "less is better.",
    )


def class_table(about: Mapping[str, Any]) -> Table:
    rows = [
        (worded(name), f"{own['reviews']:,}", *(figure(m, own[m]) for m in _OF_CLASS))
        for name, own in zip(CLASSES[about["task"]], about["classes"], strict=True)
    ]
    return Table(
        ("Class", "Reviews", *_OF_CLASS.values()),
        rows,
        "By class",
        "Guessing gives a ROC area of 0.5, and a PR area of the class's share of the reviews.",
    )


def leaderboard_table(about: Mapping[str, Any]) -> Table:
    board, measures = about["leaderboard"], ("log_loss", "accuracy", "macro_f1")
    rows: list[Sequence[str]] = [
        (
            row["model"],
            *(figure(measure, row[measure]) for measure in measures),
            "" if row["seconds"] is None else f"{row['seconds']:.1f}",
        )
        for row in board
        if not row["passed_over"]
    ]
    reasons: dict[str, list[str]] = {}
    for row in board[len(rows) :]:
        reasons.setdefault(row["passed_over"], []).append(row["model"])
    return Table(
        ("Model", *(_MEASURES[measure] for measure in measures), "Seconds"),
        rows,
        f"Leaderboard, validated on {about['reviews']['compared']:,} training reviews",
        " ".join(f"Not tried ({why}): {', '.join(names)}." for why, names in reasons.items()),
        marked=[0],
    )
