"""The report's charts."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from reviewmine.charts import (
    COMPLAINT,
    MUTED,
    POLARITY,
    PRAISE,
    RULE,
    label_points,
    new_figure,
    shortened,
)
from reviewmine.insights import Findings

_MOST_TOPICS = 30
_STRONG = 0.7  # The mean polarity that gets the full colour.


def ranking(findings: Findings) -> Figure:
    """Each topic's stars lost and gained or, without stars, its complaints and praise."""
    topics, uses_stars = findings.topics.head(_MOST_TOPICS), findings.overview["uses_stars"]
    right, left = ("gain", "loss") if uses_stars else ("praise", "complaints")
    topics = topics.iloc[np.argsort(topics[left] - topics[right], kind="stable")]
    title, subtitle, unit = (
        ("Stars lost and gained", "Lines are 95% intervals.", "Stars of the mean rating")
        if uses_stars
        else ("Complaints and praise", "A review may do both.", "Reviews")
    )
    height = 1.9 + 0.28 * max(len(topics), 2)
    figure, axes = new_figure(title, subtitle + _cut(findings), height, left=2.7)
    rows = np.arange(len(topics))
    for name, sign, colour, side in (
        (left, -1, COMPLAINT, "Complaints"),
        (right, 1, PRAISE, "Praise"),
    ):
        axes.barh(rows, sign * topics[name], height=0.66, color=colour)
        axes.text((1 + sign) / 2, 1, side, color=colour, weight="bold", va="bottom",
                  ha="right" if sign > 0 else "left", transform=axes.transAxes)  # fmt: skip
        if uses_stars:
            ends = (sign * topics[f"{name}_{end}"] for end in ("low", "high"))
            axes.hlines(rows, *ends, color="black", alpha=0.55, linewidth=1)
    axes.set_yticks(rows, [shortened(label) for label in topics["label"]], color="black")
    axes.set(ylim=(max(len(topics), 1) - 0.4, -0.6), xlabel=unit)
    axes.xaxis.set_major_formatter(lambda value, _: f"{round(abs(value), 6):,g}")
    axes.grid(axis="x", color=RULE, linewidth=0.6)
    axes.axvline(0, color=MUTED, linewidth=0.8)
    axes.spines["left"].set_visible(False)
    axes.tick_params(axis="y", length=0)
    return figure


def topic_map(findings: Findings) -> Figure:
    """Topics placed by likeness, sized by reviews and coloured by polarity."""
    figure, axes = new_figure(
        "Topic map",
        "Like topics lie near each other. Size is the number of reviews; "
        "orange is criticised, blue praised." + _cut(findings),
        6.6,
        left=0.3,
        bottom=0.2,
    )
    topics = findings.topics.head(_MOST_TOPICS)
    axes.set_axis_off()
    axes.margins(0.12)
    _bubbles(axes, topics, findings.places.loc[topics["topic_id"], ["x", "y"]].to_numpy(), 2200)
    return figure


def grid(findings: Findings) -> Figure:
    """Topics by mean polarity and mean subjectivity."""
    figure, axes = new_figure(
        "Polarity and subjectivity",
        "Means over each topic's sentences. The level line is the middle topic." + _cut(findings),
        6.6,
    )
    topics = findings.topics.head(_MOST_TOPICS).dropna(subset="subjectivity")
    if topics.empty:
        axes.set_axis_off()
        why = "Subjectivity comes from TextBlob, which reads only English."
        axes.text(0.5, 0.5, why if len(findings.topics) else "No topics were found.", ha="center")
        return figure
    reach = topics["polarity"].abs().max() + 0.15
    middle = topics["subjectivity"].median()
    spread = (topics["subjectivity"] - middle).abs().max() * 1.2 + 0.02
    axes.set(xlim=(-reach, reach), ylim=(middle - spread, middle + spread))
    axes.set(xlabel="Polarity, from complaint (-1) to praise (1)", ylabel="Subjectivity (0 to 1)")
    axes.axvline(0, color=RULE, zorder=1)
    axes.axhline(middle, color=RULE, zorder=1)
    corners = ["Reported faults", "Reported merits", "Felt dislikes", "Felt likes"]
    for corner, name in enumerate(corners):
        top, right = divmod(corner, 2)
        axes.text(0.01 + 0.98 * right, 0.015 + 0.955 * top, name, color=MUTED, style="italic",
                  ha="right" if right else "left", transform=axes.transAxes)  # fmt: skip
    _bubbles(axes, topics, topics[["polarity", "subjectivity"]].to_numpy(), 600)
    return figure


def word_parts(words: pd.DataFrame, labels: list[str]) -> Figure:
    """A text's words, a row each, against the topics that are `words`' columns."""
    subtitle = "The mean probability of the topic, over the short stretches that hold the word."
    height = 2 + 0.26 * len(words)
    figure, axes = new_figure("Each word's part", subtitle, height, left=2.2)
    axes.imshow(words.to_numpy(), cmap="Purples", vmin=0, vmax=1, aspect="auto")
    for (row, column), part in np.ndenumerate(words.to_numpy()):
        colour = "white" if part > 0.55 else MUTED
        axes.text(column, row, f"{part:.2f}", ha="center", va="center", color=colour)
    axes.set_yticks(range(len(words)), [shortened(word, 22) for word in words.index], color="black")
    axes.set_xticks(range(len(labels)), [shortened(label, 26) for label in labels], color="black")
    return figure


def _cut(findings: Findings) -> str:
    return f" Top {_MOST_TOPICS} topics." if len(findings.topics) > _MOST_TOPICS else ""


def _bubbles(axes: Axes, topics: pd.DataFrame, points: np.ndarray, largest: float) -> None:
    if topics.empty:
        axes.text(0.5, 0.5, "No topics were found.", ha="center", transform=axes.transAxes)
        return
    areas = np.maximum(largest * topics["reviews"] / topics["reviews"].max(), 25)
    colours = POLARITY(0.5 + topics["polarity"].to_numpy() / (2 * _STRONG))
    axes.scatter(points[:, 0], points[:, 1], areas, colours, edgecolors="white", zorder=2)
    axes.set(xlim=axes.get_xlim(), ylim=axes.get_ylim())
    label_points(axes, points, areas, [shortened(label) for label in topics["label"]])


FIGURES = {"ranking": ranking, "topic-map": topic_map, "polarity-subjectivity": grid}
