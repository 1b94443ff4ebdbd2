"""A word cloud of real text, laid out by the words' boxes."""

from collections.abc import Sequence

import numpy as np

from reviewmine.charts.drawing import CENTRE, Box, Drawing
from reviewmine.charts.fonts import text_width
from reviewmine.charts.labelling import overlaps
from reviewmine.charts.text import LEADING, block_size, wrapped
from reviewmine.charts.theme import tint

_SMALLEST, _LARGEST = 9, 44
_FULL = 0.62  # The share of its box that a cloud can fill.
_STEPS = np.arange(1500)
_TURNS = _STEPS * np.pi * (3 - 5**0.5)
# Places that cover a square evenly, from its middle outward.
_PLACES = 1.25 * np.sqrt(_STEPS / len(_STEPS))[:, None] * np.c_[np.cos(_TURNS), np.sin(_TURNS)]


def word_cloud(
    drawing: Drawing, box: Box, words: Sequence[str], weights: np.ndarray, colour: str
) -> None:
    """Write the words, heaviest first, each as near the box's middle as there is room."""
    low, high = np.array(box[:2]), np.array(box[2:])
    places = (low + high) / 2 + _PLACES * (high - low) / 2
    taken = np.empty((0, 4))
    shares = (weights - weights.min()) / np.ptp(weights) if np.ptp(weights) else 0 * weights + 0.5
    for word, share, size in zip(words, shares, _sizes(box, words, shares), strict=True):
        is_bold = bool(share > 0.35)
        line = wrapped(word, box.width - 8, size, 1, is_bold)
        half = np.array(block_size(line, size, is_bold)) / 2 + (2 + size / 12, 0)
        boxes = np.c_[places - half, places + half]
        boxes = boxes[(boxes[:, :2] >= low).all(axis=1) & (boxes[:, 2:] <= high).all(axis=1)]
        free = boxes[overlaps(boxes, taken) == 0]
        if len(free):
            taken = np.vstack([taken, free[0]])
            x, y = free[0, :2] + half
            drawing.write(x, y, line, size, tint(colour, 0.88 + share / 2), CENTRE, is_bold)


def _sizes(box: Box, words: Sequence[str], shares: np.ndarray) -> list[int]:
    """Sizes of type that grow with the weight, as large as leaves room for all the words."""
    sizes = 1 + 2.4 * shares
    areas = np.array([text_width(f"{word}  ", 1) * LEADING for word in words]) * sizes**2
    scale = min(np.sqrt(_FULL * box.width * box.height / areas.sum()), _LARGEST / sizes.max())
    return np.maximum(scale * sizes, _SMALLEST).round().astype(int).tolist()
