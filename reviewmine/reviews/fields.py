"""The lesser columns: verified purchases, helpful votes, and products named by a link."""

import re
import unicodedata

MISSING = re.compile(r"(?i:#?n/?a|nan|null|none|-|\\n)")
"""What databases and spreadsheets write in a cell that has no value."""

_YES = re.compile(
    r"true|t|yes|y|1(\.0)?|ja|oui|s[ií]|wahr|vrai|vero|verdadero|[✓✔✅]|はい|buyer|amazonで購入|"
    r"(verified|certified)([ _-]?(purchase|buyer|customer|order|reviewer|user))?|"
    r"verifizierter kauf|achat vérifié|compra verificada|acquisto verificato"
)
_NO = re.compile(
    r"false|f|no|n|0(\.0)?|nein|non|falsch|faux|falso|いいえ|(un|not|non)[ _-]?verified.*"
)
_THOUSANDS = re.compile(r"(?<=\d)[,. ](?=\d{3}(?![\de]))")
_COUNT = re.compile(r"(?<![\d.-])(\d{1,9}(?:\.\d{1,20})?(?:e[-+]?0?\d)?)(?!\d)(k\b)?")
_ONE_PERSON = re.compile(r"\b(one|eine|une|una) person")
_ASIN_IN_LINK = re.compile(r"amazon\.\S*?/(?:dp|product|product-reviews)/([0-9A-Z]{10})\b")


def read_verified(cell: str) -> bool | None:
    text = cell[:50].lower()
    return True if _YES.fullmatch(text) else False if _NO.fullmatch(text) else None


def read_helpful(cell: str) -> int | None:
    """Read `3`, `[3, 5]`, `3/5`, `1,802 people found this helpful` or `One person found...`."""
    text = unicodedata.normalize("NFKC", cell[:200]).lower()
    if match := _COUNT.search(text if text.startswith("[") else _THOUSANDS.sub("", text)):
        count = round(float(match[1]) * (1000 if match[2] else 1))
        return count if count < 10**9 else None
    return 1 if _ONE_PERSON.search(text) else None


def linked_asin(cell: str) -> str | None:
    """Return the product that a link to Amazon is about. Such links differ from page to page."""
    match = _ASIN_IN_LINK.search(cell[:1000])
    return match[1] if match else None
