"""What changed: complaints over time, and before and after a date."""

from typing import Any

import numpy as np
import pandas as pd

from reviewmine.charts.axes import Scale, ceiling, percentage, x_axis, y_axis
from reviewmine.charts.drawing import RIGHT, SMALL, Box, Drawing
from reviewmine.charts.rows import Rows
from reviewmine.charts.sheet import Sheet, panels
from reviewmine.charts.text import wrapped
from reviewmine.charts.theme import COMPLAINT, INK, MUTED, PAPER, PRAISE, tint
from reviewmine.charts.timeline import Periods, has_years, period_name
from reviewmine.insights import Findings
from reviewmine.report.figures.common import (
    MOST_TOPICS,
    NothingToDraw,
    dating,
    left_out,
    named,
    refuse,
    sampling,
    shown_topics,
    source,
)
from reviewmine.report.phrasing import percent

_FEWEST_PANELS = 6
_THIN = 10  # With fewer reviews, a period's share is mostly noise.
_CHANCE = tint(MUTED, 0.6)
_LOOKS = {"rose": COMPLAINT, "fell": PRAISE, "": MUTED}


def trends(findings: Findings, title: str) -> Drawing:
    """A panel for each topic whose complaints changed, and for the most criticised others."""
    changes = findings.changes
    refuse(changes.why_not)
    found = {row.topic_id: row for row in changes.found.head(MOST_TOPICS).itertuples()}
    criticised = shown_topics(findings).sort_values("complaints", ascending=False, kind="stable")
    others = [id for id in criticised["topic_id"] if id not in found]
    ids = [*found, *others][: max(_FEWEST_PANELS, len(found) + -len(found) % 3)][:MOST_TOPICS]
    verdict = (
        "Dark lines show the changes that are beyond chance."
        if found
        else "No topic changed by more than chance; these are the most criticised."
    )
    guide = f"The share of each {changes.unit}'s reviews that complain of the topic. {verdict}"
    series = dict(list(changes.series[changes.series["topic_id"].isin(ids)].groupby("topic_id")))
    periods = series[ids[0]]
    thin = f"Pale bars rest on under {_THIN} reviews, and may be cut at the top."
    notes = [source(findings), _within_stars(findings), dating(findings, periods["period"])]
    notes.append(thin * bool(periods["reviews"].between(1, _THIN - 1).any()))
    notes.append(f"The largest {MOST_TOPICS} changes." * (len(changes.found) > MOST_TOPICS))
    sheet = Sheet(title, guide, notes)
    columns = int(np.clip(len(ids) - 2, 1, 3))
    lines = -(-len(ids) // columns)
    boxes = panels(sheet.body(max(sheet.room, 115 * lines)), columns, lines, (18, 12))
    labels = findings.topics.set_index("topic_id")["label"]
    for id, box in zip(ids, boxes, strict=False):
        _trend(sheet, box, labels[id], series[id], changes.unit, found.get(id))
    sheet.alt = f"Bars of complaints by {changes.unit}: {_moves(changes.found, labels)}."
    return sheet


def _trend(
    sheet: Sheet, box: Box, label: str, series: pd.DataFrame, unit: str, change: Any
) -> None:
    lines = wrapped(label, box.width, 10.5, bold=True)
    sheet.write(box.left, box.top + 6.5 * len(lines), lines, 10.5, bold=True)
    top = box.top + 13 * len(lines)
    said = _said(change, unit, has_years(series["period"])) if change else "Within chance"
    lines = wrapped(said, box.width, SMALL)
    sheet.write(
        box.left, top + 1 + 6 * len(lines), lines, SMALL, _LOOKS[change.direction if change else ""]
    )
    plot = Box(box.left + 30, top + 12 * len(lines) + 12, box.right - 6, box.bottom - 18)
    shares, is_thin = series["complaint_share"].fillna(0), (series["reviews"] < _THIN).to_numpy()
    levels = [change.before, change.after] if change else []
    highest = max(shares[~is_thin].max() if (~is_thin).sum() > 2 else shares.max(), *levels, 0.01)
    y = Scale(0, min(1.08 * highest, 1), plot.bottom, plot.top)
    y_axis(sheet, plot, y, percentage)
    periods = Periods(series["period"], unit, plot)
    periods.draw(sheet)
    bars = periods.columns(y(shares.clip(upper=y.high)), plot.bottom)
    sheet.boxes(bars[is_thin & (shares > 0)], tint(COMPLAINT, 0.22))
    sheet.boxes(bars[~is_thin & (shares > 0)], tint(COMPLAINT, 0.7))
    if change:
        since, until = periods.edge(change.since), periods.edge(change.until or "9999")
        sheet.line([plot.left, since, since, until], y(np.repeat(levels, 2)), INK, 1.6)


def _said(change: Any, unit: str, with_year: bool) -> str:
    since = period_name(change.since, unit, with_year)
    when = (
        f"{since} until {period_name(change.until, unit, with_year)}"
        if change.until
        else f"since {since}"
    )
    shares = f"from {percent(change.before)} to {percent(change.after)}"
    return f"{change.direction.capitalize()} {shares}, {when}"


def before_after(findings: Findings, title: str) -> Drawing:
    """Each topic's share of complaints on both sides of the date that the user named."""
    changes = findings.changes
    if not changes.split_at:
        raise NothingToDraw("No date was named. --split-at DATE compares before and after it.")
    labels = shown_topics(findings).set_index("topic_id")["label"]
    split = changes.split[changes.split["topic_id"].isin(labels.index)]
    split = split.dropna(subset=["before", "after"])
    if split.empty:
        raise NothingToDraw(f"It takes dated reviews on both sides of {changes.split_at}.")
    split = split.iloc[np.argsort((split["before"] - split["after"]).to_numpy(), kind="stable")]
    sizes = split[["reviews_before", "reviews_after"]].iloc[0]
    guide = (
        f"The share of reviews that complain of each topic: the ring is before ({sizes.iloc[0]:,} "
        f"reviews), and the dot from that day on ({sizes.iloc[1]:,})."
    )
    notes = [source(findings), _within_stars(findings), left_out(findings)]
    sheet = Sheet(
        f"Complaints before and after {period_name(changes.split_at, 'day')}", guide, notes
    )
    sheet.key({"Rose": COMPLAINT, "Fell": PRAISE, "Within chance": _CHANCE})
    rows = Rows(labels[split["topic_id"]], sheet.room - 16)
    body = sheet.body(rows.height + 16)
    plot = body._replace(bottom=body.bottom - 16)
    middles = rows.draw(sheet, plot)
    highest = ceiling(max(split["before"].max(), split["after"].max(), 0.01), 10)
    x = Scale(0, highest, plot.left + rows.indent + 6, plot.right - 140)
    x_axis(sheet, plot, x, percentage)
    for row, y in zip(split.itertuples(), middles, strict=True):
        colour = _LOOKS[row.direction] if row.direction else _CHANCE
        sheet.rules((x(row.before), y), (x(row.after), y), colour, 2)
        sheet.discs(x(row.before), y, 3.8, PAPER, colour)
        sheet.discs(x(row.after), y, 4.2, colour)
        said = f"{row.direction} {percent(row.before)} → {percent(row.after)}"
        sheet.write(
            plot.right - 4, y, said, SMALL, _LOOKS[row.direction], RIGHT, bool(row.direction)
        )
    sheet.alt = f"Complaints before and after {changes.split_at}: {_moves(split, labels)}."
    return sheet


def _moves(table: pd.DataFrame, labels: pd.Series) -> str:
    groups = table[table["direction"] != ""].groupby("direction", sort=False)["topic_id"]
    said = [f"they {direction} for {named(labels[ids])}" for direction, ids in groups]
    return ", and ".join(said) or "none changed by more than chance"


def _within_stars(findings: Findings) -> str:
    sample = sampling(findings, is_weighted=True)
    return sample and f"{sample} Changes are measured within star levels."
