"""Which titles say something of their own."""

import re

from reviewmine.reviews.fields import MISSING

_COUNT = (
    r"[0-5](?:[.,]\d)?|one|two|three|four|five|ein(?:en)?|zwei|drei|vier|fünf|"
    r"une?|deux|trois|quatre|cinq|una|due|tre|quattro|cinque|dos|tres|cuatro|cinco"
)
_STAR = r"(?:stars?|stern(?:en?)?|[ée]toiles?|stell[ae]|estrellas?)"
_OUT_OF = r" ?(?:/|out of|of|von|sur|su|de) ?(?:5|10|five)"
_STARS_ONLY = re.compile(
    rf"(?:(?:{_COUNT})(?:{_OUT_OF})?[ -]?{_STAR}(?:{_OUT_OF})?(?: rating| review)?|"
    r"星[1-5一二三四五１-５]つ?(?:です)?|[1-5一二三四五１-５]つ星(?:のうち[\d.]+)?)[.!。 ]*"
)
_ELLIPSIS = ("...", "…")
_SHORTEST_EXCERPT = 3


def minable_title(title: str, text: str) -> bool:
    """Tell whether a title adds to its review, and so is worth mining.

    It does not if it only restates the stars or says `NULL`, or if the shop cut it from the text.
    """
    title = title.strip().casefold()
    if restates_stars(title) or MISSING.fullmatch(title) or not any(map(str.isalpha, title)):
        return False
    phrase, body = " ".join(title.strip(".…! ").split()), " ".join(text.casefold().split())
    was_cut = title.startswith(_ELLIPSIS) or title.endswith(_ELLIPSIS)
    if was_cut or phrase.count(" ") + 1 >= _SHORTEST_EXCERPT:
        return phrase not in body
    # A word or two may well come up again in the text, so they count only as its very start.
    following = body[len(phrase) : len(phrase) + 1]
    return not body.startswith(phrase) or (following.isascii() and following.isalnum())


def restates_stars(title: str) -> bool:
    return bool(_STARS_ONLY.fullmatch(title.casefold()))
