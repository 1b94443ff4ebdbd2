"""Write `report.html`: one file, which asks the network for nothing."""

import base64
import hashlib
from collections.abc import Mapping
from dataclasses import fields
from functools import cache
from importlib.resources import files
from pathlib import Path, PureWindowsPath
from typing import Any

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from reviewmine.ids import GENERAL_ID
from reviewmine.insights import Findings
from reviewmine.insights.comparison import Comparison
from reviewmine.progress import Progress
from reviewmine.report import excerpts, phrasing
from reviewmine.report import figures as drawing
from reviewmine.report.answer import LEADING, Answer, Row, grouped, rows
from reviewmine.report.sparklines import FEWEST_IN_A_PERIOD, sparklines
from reviewmine.reviews.wording import counted
from reviewmine.settings import Settings

MOST_BYTES = 14_500_000
_SHELL_BYTES = 3000
_MOST_FOR_REVIEWS = 9_000_000
_MOST_FOR_FIGURES = 5_000_000
_MOST_ROWS = {"grave": 60, "requests": 30, "rivals": 12, "groups": 16, "topics": 200}
_LONGEST_TEXT = 600
_UNTOLD = ("model", "add", "refit", "replace")  # The last three say only how a folder was treated.
_TOO_LARGE = "It is too large for this page. The folder of figures holds it."


def write_figures(findings: Findings, folder: Path) -> dict[str, drawing.Chart]:
    """Write each chart as SVG and PNG, and return them by name."""
    return drawing.write_figures(findings, folder, Progress())


def render(findings: Findings, run: dict[str, Any], figures: Mapping[str, drawing.Chart]) -> str:
    """Return the page."""
    answer, lists = Answer.of(findings), _lists(findings)
    shown = _fitted(figures)
    content = _templates().get_template("content.html").render(
        _context(findings, run, answer),
        figures=shown,
        asking=findings.sentences["review_id"].iloc[lists["requests"]].nunique(),
    )  # fmt: skip
    has_map = shown.get("sentence-map", {}).get("svg")
    dots = _dots(findings, figures["sentence-map"]) if has_map else ""
    script, style = map(_asset, ("report.js", "report.css"))
    rest = content + dots + script + style
    room = min(_MOST_FOR_REVIEWS, MOST_BYTES - _SHELL_BYTES - len(rest.encode()))
    reviews = excerpts.pack(
        findings, _group_column(findings), lists | _named(findings, answer), room
    )
    return _templates().get_template("report.html").render(
        title=answer.title,
        content=Markup(content),
        dots=Markup(dots),
        reviews=Markup(reviews.json),
        carried=reviews,
        mined=findings.overview["mined"],
        version=run["reviewmine"],
        style=Markup(style),
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )  # fmt: skip


def _context(findings: Findings, run: dict[str, Any], answer: Answer) -> dict[str, Any]:
    overview, changes = findings.overview, findings.changes
    ends = ("gain_high", "loss_high") if overview["uses_stars"] else ("praise", "complaints")
    reaches = [row[ends[0]] for row in answer.strengths]
    reaches += [row[ends[1]] for row in answer.weaknesses]
    return {
        "overview": overview,
        "answer": answer,
        "cautions": phrasing.cautions(overview, run["language"]),
        "general": GENERAL_ID,
        "leading": LEADING,
        "most": _MOST_ROWS,
        "longest": max(reaches, default=0),
        "topics": rows(findings.topics),
        "subtopics": grouped(rows(findings.subtopics), "parent"),
        "quotes": grouped(rows(findings.quotes), "topic_id", "side"),
        "changes": changes,
        "lines": sparklines(changes.series, changes.unit),
        "fewest_in_a_period": FEWEST_IN_A_PERIOD,
        "comparison": findings.comparison,
        "groups": _groups(findings.comparison) if findings.comparison else [],
        "settings": _settings(run),
    }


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


def _fitted(figures: Mapping[str, drawing.Chart]) -> dict[str, dict[str, Any]]:
    """The charts as the page shows them: the largest are left out if they would crowd it."""
    shown, room = {}, _MOST_FOR_FIGURES
    for name, chart in sorted(figures.items(), key=lambda item: len(item[1].svg)):
        room -= len(chart.svg.encode())
        shown[name] = {
            "title": chart.title,
            "svg": Markup(chart.svg if room >= 0 else ""),
            "why_not": chart.why_not or _TOO_LARGE,
        }
    return shown


def _dots(findings: Findings, chart: drawing.Chart) -> str:
    """For each dot of the sentence map: its place, its topic and its text."""
    sentences = findings.sentences.iloc[chart.marks["row"]]
    labels = dict(zip(findings.topics["topic_id"], findings.topics["label"], strict=True))
    columns = chart.marks["x"], chart.marks["y"], sentences["topic_id"], sentences["text"]
    return excerpts.as_json(
        [
            [round(x, 4), round(y, 4), labels.get(id, "No topic")[:40], phrasing.clipped(text, 160)]
            for x, y, id, text in zip(*(column.tolist() for column in columns), strict=True)
        ]
    )


def _group_column(findings: Findings) -> str:
    return findings.comparison.column if findings.comparison else ""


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


def _lists(findings: Findings) -> dict[str, np.ndarray]:
    flag = findings.sentences["flag"]
    return {"grave": np.flatnonzero(flag == "grave"), "requests": np.flatnonzero(flag == "request")}


def _named(findings: Findings, answer: Answer) -> dict[str, np.ndarray]:
    """The sentences behind each request and each rival on the page."""
    sentences, lists = findings.sentences, {}
    for row in answer.requests[: _MOST_ROWS["requests"]]:
        asks = (sentences["flag"] == "request") & (sentences["request"] == row["statement"])
        lists[f"request {row['statement']}"] = np.flatnonzero(asks)
    for row in answer.rivals[: _MOST_ROWS["rivals"]]:
        names = (", " + sentences["rivals"] + ", ").str.contains(f", {row['name']}, ", regex=False)
        lists[f"rival {row['name']}"] = np.flatnonzero(names)
    return lists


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
