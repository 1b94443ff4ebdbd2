"""Write `summary.md`: the report's first screen as text."""

import re
from functools import partial
from typing import Any

from reviewmine.insights import Findings
from reviewmine.report import phrasing
from reviewmine.report.answer import LEADING, Answer, Row, first_lines

_MARKUP = re.compile(r"[\\`*_\[\]<>~$|]|&(?=#?\w+;)")
_BRIEF = 3  # How many rows each list after the rankings gives.


def render(findings: Findings, run: dict[str, Any]) -> str:
    """Return Markdown in which labels and quotes are only text."""
    overview, answer = findings.overview, Answer.of(findings)
    paragraphs = [
        f"# {_text(answer.title)}",
        phrasing.scope(overview),
        *(f"> {caution}" for caution, _ in phrasing.cautions(overview, run["language"])),
    ]
    if findings.topics.empty:
        paragraphs.append(phrasing.NO_TOPICS)
    else:
        paragraphs += ["## Strengths", *_ranking(answer, answer.strengths, "praise", "praise")]
        paragraphs.append("## Weaknesses")
        paragraphs += _ranking(answer, answer.weaknesses, "complaints", "complaint")
        paragraphs += [phrasing.STARS_MEAN] if overview["uses_stars"] else []
    briefs = answer.briefs(_BRIEF, _text)
    if answer.changes:
        line = partial(_change, unit=findings.changes.unit)
        briefs["What changed"] = first_lines(answer.changes, _BRIEF, line)
    for title, lines in briefs.items():
        paragraphs += [f"## {title}", "\n".join(f"- {line}" for line in lines)]
    return "\n\n".join(paragraphs) + "\n"


def _ranking(answer: Answer, topics: list[Row], count: str, side: str) -> list[str]:
    items = []
    for rank, topic in enumerate(topics[:LEADING], start=1):
        standing = phrasing.standing(topic, count, answer.decimals)
        lines = [f"{rank}. **{_text(topic['label'])}**: {standing}"]
        if specifics := answer.specifics.get((topic["topic_id"], side)):
            named = (f"{_text(row['statement'])} ({row['reviews']:,})" for row in specifics)
            lines.append(f"   - Most often: {'; '.join(named)}")
        lines.append(f'   - "{_text(topic["quote"])}"')
        items.append("\n".join(lines))
    if topics[LEADING:]:
        items.append(_text(phrasing.the_rest(topics, LEADING), limit=1000))
    return items or [phrasing.NONE_ESTABLISHED]


def _change(row: Row, unit: str) -> str:
    before, after = phrasing.percent(row["before"]), phrasing.percent(row["after"])
    moved = f"{row['direction']} from {before} to {after} of reviews"
    return f"**{_text(row['label'])}**: complaints {moved} ({phrasing.when(row, unit)})"


def _text(words: str, limit: int = 220) -> str:
    line = phrasing.clipped(phrasing.without_controls(words), limit)
    # An entity is text to every renderer, but not all of them let a backslash disarm a tag.
    return _MARKUP.sub(lambda mark: {"<": "&lt;", "&": "&amp;"}.get(mark[0], "\\" + mark[0]), line)
