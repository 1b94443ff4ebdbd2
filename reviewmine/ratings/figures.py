"""The charts of a model's report."""

from collections.abc import Iterator

import numpy as np
from sklearn.metrics import precision_recall_curve, roc_curve

from reviewmine.charts import Chart
from reviewmine.charts.axes import Scale, ceiling, percentage, plain, x_axis, y_axis
from reviewmine.charts.drawing import BODY, CENTRE, RIGHT, SMALL, Box, Drawing
from reviewmine.charts.sheet import Sheet, panels
from reviewmine.charts.theme import AMOUNT, INK, MUTED, NEUTRAL, PAPER, STARS, tint
from reviewmine.ratings.evaluation import Evaluation
from reviewmine.ratings.measures import reliability

_LEVELS = {2: (1, 5), 3: (1, 3, 5), 5: (1, 2, 3, 4, 5)}
_MOST_POINTS = 300
_FEWEST_IN_BIN = 10


def charts(found: Evaluation) -> dict[str, Chart]:
    """Return each chart by its name."""
    drawn = {
        "confusion": _confusion(found),
        "curves": _curves(found),
        "calibration": _calibration(found),
        "learning": _learning(found),
    }
    return {name: Chart(name, drawing.title, drawing) for name, drawing in drawn.items()}


def _tested(found: Evaluation) -> str:
    return f"{len(found.test):,} test reviews; model: {found.choice.name}."


def _confusion(found: Evaluation) -> Drawing:
    guide = "A row for each class given, and a column for each predicted. Shares are of the row."
    sheet, counts = Sheet("Confusion matrix", guide, [_tested(found)]), found.model.confusion
    body, size = sheet.body(), len(counts)
    grid = Box(body.left + 110, body.top + 22, body.right, body.bottom)
    shares = counts / counts.sum(axis=1, keepdims=True).clip(1)
    for place, cell in enumerate(panels(grid, size, size, (3, 3))):
        row, column = divmod(place, size)
        x, y = (cell.left + cell.right) / 2, (cell.top + cell.bottom) / 2
        share = shares[row, column]
        sheet.boxes(cell, tint(AMOUNT, 0.04 + 0.96 * share))
        lines = [f"{counts[row, column]:,}", f"{share:.0%}"]
        sheet.write(x, y, lines, BODY, PAPER if share > 0.62 else INK, CENTRE, row == column)
        if row == 0:
            sheet.write(x, grid.top - 11, f"Predicted {found.names[column]}", anchor=CENTRE)
        if column == 0:
            sheet.write(grid.left - 8, y, f"Given {found.names[row]}", anchor=RIGHT)
    sheet.alt = f"A confusion matrix: {counts.trace():,} of {counts.sum():,} lie on its diagonal."
    return sheet


def _curves(found: Evaluation) -> Drawing:
    guide = "Each class against the rest, as the probability that it needs is lowered."
    sheet = Sheet("ROC and precision-recall curves", guide, [_tested(found)])
    sheet.key({name: colour for name, colour, *_ in _classes(found)})
    left, right = panels(sheet.body(), 2, 1)
    x, y = _plot(sheet, left, "False positive rate", "Recall")
    sheet.line(x([0, 1]), y([0, 1]), MUTED, 0.5)
    across, up = _plot(sheet, right, "Recall", "Precision")
    for _, colour, is_member, probabilities in _classes(found):
        false, true, _ = roc_curve(is_member, probabilities)
        precision, recall, _ = precision_recall_curve(is_member, probabilities)
        sheet.line(x(_thinned(false)), y(_thinned(true)), colour, 1.8)
        sheet.line(across(_thinned(recall)), up(_thinned(precision)), colour, 1.8)
    sheet.alt = (
        "A ROC curve and a precision-recall curve for each class. The table has their areas."
    )
    return sheet


def _calibration(found: Evaluation) -> Drawing:
    guide = "On the diagonal, reviews given a probability of 70% are in that class 70% of the time."
    note = f"Points of under {_FEWEST_IN_BIN} reviews are left out."
    sheet = Sheet("Can the probabilities be trusted?", guide, [_tested(found), note])
    sheet.key({name: colour for name, colour, *_ in _classes(found)})
    x, y = _plot(sheet, sheet.body(), "Probability predicted", "Share found in the class")
    sheet.line(x([0, 1]), y([0, 1]), MUTED, 0.5)
    for _, colour, is_member, probabilities in _classes(found):
        bins = reliability(is_member, probabilities).query(f"count >= {_FEWEST_IN_BIN}")
        sheet.line(x(bins["stated"]), y(bins["found"]), colour, 1.5)
        sheet.discs(x(bins["stated"]), y(bins["found"]), 3.5, colour, PAPER)
    sheet.alt = "Predicted probabilities against the shares found, for each class."
    return sheet


def _learning(found: Evaluation) -> Drawing:
    curve = found.curve
    guide = (
        "The share of reviews whose likeliest class is wrong. A wide gap means that the model "
        "learns its training reviews by heart."
    )
    sheet = Sheet(
        "Training against validation error",
        guide,
        [f"Model: {found.choice.name}, before calibration."],
    )
    trivial = 1 - found.baseline.overall["accuracy"]
    sheet.key({"Training": INK, "Validation": AMOUNT, "Commonest class": NEUTRAL})
    top = ceiling(max(curve.training.max(), curve.validation.max(), trivial, 0.01) * 1.05)
    x, y = _plot(sheet, sheet.body(), curve.unit.capitalize(), "Error", curve.places.max(), top)
    sheet.line([x.start, x.end], y([trivial, trivial]), NEUTRAL, 1.8)
    for errors, colour in ((curve.training, INK), (curve.validation, AMOUNT)):
        sheet.line(x(curve.places), y(errors), colour, 1.8)
        sheet.discs(x(curve.places), y(errors), 3.5, colour, PAPER)
    sheet.alt = (
        f"Error by {curve.unit}, ending at {curve.training[-1]:.0%} in training and "
        f"{curve.validation[-1]:.0%} in validation."
    )
    return sheet


def _classes(found: Evaluation) -> Iterator[tuple[str, str, np.ndarray, np.ndarray]]:
    """Yield the name, colour, members and probabilities of each class that can be measured."""
    for label, level in enumerate(_LEVELS[len(found.names)]):
        is_member = found.test.labels == label
        if is_member.any() and not is_member.all():
            colour = MUTED if level == 3 else STARS[level]
            yield found.names[label], colour, is_member, found.probabilities[:, label]


def _plot(
    sheet: Sheet, box: Box, across: str, up: str, right: float | None = None, top: float = 1
) -> tuple[Scale, Scale]:
    """Draw a pair of axes. Both show shares, unless the `right` end is given."""
    plot = Box(box.left + 38, box.top + 22, box.right - 14, box.bottom - 32)
    x = Scale(0, 1.03 * right if right else 1, plot.left, plot.right)
    y = Scale(0, top, plot.bottom, plot.top)
    x_axis(sheet, plot, x, plain if right else percentage)
    y_axis(sheet, plot, y, percentage)
    sheet.write((plot.left + plot.right) / 2, box.bottom - 6, across, SMALL, anchor=CENTRE)
    sheet.write(box.left, box.top + 6, up, SMALL)
    return x, y


def _thinned(values: np.ndarray) -> np.ndarray:
    return values[np.linspace(0, len(values) - 1, min(len(values), _MOST_POINTS)).astype(int)]
