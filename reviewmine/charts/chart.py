"""A finished chart, or the reason why there is none."""

from dataclasses import dataclass, field
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from reviewmine.charts.drawing import Drawing
from reviewmine.charts.figure import as_figure
from reviewmine.charts.png import as_png
from reviewmine.charts.svg import as_svg
from reviewmine.errors import OutputError
from reviewmine.files import replacing

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True, eq=False)
class Chart:
    """A chart as SVG, as PNG and as a Matplotlib figure, each made when it is first asked for."""

    name: str
    title: str
    drawing: Drawing | None = field(default=None, repr=False)
    why_not: str = ""
    """Why it cannot be drawn. Then `svg` and `png` are empty, and `figure` is None."""

    def __repr__(self) -> str:
        return f"<Chart {self.name}: {self.why_not or self.title}>"

    @property
    def alt(self) -> str:
        """What it shows, in one sentence for screen readers."""
        return self.drawing.alt if self.drawing else self.why_not

    @property
    def marks(self) -> pd.DataFrame:
        """The sentences drawn: each one's `row`, and `x` and `y` as fractions from the top left."""
        return (self.drawing or Drawing(self.title)).marks

    @cached_property
    def svg(self) -> str:
        """The `<svg>` element."""
        return as_svg(self.drawing) if self.drawing else ""

    @cached_property
    def png(self) -> bytes:
        """The content of a PNG file."""
        return as_png(self.drawing) if self.drawing else b""

    @cached_property
    def figure(self) -> Figure | None:
        """A Matplotlib figure of its own: a change to it reaches neither `svg` nor `png`."""
        return as_figure(self.drawing) if self.drawing else None

    def save(self, path: str | PathLike[str]) -> None:
        """Write a .png or an .svg file."""
        path = Path(path).expanduser()
        if self.why_not:
            raise OutputError(f"There is no {self.name} figure to save. {self.why_not}")
        if path.suffix.lower() not in (".png", ".svg"):
            raise OutputError(f"A figure is a .png or an .svg file, which {path} is not.")
        with replacing(path) as draft:
            draft.write_bytes(self.png if path.suffix.lower() == ".png" else self.svg.encode())

    def _repr_svg_(self) -> str | None:
        return self.svg or None

    def _repr_png_(self) -> bytes | None:
        return self.png or None
