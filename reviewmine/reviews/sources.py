"""From a file's bytes to its raw tables. The content decides the format, not the file's name."""

import bz2
import gzip
import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import PurePath
from typing import IO, Any

from charset_normalizer import from_bytes

from reviewmine.errors import InputError, SettingsError
from reviewmine.reviews.delimited import read_delimited
from reviewmine.reviews.frames import read_parquet
from reviewmine.reviews.limits import MAX_ARCHIVE_DEPTH, MAX_UNPACKED_BYTES
from reviewmine.reviews.raw import RawTable
from reviewmine.reviews.records import read_json
from reviewmine.reviews.web_pages import (
    PAGE_FILE,
    WebPage,
    declared_text,
    is_page,
    unwrapped,
    web_page,
    without_page_parts,
)
from reviewmine.reviews.workbooks import read_workbook

JOURNAL_SUFFIX = ".scrape.json"
"""Ends the name of the file that a scrape keeps beside its reviews."""

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_TABLE_FILE = re.compile(
    r"\.(csv|tsv|tab|json|jsonl|ndjson|parquet|xlsx|xlsm|xlsb|xls|ods|zip)(\.(gz|bz2|xz))?$", re.I
)
_TEXT_FILE = re.compile(r"\.(txt|dat|gz|bz2|xz)$", re.I)
_COMPRESSIONS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh9": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
_UNPACKING_ERRORS = (OSError, EOFError, RuntimeError, ValueError)
_JSON = re.compile(r"""\s*(//.*\s*)?(\{\s*["'}]|\[\s*([\[{"\]]|$))""")
_MARKUP = re.compile(r"\s*<(\?xml|!doctype|html|head|table)", re.I)
_FENCED = re.compile(r"\s*```\w*\s")


def table_files[AnyPath: PurePath](paths: Iterable[AnyPath]) -> list[AnyPath]:
    """Pick the tables and pages among the paths inside a folder or an archive, in order of name.

    A text file counts only where there is nothing else, for it is usually a read-me.
    """
    visible = sorted(
        path
        for path in without_page_parts(list(paths))
        if not any(part.startswith((".", "~$", "__MACOSX")) for part in path.parts)
        and not path.name.endswith(JOURNAL_SUFFIX)
    )
    tables = [p for p in visible if _TABLE_FILE.search(p.name) or PAGE_FILE.search(p.name)]
    return tables or [path for path in visible if _TEXT_FILE.search(path.name)]


def no_table(name: object) -> InputError:
    """The error for a folder or an archive in which `table_files` finds nothing."""
    return InputError(
        f"{name} holds no table and no saved page. Pass a CSV, JSON, Parquet, Excel or HTML file."
    )


def read_tables(
    name: str, data: bytes, encoding: str | None = None
) -> Iterator[RawTable | WebPage]:
    """Yield the tables and pages of a file: one, or one for each sheet or member of an archive."""
    for member, content in _Unpacker().files(name, data):
        if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
            yield from read_workbook(member, content)
        elif content.startswith(b"PAR1"):
            yield read_parquet(member, content)
        else:
            content = unwrapped(member, content)
            text, notes = _decode(member, content, encoding)
            if is_page(member, text):
                yield web_page(member, text, len(content))
            else:
                table = _read_text(member, text)
                yield replace(table, notes=[*notes, *table.notes])


def _read_text(name: str, text: str) -> RawTable:
    if fence := _FENCED.match(text):
        text = text[fence.end() :].rstrip().removesuffix("```")
    if _MARKUP.match(text) or text.startswith("%PDF"):
        raise InputError(
            f"{name} is a web page or a document, not a table. "
            "Export the reviews as CSV, JSON or an Excel workbook."
        )
    return read_json(name, text) if _JSON.match(text[:1000]) else read_delimited(name, text)


def _decode(name: str, data: bytes, encoding: str | None) -> tuple[str, list[str]]:
    if encoding:
        try:
            return data.decode(encoding).removeprefix("\ufeff"), []
        except LookupError:
            raise SettingsError(
                f"There is no encoding {encoding!r}. Pass one such as --encoding shift_jis."
            ) from None
        except UnicodeError as error:
            raise InputError(f"{name} is not in {encoding}: {error}. Check --encoding.") from None
    if page := declared_text(data):
        return page, []
    # Left to choose among all encodings, the library garbles most Windows-1252 files, and its own
    # ranking now and then puts Windows-1252 above sound UTF-8.
    matches = from_bytes(data, cp_isolation=_ENCODINGS, threshold=0.5, preemptive_behaviour=False)
    match = min(matches, key=lambda found: _ENCODINGS.index(found.encoding), default=None)
    if match is None or "\0" in str(match)[:4]:
        raise InputError(
            f"{name} does not look like text in UTF-8, UTF-16 or Windows-1252. "
            "If it is a table, name its encoding, as in --encoding shift_jis."
        )
    note = "Read as Windows-1252. If letters look wrong, name the encoding with --encoding."
    return str(match).removeprefix("\ufeff"), [note] if match.encoding == "cp1252" else []


def unpacked(start: bytes, file: IO[bytes]) -> IO[bytes]:
    """Return a file that begins with `start` as a stream that unpacks it, if it is compressed."""
    opener = next((f for magic, f in _COMPRESSIONS.items() if start.startswith(magic)), None)
    return opener(file) if opener else file


@contextmanager
def unpacking(name: str) -> Iterator[None]:
    """Report a damaged archive or compressed file as an `InputError`."""
    try:
        yield
    except (*_UNPACKING_ERRORS, zipfile.BadZipFile, zlib.error, lzma.LZMAError) as error:
        raise InputError(
            f"Cannot unpack {name}: {error}. Fetch or save it again, with no password."
        ) from error


class _Unpacker:
    """Opens compressed files and archives, within one allowance for all that they hold."""

    def __init__(self) -> None:
        self._allowance = MAX_UNPACKED_BYTES

    def files(self, name: str, data: bytes, depth: int = 0) -> Iterator[tuple[str, bytes]]:
        if depth > MAX_ARCHIVE_DEPTH:
            raise InputError(f"{name} is packed over {MAX_ARCHIVE_DEPTH} times. Unpack it first.")
        with unpacking(name):
            if data.startswith(tuple(_COMPRESSIONS)):
                content = self._inflate(name, unpacked(data, io.BytesIO(data)))
                yield from self.files(name, content, depth + 1)
            elif data.startswith(b"PK\x03\x04"):
                yield from self._members(name, data, depth)
            elif data.startswith((b"ustar\0", b"ustar  \0"), 257):
                raise InputError(f"{name} is a tar archive. Unpack it, and pass the folder.")
            else:
                yield name, data

    def _inflate(self, name: str, stream: IO[bytes]) -> bytes:
        # Seeking unpacks without keeping anything, so a file past the limit takes no memory.
        self._spend(name, stream.seek(self._allowance + 1))
        stream.seek(0)
        return stream.read()

    def _members(self, name: str, data: bytes, depth: int) -> Iterator[tuple[str, bytes]]:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = {PurePath(m.filename): m for m in archive.infolist() if not m.is_dir()}
            if {"[Content_Types].xml", "mimetype"} & set(archive.namelist()):
                self._spend(name, sum(member.file_size for member in members.values()))
                yield name, data
                return
            if not (paths := table_files(members)):
                raise no_table(name)
            self._spend(name, sum(members[path].file_size for path in paths))
            for path in paths:
                with archive.open(members[path]) as stream:
                    content = stream.read(members[path].file_size)
                yield from self.files(f"{name}/{path.as_posix()}", content, depth + 1)

    def _spend(self, name: str, size: int) -> None:
        self._allowance -= size
        if self._allowance < 0:
            raise InputError(
                f"{name} unpacks to more than the limit of {MAX_UNPACKED_BYTES / 2**30:g} GiB. "
                "Split it into smaller files, or unpack it yourself. JSON Lines in gzip, bzip2 or "
                "xz may be of any size with --sample N or --product ID."
            )
