"""What the models may read of a review."""

import re

from reviewmine.reviews.fields import MISSING
from reviewmine.reviews.titles import restates_stars

_BARE_RATING = re.compile(r"[★☆⭐🌟\ufe0f ]+|\*{1,5}|\d\d?(?:[.,]\d)? ?(?:/|out of) ?(?:5|10)[.!]*")
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
# Scripts without spaces go letter by letter, and their words are met as runs of two or three.
_TOKEN = re.compile(rf"[^\W_{_UNSPACED}]+(?:'[^\W_{_UNSPACED}]+)?|[:;]-?[()]|\S")
_OPENING, _ENDING = 480, 320


def fair_title(title: str) -> str:
    """Return a title, or nothing if it only restates the stars, as "Five Stars" does."""
    title = title.strip()
    is_void = restates_stars(title) or _BARE_RATING.fullmatch(title)
    return "" if is_void or MISSING.fullmatch(title.casefold()) else title


def tokens(text: str) -> list[str]:
    """Return the words, marks and smileys of a text, in lower case."""
    return _TOKEN.findall(text.lower().replace("’", "'"))


def passage(title: str, text: str) -> str:
    """Return a review as one text for a network. A long one keeps its opening and its ending."""
    whole = f"{title}. {text}" if title and text else title or text
    if len(whole) <= _OPENING + _ENDING:
        return whole
    opening, ending = whole[:_OPENING], whole[-_ENDING:]
    return f"{opening.rsplit(' ', 1)[0]} ... {ending.split(' ', 1)[-1]}"
