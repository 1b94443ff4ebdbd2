"""A chart as plain shapes and lines of text, from which its SVG and its PNG are both made."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from reviewmine.charts.fonts import text_width
from reviewmine.charts.text import LEADING, cleaned
from reviewmine.charts.theme import INK, PAPER

LEFT, CENTRE, RIGHT = 0.0, 0.5, 1.0
BODY, SMALL = 11.0, 9.5
"""The usual sizes of type."""


class Box(NamedTuple):
    """A rectangle. As everywhere in a drawing, y grows downward."""

    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    def inset(self, margin: float) -> Box:
        """Return what lies a margin inside."""
        return Box(self.left + margin, self.top + margin, self.right - margin, self.bottom - margin)


class Shape(NamedTuple):
    """Outlines of one look, each with as many corners, or discs, as rows of x, y and radius."""

    points: np.ndarray
    fill: str | None = None
    stroke: str | None = None
    weight: float = 0
    opacity: float = 1

    @property
    def is_round(self) -> bool:
        return self.points.ndim == 2


class Text(NamedTuple):
    """One line. `anchor` is the share of its width that lies left of `x`."""

    x: float
    baseline: float
    text: str
    size: float
    colour: str
    anchor: float
    bold: bool

    @property
    def box(self) -> Box:
        """The room that it takes."""
        width = text_width(self.text, self.size, self.bold)
        left, top = self.x - self.anchor * width, self.baseline - 0.92 * self.size
        return Box(left, top, left + width, top + 1.15 * self.size)


@dataclass
class Drawing:
    """Shapes in the order drawn, under the texts. 800 by 450 is a slide."""

    title: str
    width: float = 800
    height: float = 450
    alt: str = ""
    shapes: list[Shape] = field(default_factory=list)
    texts: list[Text] = field(default_factory=list)
    marks: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=["row", "x", "y"]))

    def boxes(self, boxes: ArrayLike, colour: str, opacity: float = 1) -> None:
        """Fill one `Box`, or many."""
        corners = np.reshape(boxes, (-1, 4))[:, [[0, 1], [2, 1], [2, 3], [0, 3]]]
        self._add(Shape(corners, colour, opacity=opacity))

    def area(self, x: ArrayLike, y: ArrayLike, colour: str, opacity: float = 1) -> None:
        """Fill the outline through these points."""
        self._add(Shape(np.column_stack([x, y])[None], colour, opacity=opacity))

    def line(self, x: ArrayLike, y: ArrayLike, colour: str, weight: float = 1) -> None:
        """Draw a line through these points."""
        self._add(Shape(np.column_stack([x, y])[None], None, colour, weight))

    def rules(
        self, start: tuple[ArrayLike, ArrayLike], end: tuple[ArrayLike, ArrayLike], colour: str,
        weight: float = 0.75,
    ) -> None:  # fmt: skip
        """Draw straight lines. Each x and y is one number for all, or a number for each."""
        ends = np.stack(np.broadcast_arrays(*start, *end), axis=-1)
        self._add(Shape(ends.reshape(-1, 2, 2), None, colour, weight))

    def discs(
        self, x: ArrayLike, y: ArrayLike, radius: ArrayLike, colour: str, edge: str | None = None
    ) -> None:
        """Draw one disc, or many."""
        discs = np.stack(np.broadcast_arrays(x, y, radius), axis=-1).reshape(-1, 3)
        self._add(Shape(discs, colour, edge, 1 if edge else 0))

    def write(
        self, x: float, y: float, text: str | list[str], size: float = BODY, colour: str = INK,
        anchor: float = LEFT, bold: bool = False,
    ) -> float:  # fmt: skip
        """Write a line, or some lines, with their middle at `y`. Return their width."""
        lines = [cleaned(line) for line in ([text] if isinstance(text, str) else text)]
        first = y + size * (0.35 - LEADING * (len(lines) - 1) / 2)
        self.texts += [
            Text(x, first + number * size * LEADING, line, size, colour, anchor, bold)
            for number, line in enumerate(lines)
            if line
        ]
        return max(text_width(line, size, bold) for line in lines)

    def veil(self, box: ArrayLike) -> None:
        """Pale what lies behind a label."""
        self.boxes(box, PAPER, 0.82)

    def _add(self, shape: Shape) -> None:
        if not np.isfinite(shape.points).all():
            raise ValueError("a shape has no finite place")
        if shape.points.size:
            self.shapes.append(shape)
