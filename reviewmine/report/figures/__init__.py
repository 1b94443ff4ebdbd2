"""The report's charts, each defined once for the page and for `figures/`."""

from pathlib import Path

from reviewmine.charts import themed
from reviewmine.charts.chart import Chart
from reviewmine.insights import Findings
from reviewmine.progress import Progress
from reviewmine.report.figures import first
from reviewmine.report.figures.first import word_parts

__all__ = ["FIGURES", "Chart", "draw", "word_parts", "write_figures"]

_NAMES = (
    *("ranking", "polarity-subjectivity", "polarity-subjectivity-textblob", "topic-map"),
    *("sentence-map", "similarity", "hierarchy", "keywords", "trends", "before-after"),
    *("stars-over-time", "star-shares", "rating-over-time", "lengths", "word-clouds"),
    *("comparison", "focus"),
)
FIGURES = {name: first.FIGURES.get(name, lambda _: first._notice("", "")) for name in _NAMES}


def draw(findings: Findings, name: str) -> Chart:
    """Return the chart of this name."""
    title = name.replace("-", " ").capitalize()
    if name not in first.FIGURES:
        return Chart(name, title, why_not="This chart is not available.")
    with themed():
        return Chart(name, title, f"{title}.", first.FIGURES[name](findings))


def write_figures(findings: Findings, folder: Path, progress: Progress) -> dict[str, Chart]:
    """Write each chart that can be drawn as SVG and PNG, and return all of them by name."""
    folder.mkdir()
    charts = {name: draw(findings, name) for name in FIGURES}
    for name, chart in charts.items():
        if chart.svg:
            chart.save(folder / f"{name}.svg")
            chart.save(folder / f"{name}.png")
    return charts
