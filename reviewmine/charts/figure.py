"""A drawing as a Matplotlib figure, for a caller who wants to add to it or to save it as PDF."""

from contextlib import AbstractContextManager
from typing import TYPE_CHECKING

from matplotlib.font_manager import FontProperties, fontManager, get_font

from reviewmine.charts.drawing import CENTRE, LEFT, RIGHT, Drawing
from reviewmine.charts.fonts import font_for, own_font
from reviewmine.charts.png import as_path

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_ALIGNMENTS = {LEFT: "left", CENTRE: "center", RIGHT: "right"}


def themed() -> AbstractContextManager[None]:
    """Set aside whatever style the caller's own charts use."""
    from matplotlib import style

    return style.context("default")


def as_figure(drawing: Drawing) -> Figure:
    """Return a figure with one pair of axes, which count points from the top left."""
    from matplotlib.figure import Figure
    from matplotlib.patches import PathPatch

    with themed():
        figure = Figure(figsize=(drawing.width / 72, drawing.height / 72))
        axes = figure.add_axes((0, 0, 1, 1), xlim=(0, drawing.width), ylim=(drawing.height, 0))
        axes.set_axis_off()
        for shape in drawing.shapes:
            fill = (shape.fill, shape.opacity) if shape.fill else "none"
            edge = shape.stroke or "none"
            axes.add_artist(PathPatch(as_path(shape), fc=fill, ec=edge, lw=shape.weight))
        for text in drawing.texts:
            families = _families(text.text)
            weight = "bold" if text.bold and len(families) == 1 else "normal"
            font = FontProperties(family=families, weight=weight, size=text.size)
            axes.text(text.x, text.baseline, text.text, font=font, color=text.colour,
                      ha=_ALIGNMENTS[text.anchor], parse_math=False)  # fmt: skip
    return figure


def _families(text: str) -> list[str]:
    paths = {font_for(character) or own_font(False) for character in text} - {own_font(False)}
    for path in paths - {font.fname for font in fontManager.ttflist}:
        fontManager.addfont(path)  # It was installed after Matplotlib listed the fonts.
    return ["DejaVu Sans", *sorted(get_font(path).family_name for path in paths)]
