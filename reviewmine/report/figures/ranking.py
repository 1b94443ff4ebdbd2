"""Every topic's complaints against its praise."""

import numpy as np
import pandas as pd

from reviewmine.charts.axes import Scale, plain, x_axis
from reviewmine.charts.drawing import LEFT, RIGHT, SMALL, Drawing
from reviewmine.charts.rows import Rows
from reviewmine.charts.sheet import Sheet
from reviewmine.charts.theme import COMPLAINT, INK, MUTED, PRAISE, tint
from reviewmine.insights import Findings
from reviewmine.report import phrasing
from reviewmine.report.figures.common import left_out, named, sampling, shown_topics, source

_SIDES = ((-1, COMPLAINT, RIGHT), (1, PRAISE, LEFT))
_HEAD, _FOOT = 16, 16
_NUMBERS = 44  # The width of the column of numbers on each side of the bars.


def ranking(findings: Findings, title: str) -> Drawing:
    """Each topic's stars lost and gained or, without stars, its complaints and praise."""
    topics, uses_stars = shown_topics(findings), findings.overview["uses_stars"]
    columns = ["loss", "gain"] if uses_stars else ["complaints", "praise"]
    against, in_favour = topics[columns].to_numpy().T
    order = np.where(in_favour > against, -in_favour, against)
    topics = topics.iloc[np.argsort(order, kind="stable")]
    guide = (
        "Stars of the mean rating that go with each topic's complaints and praise. "
        "Lines are 95% intervals; pale bars may be zero."
        if uses_stars
        else "Reviews that complain of each topic, and reviews that praise it. One may do both."
    )
    notes = [source(findings), sampling(findings, is_weighted=uses_stars), left_out(findings)]
    sheet = Sheet(title, guide, notes)
    rows = Rows(topics["label"], sheet.room - _HEAD - _FOOT)
    body = sheet.body(rows.height + _HEAD + _FOOT)
    plot = body._replace(top=body.top + _HEAD, bottom=body.bottom - _FOOT)
    middles = rows.draw(sheet, plot)

    reach = topics[[f"{name}_high" for name in columns] if uses_stars else columns].max()
    low, high = reach.clip(lower=reach.max() / 3 or 1)  # Room for each side's heading.
    x = Scale(-low, high, plot.left + rows.indent + _NUMBERS + 8, plot.right - _NUMBERS - 8)
    x_axis(sheet, plot, x, lambda value, digits: plain(abs(value), digits), whole=not uses_stars)
    headings = ("Stars lost", "Stars gained") if uses_stars else ("Complaints", "Praise")
    for (sign, colour, anchor), name, heading in zip(_SIDES, columns, headings, strict=True):
        sheet.write(x(0) + 8 * sign, body.top + 5, heading, 11, colour, anchor, bold=True)
        _side(sheet, topics, name, x, middles, 0.34 * rows.heights.min(), sign, colour)
    sheet.rules((x(0), plot.top), (x(0), plot.bottom), MUTED)
    worst, best = (named(topics[topics[name] > 0].nlargest(3, name)["label"]) for name in columns)
    sheet.alt = (
        f"Bars by topic: {headings[0].lower()}, led by {worst}, "
        f"against {headings[1].lower()}, led by {best}."
    )
    return sheet


def _side(
    sheet: Sheet, topics: pd.DataFrame, name: str, x: Scale, middles: np.ndarray, half: float,
    sign: int, colour: str,
) -> None:  # fmt: skip
    """Draw one side's bars and intervals, and the numbers of those that are beyond doubt."""
    has_interval = f"{name}_low" in topics
    is_sure = (topics[f"{name}_low" if has_interval else name] > 0).to_numpy()
    bars = np.c_[x(0 * middles), middles - half, x(sign * topics[name]), middles + half]
    sheet.boxes(bars[is_sure], colour)
    sheet.boxes(bars[~is_sure], tint(colour, 0.4))
    if has_interval:
        starts, ends = (x(sign * topics[f"{name}_{end}"]) for end in ("low", "high"))
        for among, ink in ((is_sure, INK), (~is_sure, tint(INK, 0.4))):
            sheet.rules((starts[among], middles[among]), (ends[among], middles[among]), ink)
    edge = x.start - 8 if sign < 0 else x.end + _NUMBERS + 4
    for value, y in zip(topics[name][is_sure], middles[is_sure], strict=True):
        number = phrasing.stars(value) if has_interval else f"{value:,}"
        sheet.write(edge, y, number, SMALL, colour, RIGHT, bold=True)
