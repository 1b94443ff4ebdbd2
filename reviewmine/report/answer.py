"""What the report opens with, on the page and in `summary.md`."""

from collections.abc import Callable
from dataclasses import dataclass
from operator import itemgetter
from typing import Any, Self

import pandas as pd

from reviewmine.insights import Findings
from reviewmine.report.phrasing import clipped, source
from reviewmine.reviews.wording import counted

Row = dict[str, Any]

LEADING = 5
"""How many strengths, and how many weaknesses, are given in full at first sight."""


@dataclass(frozen=True)
class Answer:
    """Rows of the findings, most important first."""

    title: str
    strengths: list[Row]
    weaknesses: list[Row]
    specifics: dict[tuple[str, str], list[Row]]
    """By topic id and side."""
    grave: list[Row]
    requests: list[Row]
    rivals: list[Row]
    changes: list[Row]
    split: list[Row]

    @property
    def decimals(self) -> int:
        """How finely stars are written: two decimals, unless those would hide an interval."""
        widths = [row["gain_high"] - row["gain_low"] for row in self.strengths[:LEADING]]
        widths += [row["loss_high"] - row["loss_low"] for row in self.weaknesses[:LEADING]]
        return 3 if min(widths, default=1) < 0.025 else 2

    def briefs(self, most: int, text: Callable[[str], str]) -> dict[str, list[str]]:
        """Return lines on grave reports, requests and rivals, by title. `text` guards words."""

        def report(row: Row) -> str:
            about = text(source(row["stars"], row["date"], row["product"]))
            return f'"{text(row["text"])}"' + f" ({about})" * bool(about)

        def request(row: Row) -> str:
            return f'"{text(row["statement"])}": {counted(row["reviews"], "review")}'

        def rival(row: Row) -> str:
            return (
                f'{text(row["name"])}: {counted(row["reviews"], "review")}. "{text(row["quote"])}"'
            )

        lists = [
            (f"Grave reports ({len(self.grave):,})", self.grave, report),
            ("Requests", self.requests, request),
            ("Rivals named", self.rivals, rival),
        ]
        return {title: first_lines(rows, most, line) for title, rows, line in lists if rows}

    @classmethod
    def of(cls, findings: Findings) -> Self:
        """Gather the answer."""
        remarks = findings.remarks
        labels = findings.topics.set_index("topic_id")["label"]

        def labelled(table: pd.DataFrame) -> list[Row]:
            return [row | {"label": labels[row["topic_id"]]} for row in rows(table)]

        return cls(
            title=_title(findings),
            strengths=rows(findings.strengths),
            weaknesses=rows(findings.weaknesses),
            specifics=grouped(rows(remarks.specifics), "topic_id", "side"),
            grave=_with_products(rows(remarks.grave), findings),
            requests=rows(remarks.requests),
            rivals=rows(remarks.rivals),
            changes=labelled(findings.changes.found),
            split=labelled(findings.changes.split),
        )


def _title(findings: Findings) -> str:
    if findings.overview["products"] != 1:
        return "Strengths and weaknesses"
    return f"{clipped(findings.reviews['product'].max(), 60)}: strengths and weaknesses"


def _with_products(reports: list[Row], findings: Findings) -> list[Row]:
    """Where products are pooled, say which one each report is of."""
    reviews = findings.reviews
    own = reviews[reviews["review_id"].isin([row["review_id"] for row in reports])]
    products = dict(zip(own["review_id"], own["product"], strict=True))
    is_pooled = findings.overview["products"] > 1
    return [row | {"product": products[row["review_id"]] if is_pooled else ""} for row in reports]


def first_lines(table: list[Row], most: int, line: Callable[[Row], str]) -> list[str]:
    """Return a line for each of the first rows, and one that counts the rest."""
    rest = [f"And {len(table) - most:,} more."] if table[most:] else []
    return [*map(line, table[:most]), *rest]


def rows(table: pd.DataFrame) -> list[Row]:
    """Return a table as dictionaries of plain Python values."""
    return table.to_dict("records")


def grouped(table: list[Row], *columns: str) -> dict[Any, list[Row]]:
    """Return rows by their value in one column, or by their values in several."""
    groups: dict[Any, list[Row]] = {}
    for row in table:
        groups.setdefault(itemgetter(*columns)(row), []).append(row)
    return groups
