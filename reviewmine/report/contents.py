"""What the page's templates read: the findings as rows, cut to what one page can hold."""

from collections.abc import Mapping
from dataclasses import fields
from pathlib import PureWindowsPath
from typing import Any

import numpy as np
from markupsafe import Markup

from reviewmine.charts.chart import Chart
from reviewmine.ids import GENERAL_ID
from reviewmine.insights import Findings
from reviewmine.insights.comparison import Comparison
from reviewmine.report import phrasing
from reviewmine.report.answer import LEADING, Answer, Row, grouped, rows
from reviewmine.report.sparklines import FEWEST_IN_A_PERIOD, sparklines
from reviewmine.settings import Settings

_MOST_ROWS = {"grave": 60, "requests": 30, "rivals": 12, "groups": 16, "topics": 200}
_MOST_FOR_FIGURES = 4_000_000
_TOO_LARGE = "It is too large for this page. The folder of figures holds it."
_UNTOLD = ("model", "add", "refit", "replace")  # The last three say only how a folder was treated.


def gather(findings: Findings, run: dict[str, Any], charts: Mapping[str, Chart]) -> dict[str, Any]:
    """Return the variables of content.html."""
    answer, overview, changes = Answer.of(findings), findings.overview, findings.changes
    ends = ("gain_high", "loss_high") if overview["uses_stars"] else ("praise", "complaints")
    reaches = [row[ends[0]] for row in answer.strengths]
    reaches += [row[ends[1]] for row in answer.weaknesses]
    sentences = findings.sentences
    return {
        "overview": overview,
        "answer": answer,
        "cautions": phrasing.cautions(overview, run["language"]),
        "longest": max(reaches, default=0),
        "asking": sentences["review_id"][sentences["flag"] == "request"].nunique(),
        "topics": rows(findings.topics),
        "subtopics": grouped(rows(findings.subtopics), "parent"),
        "quotes": grouped(rows(findings.quotes), "topic_id", "side"),
        "changes": changes,
        "lines": sparklines(changes.series, changes.unit),
        "comparison": findings.comparison,
        "groups": _groups(findings.comparison) if findings.comparison else [],
        "figures": _fitted(charts),
        "settings": _settings(run),
        "general": GENERAL_ID,
        "leading": LEADING,
        "most": _MOST_ROWS,
        "fewest_in_a_period": FEWEST_IN_A_PERIOD,
    }


def lists(findings: Findings, answer: Answer) -> dict[str, np.ndarray]:
    """Return the positions of the sentences behind the grave reports, requests and rivals."""
    sentences = findings.sentences
    is_request = sentences["flag"] == "request"
    masks = {"grave": sentences["flag"] == "grave", "requests": is_request}
    for said in (row["statement"] for row in answer.requests[: _MOST_ROWS["requests"]]):
        masks[f"request {said}"] = is_request & (sentences["request"] == said)
    for name in (row["name"] for row in answer.rivals[: _MOST_ROWS["rivals"]]):
        named = ", " + sentences["rivals"] + ", "
        masks[f"rival {name}"] = named.str.contains(f", {name}, ", regex=False)
    return {name: np.flatnonzero(mask) for name, mask in masks.items()}


def _groups(comparison: Comparison) -> list[Row]:
    """The focus and the largest other groups, each with its `topics` and its `duels`."""
    groups, table, duels = comparison.groups, comparison.table, comparison.duels
    is_focus = groups["group"] == comparison.focus
    shown = rows(groups[is_focus]) + rows(groups[~is_focus].head(_MOST_ROWS["groups"]))
    names = [group["group"] for group in shown]
    topics = grouped(rows(table[table["product"].isin(names)]), "product")
    against = grouped(rows(duels[duels["rival"].isin(names)]), "rival")
    return [
        group | {"topics": topics.get(name, []), "duels": against.get(name, [])}
        for name, group in zip(names, shown, strict=True)
    ]


def _fitted(charts: Mapping[str, Chart]) -> dict[str, dict[str, Any]]:
    """The charts as the page shows them: the largest are left out if they would crowd it."""
    shown, room = {}, _MOST_FOR_FIGURES
    for name, chart in sorted(charts.items(), key=lambda item: len(item[1].svg)):
        room -= len(chart.svg.encode())
        shown[name] = {
            "title": chart.title,
            "svg": Markup(chart.svg if room >= 0 else ""),
            "why_not": chart.why_not or _TOO_LARGE,
        }
    return shown


def _settings(run: dict[str, Any]) -> dict[str, Any]:
    """The model and each setting that was changed. A path is cut to its last part."""
    defaults = {setting.name: setting.default for setting in fields(Settings)}
    changed = {
        name.replace("_", " ").capitalize(): phrasing.setting(value)
        for name, value in run["settings"].items()
        if name not in _UNTOLD and value != defaults.get(name) and value not in ([], {})
    }
    model = PureWindowsPath(run["model"]["name"]).name
    return {"Model": model, "Language": run["language"], "Seed": run["settings"]["seed"]} | changed
