"""CSV and its relatives: which separator and which quoting a text uses."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from reviewmine.errors import InputError
from reviewmine.reviews.grid import Row, is_value, named_header, read_grid
from reviewmine.reviews.limits import MAX_CELL_CHARS, MAX_REVIEW_CHARS
from reviewmine.reviews.raw import RawTable

_SEPARATORS = "\t;|,"  # In a tie the comma comes last, as prose and decimals have commas too.
_EXCEL_HINT = re.compile(r'"?sep=([^\r\n"])"?[,;\t]*[\r\n]+', re.I)
_SAMPLE_CHARS = 300_000
_DOUBLE_COLONS = re.compile(r"\s*([^\s:,;]+::.+::.+(\n|$)){2}")  # As MovieLens writes them.
_SPACED_NUMBERS = re.compile(r"\s*(\d+ +\d+( +-?[\d.]+){1,2} *\r?\n){5}")
# Where semicolons were turned into tabs throughout a file, those within its texts were too.
_LOST_SEMICOLON = re.compile(r"(&(?:amp|lt|gt|quot|#\d+))\t|\t(?= )")


def read_delimited(name: str, text: str) -> RawTable:
    """Read separated values, or a list with one review on each line."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL_CHARS))
    if _DOUBLE_COLONS.match(text[:5000]):
        return read_grid(name, [line.split("::") for line in _lines(text)])
    if _SPACED_NUMBERS.match(text[:5000]):
        return read_grid(name, [line.split() for line in _lines(text)])
    separator: str | None
    if hint := _EXCEL_HINT.match(text):
        separator, text = hint[1], text[hint.end() :]
    else:
        separator = _find_separator(text[:_SAMPLE_CHARS])
    if separator is None:
        return read_grid(name, _single_column(text))
    if separator == "\t" and "&amp\t" in text:
        text = _with_semicolons(text)
    return read_grid(name, _split_header(_rows(name, text, separator)))


def _with_semicolons(text: str) -> str:
    """Mend each line that has too many tabs, if that gives it as many as the first line."""
    lines = text.split("\n")
    tabs = lines[0].rstrip().count("\t")
    for number, line in enumerate(lines):
        if line.rstrip().count("\t") > tabs:
            mended = _LOST_SEMICOLON.sub(r"\1;", line)
            lines[number] = mended if mended.rstrip().count("\t") == tabs else line
    return "\n".join(lines)


def _lines(text: str) -> Iterator[str]:
    """Yield lines from a slice at a time, as StringIO takes four bytes for each character."""
    start = 0
    while start < len(text):
        end = text.find("\n", start + 2**20) + 1 or len(text)
        yield from io.StringIO(text[start:end], newline="")
        start = end


def _find_separator(sample: str) -> str | None:
    """Return the separator that gives a known header and rows of its width, if any splits rows."""
    scores = {}
    for separator in _SEPARATORS:
        reader = csv.reader(_lines(sample), delimiter=separator, skipinitialspace=True)
        as_read = [row for row in islice(reader, 200) if "".join(row).strip()]
        rows = _split_header(as_read)
        header = named_header(rows)
        if header is not None and len(rows[header]) > 1:
            body = rows[header:]
            scores[separator] = 1 + sum(len(row) == len(body[0]) for row in body) / len(body)
            scores[separator] -= 0.2 * (rows is not as_read)  # The header's own is likelier.
        elif rows and _separates(sample, separator):
            scores[separator] = Counter(map(len, rows)).most_common(1)[0][1] / len(rows)
    return max(scores, key=scores.__getitem__, default=None)


def _separates(sample: str, separator: str) -> bool:
    """Tell a separator from punctuation, which has a space after it and words on both sides."""
    rows = [row for row in islice(csv.reader(_lines(sample), delimiter=separator), 200) if row]
    split = sum(
        len(row) > 1
        and (is_value(row[0]) or is_value(row[-1]) or any(c[:1] != " " for c in row[1:]))
        for row in rows
    )
    return split > len(rows) / 2


def _split_header(rows: list[Row]) -> list[Row]:
    """Split a header that a script wrote with another separator than the rows below it."""
    if len(rows) > 1 and len(rows[0]) == 1 and len(rows[1]) > 2:
        for separator in _SEPARATORS:
            names = rows[0][0].split(separator)
            if len(names) == len(rows[1]) and named_header([names]) is not None:
                return [names, *rows[1:]]
    return rows


def _single_column(text: str) -> list[Row]:
    with suppress(csv.Error):
        rows = list(csv.reader(_lines(text), strict=True))
        if all(len(row) <= 1 for row in rows):
            return rows
    return [[line] for line in _lines(text)]


def _rows(name: str, text: str, separator: str) -> list[Row]:
    def reader(**dialect: Any) -> Any:
        return csv.reader(_lines(text), delimiter=separator, skipinitialspace=True, **dialect)

    standard = reader(strict=True)
    rows: list[Row] = []
    line = 0
    try:
        for row in standard:
            rows.append(row)
            line = standard.line_num
    except csv.Error as error:
        if "field limit" in str(error):
            raise InputError(
                f"Line {line + 1:,} of {name} has a cell of over {MAX_CELL_CHARS:,} characters; "
                f"the limit for a review is {MAX_REVIEW_CHARS:,}. Look there for an unclosed quote."
            ) from None
    else:
        # In a tab-separated file a review may just start with a quote, which then joins lines.
        if separator == "\t" and line > len(rows):
            return _if_even(reader(quoting=csv.QUOTE_NONE)) or rows
        return rows

    if separator != "," and (rows := _if_even(reader(quoting=csv.QUOTE_NONE), unquoted=True)):
        return rows
    if '\\"' in text and (rows := _if_even(reader(strict=True, escapechar="\\"))):
        return rows
    # Stray quotes do no harm as long as none of them swallows a line break.
    rows = _if_even(reader())
    if rows and not any("\n" in cell or "\r" in cell for row in rows for cell in row):
        return rows
    raise InputError(
        f"The row at line {line + 1:,} of {name} has a quote that is not closed or not doubled, "
        "or the file is cut short there. Mend that row, or export the file again."
    )


def _if_even(reader: Iterator[Row], unquoted: bool = False) -> list[Row]:
    """Return the rows if they parse and are all as wide as each other, else none."""
    try:
        rows = [row for row in reader if row]
    except csv.Error:
        return []
    if len(set(map(len, rows))) != 1 or (unquoted and rows[0][0].startswith('"')):
        return []
    return rows
