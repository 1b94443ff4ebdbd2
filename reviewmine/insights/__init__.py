"""What the sentences add up to: shares, stars gained and lost, verdicts and quotes."""

from reviewmine.insights.findings import Findings, find

__all__ = ["Findings", "find"]
