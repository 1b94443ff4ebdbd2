"""What all charts share: colours, type, layout, and export as SVG and PNG."""

from reviewmine.charts.chart import Chart

__all__ = ["Chart"]
