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
_NUMBER = 46  # The room for the number at a bar's end.


def ranking(findings: Findings, title: str) -> Drawing:
    """Each topic's stars lost and gained or, without stars, its complaints and praise."""
    topics, uses_stars = shown_topics(findings), findings.overview["uses_stars"]
    columns = ["loss", "gain"] if uses_stars else ["complaints", "praise"]
    topics = topics.iloc[np.argsort(topics[columns[0]] - topics[columns[1]], kind="stable")]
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
    low, high = reach.clip(lower=reach.max() / 4 or 1)  # Room for each side's heading.
    x = Scale(-low, high, plot.left + rows.indent + _NUMBER, plot.right - _NUMBER)
    x_axis(sheet, plot, x, lambda value: plain(abs(value)), whole=not uses_stars)
    headings = ("Stars lost", "Stars gained") if uses_stars else ("Complaints", "Praise")
    half = 0.34 * rows.heights.min()
    for (sign, colour, anchor), name, heading in zip(_SIDES, columns, headings, strict=True):
        sheet.write(x(0) + 8 * sign, body.top + 5, heading, 11, colour, anchor, bold=True)
        bars = np.c_[x(0 * middles), middles - half, x(sign * topics[name]), middles + half]
        is_sure = (topics[f"{name}_low" if uses_stars else name] > 0).to_numpy()
        sheet.boxes(bars[is_sure], colour)
        sheet.boxes(bars[~is_sure], tint(colour, 0.4))
        ends = x(sign * topics[f"{name}_high" if uses_stars else name])
        if uses_stars:
            sheet.rules((x(sign * topics[f"{name}_low"]), middles), (ends, middles), INK, 0.8)
        for value, end, y, sure in zip(topics[name], ends, middles, is_sure, strict=True):
            if sure:
                number = phrasing.stars(value) if uses_stars else f"{value:,}"
                sheet.write(end + 4 * sign, y, number, SMALL, MUTED, anchor)
    sheet.rules((x(0), plot.top), (x(0), plot.bottom), MUTED)
    worst, best = (named(_most(topics, name)) for name in columns)
    sheet.alt = f"Bars by topic: {headings[0].lower()}, led by {worst}, against {headings[1].lower()}, led by {best}."
    return sheet


def _most(topics: pd.DataFrame, column: str) -> pd.Series:
    return topics[topics[column] > 0].nlargest(3, column)["label"]
