"""A MongoDB connection string, and the part of it that may be shown."""

import re
from dataclasses import dataclass, field
from typing import Self
from urllib.parse import unquote_plus

from reviewmine.errors import InputError

_LIKE_AN_ADDRESS = re.compile(r"\s*mongo[\w+]*:/", re.I)
# No `@` may follow the host. A password with a bare `/`, `?` or `@` would else be taken for a
# host, a database or an option, and so be looked up and shown.
_ADDRESS = re.compile(
    r"(?P<scheme>mongodb(?:\+srv)?://)(?:[^/?@]+@)?(?P<hosts>[\w.%,:\[\]-]+)"
    r"(?:/(?P<path>[^?@]*))?(?:\?(?P<options>[^@]*))?"
)
MALFORMED = (
    "The MongoDB address is not valid. Write mongodb://[USER:PASSWORD@]HOST[:PORT]/DATABASE in "
    "quotes, and check any options after `?`. In a password or an option, write @ : / ? % + as "
    "%40 %3A %2F %3F %25 %2B."
)


def is_address(source: object) -> bool:
    """Also true of a mistyped one, which must not be repeated as a missing file's name is."""
    return bool(_LIKE_AN_ADDRESS.match(str(source)))


@dataclass(frozen=True)
class Address:
    secret: str = field(repr=False)
    """The whole string."""
    server: str
    """The scheme and the hosts."""
    database: str
    collection: str
    options: str = field(repr=False)

    @classmethod
    def parse(cls, given: str) -> Self:
        parts = _ADDRESS.fullmatch(given.strip())
        # With its host left off, `user:password` would pass for a host and a port.
        if not parts or re.search(r":(?!\d+(,|$))", re.sub(r"\[.*?\]", "", parts["hosts"])):
            raise InputError(MALFORMED)
        database, _, collection = unquote_plus(parts["path"] or "").partition(".")
        server = parts["scheme"] + parts["hosts"]
        return cls(parts[0], server, database, collection, parts["options"] or "")
