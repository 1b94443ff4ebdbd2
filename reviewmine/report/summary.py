"""Write `summary.md`: the report's first screen as text."""

import re
from typing import Any

import pandas as pd

from reviewmine.insights import Findings
from reviewmine.report import phrasing

_BLANKS = re.compile(r"[\s\x00-\x1f\x7f-\x9f]+")
_MARKUP = re.compile(r"[\\`*_\[\]<>~$|]|&(?=#?\w+;)")


def render(findings: Findings, run: dict[str, Any]) -> str:
    """Return Markdown in which labels and quotes are only text."""
    overview = findings.overview
    paragraphs = [
        "# Strengths and weaknesses",
        phrasing.scope(overview),
        *(f"> {caveat}" for caveat in phrasing.caveats(overview, run["language"])),
        "## Strengths",
        *_ranking(findings.strengths, "praise"),
        "## Weaknesses",
        *_ranking(findings.weaknesses, "complaints"),
    ]
    if findings.topics.empty:
        paragraphs.append(phrasing.NO_TOPICS)
    elif overview["uses_stars"]:
        paragraphs.append(phrasing.STARS_MEAN)
    return "\n\n".join(paragraphs) + "\n"


def _ranking(topics: pd.DataFrame, side: str) -> list[str]:
    rows = topics.to_dict("records")
    items = [
        f"{rank}. **{_text(topic['label'])}**: {phrasing.standing(topic, side)}\n"
        f'   > "{_text(topic["quote"])}"'
        for rank, topic in enumerate(rows[: phrasing.SHOWN], start=1)
    ]
    if rows[phrasing.SHOWN :]:
        items.append(_text(phrasing.the_rest(rows)))
    return items or [phrasing.NONE_ESTABLISHED]


def _text(words: str) -> str:
    line = _BLANKS.sub(" ", words).strip()
    # An entity is text to every renderer, but not all of them let a backslash disarm a tag.
    return _MARKUP.sub(lambda mark: {"<": "&lt;", "&": "&amp;"}.get(mark[0], "\\" + mark[0]), line)
