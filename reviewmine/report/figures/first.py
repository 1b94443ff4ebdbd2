"""The report's charts."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from reviewmine.charts import (
    COMPLAINT,
    MUTED,
    POLARITY,
    PRAISE,
    RULE,
    fit_row_labels,
    label_points,
    new_figure,
    shortened,
    spread_out,
)
from reviewmine.insights import Findings

_MOST_TOPICS = 30
_NO_TOPICS = "No topics were found."
_STRONG = 0.7  # The mean polarity that gets the full colour.


def ranking(findings: Findings) -> Figure:
    """Each topic's stars lost and gained or, without stars, its complaints and praise."""
    topics, uses_stars = findings.topics.head(_MOST_TOPICS), findings.overview["uses_stars"]
    right, left = ("gain", "loss") if uses_stars else ("praise", "complaints")
    topics = topics.iloc[np.argsort(topics[left] - topics[right], kind="stable")]
    title, subtitle, unit = (
        (
            "Stars lost and gained",
            "Lines are 95% intervals. Pale bars may be zero.",
            "Stars of the mean rating",
        )
        if uses_stars
        else ("Complaints and praise", "A review may do both.", "Reviews")
    )
    if topics.empty:
        return _notice(title, _NO_TOPICS)
    if uses_stars and findings.overview["sample_by_stars"]:
        subtitle += " A sample drawn by stars: not typical of all customers."
    height = 1.9 + 0.28 * max(len(topics), 2)
    figure, axes = new_figure(title, subtitle + _cut(findings), height)
    rows = np.arange(len(topics))
    for name, sign, colour, side in (
        (left, -1, COMPLAINT, "Complaints"),
        (right, 1, PRAISE, "Praise"),
    ):
        doubts = topics[f"{name}_low"] == 0 if uses_stars else np.zeros(len(topics), bool)
        shades = [(colour, 0.4 if is_doubtful else 1) for is_doubtful in doubts]
        axes.barh(rows, sign * topics[name], height=0.66, color=shades)
        axes.text((1 + sign) / 2, 1, side, color=colour, weight="bold", va="bottom",
                  ha="right" if sign > 0 else "left", transform=axes.transAxes)  # fmt: skip
        if uses_stars:
            ends = (sign * topics[f"{name}_{end}"] for end in ("low", "high"))
            axes.hlines(rows, *ends, color="black", alpha=0.55, linewidth=1)
    axes.set_yticks(rows, [shortened(label) for label in topics["label"]], color="black")
    fit_row_labels(axes)
    axes.set(ylim=(len(topics) - 0.4, -0.6), xlabel=unit)
    low, high = axes.get_xlim()
    least = max((high - low) / 6, 0 if uses_stars else 1)  # Room for the heading of each side.
    axes.set_xlim(min(low, -least), max(high, least))
    axes.xaxis.set_major_locator(MaxNLocator(8, steps=[1, 2, 5, 10], integer=not uses_stars))
    axes.xaxis.set_major_formatter(lambda value, _: f"{round(abs(value), 6):,g}")
    axes.grid(axis="x", color=RULE, linewidth=0.6)
    axes.axvline(0, color=MUTED, linewidth=0.8)
    axes.spines["left"].set_visible(False)
    axes.tick_params(axis="y", length=0)
    return figure


def topic_map(findings: Findings) -> Figure:
    """Topics placed by likeness, sized by reviews and coloured by polarity."""
    topics = findings.topics.head(_MOST_TOPICS)
    if topics.empty:
        return _notice("Topic map", _NO_TOPICS)
    figure, axes = new_figure(
        "Topic map",
        "Like topics lie near each other. Size is the number of reviews; "
        "orange is criticised, blue praised." + _cut(findings),
        min(6.6, 2 + 0.4 * len(topics)),
        left=0.3,
        bottom=0.2,
    )
    points = findings.places.loc[topics["topic_id"], ["x", "y"]].to_numpy()
    axes.set_axis_off()
    axes.set(xlim=_limits(points[:, 0], 0.01), ylim=_limits(points[:, 1], 0.01))
    areas = _areas(topics, 2200)
    _bubbles(axes, topics, spread_out(axes, points, areas), areas)
    return figure


def grid(findings: Findings) -> Figure:
    """Topics by mean polarity and mean subjectivity."""
    title = "Polarity and subjectivity"
    topics = findings.topics.head(_MOST_TOPICS).dropna(subset="subjectivity")
    if topics.empty:
        why = "Subjectivity comes from TextBlob, which reads only English."
        return _notice(title, why if len(findings.topics) else _NO_TOPICS)
    subtitle = "Means over each topic's sentences. The horizontal line is their median."
    figure, axes = new_figure(title, subtitle + _cut(findings), 6.6 if len(topics) > 4 else 5)
    middle = topics["subjectivity"].median()
    across = _limits(np.r_[topics["polarity"], -0.1, 0.1], 0.05)
    axes.set(xlim=across, ylim=_limits(topics["subjectivity"].to_numpy(), 0.05))
    axes.set(xlabel="Polarity, from complaint (-1) to praise (1)", ylabel="Subjectivity (0 to 1)")
    axes.axvline(0, color=RULE, zorder=1)
    axes.axhline(middle, color=RULE, zorder=1)
    corners = ["Reported faults", "Reported merits", "Felt dislikes", "Felt likes"]
    for corner, name in enumerate(corners):
        top, right = divmod(corner, 2)
        axes.text(0.01 + 0.98 * right, 0.015 + 0.97 * top, name, color=MUTED, style="italic",
                  va="top" if top else "bottom",
                  ha="right" if right else "left", transform=axes.transAxes)  # fmt: skip
    _bubbles(axes, topics, topics[["polarity", "subjectivity"]].to_numpy(), _areas(topics, 500))
    return figure


def word_parts(words: pd.DataFrame, topics: pd.DataFrame, polarity: str) -> Figure:
    """A text's words, a row each, against `topics`, each with a `label` and a `probability`."""
    subtitle = "The mean probability of the topic, over the short stretches that hold the word."
    height = 2 + 0.26 * len(words)
    figure, axes = new_figure(f"Each word's part. Polarity: {polarity}", subtitle, height)
    axes.imshow(words.to_numpy(), cmap="Purples", vmin=0, vmax=1, aspect="auto")
    for (row, column), part in np.ndenumerate(words.to_numpy()):
        colour = "white" if part > 0.6 else "black"
        axes.text(column, row, f"{part:.2f}", ha="center", va="center", color=colour)
    axes.set_yticks(range(len(words)), [shortened(word, 22) for word in words.index], color="black")
    fit_row_labels(axes)
    labels = [
        f"{shortened(topic.label, 26)}\n{topic.probability:.0%} for the whole text"
        for topic in topics.itertuples()
    ]
    axes.set_xticks(range(len(labels)), labels, color="black")
    return figure


def _cut(findings: Findings) -> str:
    return f" Top {_MOST_TOPICS} topics." if len(findings.topics) > _MOST_TOPICS else ""


def _notice(title: str, why: str) -> Figure:
    figure, axes = new_figure(title, why, 1.0, bottom=0.05)
    axes.set_axis_off()
    return figure


def _limits(values: np.ndarray, least: float) -> tuple[float, float]:
    margin = max(0.12 * np.ptp(values), least)
    return values.min() - margin, values.max() + margin


def _areas(topics: pd.DataFrame, largest: float) -> np.ndarray:
    return np.maximum(largest * topics["reviews"].to_numpy() / topics["reviews"].max(), 25)


def _bubbles(axes: Axes, topics: pd.DataFrame, points: np.ndarray, areas: np.ndarray) -> None:
    colours = POLARITY(0.5 + topics["polarity"].to_numpy() / (2 * _STRONG))
    axes.scatter(points[:, 0], points[:, 1], areas, colours, edgecolors="white", zorder=2)
    label_points(axes, points, areas, [shortened(label) for label in topics["label"]])


FIGURES = {"ranking": ranking, "topic-map": topic_map, "polarity-subjectivity": grid}
