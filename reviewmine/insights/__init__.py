"""What the sentences add up to: shares, stars gained and lost, quotes, trends and comparisons."""

from reviewmine.insights.findings import Findings, Questions, find

__all__ = ["Findings", "Questions", "find"]
