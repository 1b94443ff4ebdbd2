"""A labelled row for each thing, as high as its label needs."""

from collections.abc import Iterable

import numpy as np

from reviewmine.charts.drawing import BODY, RIGHT, Box, Drawing
from reviewmine.charts.text import block_size, wrapped
from reviewmine.charts.theme import SHADE

_HIGHEST = 30
_GAP = 10


class Rows:
    """Rows that fill `room` where they can, and overrun it rather than crowd their labels."""

    def __init__(
        self, labels: Iterable[str], room: float, widest: float = 250, lowest: float = 12
    ) -> None:
        labels = list(labels)
        self.size = BODY if len(labels) * 15 <= room else 10
        self._lines = [wrapped(label, widest, self.size, 3) for label in labels]
        widths, depths = np.array([block_size(lines, self.size) for lines in self._lines]).T
        self.heights = np.maximum(depths, np.clip(room / len(labels), lowest, _HIGHEST))
        self.height = float(self.heights.sum())
        self.indent = float(widths.max()) + _GAP
        """The width that the labels take."""

    def draw(self, drawing: Drawing, box: Box, is_striped: bool = True) -> np.ndarray:
        """Write the labels down the left of a box, and return each row's middle."""
        middles = box.top + self.heights.cumsum() - self.heights / 2
        if is_striped:
            stripes = zip(middles[::2], self.heights[::2] / 2, strict=True)
            drawing.boxes([(box.left, y - h, box.right, y + h) for y, h in stripes], SHADE)
        for middle, lines in zip(middles, self._lines, strict=True):
            drawing.write(box.left + self.indent - _GAP + 3, middle, lines, self.size, anchor=RIGHT)
        return middles
