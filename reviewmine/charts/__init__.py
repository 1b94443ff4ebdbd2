"""What all charts share: colours and type, export, and labels that keep clear of each other."""

from reviewmine.charts.labelling import label_points, spread_out
from reviewmine.charts.theme import (
    COMPLAINT,
    MUTED,
    POLARITY,
    PRAISE,
    RULE,
    as_png,
    as_svg,
    fit_row_labels,
    new_figure,
    shortened,
    themed,
)

__all__ = [
    "COMPLAINT",
    "MUTED",
    "POLARITY",
    "PRAISE",
    "RULE",
    "as_png",
    "as_svg",
    "fit_row_labels",
    "label_points",
    "new_figure",
    "shortened",
    "spread_out",
    "themed",
]
