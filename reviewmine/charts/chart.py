"""A finished chart."""

from dataclasses import dataclass, field
from functools import cached_property
from os import PathLike
from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure

from reviewmine.charts.theme import as_png, as_svg, themed


@dataclass
class Chart:
    """A chart as SVG, as PNG and as a Matplotlib figure, or the reason why there is none."""

    name: str
    title: str
    alt: str = ""
    figure: Figure | None = None
    why_not: str = ""
    marks: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=["row", "x", "y"]))

    @cached_property
    def svg(self) -> str:
        """The `<svg>` element."""
        with themed():
            return as_svg(self.figure) if self.figure else ""

    @cached_property
    def png(self) -> bytes:
        """A picture."""
        with themed():
            return as_png(self.figure) if self.figure else b""

    def save(self, path: str | PathLike[str]) -> None:
        """Write a .svg or a .png file."""
        Path(path).write_bytes(self.svg.encode() if Path(path).suffix == ".svg" else self.png)

    def _repr_svg_(self) -> str | None:
        return self.svg or None
