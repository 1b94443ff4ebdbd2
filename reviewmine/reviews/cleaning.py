"""Taking markup, broken encodings and a shop's own phrases out of a review."""

import html
import re
import unicodedata
from html.entities import html5

_BLOCKS = "br|p|div|li|ul|ol|h[1-6]|hr|tr|table|tbody|thead|blockquote|pre|section|article"
_INLINE = (
    "a|b|i|u|s|q|em|strong|span|font|img|input|sup|sub|small|big|code|strike|del|ins|mark|center|"
    "td|th|video|source|iframe|html|body|wbr|o:p"
)
# A tag has a known name and, if anything else, attributes with values: `a<b and c>d` is not one.
_TAG_END = r"(?:\s[^<>=]*=[^<>]*|\s*/?)>"
_HTML_BLOCK = re.compile(rf"</?(?:{_BLOCKS}){_TAG_END}", re.I)
_HTML_CELL = re.compile(r"</t[dh]>", re.I)
_HTML_REST = re.compile(
    rf"<(script|style)\b[^<>]*>[^<]*</\1>|<!--[^<>]*-->|</?(?:{_INLINE}){_TAG_END}", re.I
)
_BB_BLOCK = re.compile(r"\[(?:/?(?:h[1-6]|o?list|quote|hr|table|tr|p)(?:=[^\[\]]*)?|/?\*)\]", re.I)
_BB_REST = re.compile(
    r"\[img\][^\[\]]*\[/img\]|"
    r"\[/?(?:[bius]|url|spoiler|strike|code|noparse|color|size|td|th)(?:=[^\[\]]*)?\]",
    re.I,
)
_AMAZON_LINK = re.compile(r"\[\[(?:VIDEOID:\w*+|ASIN:\w++ ?([^\[\]]*+))\]\]")
_ENTITY = re.compile(r"&(?:amp;)*(#\d{1,7};|#[xX][0-9a-fA-F]{1,6};|[a-zA-Z]\w{1,30};)")
# Each of the next two starts with one class of characters, which `re` scans for much faster.
_CONTROLS = re.compile(r"[\x00-\x08\x0e-\x1f\x7f\ufeff](?:(?<=\x1b)\[[\d;]*m)?")
# UTF-8's first and second byte of a character, as Windows-1252, Latin-1 or Mac Roman show them.
_MOJIBAKE = re.compile(
    r"[Â-ð\x80-\x9f‚√\uf8ff]"
    r"(?:[\x80-¿ŒœŠšŸŽžƒˆ˜–-›€™]|(?<=[\x80-\x9f√\uf8ff])|(?<=Ã) |(?<=‚)Ä)"
)
# Accents, kana marks and Hangul vowels that are stored apart from their letter, as macOS does.
_LOOSE_ACCENT = re.compile("[\u0300-\u036f\u3099\u309a\u1161-\u11c2]")
_ACCENTED = re.compile(f".{_LOOSE_ACCENT.pattern}{{1,3}}")

_LEADING = re.compile(
    r"(?:(?:[1-5][.,]0 (?:out of|von|sur|su|de) 5 (?:stars|Sternen|étoiles|stelle|estrellas)|"
    r"5つ星のうち[1-5]\.0)(?![,.;:!)])|The media could not be loaded\.|"
    r"Your browser does not support HTML5 video\.|\(Translated by Google\)|"
    r"\[This review was collected as part of a promotion\.\]|"
    r"(?:✅ )?(?:Trip Verified|Not Verified|Verified Review) \||\s)++"
)
_MORE = "Read more|Read More|Read less|Show more|Show less|See more|Mehr lesen|Weiterlesen|"
_MORE += "Lire la suite|En lire plus|Leer más|Leggi di più|続きを読む"
# Only a phrase that cannot be the end of the reviewer's sentence, as in "I want to read more".
_TRAILING = re.compile(
    rf"(?:(?<![A-Z] )READ MORE|(?:(?<=[^\w ])|(?<=[^\w ] )|(?<=\w)|(?<=  ))(?:{_MORE})|"
    r"(?:(?<=…)|(?<=… )|(?<=\.\.\.))More|Review collected by and hosted on G2\.com\.|"
    r"\[This review was collected as part of a promotion\.\])$"
)
_ENDINGS = ("MORE", "More", "G2.com.", "promotion.]", *_MORE.split("|"))
_PLACEHOLDER = re.compile(
    r"#(?:NAME\?|VALUE!|REF!|ERROR!|DIV/0!|N/A)|No (?:Negative|Positive)|"
    r"There are no comments available for this review"
)
_MOST_ROUNDS = 10


def clean(text: str) -> str:
    """Return what the reviewer wrote. Sound text comes back as it is, but for outer space.

    Markup that was escaped, as in `&lt;br&gt;`, takes a further round.
    """
    for _ in range(_MOST_ROUNDS):
        before, text = text, _without_debris(_without_markup(_mended(text)))
        if text == before:
            break
    return text


def _mended(text: str) -> str:
    if not text.isascii():
        if _MOJIBAKE.search(text):
            from ftfy import fix_encoding

            text = fix_encoding(text)
        if _LOOSE_ACCENT.search(text):
            text = _ACCENTED.sub(lambda letter: unicodedata.normalize("NFC", letter[0]), text)
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text if text.isprintable() else _CONTROLS.sub("", text)


def _without_markup(text: str) -> str:
    marked = text
    if "<" in text:
        text = _HTML_REST.sub("", _HTML_CELL.sub(" ", _HTML_BLOCK.sub("\n", text)))
    if "[" in text:
        text = _AMAZON_LINK.sub(lambda link: link[1] or "", text)
        if "[/" in text:  # With no closing tag, `work[s]` is an editor's bracket.
            text = _BB_REST.sub("", _BB_BLOCK.sub("\n", text))
    if text != marked and "\n" in text:
        text = "\n".join(filter(None, map(str.strip, text.split("\n"))))
    return _ENTITY.sub(_character, text) if "&" in text else text


def _character(entity: re.Match[str]) -> str:
    if entity[1][0] != "#" and entity[1] not in html5:
        return "&" + entity[1]
    return html.unescape("&" + entity[1]).replace("\xa0", " ")


def _without_debris(text: str) -> str:
    if text.startswith("(Translated by Google)"):
        text = text.partition("(Original)")[0]
    if leading := _LEADING.match(text):
        text = text[leading.end() :]
    text = text.strip()
    if text.endswith(_ENDINGS) and (trailing := _TRAILING.search(text, max(len(text) - 60, 0))):
        text = text[: trailing.start()].rstrip()
    return "" if _PLACEHOLDER.fullmatch(text) else text
