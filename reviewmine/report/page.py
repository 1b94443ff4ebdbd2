"""Write `report.html`: one file, which asks the network for nothing."""

import base64
import hashlib
from collections.abc import Mapping
from typing import Any

from markupsafe import Markup

from reviewmine.charts.chart import Chart
from reviewmine.insights import Findings
from reviewmine.report import contents, excerpts
from reviewmine.report.templating import asset, templates

MOST_BYTES = 14_500_000
_MOST_FOR_REVIEWS = 9_000_000
_SHELL_BYTES = 3000  # What report.html adds to the parts that it is given.


def render(findings: Findings, run: dict[str, Any], charts: Mapping[str, Chart]) -> str:
    """Return the page. The reviews get the room that all else leaves."""
    shown = contents.gather(findings, run, charts)
    has_map = shown["figures"].get("sentence-map", {}).get("svg")
    parts = {
        "content": templates().get_template("content.html").render(shown),
        "dots": excerpts.dots(findings, charts["sentence-map"].marks) if has_map else "",
        "style": asset("report.css"),
        "script": asset("report.js"),
    }
    room = MOST_BYTES - _SHELL_BYTES - sum(len(part.encode()) for part in parts.values())
    carried = excerpts.pack(
        findings,
        findings.comparison.column if findings.comparison else "",
        contents.lists(findings, shown["answer"]),
        min(room, _MOST_FOR_REVIEWS),
    )
    shell = templates().get_template("report.html")
    return shell.render(
        {name: Markup(part) for name, part in (parts | {"reviews": carried.json}).items()},
        script_hash=base64.b64encode(hashlib.sha256(parts["script"].encode()).digest()).decode(),
        title=shown["answer"].title,
        carried=carried,
        mined=findings.overview["mined"],
        version=run["reviewmine"],
    )
