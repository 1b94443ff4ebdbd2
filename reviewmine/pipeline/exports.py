"""The files that a run gives to people and to other programs."""

import json
from pathlib import Path
from typing import Any

import reviewmine
from reviewmine.insights import Findings
from reviewmine.progress import Progress
from reviewmine.reviews import write_csv
from reviewmine.store import FORMAT, RUN, State
from reviewmine.store.folder import BY_PRODUCT


def describe(state: State, findings: Findings) -> dict[str, Any]:
    """Return what run.json holds, but for the seconds."""
    overview = dict(findings.overview)
    counts = {key: overview.pop(key) for key in _COUNTS}
    versions = {"format": FORMAT, "reviewmine": reviewmine.__version__}
    return versions | state.about | {"counts": counts} | overview


_COUNTS = (
    *("reviews", "mined", "skipped", "products"),
    *("sentences", "distinct_sentences", "in_topics", "general", "no_topic", "topics"),
)


def write(draft: Path, state: State, findings: Findings, progress: Progress) -> None:
    """Write the tables, the figures, the report and run.json."""
    run = describe(state, findings)
    with progress.stage("Drawing figures"):
        from reviewmine.report import figures, page, summary

        charts = figures.write_figures(findings, draft / "figures", progress)
    with progress.stage("Writing the report"):
        for name in ("topics", "subtopics", "sentences", "reviews"):
            write_csv(getattr(findings, name), draft / f"{name}.csv")
        if findings.comparison:
            write_csv(findings.comparison.table, draft / BY_PRODUCT)
        (draft / "report.html").write_text(page.render(findings, run, charts), encoding="utf-8")
        (draft / "summary.md").write_text(summary.render(findings, run), encoding="utf-8")
    text = json.dumps(run | {"seconds": progress.seconds}, indent=2)
    (draft / RUN).write_text(text + "\n", encoding="utf-8")
