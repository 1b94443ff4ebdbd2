"""The ids of topics and subtopics, and the flags of sentences."""

import re
import unicodedata
from collections.abc import Container
from itertools import count

GENERAL_ID = "general"
"""The topic of verdicts on the product as a whole."""

GRAVE, REQUEST, OTHER_PRODUCT = "grave", "request", "other-product"

# Programs that read CSV would take these for a number, a truth value or an empty cell.
_MISREAD = re.compile(r"[\de-]*|na|n-a|nan|null|none|true|false|inf")


def new_id(label: str, taken: Container[str]) -> str:
    """Return a readable slug of a label, such as `ink-cartridges`, that is not `taken`."""
    plain = re.sub("[\u0300-\u036f'’]", "", unicodedata.normalize("NFKD", label.casefold()))
    slug = "-".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFC", plain)))
    if _MISREAD.fullmatch(slug) or slug == GENERAL_ID:
        slug = f"topic-{slug}".rstrip("-")
    return next(id for n in count(1) if (id := slug if n == 1 else f"{slug}-{n}") not in taken)
