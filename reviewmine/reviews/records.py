"""JSON: an array, one object a line, or an API's answer with the reviews somewhere inside."""

import ast
import json
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from reviewmine.errors import InputError
from reviewmine.reviews.grid import read_grid
from reviewmine.reviews.limits import MAX_COLUMNS, MAX_JSON_DEPTH
from reviewmine.reviews.names import is_named, squash
from reviewmine.reviews.raw import RawTable, cell_text, string_frame

Record = dict[str, Any]

# Numbers stay as written, so that a long id keeps its digits.
_DECODER = json.JSONDecoder(
    parse_int=str, parse_float=str, parse_constant=lambda _: None, strict=False
)
_PYTHON = re.compile(r"\s*\[?\{'")
_BETWEEN_VALUES = re.compile(r"(?:[\s,]+|//[^\r\n]*)*+")
_LIST_OF_REVIEWS = re.compile(r".*(reviews|review(s?data|s?list))|rezensionen|bewertungen|avis")
_ENVELOPE = re.compile(r"data|results?|items|entry|entries|edges|nodes|records|rows|hits|products")


def read_json(name: str, text: str) -> RawTable:
    """Find the records in a JSON text and flatten them, joining nested keys by dots."""
    try:
        values = list(_values(name, text))
        if len(values) == 1:
            values = _unwrap(values[0])
        if all(isinstance(row, list) and not _holds_records(row) for row in values):
            return read_grid(name, [list(map(cell_text, row)) for row in values])
        items = (item for value in values for item in (value if type(value) is list else [value]))
        records = [_as_record(item) for item in items if item is not None]
        return read_records(name, innermost(records))
    except RecursionError:
        raise _too_deep(name) from None


def read_line(name: str, line: str, number: int) -> Record:
    """Read a line of a file that has one object on each."""
    try:
        values = list(_values(name, line.rstrip(), number))
    except RecursionError:
        raise _too_deep(name) from None
    if len(values) != 1 or not isinstance(values[0], dict):
        raise InputError(
            f"Line {number:,} of {name} is not one JSON object, as those before it are. "
            "Mend that line, or export the file again."
        )
    return values[0]


def read_records(name: str, records: list[Record]) -> RawTable:
    """Make a column of every key that any of the records has."""
    columns: dict[str, dict[int, str]] = defaultdict(dict)

    def put(row: int, record: Record, prefix: str, depth: int) -> None:
        if depth > MAX_JSON_DEPTH:
            raise _too_deep(name)
        for key, value in record.items():
            if type(value) is str:
                columns[f"{prefix}{key}"][row] = value
            elif isinstance(value, dict):
                put(row, value, f"{prefix}{key}.", depth + 1)
            elif _holds_records(value):
                for part in reversed(value):  # So that the first to have a key gives its value.
                    put(row, part, f"{prefix}{key}.", depth + 1)
            else:
                columns[f"{prefix}{key}"][row] = cell_text(value)
            if len(columns) > MAX_COLUMNS:
                raise InputError(
                    f"{name} has more than the limit of {MAX_COLUMNS:,} different keys. "
                    "Export the reviews as a list of objects that share their keys."
                )

    for row, record in enumerate(records):
        put(row, record, "", 1)
    filled = ([cells.get(row, "") for row in range(len(records))] for cells in columns.values())
    return RawTable(name, string_frame(columns, filled))


def _values(name: str, text: str, first_line: int = 1) -> Iterator[Any]:
    if _PYTHON.match(text):
        yield from _python_lines(name, text, first_line)
        return
    end = 0
    while (gap := _BETWEEN_VALUES.match(text, end)) and gap.end() < len(text):
        try:
            value, end = _DECODER.raw_decode(text, gap.end())
        except json.JSONDecodeError as error:
            line = first_line + error.lineno - 1
            raise InputError(
                f"{name} is not valid JSON at line {line:,}, column {error.colno:,}: "
                f"{error.msg.removesuffix(' at')}. Mend that line, or export the file again."
            ) from None
        yield value


def _python_lines(name: str, text: str, first_line: int) -> Iterator[Any]:
    """Read lines that were printed from Python, as those of older Amazon dumps are."""
    for number, line in enumerate(text.split("\n"), first_line):
        try:
            if line.strip():
                yield ast.literal_eval(line.strip())
        except SyntaxError, ValueError, TypeError, MemoryError:
            raise InputError(
                f"Line {number:,} of {name} is neither JSON nor a Python literal. "
                "Mend that line, or export the file again as JSON."
            ) from None


def _unwrap(value: Any) -> list[Any]:
    """Return the rows of a file that is one value, in any of the shapes that pandas writes."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    if isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):
        return [value["columns"], *value["data"]]
    parts = list(value.values())
    texts = value.get("reviews")
    if isinstance(texts, list) and not all(isinstance(part, list) for part in parts):
        return [value | {"reviews": [_as_record(text) for text in texts]}]
    if parts and all(isinstance(part, list) and not _holds_records(part) for part in parts):
        if len(set(map(len, parts))) == 1:
            return [dict(zip(value, row, strict=True)) for row in zip(*parts, strict=True)]
    elif parts and all(isinstance(part, dict) for part in parts):
        if any(is_named("text", str(key)) for key in parts[0]) and not any(_lists(parts[0])):
            return parts
        if len(parts) > 1 and all(part.keys() == parts[0].keys() for part in parts):
            return [{column: value[column][row] for column in value} for row in parts[0]]
    return [value]


def innermost(records: list[Record]) -> list[Record]:
    """Go down from pages, envelopes and products to the reviews that they list."""
    sizes: dict[tuple[str, ...], int] = defaultdict(int)
    for record in records[:1000]:
        for path, items in _lists(record):
            sizes[path] += len(items)
    paths = [path for path in sizes if _LIST_OF_REVIEWS.fullmatch(squash(str(path[-1])))]
    if sizes and not paths and not any(map(_has_own_text, records[:1000])):
        if len(records) == 1 and not any(_ENVELOPE.fullmatch(str(p[-1]).lower()) for p in sizes):
            return _keyed_lists(records[0]) or records
        paths = [path for path in sizes if _ENVELOPE.fullmatch(str(path[-1]).lower())]
    if not paths:
        return records
    chosen = max(paths, key=sizes.__getitem__)
    inner = []
    for record in records:
        about = {f"product.{k}": v for k, v in record.items() if isinstance(v, str)}
        if isinstance(product := record.get("product"), dict):
            about |= {f"product.{k}": v for k, v in product.items() if isinstance(v, str)}
        inner += [item | about for item in dict(_lists(record)).get(chosen, [])]
    return innermost(inner)


def _keyed_lists(record: Record) -> list[Record]:
    """Return the reviews of an object whose keys are its own, such as the names of products."""
    lists = {path[-1]: items for path, items in _lists(record) if _has_own_text(items[0])}
    return [
        {"product": key} | item if len(lists) > 1 else item
        for key, items in lists.items()
        for item in items
    ]


def _lists(record: Record) -> Iterator[tuple[tuple[str, ...], list[Record]]]:
    for key, value in record.items():
        if isinstance(value, dict):
            yield from (((key, *path), items) for path, items in _lists(value))
        elif _holds_records(value):
            yield (key,), value


def _has_own_text(record: Record) -> bool:
    """A `message` does not count, for envelopes have one too."""
    return any(
        isinstance(value, str) and key != "message" and is_named("text", str(key))
        for key, value in record.items()
    )


def _as_record(item: Any) -> Record:
    return item if isinstance(item, dict) else {"text": item}


def _holds_records(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(v, dict) for v in value)


def _too_deep(name: str) -> InputError:
    return InputError(
        f"{name} is nested deeper than the limit of {MAX_JSON_DEPTH} levels. "
        "Export the reviews as a plain list of objects."
    )
