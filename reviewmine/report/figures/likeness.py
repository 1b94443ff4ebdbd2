"""How alike the topics are: pair by pair, and as a tree."""

from typing import NamedTuple

import numpy as np

from reviewmine.charts.axes import Scale, x_axis
from reviewmine.charts.drawing import BODY, CENTRE, SMALL, Box, Drawing
from reviewmine.charts.fonts import text_width
from reviewmine.charts.rows import Rows
from reviewmine.charts.sheet import Sheet
from reviewmine.charts.text import cleaned, wrapped
from reviewmine.charts.theme import AMOUNT, INK, MUTED, PAPER, polarity_colour, tint
from reviewmine.insights import Findings
from reviewmine.report.figures.common import left_out, named, shown_topics, source

_SHADES = 12
_PAIRS = 5
_LONGEST = 420  # The widest line of a label.


class _Tree(NamedTuple):
    """The topics' rows in the order of the leaves, and each join's two nodes and distance."""

    leaves: list[int]
    joins: dict[int, tuple[int, int, float]]


def similarity(findings: Findings, title: str) -> Drawing:
    """The cosine of each pair of topics: half a matrix, with the names along its diagonal."""
    topics = shown_topics(findings, fewest=2)
    topics = topics.iloc[_tree(findings, len(topics)).leaves]
    ids, labels, count = topics["topic_id"], topics["label"].tolist(), len(topics)
    cosines = findings.similarity.loc[ids, ids].to_numpy()
    guide = (
        "Each cell compares the topic to its right with the topic above it. Darker is more alike; "
        "numbers are cosines, where 1 is the same subject."
    )
    longest = min(max(text_width(cleaned(label), BODY) for label in labels), _LONGEST)
    sheet = Sheet(
        title, guide, [source(findings), left_out(findings)], max(800, round(590 + longest))
    )
    high = float(np.clip(sheet.room / count, 12.5, 64))
    wide = min(1.8 * high, 540 / count)
    body = sheet.body(high * count)
    row, column = np.tril_indices(count, -1)
    values, x, y = cosines[row, column], body.left + wide * column, body.top + high * row
    shades = np.round(_SHADES * values.clip(0) / max(values.max(), 0.4))
    cells = np.c_[x, y, x + wide - 1, y + high - 1]
    for shade in np.unique(shades):
        sheet.boxes(cells[shades == shade], tint(AMOUNT, 0.05 + 0.95 * shade / _SHADES))
    size = min(BODY, high / 1.25)
    small = min(BODY, round(wide / 2.9, 1))
    for cell, value, shade in zip(cells, values, shades, strict=True):
        if small >= 7 and (count <= 10 or shade >= _SHADES / 4):
            number = f"{round(value, 2) + 0:.2f}".replace("0.", ".").replace("-", "−")
            colour = PAPER if shade > 0.55 * _SHADES else INK
            across, down = (cell[:2] + cell[2:]) / 2
            sheet.write(across, down, number, small, colour, CENTRE)
    for own, label in enumerate(labels):
        left = body.left + wide * own + 3
        lines = wrapped(label, _LONGEST, size, int(high / size / 1.24))
        sheet.write(left, body.top + high * (own + 0.5), lines, size)
    closest = np.argsort(-values, kind="stable")[:_PAIRS]
    pairs = [(labels[column[each]], labels[row[each]], values[each]) for each in closest]
    if count > 10:
        _list_pairs(sheet, body, pairs)
    sheet.alt = f"A heatmap of topics in pairs: the most alike are {named(pairs[0][:2])}."
    return sheet


def _list_pairs(sheet: Sheet, body: Box, pairs: list[tuple[str, str, float]]) -> None:
    """Name the closest pairs in the corner that the half matrix leaves empty, where they fit."""
    left, top = body.right - 215, body.top + 6
    reach = max(text.box.right for text in sheet.texts if top < text.baseline < top + 160)
    if reach < left - 8:
        sheet.write(left, top, "Most alike", 10, AMOUNT, bold=True)
        for first, second, cosine in pairs:
            lines = [wrapped(name, 180, SMALL, 1)[0] for name in (first, f"+ {second}")]
            top += 27
            sheet.write(left, top - 5, f"{cosine:.2f}", SMALL, AMOUNT, bold=True)
            sheet.write(left + 33, top - 5, lines, SMALL)


def hierarchy(findings: Findings, title: str) -> Drawing:
    """The tree in which like topics join first."""
    topics = shown_topics(findings, fewest=2)
    tree = _tree(findings, len(topics))
    topics = topics.iloc[tree.leaves]
    guide = (
        "Topics that join farther left are more alike, and are the first to consider merging. "
        "Orange is criticised, blue praised."
    )
    sheet = Sheet(title, guide, [source(findings), left_out(findings)])
    rows = Rows(topics["label"], sheet.room - 30)
    body = sheet.body(rows.height + 30)
    plot = body._replace(bottom=body.bottom - 30)
    middles = rows.draw(sheet, plot, is_striped=False)
    distances = [distance for _, _, distance in tree.joins.values()]
    x = Scale(
        max(min(distances) - 0.1, 0),
        max(distances) + 0.02,
        plot.left + rows.indent + 6,
        plot.right - 10,
    )
    x_axis(sheet, plot, x)
    sheet.write((x.start + x.end) / 2, body.bottom - 3, "Cosine distance", 10, MUTED, CENTRE)
    places = {leaf: (x.start, y) for leaf, y in zip(tree.leaves, middles, strict=True)}
    for node, (first, second, distance) in tree.joins.items():
        (x1, y1), (x2, y2), joint = places[first], places[second], x(distance)
        sheet.line([x1, joint, joint, x2], [y1, y1, y2, y2], tint(AMOUNT, 0.8), 1.2)
        places[node] = (joint, (y1 + y2) / 2)
    for y, polarity in zip(middles, topics["polarity"], strict=True):
        sheet.discs(x.start, y, 4.5, polarity_colour(polarity), PAPER)
    nearest = findings.topics["label"].iloc[list(next(iter(tree.joins.values()))[:2])]
    sheet.alt = f"A tree of {len(topics)} topics, in which {named(nearest)} join first."
    return sheet


def _tree(findings: Findings, shown: int) -> _Tree:
    """The hierarchy, pruned to the first topics."""
    stands_for: dict[int, int] = {leaf: leaf for leaf in range(shown)}
    leaves, joins = {leaf: [leaf] for leaf in range(shown)}, {}
    for node, (first, second, distance, _) in enumerate(findings.hierarchy, len(findings.topics)):
        kept = [stands_for[int(each)] for each in (first, second) if int(each) in stands_for]
        if len(kept) == 2:
            joins[node] = (kept[0], kept[1], float(distance))
            leaves[node] = leaves[kept[0]] + leaves[kept[1]]
        if kept:
            stands_for[node] = node if len(kept) == 2 else kept[0]
    return _Tree(leaves[max(joins)], joins)
