"""What the figures share: which topics they show, and what their footnotes say of the data."""

from collections.abc import Iterable

import pandas as pd

from reviewmine.charts.text import wrapped
from reviewmine.charts.timeline import gaps
from reviewmine.insights import Findings
from reviewmine.insights.periods import piles
from reviewmine.reviews.wording import counted

MOST_TOPICS = 60
_SAMPLE = "A sample drawn by stars: not typical of all customers."
_WEIGHTED = "Weighted to the product's real mix of ratings."


class NothingToDraw(Exception):
    """The findings do not allow a figure. The message says why, in plain words."""


def refuse(reason: str) -> None:
    """Give up on a figure, if there is a reason to."""
    if reason:
        raise NothingToDraw(reason)


def shown_topics(findings: Findings, fewest: int = 1) -> pd.DataFrame:
    """Return the topics that a figure shows, weightiest first."""
    count = len(findings.topics)
    if count < fewest:
        raise NothingToDraw(
            f"It takes {fewest} topics or more." if count else "No topics were found."
        )
    return findings.topics.head(MOST_TOPICS)


def source(findings: Findings, reviews: int | None = None, is_pooled: bool = True) -> str:
    """Say what a figure rests on, so that it can stand alone on a slide."""
    overview = findings.overview
    pooled = (
        f", pooled from {overview['products']:,} products"
        if is_pooled and overview["products"] > 1
        else ""
    )
    dates = (
        f", {overview['first_date']} to {overview['last_date']}" if overview["first_date"] else ""
    )
    return f"{counted(reviews or overview['mined'], 'review')}{pooled}{dates}."


def sampling(findings: Findings, is_weighted: bool = False) -> str:
    """Say how a sample drawn by stars bears on a figure, which may use the reviews' weights."""
    if findings.overview["weighted"]:
        return _WEIGHTED if is_weighted else _SAMPLE
    return _SAMPLE if findings.overview["sample_by_stars"] else ""


def dating(findings: Findings, starts: Iterable[str]) -> str:
    """Say what is odd about a time axis, whose periods have these starts."""
    piled = piles(findings.reviews["date"][findings.reviews["skipped"] == ""])
    days = " and ".join(piled.index[piled["alone"]])
    return f"{gaps(starts)} " + (days and f"Dates pile up on {days}, and may be false.")


def left_out(findings: Findings) -> str:
    """Say so if there are more topics than a figure shows."""
    count = len(findings.topics)
    return f"The weightiest {MOST_TOPICS} of {count:,} topics." if count > MOST_TOPICS else ""


def named(labels: Iterable[str]) -> str:
    """Name the first three of some labels, for a figure's sentence."""
    names = [wrapped(label, 400, 10, 1)[0] for label in list(labels)[:3]]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]])) or "nothing"
