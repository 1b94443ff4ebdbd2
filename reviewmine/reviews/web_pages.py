"""A web page as browsers save it: plain, beside a folder of its parts, or packed with them."""

import email
import plistlib
import re
from dataclasses import dataclass
from pathlib import PurePath

from reviewmine.errors import InputError
from reviewmine.reviews.limits import MAX_PAGE_BYTES

PAGE_FILE = re.compile(r"\.(x?html?|mht(ml)?|webarchive)$", re.I)

_START = re.compile(r"\s*<(!--|!doctype html|html|head|body|meta)", re.I)
_MHTML = re.compile(rb"(?:[\w-]+:.*\n(?:[ \t].*\n)*)*?content-type: *multipart/related", re.I)
_CHARSET = re.compile(rb"""<meta\s[^<>]{0,200}charset\s*=\s*["']?([\w-]{1,30})""", re.I)
# Browsers read these names as Microsoft's wider encodings.
_AS_BROWSERS_READ = {"iso-8859-1": "cp1252", "shift_jis": "cp932", "windows-31j": "cp932"}
# What the folder's name ends in, by the language of the browser.
_PARTS = re.compile(
    r"(.+)[_.-](files?|dateien|fichiers|archivos|arquivos|ficheiros|bestanden|filer|pliki)", re.I
)


@dataclass(frozen=True)
class WebPage:
    name: str
    html: str


def is_page(name: str, text: str) -> bool:
    """Tell a page, or a piece copied out of one, from a table whose first cell holds markup."""
    is_piece = bool(PAGE_FILE.search(name)) or "data-hook=" in text
    return bool(_START.match(text) or (is_piece and re.match(r"\s*<", text)))


def declared_text(data: bytes) -> str | None:
    """Decode a page that is not sound UTF-8 as a browser would, by the encoding that it names."""
    if not (re.match(rb"(\xef\xbb\xbf)?\s*<", data) and (named := _CHARSET.search(data))):
        return None
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        name = named[1].decode().lower()
    try:
        text = data.decode(_AS_BROWSERS_READ.get(name, name), "replace").removeprefix("\ufeff")
    except LookupError, ValueError:
        return None
    # An editor may have saved it in another encoding, and left the declaration as it was.
    beyond_ascii = len(text) - len(text.encode("ascii", "ignore"))
    return text if text.count("\ufffd") <= beyond_ascii / 2 and "<meta" in text.lower() else None


def web_page(name: str, html: str, size: int) -> WebPage:
    if size > MAX_PAGE_BYTES:
        raise InputError(
            f"{name} is a web page of {size / 2**20:,.0f} MiB, and the limit is "
            f'{MAX_PAGE_BYTES >> 20} MiB. Save it again as "HTML only".'
        )
    return WebPage(name, html)


def unwrapped(name: str, data: bytes) -> bytes:
    """Return the page inside Chrome's MHTML or Safari's web archive, and other data as it is."""
    try:
        if data.startswith(b"bplist00"):
            page = plistlib.loads(data)["WebMainResource"]["WebResourceData"]
        elif _MHTML.match(data[:4096].removeprefix(b"\xef\xbb\xbf")):
            parts = email.message_from_bytes(data.removeprefix(b"\xef\xbb\xbf")).walk()
            page = next(p for p in parts if p.get_content_type() == "text/html").get_payload(
                decode=True
            )
        else:
            return data
    except ValueError, LookupError, TypeError, StopIteration, RecursionError:
        page = None
    if not isinstance(page, bytes):
        raise InputError(f"{name} is an archive with no page in it. Save the page again as HTML.")
    return page


def without_page_parts[AnyPath: PurePath](paths: list[AnyPath]) -> list[AnyPath]:
    """Leave out the scripts and adverts that a "complete" page has in a folder beside it."""
    pages = {path.with_suffix("") for path in paths if PAGE_FILE.search(path.name)}

    def is_of_a_page(folder: PurePath) -> bool:
        named = _PARTS.fullmatch(folder.name)
        return bool(named and folder.parent / named[1] in pages)

    return [path for path in paths if not any(map(is_of_a_page, path.parents))]
