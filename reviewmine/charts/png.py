"""A drawing as PNG.

Matplotlib's renderer and its FreeType are called directly, since a figure's artists take ten times
as long over each text, and cannot show colour emoji.
"""

import io
import unicodedata
from functools import lru_cache

import numpy as np
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.colors import to_rgba
from matplotlib.font_manager import get_font
from matplotlib.ft2font import LoadFlags
from matplotlib.path import Path
from matplotlib.transforms import Affine2D
from PIL import Image, ImageDraw, ImageFont

from reviewmine.charts import fonts
from reviewmine.charts.drawing import Drawing, Shape, Text

_SCALE = 2  # Pixels to a unit of the drawing.
_DISC = Path.unit_circle()


def as_png(drawing: Drawing) -> bytes:
    """Return a picture with two pixels to the point: 1,600 by 900 for a slide."""
    picture = _shapes(drawing)
    for text in drawing.texts:
        _write(picture, text)
    content = io.BytesIO()
    picture.save(content, "png", compress_level=1, dpi=(72 * _SCALE, 72 * _SCALE))
    return content.getvalue()


def as_path(shape: Shape) -> Path:
    """Return all of a shape's outlines or discs as one Matplotlib path."""
    points = shape.points
    if shape.is_round:
        vertices = points[:, None, :2] + points[:, None, 2:] * _DISC.vertices
        codes = np.asarray(_DISC.codes)
    else:
        vertices, codes = points, np.r_[Path.MOVETO, [Path.LINETO] * (points.shape[1] - 1)]
    return Path(vertices.reshape(-1, 2), np.tile(codes, len(points)))


def _shapes(drawing: Drawing) -> Image.Image:
    size = round(drawing.width * _SCALE), round(drawing.height * _SCALE)
    renderer = RendererAgg(*size, 72 * _SCALE)
    np.asarray(renderer.buffer_rgba()).fill(255)
    upright = Affine2D().scale(_SCALE, -_SCALE).translate(0, size[1])
    for shape in drawing.shapes:
        pen = renderer.new_gc()
        pen.set_linewidth(shape.weight)
        pen.set_foreground(shape.stroke or "none")
        fill = to_rgba(shape.fill, shape.opacity) if shape.fill else None
        renderer.draw_path(pen, as_path(shape), upright, fill)
    return Image.frombytes("RGB", size, renderer.buffer_rgba(), "raw", "RGBX")


def _write(picture: Image.Image, text: Text) -> None:
    size = text.size * _SCALE
    parts = fonts.EMOJI.split(text.text) if _has_colour(text.text) else [text.text]
    pieces = [
        _emoji(part, size) if number % 2 else _letters(part, size, text.bold)
        for number, part in enumerate(parts)
        if part
    ]
    # A mask ends at its last ink, so a space before an emoji is measured instead.
    widths = [fonts.text_width(part, size, text.bold) for part in parts if part][:-1]
    widths.append(pieces[-1][0].width)
    x = text.x * _SCALE - text.anchor * sum(widths)
    for (image, ascent), width in zip(pieces, widths, strict=True):
        corner = round(x), round(text.baseline * _SCALE - ascent)
        picture.paste(text.colour if image.mode == "L" else image, corner, image)
        x += width


def _has_colour(text: str) -> bool:
    return not text.isascii() and fonts.EMOJI.search(text) is not None and bool(fonts.colour_font())


@lru_cache(1024)
def _letters(text: str, size: float, bold: bool) -> tuple[Image.Image, float]:
    """Return a mask, and how far its top is above the baseline."""
    text = "".join(_drawable(each, bold) for each in text)
    others = {fonts.font_for(each, bold) for each in text} - {None, fonts.own_font(bold)}
    font = get_font([fonts.own_font(bold), *sorted(map(str, others))])
    font.clear()
    font.set_size(size, 72)
    font.set_text(text, flags=LoadFlags.NO_HINTING)
    font.draw_glyphs_to_bitmap()
    mask = Image.fromarray(font.get_image().copy())
    return mask, mask.height - font.get_descent() / 64 - 1


def _drawable(character: str, bold: bool) -> str:
    """An emoji or a symbol that no font has is left out, and a letter becomes a box."""
    if fonts.font_for(character, bold):
        return character
    return "□" if unicodedata.category(character)[0] in "LN" else ""


def _emoji(emoji: str, size: float) -> tuple[Image.Image, float]:
    path, native = fonts.colour_font() or ("", 0)
    font = ImageFont.truetype(path, native)
    image = Image.new("RGBA", (round(fonts.EMOJI_WIDTH * native), round(1.2 * native)))
    middle = image.width / 2, image.height / 2
    ImageDraw.Draw(image).text(middle, emoji, "black", font, "mm", embedded_color=True)
    small = round(fonts.EMOJI_WIDTH * size), round(1.2 * size)
    return image.resize(small, Image.Resampling.LANCZOS), 0.95 * size
