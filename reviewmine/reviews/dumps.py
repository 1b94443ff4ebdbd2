"""Large JSON Lines files, of which only the lines that could be taken are parsed and held."""

import io
from collections.abc import Iterator
from functools import partial
from typing import IO, Any

import numpy as np

from reviewmine.errors import InputError
from reviewmine.reviews.excerpt import Excerpt
from reviewmine.reviews.limits import MAX_HELD_BYTES, MAX_LINE_BYTES
from reviewmine.reviews.narrowing import dropping_options
from reviewmine.reviews.raw import RawTable
from reviewmine.reviews.records import Record, innermost, read_line
from reviewmine.reviews.sieve import Sieve, Stream, telltale
from reviewmine.reviews.sources import read_tables, unpacked, unpacking
from reviewmine.reviews.web_pages import WebPage
from reviewmine.settings import ReadSettings

type _Line = tuple[int, bytes]
"""With its number."""

_BLOCK_BYTES = 2**20
_PROBED_LINES = 100


class Files:
    """Reads files whole, until they add up to more than is held when narrowing drops rows."""

    def __init__(self, settings: ReadSettings) -> None:
        self._settings, self._room = settings, MAX_HELD_BYTES

    def contents(self, name: str, file: IO[bytes]) -> Iterator[RawTable | WebPage | Stream]:
        """Yield what a file holds. It may be a pipe, and must stay open while a stream is read."""
        start = b""
        if dropping_options(self._settings):
            start = file.read(MAX_HELD_BYTES + 1)
            if dump := self._dump(name, start):
                yield Stream(name, partial(dump.sift, start, file))
                return
        yield from read_tables(name, start + file.read(), self._settings.encoding)

    def _dump(self, name: str, start: bytes) -> _Dump | None:
        with unpacking(name):
            stream = unpacked(start, io.BytesIO(start))
            opening = stream.read(_BLOCK_BYTES * 4)
            size = len(start)
            if size <= self._room:  # Then the file is whole, and may unpack to much more.
                stream.seek(0)
                size = len(stream.read(self._room + 1))
        self._room -= size
        dump = _Dump(name, self._settings)
        return dump if self._room < 0 and dump.recognises(opening) else None


class _Dump:
    def __init__(self, name: str, settings: ReadSettings) -> None:
        self._name, self._settings = name, settings
        self._telltale = telltale(settings.product).encode()
        self._is_nested, self._waiting = False, 0

    def recognises(self, opening: bytes) -> bool:
        """Tell whether the file starts with an object on each line."""
        lines = [line for line in opening.split(b"\n", _PROBED_LINES)[:-1] if line.strip()]
        try:
            records = list(map(self._record, enumerate(lines)))
            self._is_nested = innermost(records) is not records
        except InputError, LookupError, RecursionError:
            return False
        self._waiting = MAX_HELD_BYTES * opening.count(b"\n") // (len(opening) + 1)
        return len(records) > 1

    def sift(self, start: bytes, rest: IO[bytes], lots: np.random.Generator) -> Excerpt:
        blocks = self._lines(unpacked(start, io.BufferedReader(_Rejoined(start, rest))))
        if self._is_nested:  # Only a line's content tells how many reviews it has.
            sieve = Sieve(self._name, self._settings, lots)
            for lines in blocks:
                sieve.offer(innermost(list(map(self._record, lines))))
        else:
            sieve = Sieve(self._name, self._settings, lots, self._record, self._waiting)
            for lines in blocks:
                sieve.offer(lines, self._could_pass if self._telltale else None)
        return sieve.finish()

    def _blocks(self, stream: IO[bytes]) -> Iterator[bytes]:
        with unpacking(self._name):
            yield from iter(partial(stream.read, _BLOCK_BYTES), b"")

    def _lines(self, stream: IO[bytes]) -> Iterator[list[_Line]]:
        """Yield the lines that are not blank, a block at a time."""
        number, unended = 1, b""
        for block in self._blocks(stream):
            *lines, unended = io.BytesIO(unended + block).readlines()
            if len(unended) > MAX_LINE_BYTES:
                raise InputError(
                    f"Line {number:,} of {self._name} is longer than the limit of "
                    f"{MAX_LINE_BYTES >> 20} MiB. Export the file again, one review on each line."
                )
            yield [line for line in enumerate(lines, number) if not line[1].isspace()]
            number += len(lines)
        if unended.strip():
            self._record((number, unended))  # Refuses a file that was cut short, drawn or not.
            yield [(number, unended)]

    def _could_pass(self, line: _Line) -> bool:
        return self._telltale in line[1].lower()

    def _record(self, line: _Line) -> Record:
        (number, data), encoding = line, self._settings.encoding or "UTF-8"
        try:
            text = data.decode(encoding).removeprefix("\ufeff")
        except UnicodeError:
            raise InputError(
                f"Line {number:,} of {self._name} is not in {encoding}. "
                "Name the file's encoding, as in --encoding cp1252."
            ) from None
        return read_line(self._name, text, number)


class _Rejoined(io.RawIOBase):
    """The bytes that were read ahead, and then the rest of their file."""

    def __init__(self, start: bytes, rest: IO[bytes]) -> None:
        self._start, self._rest = io.BytesIO(start), rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._start.read(len(buffer)) or self._rest.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)
