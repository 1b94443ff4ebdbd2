"""Topics and sentences as points on a plane."""

import numpy as np
import pandas as pd

from reviewmine.charts.axes import Scale, x_axis, y_axis
from reviewmine.charts.drawing import CENTRE, LEFT, RIGHT, Box, Drawing
from reviewmine.charts.labelling import Labels, spread_out
from reviewmine.charts.sheet import Sheet
from reviewmine.charts.theme import (
    COMPLAINT,
    INK,
    MUTED,
    NEUTRAL,
    PAPER,
    PRAISE,
    RULE,
    polarity_colour,
    tint,
)
from reviewmine.insights import Findings
from reviewmine.report.figures.common import (
    NothingToDraw,
    left_out,
    named,
    sampling,
    shown_topics,
    source,
)

MOST_SENTENCES = 3000
_LAYERS = 12  # The sides take turns so many times, so that none buries another.
_QUADRANTS = {
    "Felt dislikes": (LEFT, 0),
    "Felt likes": (RIGHT, 0),
    "Reported faults": (LEFT, 1),
    "Reported merits": (RIGHT, 1),
}
_SIDES = {"complaint": COMPLAINT, "neutral": NEUTRAL, "praise": PRAISE}


def grid(findings: Findings, title: str) -> Drawing:
    """Topics by mean polarity and mean subjectivity."""
    return _grid(findings, title, "polarity", "")


def textblob_grid(findings: Findings, title: str) -> Drawing:
    """The same grid with TextBlob's polarity."""
    doubt = "TextBlob misses many complaints."
    return _grid(findings, title, "textblob_polarity", doubt)


def _grid(findings: Findings, title: str, column: str, doubt: str) -> Drawing:
    topics = shown_topics(findings).dropna(subset=[column, "subjectivity"])
    if topics.empty:
        raise NothingToDraw("Subjectivity comes from TextBlob, which reads only English.")
    guide = (
        "Means over each topic's sentences; size is the number of reviews. "
        "Topics above the level line are more subjective than the median."
    )
    labels = Labels(topics["label"])
    sheet, body = _sheet(findings, title, guide, labels, {}, doubt)
    plot = Box(body.left + 32, body.top + 16, body.right, body.bottom - 28)
    x = _scale(
        np.r_[topics[column], -0.1, 0.1], plot.left, plot.right, 110 if len(topics) < 8 else 70
    )
    y = _scale(topics["subjectivity"].to_numpy(), plot.bottom, plot.top, 36)
    zero, median = x(0), y(topics["subjectivity"].median())
    sheet.line(np.take(plot, [0, 2, 2, 0, 0]), np.take(plot, [1, 1, 3, 3, 1]), RULE, 0.75)
    x_axis(sheet, plot._replace(top=plot.bottom), x)
    y_axis(sheet, plot._replace(right=plot.left), y)
    sheet.rules(
        ([zero, plot.left], [plot.top, median]),
        ([zero, plot.right], [plot.bottom, median]),
        NEUTRAL,
        1,
    )
    sheet.write(body.left, body.top + 3, "Subjectivity, from fact (0) to opinion (1)", 10, MUTED)
    across = "Polarity, from complaint (−1) to praise (1)"
    sheet.write((plot.left + plot.right) / 2, body.bottom - 2, across, 10, MUTED, CENTRE)
    centres, radii = np.c_[x(topics[column]), y(topics["subjectivity"])], _radii(topics, 12)
    _bubbles(sheet, centres, radii, topics[column])
    labels.draw(sheet, plot.inset(2), centres, radii, _name_quadrants(sheet, plot))
    order = topics.sort_values(column, kind="stable")["label"]
    sheet.alt = (
        f"Topics by polarity and subjectivity: the most criticised is {named(order[:1])}, "
        f"and the most praised {named(order[-1:])}."
    )
    return sheet


def topic_map(findings: Findings, title: str) -> Drawing:
    """Topics placed by likeness, sized by reviews and coloured by polarity."""
    topics = shown_topics(findings)
    guide = "Like topics lie near each other. Size is the number of reviews, and colour their tone."
    key = {"Criticised": COMPLAINT, "Divided or neutral": polarity_colour(0), "Praised": PRAISE}
    labels = Labels(topics["label"])
    sheet, body = _sheet(findings, title, guide, labels, key)
    places = findings.places.loc[topics["topic_id"]]
    x = _scale(places["x"].to_numpy(), body.left, body.right, 70)
    y = _scale(places["y"].to_numpy(), body.bottom, body.top, 30)
    radii = _radii(topics, min(34, 120 / len(topics) ** 0.5))
    centres = spread_out(body, np.c_[x(places["x"]), y(places["y"])], radii, gap=20)
    _bubbles(sheet, centres, radii, topics["polarity"])
    labels.draw(sheet, body, centres, radii)
    largest = named(topics.nlargest(3, "reviews")["label"])
    sheet.alt = f"Topics as bubbles placed by likeness, led in reviews by {largest}."
    return sheet


def sentence_map(findings: Findings, title: str) -> Drawing:
    """The topics' sentences placed by likeness and coloured by side."""
    topics = shown_topics(findings)
    sentences = findings.sentences[["topic_id", "side", "x", "y"]].reset_index(drop=True)
    sentences = sentences[sentences["topic_id"].isin(topics["topic_id"])].dropna()
    if sentences.empty:
        raise NothingToDraw("The sentences have no places on a map.")
    drawn = sentences.sample(min(len(sentences), MOST_SENTENCES), random_state=0)
    which = f"a random {len(drawn):,} of the" if len(drawn) < len(sentences) else "the"
    guide = (
        f"A dot for each of {which} {len(sentences):,} sentences in topics. "
        "Like subjects lie near each other."
    )
    key = {side.capitalize(): colour for side, colour in _SIDES.items()}
    # A small topic may have no sentence in the sample, and keeps its name all the same.
    hearts = sentences.groupby("topic_id")[["x", "y"]].apply(_heart)
    topics = topics[topics["topic_id"].isin(hearts.index)]
    hearts, labels = hearts.loc[topics["topic_id"]], Labels(topics["label"])
    sheet, body = _sheet(findings, title, guide, labels, key)
    x = _scale(sentences["x"].to_numpy(), body.left, body.right, 20)
    y = _scale(sentences["y"].to_numpy(), body.bottom, body.top, 8)
    across, down = x(drawn["x"]), y(drawn["y"])
    radius = float(np.clip(75 / len(drawn) ** 0.5, 1.6, 3.5))
    sides, layers = drawn["side"].to_numpy(), np.arange(len(drawn)) % _LAYERS
    for layer in range(_LAYERS):
        for side, colour in _SIDES.items():
            among = (layers == layer) & (sides == side)
            sheet.discs(across[among], down[among], radius, tint(colour, 0.75))
    centres = np.c_[x(hearts["x"]), y(hearts["y"])]
    sheet.discs(centres[:, 0], centres[:, 1], 3, INK, PAPER)
    labels.draw(sheet, body, centres, np.full(len(centres), 3.0))
    marks = {"row": drawn.index, "x": across / sheet.width, "y": down / sheet.height}
    sheet.marks = pd.DataFrame(marks).sort_values("row", ignore_index=True)
    sheet.alt = (
        f"{len(drawn):,} sentences as dots placed by subject and coloured as praise or complaint."
    )
    return sheet


def _sheet(
    findings: Findings, title: str, guide: str, labels: Labels, key: dict[str, str], note: str = ""
) -> tuple[Sheet, Box]:
    """A slide or, if the labels need more room, a larger sheet."""
    width, height = labels.frame()
    notes = [source(findings), sampling(findings), left_out(findings), note]
    sheet = Sheet(title, guide, notes, width)
    sheet.key(key)
    return sheet, sheet.body(max(sheet.room, height))


def _heart(points: pd.DataFrame) -> pd.Series:
    """The point around which a topic is densest. Its mean may lie between two of its islands."""
    some = points.iloc[:: len(points) // 200 + 1]
    distances = np.linalg.norm(some.to_numpy()[:, None] - some.to_numpy(), axis=2)
    return some.iloc[np.sort(distances, axis=1)[:, : len(some) // 2 + 1].sum(axis=1).argmin()]


def _scale(values: np.ndarray, start: float, end: float, margin: float) -> Scale:
    """A scale that keeps the values a `margin` away from both of its ends."""
    middle, span = (values.min() + values.max()) / 2, max(np.ptp(values), 0.1)
    half = span / 2 / (1 - 2 * margin / abs(end - start))
    return Scale(middle - half, middle + half, start, end)


def _radii(topics: pd.DataFrame, largest: float) -> np.ndarray:
    return np.maximum(
        largest * np.sqrt(topics["reviews"] / topics["reviews"].max()).to_numpy(), 3.5
    )


def _bubbles(sheet: Sheet, centres: np.ndarray, radii: np.ndarray, polarity: pd.Series) -> None:
    for own in np.argsort(-radii, kind="stable"):
        x, y = centres[own]
        sheet.discs(x, y, radii[own], polarity_colour(polarity.iloc[own]), PAPER)


def _name_quadrants(sheet: Sheet, plot: Box) -> list[Box]:
    taken = []
    for name, (anchor, is_low) in _QUADRANTS.items():
        x, y = (
            plot.left + 7 + anchor * (plot.width - 14),
            plot.top + 11 + is_low * (plot.height - 22),
        )
        width = sheet.write(x, y, name, 11, PRAISE if anchor else COMPLAINT, anchor, bold=True)
        taken.append(Box(x - anchor * width - 4, y - 9, x + (1 - anchor) * width + 4, y + 9))
    return taken
