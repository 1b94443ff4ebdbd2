"""What all charts share: colours, type, layout, and export as SVG and PNG."""

from reviewmine.charts.chart import Chart
from reviewmine.charts.figure import themed
from reviewmine.charts.png import as_png
from reviewmine.charts.svg import as_svg

__all__ = ["Chart", "as_png", "as_svg", "themed"]
