"""The report's charts, each defined once for the page and for `figures/`."""

from collections.abc import Callable
from pathlib import Path

from reviewmine.charts import Chart
from reviewmine.charts.drawing import Drawing
from reviewmine.charts.fonts import lacking
from reviewmine.errors import SettingsError
from reviewmine.insights import Findings
from reviewmine.progress import Progress, log
from reviewmine.report.figures import changes, comparison, likeness, maps, ranking, ratings, words
from reviewmine.report.figures.common import NothingToDraw
from reviewmine.report.figures.words import word_parts

__all__ = ["FIGURES", "Chart", "draw", "word_parts", "write_figures"]

# Each chart's title, which it may make more exact, and the function that draws it.
_CHARTS: dict[str, tuple[str, Callable[[Findings, str], Drawing]]] = {
    "ranking": ("Strengths and weaknesses", ranking.ranking),
    "polarity-subjectivity": ("Polarity and subjectivity", maps.grid),
    "polarity-subjectivity-textblob": ("TextBlob's polarity and subjectivity", maps.textblob_grid),
    "topic-map": ("Topic map", maps.topic_map),
    "sentence-map": ("Sentence map", maps.sentence_map),
    "similarity": ("How alike the topics are", likeness.similarity),
    "hierarchy": ("How the topics group", likeness.hierarchy),
    "keywords": ("Each topic's keywords", words.keywords),
    "trends": ("Complaints over time", changes.trends),
    "before-after": ("Complaints before and after a date", changes.before_after),
    "stars-over-time": ("Reviews over time, by stars", ratings.stars_over_time),
    "star-shares": ("The mix of stars over time", ratings.star_shares),
    "rating-over-time": ("Mean rating and polarisation", ratings.rating_over_time),
    "lengths": ("How long the reviews are", ratings.lengths),
    "word-clouds": ("The words of five-star and one-star reviews", words.word_clouds),
    "comparison": ("Topics side by side", comparison.comparison),
    "focus": ("Wins and losses against each rival", comparison.focus),
}
FIGURES = tuple(_CHARTS)
"""The charts' names, in the report's order."""


def draw(findings: Findings, name: str) -> Chart:
    """Return the chart of this name. If the findings do not allow it, its `why_not` says so."""
    if name not in _CHARTS:
        raise SettingsError(f"There is no figure {name!r}. Choose from {', '.join(FIGURES)}.")
    title, make = _CHARTS[name]
    try:
        drawing = make(findings, title)
    except NothingToDraw as reason:
        return Chart(name, title, why_not=str(reason))
    return Chart(name, drawing.title, drawing)


def write_figures(findings: Findings, folder: Path, progress: Progress) -> dict[str, Chart]:
    """Write each chart that can be drawn as SVG and PNG, and return all of them by name."""
    folder.mkdir(exist_ok=True)
    charts = {}
    for name in FIGURES:
        charts[name], files = _made(findings, name, progress)
        for suffix, content in files.items():
            (folder / f"{name}.{suffix}").write_bytes(content)
    texts = [
        text.text for chart in charts.values() if chart.drawing for text in chart.drawing.texts
    ]
    if missing := sorted(set().union(*map(lacking, texts))):
        progress.note(
            f"No font on this machine has {' '.join(missing[:5])}{' and more' * (len(missing) > 5)}"
            ", so the PNG figures lack them. The report and the SVG figures use their reader's "
            "fonts. For the PNGs, install the Noto fonts and run relabel."
        )
    return charts


def _made(findings: Findings, name: str, progress: Progress) -> tuple[Chart, dict[str, bytes]]:
    """Return a chart and its files. No fault in it may cost the report or the other charts."""
    try:
        chart = draw(findings, name)
        return chart, {} if chart.why_not else {"svg": chart.svg.encode(), "png": chart.png}
    except Exception as error:
        log.debug("The %s figure failed", name, exc_info=True)
        fault = f"a fault in reviewmine ({type(error).__name__}: {error})"
        progress.note(f"The {name} figure is left out because of {fault}.")
        return Chart(name, _CHARTS[name][0], why_not=f"It is left out because of {fault}."), {}
