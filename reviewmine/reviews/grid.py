"""From rows of cells to named columns: where the header is, and which rows are data."""

import re
from collections.abc import Sequence
from statistics import median_low

from reviewmine.errors import InputError
from reviewmine.reviews.dates import is_date
from reviewmine.reviews.limits import MAX_COLUMNS
from reviewmine.reviews.names import ROLES, is_named
from reviewmine.reviews.raw import RawTable, string_frame
from reviewmine.reviews.wording import counted, quoted

Row = list[str]

_HEADER_WITHIN = 30
_MOST_MALFORMED = 0.05
_NUMBER = re.compile(
    r"[-+]?\d[\d.,]*(e[-+]?\d+)?|\d([.,]\d)? ?(/|[a-z ]{2,8}) ?\d+\b.{0,9}|[★☆⭐]+"
)
_NAME_OR_QUESTION = re.compile(r"[^\W\d][\w./-]*|.*[?:]")
_SURVEY_SUBHEADER = re.compile(r'\{"ImportId"|Open-Ended Response$')


def read_grid(name: str, rows: list[Row]) -> RawTable:
    """Name the columns by the header, leaving out blank rows and whatever is above the table."""
    rows = [row for row in rows if any(map(str.strip, row))]
    if not rows:
        return RawTable(name, string_frame([], []))
    if max(map(len, rows)) > MAX_COLUMNS:
        raise InputError(
            f"{name} has a row of more than the limit of {MAX_COLUMNS:,} cells. "
            "Check that it has a line for each review, or delete the columns that you do not need."
        )
    start = named_header(rows)
    has_header = start is not None
    if start is None:
        start = _first_full_row(rows)
        has_header = _looks_like_header(rows[start], rows[start + 1 : start + 50])
    notes = [f"Passed over {counted(start, 'row')} above the table."] if start else []
    if has_header:
        names, body = _below_header(rows[start], rows[start + 1 :])
    else:
        body = rows[start:]
        names = [""] * median_low(map(len, body))
        notes.append("There is no header row, so the columns were recognised by their contents.")

    width = len(names)
    uneven = [position for position, row in enumerate(body) if len(row) != width]
    long = [position for position in uneven if "".join(body[position][width:]).strip()]
    short = [position for position in uneven if len(body[position]) < width]
    if long:
        notes.append(_about_long_rows(name, body, long, width))
    if short:
        notes.append(
            f"Fewer cells than the table has columns: {counted(len(short), 'row')}, first review "
            f"{short[0] + 1:,}. The missing ones were taken as empty; check for stray line breaks."
        )
    for position in long:
        body[position] = []
    for position in uneven:
        body[position] = (body[position] + [""] * width)[:width]
    columns = ([row[position] for row in body] for position in range(width))
    return RawTable(name, string_frame(names, columns), has_header, long, notes)


def named_header(rows: Sequence[Row]) -> int | None:
    """Return the position of the early row that has the most known names of columns, if any."""
    rows = rows[:100]
    usual = _usual_cells(rows)
    best, most = None, 0
    for position, row in enumerate(rows[:_HEADER_WITHIN]):
        cells = [cell.strip() for cell in row[:200] if cell.strip()]
        known = sum(any(is_named(role, cell) for cell in cells) for role in ROLES)
        if known <= most or len(cells) <= min(usual, 200) / 2:
            continue
        # A review may have a cell such as `Product` or `positive`, so few names are not proof.
        if known == 1:
            is_review = _is_data(row, rows[position:]) or position > _first_full_row(rows)
        else:
            is_review = any(map(is_value, cells)) and any(map(_is_sentence, cells))
        if not is_review:
            best, most = position, known
    return best


def is_value(cell: str) -> bool:
    """Tell whether a cell is a number, a rating or a date, as the name of a column is not."""
    return len(cell) < 80 and bool(_NUMBER.fullmatch(cell.strip()) or is_date(cell))


def _is_data(row: Row, rows: Sequence[Row]) -> bool:
    """Tell a review from a header: by its values or, in a table with none, by its wording."""
    others = [other for other in rows[:50] if other != row]
    if any(map(is_value, row)):
        return True
    return not _have_values(others) and any(
        _is_sentence(cell)
        or (len(row) > 1 and any(other[place : place + 1] == [cell] for other in others))
        for place, cell in enumerate(row)
        if cell.strip()
    )


def _is_sentence(cell: str) -> bool:
    return cell.endswith((".", "!")) and cell.count(" ") > 2 and "?" not in cell


def _have_values(rows: Sequence[Row]) -> bool:
    return sum(any(map(is_value, row)) for row in rows) > len(rows) / 2


def _filled(row: Row) -> int:
    return sum(1 for cell in row if cell.strip())


def _usual_cells(rows: Sequence[Row]) -> int:
    counts = sorted(map(_filled, rows[:100]))
    return counts[len(counts) // 2] if counts else 0


def _first_full_row(rows: Sequence[Row]) -> int:
    """A title has few cells, where a review that lacks its text still has its rating or date."""
    usual = _usual_cells(rows)
    return next(
        position
        for position, row in enumerate(rows)
        if _filled(row) > usual / 2 or all(is_value(cell) for cell in row if cell.strip())
    )


def _looks_like_header(row: Row, below: list[Row]) -> bool:
    cells = [cell.strip() for cell in row if cell.strip()]
    if len(cells) > 1 and cells == [str(number) for number in range(len(cells))]:
        return True  # pandas numbers the columns that have no names.
    if _is_data(row, below):
        return False
    if _have_values(below):
        return True
    one_word_review = len(cells) == 1 and cells[0].isalpha() and not cells[0].islower()
    return not one_word_review and all(map(_NAME_OR_QUESTION.fullmatch, cells))


def _below_header(header: Row, rows: list[Row]) -> tuple[Row, list[Row]]:
    """Return names and data, without a survey tool's further header rows or a repeated header."""
    names = header
    for position, row in enumerate(rows[:2]):
        if any(map(_SURVEY_SUBHEADER.match, row)):
            if position == 1 and len(rows[0]) == len(header):
                names = rows[0]
            rows = rows[position + 1 :]
            break
    rest = header[1:] or header  # Files joined end to end have a byte-order mark in the first cell.
    return names, [row for row in rows if row[-1] != header[-1] or row[-len(rest) :] != rest]


def _about_long_rows(name: str, body: list[Row], long: list[int], width: int) -> str:
    row = body[long[0]]
    fault = (
        f"review {long[0] + 1:,} ({quoted(max(row, key=len))}) has {len(row)} cells "
        f"where the table has {counted(width, 'column')}"
    )
    remedy = "Put double quotes around any cell that holds the separator"
    if len(long) > _MOST_MALFORMED * len(body):
        raise InputError(f"In {name}, {fault}. {remedy}, or export the file again.")
    return f"Could not read {counted(len(long), 'row')}: {fault}. {remedy}."
