"""Products, variants or segments side by side, and one of them against each rival."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from reviewmine.charts.drawing import CENTRE, SMALL, Box, Drawing
from reviewmine.charts.fonts import text_width
from reviewmine.charts.rows import Rows
from reviewmine.charts.sheet import Sheet, panels
from reviewmine.charts.text import LEADING, told_apart
from reviewmine.charts.theme import AMOUNT, COMPLAINT, INK, MUTED, PAPER, PRAISE, SHADE, tint
from reviewmine.insights import Findings
from reviewmine.insights.comparison import Comparison
from reviewmine.report.figures.common import (
    NothingToDraw,
    left_out,
    named,
    sampling,
    shown_topics,
    source,
)
from reviewmine.report.phrasing import percent
from reviewmine.reviews.wording import counted

MOST_GROUPS = 10
_SIDE_BY_SIDE = 3  # With more groups, the two tables lie one above the other.
_COLUMN = 76
_LABELS = 200
_UNTOLD = ("too few to tell", "not discussed")


class _Cell(NamedTuple):
    text: str
    fill: str = SHADE
    colour: str = INK
    bold: bool = False


class _Table(NamedTuple):
    heading: str
    cell: Callable[[Any], _Cell]


_DUELS = {
    "wins": _Cell("wins", PRAISE, PAPER, True),
    "loses": _Cell("loses", COMPLAINT, PAPER, True),
    "same": _Cell("no clear gap", SHADE, MUTED),
}


def comparison(findings: Findings, title: str) -> Drawing:
    """Two tables of topics by group: how often each comes up, and how it is judged."""
    compared, topics = _compared(findings), shown_topics(findings)
    groups = compared.groups.head(MOST_GROUPS)
    table = compared.table[compared.table["product"].isin(groups["group"])]
    is_told = ~table["mentioned"].isin(_UNTOLD)
    largest = max(table["share"][is_told].max() if is_told.any() else 0, 0.01)
    tables = [
        _Table("How often it is mentioned: share of reviews", lambda row: _mentioned(row, largest)),
        _Table("How it is judged: reviews with praise : complaints", _judged),
    ]
    guide = (
        "Marks are for differences from all the others that are beyond chance. "
        "Mentioned: ▲ more, ▼ less. Judged: ✓ better, ✗ worse."
    )
    notes = [
        source(findings, is_pooled=compared.column != "product"),
        sampling(findings, True),
        left_out(findings),
        _cut(compared.groups),
    ]
    sheet = _sheet(f"Topics by {compared.by}", guide, notes, len(groups))
    _tabulate(sheet, topics, groups, table.set_index(["topic_id", "product"]), tables)
    sheet.alt = (
        f"Tables of how often each topic is mentioned and how it is judged, by {compared.by}: "
        f"{named(groups['group'])}{' and others' * (len(groups) > 3)}."
    )
    return sheet


def focus(findings: Findings, title: str) -> Drawing:
    """A table of topics by rival: where the product in focus wins, and where it loses."""
    compared, topics = _compared(findings), shown_topics(findings)
    if compared.focus is None:
        raise NothingToDraw("No product was named. --focus PRODUCT sets one against each rival.")
    rivals = compared.groups[compared.groups["group"] != compared.focus]
    duels = compared.duels[compared.duels["rival"].isin(rivals["group"].head(MOST_GROUPS))]
    outcomes = duels["outcome"].map({"wins": 1, "loses": -1}).groupby(duels["topic_id"])
    topics = topics.join(outcomes.agg(score="sum", decided="any"), on="topic_id")
    topics = topics.sort_values(["decided", "score"], ascending=False, kind="stable")
    guide = (
        "It wins or loses where its reviews judge a topic better or worse than a rival's do, "
        "by more than chance."
    )
    notes = [
        source(findings, is_pooled=compared.column != "product"),
        sampling(findings),
        left_out(findings),
        _cut(rivals),
    ]
    rivals = rivals.head(MOST_GROUPS)
    sheet = _sheet(f"Where {named([compared.focus])} wins and loses", guide, notes, len(rivals))
    table = _Table("Against", lambda row: _DUELS.get(row.outcome, _Cell(row.outcome, PAPER, MUTED)))
    _tabulate(sheet, topics, rivals, duels.set_index(["topic_id", "rival"]), [table])
    wins, losses = topics["label"][topics["score"] > 0], topics["label"][topics["score"] < 0][::-1]
    sheet.alt = (
        f"A table of {named([compared.focus])} against each rival: on balance it wins on "
        f"{named(wins)}, and loses on {named(losses)}."
    )
    return sheet


def _compared(findings: Findings) -> Comparison:
    if findings.comparison is None or len(findings.comparison.groups) < 2:
        raise NothingToDraw("There is one product. --by COLUMN compares segments of its reviews.")
    return findings.comparison


def _cut(groups: pd.DataFrame) -> str:
    return f"The {MOST_GROUPS} most reviewed of {len(groups):,}." * (len(groups) > MOST_GROUPS)


def _mentioned(row: Any, largest: float) -> _Cell:
    if row.mentioned in _UNTOLD:
        return _Cell(row.mentioned, PAPER, MUTED)
    mark, strength = {"more": " ▲", "less": " ▼"}.get(row.mentioned, ""), row.share / largest
    fill = tint(AMOUNT, 0.05 + 0.5 * strength)
    return _Cell(percent(row.share) + mark, fill, INK, bool(mark))


def _judged(row: Any) -> _Cell:
    counts = f"{row.praise:,} : {row.complaints:,}"
    if row.judged in ("better", "worse"):
        mark, fill = ("✓", PRAISE) if row.judged == "better" else ("✗", COMPLAINT)
        return _Cell(f"{mark} {counts}", fill, PAPER, True)
    return _Cell(row.judged, PAPER, MUTED) if row.judged in _UNTOLD else _Cell(counts)


def _sheet(title: str, guide: str, notes: list[str], groups: int) -> Sheet:
    return Sheet(title, guide, notes, width=max(800, _LABELS + 20 + _COLUMN * groups))


def _tabulate(
    sheet: Sheet, topics: pd.DataFrame, groups: pd.DataFrame, cells: pd.DataFrame,
    tables: list[_Table],
) -> None:  # fmt: skip
    """Draw tables with a row for each topic and a column for each group."""
    across = len(tables) if len(groups) <= _SIDE_BY_SIDE else 1
    down = len(tables) // across
    indent = Rows(topics["label"], np.inf, _LABELS - 10).indent  # With the largest type.
    width = (sheet.width - indent - 54) / across / len(groups) - 3
    names = told_apart(groups["group"].tolist(), width, 9, 5, bold=True)
    head = 18 + 9 * LEADING * max(map(len, names)) + 27
    rows = Rows(topics["label"], sheet.room / down - head, _LABELS - 10, lowest=14)
    bands = panels(sheet.body(down * (head + rows.height + 14) - 14), 1, down, (0, 14))
    found = {row.Index: row for row in cells.itertuples()}
    for band, some in zip(bands, np.arange(len(tables)).reshape(down, across), strict=True):
        middles = rows.draw(sheet, band._replace(top=band.top + head), is_striped=False)
        boxes = panels(band._replace(left=band.left + rows.indent), across, 1, (12, 0))
        for box, table in zip(boxes, (tables[number] for number in some), strict=True):
            sheet.write(box.left, box.top + 6, table.heading, 10, AMOUNT, bold=True)
            columns = panels(box, len(groups), 1, (2, 0))
            for column, group, name in zip(columns, groups.itertuples(), names, strict=True):
                _heading(sheet, (column.left + column.right) / 2, box.top + head, name, group)
                for id, y, half in zip(topics["topic_id"], middles, rows.heights / 2, strict=True):
                    place = Box(column.left, y - half + 0.5, column.right, y + half - 0.5)
                    _fill(sheet, place, table.cell(found[id, group.group]))


def _heading(sheet: Sheet, x: float, bottom: float, name: list[str], group: Any) -> None:
    sheet.write(x, bottom - 26 - 4.5 * LEADING * len(name), name, 9, anchor=CENTRE, bold=True)
    about = [
        counted(group.reviews, "review"),
        "" if pd.isna(group.stars) else f"{group.stars:.1f} stars",
    ]
    sheet.write(x, bottom - 14, about, 8.5, MUTED, CENTRE)


def _fill(sheet: Sheet, box: Box, cell: _Cell) -> None:
    if cell.fill != PAPER:
        sheet.boxes(box, cell.fill)
    size = min(
        8.5 if cell.colour == MUTED else SMALL,
        (box.width - 4) / text_width(cell.text, 1, cell.bold),
    )
    x, y = (box.left + box.right) / 2, (box.top + box.bottom) / 2
    sheet.write(x, y, cell.text, round(size, 1), cell.colour, CENTRE, cell.bold)
