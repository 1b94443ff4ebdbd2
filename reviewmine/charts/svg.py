"""A drawing as SVG. It has no ids, classes or style sheet, so that many can share a page."""

from html import escape

from reviewmine.charts.drawing import CENTRE, LEFT, RIGHT, Drawing, Shape, Text
from reviewmine.charts.text import cleaned
from reviewmine.charts.theme import PAPER

# Layout is measured in the first, and the others are narrower.
_FONTS = "'DejaVu Sans',Arial,Helvetica,sans-serif"
_ANCHORS = {LEFT: "", CENTRE: ' text-anchor="middle"', RIGHT: ' text-anchor="end"'}


def as_svg(drawing: Drawing) -> str:
    """Return the `<svg>` element, with its text as text."""
    width, height = _number(drawing.width), _number(drawing.height)
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}pt" height="{height}pt" '
            f'viewBox="0 0 {width} {height}" role="img" '
            f'aria-label="{escape(cleaned(drawing.alt or drawing.title))}" font-family="{_FONTS}" '
            'text-rendering="geometricPrecision" stroke-linejoin="round">',
            f'<rect width="{width}" height="{height}" fill="{PAPER}"/>',
            *map(_shape, drawing.shapes),
            *map(_text, drawing.texts),
            "</svg>\n",
        ]
    )


def _shape(shape: Shape) -> str:
    look = f'fill="{shape.fill or "none"}"'
    if shape.stroke:
        look += f' stroke="{shape.stroke}" stroke-width="{shape.weight:g}"'
    if shape.opacity < 1:
        look += f' fill-opacity="{shape.opacity:g}"'
    points = shape.points.round(1).tolist()
    if shape.is_round:
        discs = "".join(f'<circle cx="{x:g}" cy="{y:g}" r="{r:g}"/>' for x, y, r in points)
        return f"<g {look}>{discs}</g>"
    outlines = ("M" + " ".join(f"{x:g},{y:g}" for x, y in outline) for outline in points)
    return f'<path {look} d="{"".join(outlines)}"/>'


def _text(text: Text) -> str:
    look = _ANCHORS[text.anchor] + (' font-weight="bold"' if text.bold else "")
    return (
        f'<text x="{_number(text.x)}" y="{_number(text.baseline)}" font-size="{text.size:g}" '
        f'fill="{text.colour}"{look}>{escape(text.text, quote=False)}</text>'
    )


def _number(value: float) -> str:
    return f"{round(value, 1):g}"
