"""Write `report.html`: one file, which asks the network for nothing."""

import base64
import hashlib
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from reviewmine.charts.chart import Chart
from reviewmine.insights import Findings
from reviewmine.report import contents, excerpts, phrasing
from reviewmine.reviews.wording import counted

MOST_BYTES = 14_500_000
_MOST_FOR_REVIEWS = 9_000_000
_SHELL_BYTES = 3000  # What report.html adds to the parts that it is given.
_LONGEST_TEXT = 600


def render(findings: Findings, run: dict[str, Any], charts: Mapping[str, Chart]) -> str:
    """Return the page. The reviews get the room that all else leaves."""
    shown = contents.gather(findings, run, charts)
    has_map = shown["figures"].get("sentence-map", {}).get("svg")
    parts = {
        "content": _templates().get_template("content.html").render(shown),
        "dots": excerpts.dots(findings, charts["sentence-map"].marks) if has_map else "",
        "style": _asset("report.css"),
        "script": _asset("report.js"),
    }
    room = MOST_BYTES - _SHELL_BYTES - sum(len(part.encode()) for part in parts.values())
    carried = excerpts.pack(
        findings,
        findings.comparison.column if findings.comparison else "",
        contents.lists(findings, shown["answer"]),
        min(room, _MOST_FOR_REVIEWS),
    )
    shell = _templates().get_template("report.html")
    return shell.render(
        {name: Markup(part) for name, part in (parts | {"reviews": carried.json}).items()},
        script_hash=base64.b64encode(hashlib.sha256(parts["script"].encode()).digest()).decode(),
        title=shown["answer"].title,
        carried=carried,
        mined=findings.overview["mined"],
        version=run["reviewmine"],
    )


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader("reviewmine.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=_as_text,
    )
    templates.globals["phrasing"] = phrasing
    templates.filters |= {
        "clipped": phrasing.clipped,
        "counted": counted,
        "from": lambda key, table: table[key],
        "number": "{:,}".format,
        "part_of": lambda part, whole: f"{part / (whole or 1):.1%}",
    }
    return templates


def _as_text(value: Any) -> Any:
    """Whatever a template prints is of bounded length, and cannot turn the text around it."""
    is_plain = isinstance(value, str) and not isinstance(value, Markup)
    return phrasing.without_controls(value[:_LONGEST_TEXT]) if is_plain else value


def _asset(name: str) -> str:
    return files("reviewmine.report").joinpath("templates", name).read_text(encoding="utf-8")
