"""Write `report.html` and `figures/`."""

from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from reviewmine.charts import as_png, as_svg, themed
from reviewmine.insights import Findings
from reviewmine.report import phrasing
from reviewmine.report.figures import FIGURES


def write_figures(findings: Findings, folder: Path) -> dict[str, str]:
    """Write each chart as SVG and PNG, and return the SVGs by name."""
    folder.mkdir()
    drawn = {}
    with themed():
        for name, draw in FIGURES.items():
            figure = draw(findings)
            drawn[name] = as_svg(figure)
            (folder / f"{name}.svg").write_text(drawn[name], encoding="utf-8")
            (folder / f"{name}.png").write_bytes(as_png(figure))
    return drawn


def render(findings: Findings, run: dict[str, Any], figures: dict[str, str]) -> str:
    """Return the page: one file, which asks the network for nothing."""
    pages = Environment(
        loader=PackageLoader("reviewmine.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return pages.get_template("report.html").render(
        phrasing=phrasing,
        run=run,
        overview=findings.overview,
        strengths=findings.strengths.to_dict("records"),
        weaknesses=findings.weaknesses.to_dict("records"),
        topics=findings.topics.to_dict("records"),
        subtopics=findings.subtopics.to_dict("records"),
        quotes=findings.quotes.to_dict("records"),
        figures={name: Markup(svg) for name, svg in figures.items()},
    )
