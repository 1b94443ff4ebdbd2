"""Make a user's text safe for a chart, and fit it to a width."""

import re
import unicodedata
from bisect import bisect
from itertools import takewhile

from reviewmine.charts.fonts import text_width

LEADING = 1.22
"""The distance between lines, in sizes of the type."""
# What XML forbids, and the marks that would reverse the text around them.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def cleaned(text: str) -> str:
    """Return a text as one line without control characters."""
    return " ".join(_UNSAFE.sub("", " ".join(text.split())).split())


def wrapped(text: str, width: float, size: float, most: int = 2, bold: bool = False) -> list[str]:
    """Break a text into at most `most` lines of this width. An ellipsis stands for the rest."""
    rest = cleaned(text)
    lines: list[str] = []
    while text_width(rest, size, bold) > width:
        if len(lines) == most - 1:
            end = _fitting(rest, width - text_width("…", size, bold), size, bold)
            return [*lines, rest[:end].rstrip() + "…"]
        end = _fitting(rest, width, size, bold)
        gap = max(rest.rfind(" ", 0, end + 1), rest.rfind("-", 0, end) + 1)
        end = gap if gap > end / 4 else end
        lines.append(rest[:end])
        rest = rest[end:].lstrip()
    return [*lines, rest]


def told_apart(
    names: list[str], width: float, size: float, most: int, bold: bool = False
) -> list[list[str]]:
    """Wrap some names. Those that would be cut to the same lines lose their shared middle."""
    cut = [wrapped(name, width, size, most, bold) for name in names]
    blocks = []
    for name, lines in zip(names, cut, strict=True):
        twins = [other for other, theirs in zip(names, cut, strict=True) if theirs == lines]
        if len(twins) > 1 and len(lines) > 1:
            columns = zip(*(twin.split() for twin in twins), strict=False)
            shared = len(list(takewhile(lambda words: len(set(words)) == 1, columns)))
            rest = " ".join(name.split()[shared:])
            lines = lines[:1] + wrapped(f"…{rest}", width, size, most - 1, bold)
        blocks.append(lines)
    return blocks


def block_size(lines: list[str], size: float, bold: bool = False) -> tuple[float, float]:
    """Return the width and the height of some lines."""
    return max(text_width(line, size, bold) for line in lines), len(lines) * size * LEADING


def _fitting(text: str, width: float, size: float, bold: bool) -> int:
    """How many characters fit, and at least one. A letter keeps its accents."""
    end = max(
        bisect(range(len(text)), width, key=lambda at: text_width(text[: at + 1], size, bold)), 1
    )
    while 1 < end < len(text) and unicodedata.category(text[end]).startswith("M"):
        end -= 1
    return end
