"""Reading a browser's cookies from its exports. No message quotes the file."""

import json
import math
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from os import PathLike
from pathlib import Path
from typing import Any

from reviewmine.scraping.errors import CookieError
from reviewmine.scraping.links import MARKETPLACES

MAX_COOKIE_BYTES = 20 * 2**20

_FORMATS = (
    "Export the cookies as JSON or as a Netscape cookies.txt, with no encryption, "
    "or paste the request's Cookie header into a file."
)
_JSON_START = re.compile(r"\A(?:\s*+(?:#|//|```).*+)*+\s*+(?=[\[{])")
_NETSCAPE = re.compile(
    r"(?:#HttpOnly_)?([\w.:\[\]-]++)\s++(?:TRUE|FALSE)\s++(/\S*+)\s++(?:TRUE|FALSE)"
    r"(?:\s++(-?[\d.]++))?\s++(\S++)\s*+(.*)",
    re.I,
)
# The header among other headers, or in the command that "Copy as cURL" gives.
_IN_COMMAND = re.compile(
    r"""\s(?:-H \$?(?=.cookie:)|-b \$?|--cookie \$?)(['"])(?:cookie:)?((?:\\.|(?!\1).)*+)""", re.I
)
_HEADER = re.compile(r"^[ \t]*+cookie(?::|$)\s*+(.*(?:(?<=;)[ \t]*+\n.*)*)", re.I | re.M)
_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.A)
_VALUE = re.compile(r"[ -:<-~]*")
_OWNERS = {ending: marketplace for marketplace, ending in MARKETPLACES.items()}


@dataclass(frozen=True)
class Cookie:
    name: str = field(repr=False)  # In a garbled file, this may be part of a value.
    value: str = field(repr=False)
    domain: str = ""
    """With no dot before it. Empty if the export does not say."""
    path: str = "/"
    expires: float = math.inf

    @property
    def is_sendable(self) -> bool:
        """Whether a header can carry it. A library's complaint that one cannot would quote it."""
        return bool(_NAME.fullmatch(self.name) and _VALUE.fullmatch(self.value))


def read_cookies(path: str | PathLike[str]) -> list[Cookie]:
    """Read a file of cookies, or standard input for `-`."""
    try:
        if path == "-":
            return parse_cookies(sys.stdin.buffer.read(MAX_COOKIE_BYTES + 1))
        with Path(path).expanduser().open("rb") as file:
            return parse_cookies(file.read(MAX_COOKIE_BYTES + 1))
    except (OSError, RuntimeError, ValueError) as error:
        cause = getattr(error, "strerror", None) or "that is no path"
    # Raised out here, the error has no chain back to one that repeats the argument.
    if re.search(r"[=\t\n\"|]", str(path)):
        raise CookieError(
            "--cookies takes a file, not the cookies themselves. Paste them into one."
        )
    raise CookieError(f"Cannot read the cookies in {path}: {cause}. Check --cookies.")


def parse_cookies(data: bytes) -> list[Cookie]:
    """Read Cookie-Editor's JSON, a Netscape cookies.txt, or a Cookie header."""
    if len(data) > MAX_COOKIE_BYTES:
        raise CookieError(f"The cookie file is over {MAX_COOKIE_BYTES >> 20} MiB. {_FORMATS}")
    text = "\n".join(data.decode(json.detect_encoding(data), errors="replace").splitlines())
    if start := _JSON_START.match(text):
        cookies = list(_from_json(_json(text[start.end() :])))
    else:
        cookies = list(_from_netscape(text)) or list(_from_header(text))
    if not any(cookie.is_sendable for cookie in cookies):
        raise CookieError(f"No cookies were found in the cookie file. {_FORMATS}")
    return cookies


def _json(text: str) -> Any:
    try:
        return json.JSONDecoder().raw_decode(text)[0]
    except ValueError, RecursionError:
        pass  # The error holds the whole text, so ours must not be chained to it.
    raise CookieError(f"The cookie file starts as JSON, but is cut short or broken. {_FORMATS}")


def _from_json(export: Any) -> Iterator[Cookie]:
    if isinstance(export, dict):
        if "cookies" not in export and "session-id" in export:
            export = [{"name": name, "value": value} for name, value in export.items()]
        else:
            export = export.get("cookies")
    for entry in export if isinstance(export, list) else []:
        if isinstance(entry, dict) and all(
            isinstance(entry.get(k), str) for k in ("name", "value")
        ):
            expiry = entry.get("expirationDate", entry.get("expires", entry.get("expiry")))
            domain, path = str(entry.get("domain") or ""), str(entry.get("path") or "/")
            yield _cookie(entry["name"], entry["value"], domain, path, expiry)


def _from_netscape(text: str) -> Iterator[Cookie]:
    for line in text.split("\n"):
        if fields := _NETSCAPE.fullmatch(line.strip()):
            domain, path, expiry, name, value = fields.groups()
            yield _cookie(name, value, domain, path, expiry)


def _from_header(text: str) -> Iterator[Cookie]:
    if option := _IN_COMMAND.search(text):
        text = option[2].replace("\\" + option[1], option[1])
    elif header := _HEADER.search(text):
        text = header[1]
    elif (text := text.strip())[:1] in ("'", '"'):
        text = text[1:].removesuffix(text[0])
    for pair in re.split("[;\n]", text):
        name, equals, value = pair.partition("=")
        if equals and not name.lstrip().startswith("#"):
            yield _cookie(name, value)


def _cookie(name: str, value: str, domain: str = "", path: str = "/", expiry: Any = None) -> Cookie:
    """Where no domain is given, a name such as `at-acbde` still tells the marketplace."""
    name, domain = name.strip(), domain.strip().lower().lstrip(".")
    domain = domain or _OWNERS.get(name.rpartition("-")[2], "")
    return Cookie(name, value.strip(), domain, path, _seconds(expiry))


def _seconds(expiry: Any) -> float:
    """Read Unix time in seconds or milliseconds, or an ISO date. 0 and -1 mean a session."""
    try:
        is_date = isinstance(expiry, str) and "-" in expiry[1:]
        seconds = datetime.fromisoformat(expiry).timestamp() if is_date else float(expiry)
    except TypeError, ValueError, OverflowError, OSError:
        return math.inf
    return (seconds / 1000 if seconds > 1e11 else seconds) if seconds > 0 else math.inf
