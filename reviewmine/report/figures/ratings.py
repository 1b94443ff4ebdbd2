"""The ratings: over time, and by the length of their reviews."""

import numpy as np
import pandas as pd

from reviewmine.charts.axes import Scale, name_places, percentage, y_axis
from reviewmine.charts.drawing import CENTRE, SMALL, Box, Drawing
from reviewmine.charts.sheet import Sheet, panels
from reviewmine.charts.theme import AMOUNT, INK, MUTED, PAPER, RULE, STARS, tint
from reviewmine.charts.timeline import Periods, period_name
from reviewmine.insights import Findings
from reviewmine.report.figures.common import NothingToDraw, dating, refuse, sampling, source
from reviewmine.reviews.wording import counted

_COUNTS = [f"stars_{level}" for level in STARS]
_THIN = 10
_FEW = f"rest on under {_THIN} reviews."


def stars_over_time(findings: Findings, title: str) -> Drawing:
    """Each period's reviews, stacked by stars."""
    table, unit = _by_period(findings), findings.ratings.unit
    guide = f"The number of reviews in each {unit}."
    sheet, plot, periods = _stacks(findings, f"Reviews per {unit}, by stars", guide, "")
    y = Scale(0, 1.04 * table["reviews"].max(), plot.bottom, plot.top)
    y_axis(sheet, plot, y, whole=True)
    _stack(sheet, periods, y, table[_COUNTS].to_numpy(), np.zeros(len(table), bool))
    peak = table.loc[table["reviews"].idxmax()]
    sheet.alt = (
        f"Stacked bars of reviews per {unit} by stars, highest at {peak['reviews']:,} "
        f"for {period_name(peak['period'], unit)}."
    )
    return sheet


def star_shares(findings: Findings, title: str) -> Drawing:
    """Each period's mix of stars."""
    table, unit = _by_period(findings), findings.ratings.unit
    is_thin = table["reviews"].between(1, _THIN - 1).to_numpy()
    guide = f"The share of each {unit}'s reviews at each number of stars."
    sheet, plot, periods = _stacks(
        findings, title, guide, f"Narrow bars {_FEW}" * bool(is_thin.any())
    )
    y = Scale(0, 1, plot.bottom, plot.top)
    y_axis(sheet, plot, y, percentage)
    shares = table[_COUNTS].to_numpy() / table[["reviews"]].to_numpy().clip(1)
    _stack(sheet, periods, y, shares, is_thin)
    overall = table[_COUNTS].sum() / table["reviews"].sum()
    sheet.alt = (
        f"Stacked shares of stars per {unit}: in all, {overall.iloc[-1]:.0%} of reviews give five "
        f"stars and {overall.iloc[0]:.0%} one."
    )
    return sheet


def _by_period(findings: Findings) -> pd.DataFrame:
    refuse(findings.ratings.why_not)
    return findings.ratings.by_period


def _stacks(findings: Findings, title: str, guide: str, note: str) -> tuple[Sheet, Box, Periods]:
    starts = findings.ratings.by_period["period"]
    if sampling(findings):
        guide += " In this sample, the mix shifts even if customers' views do not."
    sheet = Sheet(
        title, guide, [_rated(findings), sampling(findings), dating(findings, starts), note]
    )
    sheet.key({counted(level, "star"): colour for level, colour in STARS.items()})
    body = sheet.body()
    plot = Box(body.left + 44, body.top + 4, body.right, body.bottom - 18)
    periods = Periods(starts, findings.ratings.unit, plot)
    periods.draw(sheet)
    return sheet, plot, periods


def _stack(
    sheet: Sheet, periods: Periods, y: Scale, parts: np.ndarray, is_thin: np.ndarray
) -> None:
    for colour, part, top in zip(STARS.values(), parts.T, parts.cumsum(axis=1).T, strict=True):
        bars = periods.columns(y(top), y(top - part), np.where(is_thin, 0.35, 1))
        sheet.boxes(bars[part > 0], colour)


def _rated(findings: Findings) -> str:
    """The source line. Unlike the topics, ratings count the reviews that have no text."""
    return source(findings, int(findings.ratings.by_period["reviews"].sum()))


def rating_over_time(findings: Findings, title: str) -> Drawing:
    """Each period's mean stars, above how far its reviewers disagree."""
    refuse(findings.ratings.why_no_trend)
    table, unit = findings.ratings.by_period, findings.ratings.unit
    is_thin = table["reviews"].between(1, _THIN - 1).to_numpy()
    guide = (
        f"For each {unit}. Polarisation is 0 if all reviewers agree, "
        "and 1 if half give one star and half five."
    )
    notes = [
        _rated(findings),
        dating(findings, table["period"]),
        f"Rings {_FEW}" * bool(is_thin.any()),
    ]
    sheet = Sheet(title, guide, notes)
    body = sheet.body()
    measures = [("mean", "Mean stars", INK, 1, 5), ("polarisation", "Polarisation", AMOUNT, 0, 1)]
    boxes = panels(body._replace(bottom=body.bottom - 22), 1, 2, (0, 16))
    is_solid = (table["reviews"] >= _THIN).to_numpy()
    for box, (column, name, colour, low, high) in zip(boxes, measures, strict=True):
        sheet.write(box.left, box.top + 4, name, 11, colour, bold=True)
        plot = Box(box.left + 30, box.top + 22, box.right, box.bottom)
        y, periods = Scale(low, high, plot.bottom, plot.top), Periods(table["period"], unit, plot)
        y_axis(sheet, plot, y, apart=20)
        across, down, radius = periods.middles, y(table[column]), min(3, periods.step / 2.2)
        joined = is_solid if is_solid.sum() > 1 else is_solid | is_thin
        sheet.line(across[joined], down[joined], colour, 1.6)
        sheet.discs(across[is_thin], down[is_thin], 0.85 * radius, PAPER, tint(colour, 0.5))
        sheet.discs(across[is_solid], down[is_solid], radius, colour)
    periods.draw(sheet)
    means = table["mean"][joined]
    sheet.alt = (
        f"Lines of the mean rating and its polarisation by {unit}: the mean goes from "
        f"{means.iloc[0]:.1f} to {means.iloc[-1]:.1f} stars."
    )
    return sheet


def lengths(findings: Findings, title: str) -> Drawing:
    """A histogram of the words in a review, for each number of stars."""
    table = findings.ratings.lengths
    if table.empty:
        raise NothingToDraw("It takes reviews with both stars and a text.")
    table = table[table["shortest"] <= table["shortest"][table["reviews"] > 0].max()]
    levels = [rows for _, rows in table.groupby("stars") if rows["reviews"].any()][::-1]
    shares = np.array([rows["reviews"] / rows["reviews"].sum() for rows in levels])
    guide = "The share of reviews of each length, at each number of stars."
    sheet = Sheet(title, guide, [source(findings, int(table["reviews"].sum()))])
    body = sheet.body(min(sheet.room, 34 + 90 * len(levels)))
    plot = Box(body.left + 135, body.top, body.right, body.bottom - 32)
    bins = panels(plot, shares.shape[1], 1, (3, 0))
    middles = [(box.left + box.right) / 2 for box in bins]
    for rows, parts, box in zip(levels, shares, panels(plot, 1, len(levels), (0, 3)), strict=True):
        stars, y = int(rows["stars"].iloc[0]), Scale(0, shares.max(), box.bottom, box.top + 14)
        sheet.write(body.left, box.bottom - 33, counted(stars, "star"), bold=True)
        about = [counted(int(rows["reviews"].sum()), "review"), f"median {_median(rows)}"]
        sheet.write(body.left, box.bottom - 13, about, SMALL, MUTED)
        sheet.rules((body.left, box.bottom + 1), (box.right, box.bottom + 1), RULE)
        for part, bar, x in zip(parts, bins, middles, strict=True):
            if part:
                sheet.boxes((bar.left, y(part), bar.right, box.bottom + 1), STARS[stars])
                number = f"{part:.0%}" if part >= 0.005 else "<1%"
                sheet.write(x, y(part) - 7, number, SMALL, MUTED, CENTRE)
    name_places(sheet, plot, middles, levels[0]["words"].str.replace("-", "–").tolist())
    sheet.write(
        (plot.left + plot.right) / 2, body.bottom - 3, "Words in the review", 10, MUTED, CENTRE
    )
    ends = (f"{_median(rows)} at {counted(int(rows['stars'].iloc[0]), 'star')}" for rows in levels)
    sheet.alt = f"Histograms of review lengths, whose median is {', '.join(ends)}."
    return sheet


def _median(rows: pd.DataFrame) -> str:
    return counted(round(rows["median"].iloc[0]), "word")
