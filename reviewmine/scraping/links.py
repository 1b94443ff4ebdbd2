"""Which product on which marketplace a pasted link means."""

import re
from dataclasses import dataclass
from urllib.parse import unquote, urlsplit

from reviewmine.errors import InputError

_COUNTRIES = (
    "ae ca cn co.jp co.uk co.za com.au com.be com.br com.mx com.tr de eg es fr ie in it nl pl "
    "sa se sg"
)
MARKETPLACES = {"amazon.com": "main"} | {
    f"amazon.{ending}": f"acb{ending[-2:]}" for ending in _COUNTRIES.split()
}
"""Each marketplace, with the ending of its sign-in cookies' names, as in `at-main`."""

_SHORTENERS = {"a.co", "amzn.asia", "amzn.eu", "amzn.in", "amzn.to"}
_ASIN = r"(?!R)((?=[A-Z]*\d|B)[A-Z\d]{10})(?![A-Z\d])"  # A review's id starts with R.
_BEFORE_ASIN = r"dp|product|product-reviews|customer-reviews|offer-listing|aw/(?:d|reviews|cr)|asin"
_ASIN_IN_LINK = [
    re.compile(form, re.I | re.A)
    for form in (
        rf"/(?:{_BEFORE_ASIN})/{_ASIN}",
        rf"[?&]asin={_ASIN}",
        rf"^/{_ASIN}",
        r"^[^?]*/(?-i:(B0[A-Z\d]{8}))(?:[/?]|$)",
    )
]
_ONE_REVIEW = re.compile(r"[\w/-]*/(?:customer-reviews|review)/(?:srp/-/)?R[A-Z\d]{8,20}\b", re.A)
_REMEDY = (
    "Open the product in a browser and pass its address, in quotes, or its ten-character ASIN."
)


@dataclass(frozen=True)
class Product:
    asin: str
    marketplace: str | None
    """Such as `amazon.co.uk`. A bare ASIN names none."""
    review_path: str = ""
    """Where the link is to a single review and has no ASIN, the page that tells it."""


def parse_product(pasted: str) -> Product:
    """Read an ASIN, or the address of a product, of its reviews or of one of them."""
    if re.fullmatch(_ASIN, bare := _trimmed(pasted), re.I | re.A):
        return Product(bare.upper(), None)
    host, path = _host_and_path(pasted)
    # What was pasted is not repeated: it may be the cookies, in the wrong place.
    if not (marketplace := _marketplace_of(host)):
        raise InputError(f"That is neither an ASIN nor a link to an Amazon marketplace. {_REMEDY}")
    if asin := asin_in(path):
        return Product(asin, marketplace)
    if review := _ONE_REVIEW.match(path):
        return Product("", marketplace, review[0])
    raise InputError(f"That link to {marketplace} names no product. {_REMEDY}")


def asin_in(path: str) -> str:
    """Return the ASIN in a link's path and query, or nothing."""
    found = (form.search(unquote(path)) for form in _ASIN_IN_LINK)
    return next((asin[1].upper() for asin in found if asin), "")


def short_link(pasted: str) -> tuple[str, str] | None:
    """Return the host and the path of a link from Amazon's Share button, if it is one."""
    host, path = _host_and_path(pasted)
    return (host, path) if host in _SHORTENERS else None


def _marketplace_of(host: str) -> str | None:
    """Return the marketplace that a host is part of."""
    if host in ("amzn.com", "www.amzn.com"):
        return "amazon.com"
    return next((name for name in MARKETPLACES if f".{host}".endswith(f".{name}")), None)


def host_of(link: str) -> str:
    """Return a link's host in lower case, or nothing."""
    return _host_and_path(link)[0]


def _trimmed(pasted: str) -> str:
    return pasted.strip().strip("<>\"'")


def _host_and_path(pasted: str) -> tuple[str, str]:
    among_words = re.search(r"(?<!\S)https?://\S+", _trimmed(pasted), re.I)
    try:
        parts = urlsplit(among_words[0] if among_words else f"//{_trimmed(pasted)}")
    except ValueError:
        return "", ""
    return parts.hostname or "", parts.path + (parts.query and f"?{parts.query}")
