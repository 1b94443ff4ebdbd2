"""Each topic's praise and complaints over time, as paths in a box of 100 by 100."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from reviewmine.report import phrasing

FEWEST_IN_A_PERIOD = 8
"""The share of fewer reviews is noise, and would flatten the rest of the line."""


@dataclass(frozen=True)
class Sparkline:
    """Two SVG paths on one scale, and the words at the ends of its axes."""

    praise: str
    complaints: str
    top: str
    first: str
    last: str


def sparklines(series: pd.DataFrame, unit: str) -> dict[str, Sparkline]:
    """Return a line for each topic of `series`, if more than one period has enough reviews."""
    series = series[series["reviews"] >= FEWEST_IN_A_PERIOD].dropna(subset="complaint_share")
    return {
        str(id): _sparkline(own, unit) for id, own in series.groupby("topic_id") if len(own) > 1
    }


def _sparkline(series: pd.DataFrame, unit: str) -> Sparkline:
    periods = series["period"].tolist()
    days = np.array(periods, dtype="datetime64[D]").astype(int)
    across = 100 * (days - days[0]) / (days[-1] - days[0])
    shares = [series[name].to_numpy() for name in ("praise_share", "complaint_share")]
    top = max(float(np.max(shares)), 0.01)
    praise, complaints = (
        "M"
        + " ".join(f"{x:.1f},{100 - 100 * y / top:.0f}" for x, y in zip(across, own, strict=True))
        for own in shares
    )
    first, last = (phrasing.day(periods[end], unit) for end in (0, -1))
    return Sparkline(praise, complaints, phrasing.percent(top), first, last)
