"""Keep markers off each other, and put each one's label where it covers the least."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike, NDArray

from reviewmine.charts.theme import MUTED

_ANGLES = np.radians([90, 270, 0, 180, 45, 135, 315, 225, 22, 158, 338, 202, 68, 112, 292, 248])
_GAPS = (2, 12, 24, 40, 60, 85)  # In pixels; past the first, a line leads to the label.
_STEPS = np.linspace(0.1, 1, 16)[:, None]  # Where along such a line it is checked for crossings.


def spread_out(axes: Axes, points: ArrayLike, areas: ArrayLike) -> NDArray[np.floating]:
    """Return the points, moved just so far that markers of these `areas` do not overlap."""
    centres, radii = _in_pixels(axes, points, areas)
    turns = np.arange(len(centres))
    centres += 0.01 * np.c_[np.cos(turns), np.sin(turns)]  # Parts those that coincide.
    frame = axes.get_window_extent()
    for _ in range(100):
        offsets = centres[:, None] - centres[None]
        distances = np.maximum(np.linalg.norm(offsets, axis=2), 1e-9)
        overlaps = np.maximum(radii[:, None] + radii + 8 - distances, 0)
        centres += (offsets * (overlaps / distances / 3)[:, :, None]).sum(axis=1)
        centres = centres.clip(frame.min + radii[:, None], frame.max - radii[:, None])
    return axes.transData.inverted().transform(centres)


def label_points(axes: Axes, points: ArrayLike, areas: ArrayLike, labels: Sequence[str]) -> None:
    """Label markers of these `areas`, the first ones first. The axes' limits must be final."""
    centres, radii = _in_pixels(axes, points, areas)
    boxes = np.c_[centres - radii[:, None], centres + radii[:, None]]
    surroundings = boxes + np.array([-10, -8, 10, 8])
    boxes = np.vstack([boxes, *(text.get_window_extent().extents for text in axes.texts)])
    frame = np.array(axes.get_window_extent().extents)
    directions = np.tile(np.c_[np.cos(_ANGLES), np.sin(_ANGLES)], (len(_GAPS), 1))
    gaps = np.repeat(_GAPS, len(_ANGLES))
    to_data = axes.transData.inverted().transform
    for own, (centre, radius, label) in enumerate(zip(centres, radii, labels, strict=True)):
        text = axes.text(0, 0, label, ha="center", va="center", fontsize=9, zorder=4)
        half = np.array(text.get_window_extent().size) / 2 + 2
        anchors = centre + directions * (radius + gaps)[:, None]
        middles = anchors + half * np.clip(2.5 * directions, -1, 1)
        places = np.c_[middles - half, middles + half]
        outside = 4 * half.prod() - _overlap(places, frame[None])
        starts = centre + directions * radius
        along = starts[:, None] + (anchors - starts)[:, None] * _STEPS
        dots = np.concatenate([along - 1, along + 1], axis=2)
        others = np.delete(boxes, own, axis=0)
        crossing = _overlap(dots.reshape(-1, 4), others).reshape(len(gaps), -1).sum(axis=1)
        # A label right beside another marker would be read as that one's.
        beside = _overlap(places, np.delete(surroundings, own, axis=0))
        cost = _overlap(places, others) + beside / 4 + 3 * outside + gaps * (1 + crossing / 6)
        best = np.argmin(cost)
        text.set_position(tuple(to_data(middles[best])))
        boxes = np.vstack([boxes, places[best]])
        if gaps[best] > _GAPS[0]:
            boxes = np.vstack([boxes, dots[best] + [-2, -2, 2, 2]])
            line = to_data([starts[best], anchors[best]])
            axes.plot(*line.T, color=MUTED, linewidth=0.6, scalex=False, scaley=False, zorder=3)


def _in_pixels(
    axes: Axes, points: ArrayLike, areas: ArrayLike
) -> tuple[NDArray[np.floating], NDArray[np.floating]]:
    radii = np.sqrt(np.asarray(areas)) / 2 * axes.figure.dpi / 72
    return axes.transData.transform(np.asarray(points)), radii


def _overlap(places: NDArray[np.floating], boxes: NDArray[np.floating]) -> NDArray[np.floating]:
    low = np.maximum(places[:, None, :2], boxes[None, :, :2])
    high = np.minimum(places[:, None, 2:], boxes[None, :, 2:])
    return np.maximum(high - low, 0).prod(axis=2).sum(axis=1)
