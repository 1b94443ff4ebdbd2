"""From a table, a saved page, a folder or a frame to reviews."""

import json
import os
import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from reviewmine.errors import InputError, SettingsError
from reviewmine.reviews import Reviews
from reviewmine.reviews.dumps import Files
from reviewmine.reviews.excerpt import Excerpt
from reviewmine.reviews.frames import is_frame, read_frame
from reviewmine.reviews.mongodb_address import Address, is_address
from reviewmine.reviews.narrowing import lottery
from reviewmine.reviews.raw import NoReviews, RawTable
from reviewmine.reviews.roles import find_column
from reviewmine.reviews.sieve import Stream
from reviewmine.reviews.sources import no_table, table_files
from reviewmine.reviews.table import combine
from reviewmine.reviews.web_pages import WebPage
from reviewmine.scraping.page import Page
from reviewmine.settings import ReadSettings

type _Content = RawTable | WebPage | Stream

KEPT = "column:"
_STDIN = "-"


def read_reviews(
    source: Any, settings: ReadSettings, by: str | None = None, keep: Sequence[str] = ()
) -> Reviews:
    """Read a path (`-` is standard input), a MongoDB address, a list of those, or a data frame.

    The table's index is a pandas frame's own, and otherwise each row's position in the input.
    The column `by`, where there is one, becomes `segment`. Those named in `keep` come as they are,
    each with `KEPT` before its name.
    """
    reading = _Reading(settings, by, keep)
    for contents in _inputs(source, settings):
        reading.add(contents)
    reviews = reading.combined()
    if isinstance(source, pd.DataFrame):
        return replace(reviews, table=reviews.table.set_axis(source.index[reviews.table.index]))
    return reviews


def raw_tables(source: Any, settings: ReadSettings) -> list[RawTable]:
    """Read the whole tables of a source without giving their columns roles. Pages are left out."""
    whole = ReadSettings(
        encoding=settings.encoding, collection=settings.collection, query=settings.query
    )
    return [
        content.sift(lottery(whole.seed)).raw if isinstance(content, Stream) else content
        for found in _inputs(source, whole)
        for content in found
        if not isinstance(content, WebPage)
    ]


def source_paths(source: Any) -> list[Path]:
    """Return the resolved files that reading `source` would open."""
    if is_frame(source):
        return []
    return [file.resolve() for files in _files(source) if isinstance(files, list) for file in files]


class _Reading:
    """The reviews of the inputs so far. All saved pages make one part, as they are one sample."""

    def __init__(self, settings: ReadSettings, by: str | None, keep: Sequence[str]) -> None:
        self._settings, self._by, self._keep = settings, by, keep
        self._found: list[tuple[str, Reviews | Page]] = []
        self._passed_over: list[str] = []
        self._tables = 0

    def add(self, contents: Iterator[_Content]) -> None:
        """Read one input, and note what has no reviews in it, such as a sheet of remarks."""
        found: list[tuple[str, Reviews | Page]] = []
        sure: list[tuple[str, Reviews | Page]] = []
        reasons: dict[str, str] = {}
        faults: list[tuple[int, NoReviews]] = []
        for content in contents:
            reasons[content.name] = NoReviews.reason
            try:
                read, is_sure = self._read(content)
            except NoReviews as fault:
                faults.append((len(content.cells) if isinstance(content, RawTable) else 1, fault))
                reasons[content.name] = fault.reason
                continue
            found.append((content.name, read))
            if is_sure:
                sure.append(found[-1])
        if not found:
            raise max(faults, key=lambda rows_and_fault: rows_and_fault[0])[1]
        self._found += sure or found
        taken = dict(sure or found)
        self._passed_over += [
            f"Passed over {name}, {reason}."
            for name, reason in reasons.items()
            if name not in taken
        ]

    def combined(self) -> Reviews:
        is_alone = len(self._found) + len(self._passed_over) == 1
        pages = [read for _, read in self._found if isinstance(read, Page)]
        parts, notes = [], []
        for name, read in self._found:
            if isinstance(read, Reviews):
                parts.append(read)
                notes += [note if is_alone else f"{name}: {note}" for note in read.notes]
            elif read is pages[0]:
                from reviewmine.scraping.saved import saved_reviews

                part = saved_reviews(pages, self._by)
                lots = lottery(self._settings.seed).random(len(part.table))
                parts.append(replace(part, table=part.table.assign(lot=lots)))
                notes += part.notes
        return combine(parts, [*notes, *self._passed_over], self._settings)

    def _read(self, content: _Content) -> tuple[Reviews | Page, bool]:
        """Return the reviews, and whether more shows them to be so than that they are prose."""
        if isinstance(content, WebPage):
            from reviewmine.scraping.saved import read_page

            return read_page(content), True
        self._tables += 1
        lots = lottery(self._settings.seed, self._tables)
        held = content.sift(lots) if isinstance(content, Stream) else Excerpt.whole(content, lots)
        reviews, is_sure = held.reviews(self._settings, self._by)
        for name in self._keep:
            if column := find_column(reviews.names, name):
                reviews.table[KEPT + name] = held.raw.cells[column].array
        return reviews, is_sure


def _inputs(source: Any, settings: ReadSettings) -> Iterator[Iterator[_Content]]:
    inputs, reader = [] if is_frame(source) else _files(source), Files(settings)
    if (settings.collection or settings.query) and not any(isinstance(i, Address) for i in inputs):
        raise SettingsError(
            "--collection and --query are for a mongodb:// input, and there is none. "
            "Narrow other inputs with --product, --since or --until."
        )
    if is_frame(source):
        yield iter([read_frame(source)])
    for files in inputs:
        if isinstance(files, Address):
            yield _collection(files, settings)
        elif files is None:
            yield reader.contents("standard input", sys.stdin.buffer)
        else:
            yield (content for file in files for content in _contents(file, reader))


def _collection(address: Address, settings: ReadSettings) -> Iterator[Stream]:
    try:
        from reviewmine.reviews.mongodb import opened
    except ModuleNotFoundError as error:
        raise InputError(
            "Reading MongoDB needs an extra. In reviewmine's clone, run: pip install '.[mongodb]'"
        ) from error
    with opened(address, settings) as stream:
        yield stream


def _files(source: Any) -> list[list[Path] | Address | None]:
    """List each input's files, its address, or None for standard input. No file comes twice."""
    paths = list(source) if isinstance(source, list | tuple) else [source]
    if not paths or not all(isinstance(path, str | PathLike) and path != "" for path in paths):
        raise InputError(
            "The source must be a path, a list of paths, or a pandas or Polars data frame. "
            'Put a list of texts in a frame first: pandas.DataFrame({"text": texts}).'
        )
    inputs: list[list[Path] | Address | None] = []
    seen: set[Path] = set()
    for path in dict.fromkeys(paths):
        if path == _STDIN:
            inputs.append(None)
            continue
        if is_address(path):
            inputs.append(Address.parse(str(path)))
            continue
        try:
            found = {file.resolve(): file for file in _expand(Path(path).expanduser())}
        except (OSError, RuntimeError, ValueError) as error:
            raise _unreadable(path, error) from error
        if files := [file for resolved, file in found.items() if resolved not in seen]:
            inputs.append(files)
        seen.update(found)
    return inputs


def _expand(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    if _is_output(path):
        raise InputError(
            f"{path} is an output folder of reviewmine. Name the files to read, "
            f"such as {path / 'reviews.csv'}."
        )
    files: list[Path] = []
    for folder, folders, names in os.walk(path):
        folders[:] = [f for f in folders if f[0] != "." and not _is_output(Path(folder, f))]
        files += [Path(folder, name).relative_to(path) for name in names]
    if not (tables := table_files(files)):
        raise no_table(path)
    return [path / table for table in tables]


def _is_output(folder: Path) -> bool:
    try:
        if (folder / ".reviewmine").is_dir():
            return True
        run = json.loads((folder / "run.json").read_bytes())
    except OSError, ValueError, RecursionError:
        return False
    return isinstance(run, dict) and "reviewmine" in run


def _contents(file: Path, reader: Files) -> Iterator[_Content]:
    try:
        with file.open("rb") as opened:
            yield from reader.contents(str(file), opened)
    except OSError as error:
        raise _unreadable(file, error) from error


def _unreadable(path: str | PathLike[str], error: Exception) -> InputError:
    cause = getattr(error, "strerror", None) or error
    return InputError(f"Cannot read {path}: {cause}. Check the path, and that you may read it.")
