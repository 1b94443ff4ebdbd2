"""Which font has a character, and how wide a text is.

Charts are set in DejaVu Sans, which comes with Matplotlib. The machine's own fonts are searched
only for a character that it lacks.
"""

import re
import unicodedata
from functools import cache
from pathlib import Path

import numpy as np
from matplotlib import get_data_path
from matplotlib.font_manager import findSystemFonts
from matplotlib.ft2font import FT2Font, LoadFlags

_PICTURE = "(?:[\U0001f000-\U0001faff⌚⌛⏩-⏳⚡⛔✅✨❌❓❗⭐]\ufe0f?|[0-9#*©-㊙]\ufe0f\u20e3?)"
EMOJI = re.compile(
    f"([\U0001f1e6-\U0001f1ff]{{2}}|{_PICTURE}[🏻-🏿]?(?:\u200d{_PICTURE}[🏻-🏿]?)*)"
)
"""Splits a text so that its odd parts are single emoji, however many code points each has."""
EMOJI_WIDTH = 1.3
# Colour fonts hold pictures of a few sizes only, and open at no other.
_COLOUR_FONTS = {"NotoColorEmoji": 109, "Apple Color Emoji": 96, "seguiemj": 96}


def own_font(bold: bool) -> str:
    """Return the path of the font that charts are set in."""
    return str(Path(get_data_path(), "fonts", "ttf", f"DejaVuSans{'-Bold' if bold else ''}.ttf"))


@cache
def font_for(character: str, bold: bool = False) -> str | None:
    """Return the path of a font that has the character, if this machine has one."""
    if _opened(own_font(bold)).get_char_index(ord(character)):
        return own_font(bold)
    return next((path for path in _installed() if ord(character) in _characters(path)), None)


@cache
def colour_font() -> tuple[str, int] | None:
    """Return the path of this machine's font of colour emoji, and a size at which it opens."""
    paths = (path for path in _installed() if Path(path).stem in _COLOUR_FONTS)
    return next(((path, _COLOUR_FONTS[Path(path).stem]) for path in paths), None)


def is_invisible(character: str) -> bool:
    """Whether a character only joins or varies its neighbours."""
    return unicodedata.category(character) == "Cf" or "\ufe00" <= character <= "\ufe0f"


def lacking(text: str) -> set[str]:
    """Return the characters of a text that no font on this machine has."""
    if text.isascii():
        return set()
    plain = EMOJI.sub("", text) if colour_font() else text
    return {each for each in plain if not (is_invisible(each) or font_for(each))}


def text_width(text: str, size: float, bold: bool = False) -> float:
    """Return the width of one line. Kerning and ligatures, which narrow it, are left out."""
    parts = [text] if text.isascii() else EMOJI.split(text)
    letters = sum(_advance(each, bold) for part in parts[::2] for each in part)
    return size * (letters + EMOJI_WIDTH * (len(parts) // 2))


@cache
def _advance(character: str, bold: bool) -> float:
    if is_invisible(character):
        return 0
    path = font_for(character, bold)
    if path is None:  # Whoever opens the SVG may have it, so it keeps its room.
        return 1.05
    glyph = _opened(path).load_char(ord(character), LoadFlags.NO_HINTING)
    return glyph.linearHoriAdvance / 65536 / 100


@cache
def _opened(path: str) -> FT2Font:
    font = FT2Font(path)
    font.set_size(100, 72)
    return font


@cache
def _installed() -> list[str]:
    """The machine's fonts, plain sans-serif ones first."""

    def preference(path: str) -> tuple[bool, bool, bool, str]:
        name = Path(path).name.lower()
        is_styled = bool(re.search("bold|black|light|thin|italic|oblique|mono|serif", name))
        return "unifont" in name, is_styled, "sans" not in name, path

    return sorted((path for path in findSystemFonts() if "LastResort" not in path), key=preference)


@cache
def _characters(path: str) -> np.ndarray:
    try:
        font = FT2Font(path)
    except OSError, RuntimeError:  # One damaged font must not cost the charts.
        return np.array([])
    return np.fromiter(font.get_charmap() if font.scalable else (), np.int32)
