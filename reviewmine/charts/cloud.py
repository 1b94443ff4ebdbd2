"""A word cloud of real text, laid out by the words' boxes."""

from collections.abc import Sequence

import numpy as np

from reviewmine.charts.drawing import CENTRE, Box, Drawing
from reviewmine.charts.labelling import overlaps
from reviewmine.charts.text import block_size, wrapped
from reviewmine.charts.theme import tint

_SMALLEST, _LARGEST = 10, 32
_STEPS = np.arange(900)
_TURNS = _STEPS * np.pi * (3 - 5**0.5)
# Places that cover a square evenly, from its middle outward.
_PLACES = 1.2 * np.sqrt(_STEPS / len(_STEPS))[:, None] * np.c_[np.cos(_TURNS), np.sin(_TURNS)]


def word_cloud(
    drawing: Drawing, box: Box, words: Sequence[str], weights: np.ndarray, colour: str
) -> None:
    """Write the words, heaviest first, each as near the box's middle as there is room."""
    low, high = np.array(box[:2]), np.array(box[2:])
    places = (low + high) / 2 + _PLACES * (high - low) / 2
    taken = np.empty((0, 4))
    for word, share in zip(words, weights / weights.max(), strict=True):
        size = round(_SMALLEST + (_LARGEST - _SMALLEST) * share**0.8)
        is_bold = bool(share > 0.4)
        line = wrapped(word, box.width - 8, size, 1, is_bold)
        half = np.array(block_size(line, size, is_bold)) / 2 + (3, 0)
        boxes = np.c_[places - half, places + half]
        boxes = boxes[(boxes[:, :2] >= low).all(axis=1) & (boxes[:, 2:] <= high).all(axis=1)]
        free = boxes[overlaps(boxes, taken) == 0]
        if len(free):
            taken = np.vstack([taken, free[0]])
            x, y = free[0, :2] + half
            drawing.write(x, y, line, size, tint(colour, 0.8 + share / 2), CENTRE, is_bold)
