"""A plain page of paragraphs, tables and charts, in the look of the main report."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from markupsafe import Markup

from reviewmine.charts.chart import Chart
from reviewmine.report.templating import asset, templates


@dataclass(frozen=True)
class Table:
    """Rows of cells that are already worded. Each row's first cell names it."""

    heads: Sequence[str]
    """Empty for a table of names and values."""
    rows: Sequence[Sequence[str]]
    title: str = ""
    note: str = ""
    prose: Collection[int] = ()
    """The columns that hold words. The others are aligned as numbers."""
    marked: Collection[int] = ()
    """The rows to set in bold."""


@dataclass(frozen=True)
class Section:
    """A heading over paragraphs, tables and charts. A paragraph is cut at 600 characters."""

    title: str
    parts: Sequence[str | Table | Chart]
    about: str = ""


@dataclass(frozen=True)
class Headline:
    """A figure for the top of the page, with what it should be compared to."""

    name: str
    value: str
    beside: str = ""


@dataclass(frozen=True)
class Document:
    """A page in one file, which has no script and asks the network for nothing."""

    title: str
    lead: str
    sections: Sequence[Section]
    scope: Mapping[str, str] = field(default_factory=dict)
    """Beside the title, as in `{"reviews": "1,200"}`."""
    headlines: Sequence[Headline] = ()
    caveats: Sequence[str] = ()

    def html(self) -> str:
        """Return the page. All text is escaped."""
        page = templates().get_template("document.html")
        style = Markup(asset("report.css") + asset("document.css"))
        return page.render(document=self, style=style, trusted=Markup)
