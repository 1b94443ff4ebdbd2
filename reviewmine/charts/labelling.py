"""Put a label beside each point, where it covers the least."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike, NDArray

from reviewmine.charts.theme import MUTED

_ANGLES = np.radians([90, 270, 0, 180, 45, 135, 315, 225, 22, 158, 338, 202, 68, 112, 292, 248])
_GAPS = (2, 12, 24, 40, 60, 85)  # In pixels; past the first, a line leads to the label.


def label_points(axes: Axes, points: ArrayLike, areas: ArrayLike, labels: Sequence[str]) -> None:
    """Label markers of these `areas`, the first ones first. The axes' limits must be final."""
    centres = axes.transData.transform(np.asarray(points))
    radii = np.sqrt(np.asarray(areas)) / 2 * axes.figure.dpi / 72
    boxes = np.c_[centres - radii[:, None], centres + radii[:, None]]
    boxes = np.vstack([boxes, *(text.get_window_extent().extents for text in axes.texts)])
    frame = axes.get_window_extent().extents
    directions = np.tile(np.c_[np.cos(_ANGLES), np.sin(_ANGLES)], (len(_GAPS), 1))
    gaps = np.repeat(_GAPS, len(_ANGLES))
    to_data = axes.transData.inverted().transform
    for centre, radius, label in zip(centres, radii, labels, strict=True):
        text = axes.text(0, 0, label, ha="center", va="center", fontsize=9, zorder=4)
        half = text.get_window_extent().size / 2 + 2
        anchors = centre + directions * (radius + gaps)[:, None]
        middles = anchors + half * np.clip(2.5 * directions, -1, 1)
        places = np.c_[middles - half, middles + half]
        outside = 4 * half.prod() - _overlap(places, frame[None])
        best = np.argmin(_overlap(places, boxes) + 3 * outside + gaps)
        text.set_position(tuple(to_data(middles[best])))
        boxes = np.vstack([boxes, places[best]])
        if gaps[best] > _GAPS[0]:
            line = to_data([centre + directions[best] * radius, anchors[best]])
            axes.plot(*line.T, color=MUTED, linewidth=0.6, scalex=False, scaley=False, zorder=3)


def _overlap(places: NDArray[np.floating], boxes: NDArray[np.floating]) -> NDArray[np.floating]:
    low = np.maximum(places[:, None, :2], boxes[None, :, :2])
    high = np.minimum(places[:, None, 2:], boxes[None, :, 2:])
    return np.maximum(high - low, 0).prod(axis=2).sum(axis=1)
