"""Figures of words: keywords, word clouds, and each word's part in a text's topic."""

import numpy as np
import pandas as pd

from reviewmine.charts.cloud import word_cloud
from reviewmine.charts.drawing import CENTRE, RIGHT, SMALL, Box, Drawing
from reviewmine.charts.rows import Rows
from reviewmine.charts.sheet import MARGIN, Sheet, panels
from reviewmine.charts.text import LEADING, wrapped
from reviewmine.charts.theme import AMOUNT, INK, MUTED, PAPER, STARS, tint
from reviewmine.insights import Findings
from reviewmine.report.figures.common import (
    NothingToDraw,
    left_out,
    named,
    sampling,
    shown_topics,
    source,
)

_GAP = 9.5
_CLOUD_WORDS = 60  # In a column of clouds.


def keywords(findings: Findings, title: str) -> Drawing:
    """A panel for each topic: how many of its reviews use each of its keywords."""
    topics = shown_topics(findings)
    words = dict(list(findings.keywords[findings.keywords["reviews"] > 0].groupby("topic_id")))
    topics = topics[topics["topic_id"].isin(words)]
    if topics.empty:
        raise NothingToDraw("The topics have no keywords.")
    guide = "How many of a topic's reviews use each keyword. Each topic has its own scale."
    sheet = Sheet(title, guide, [source(findings), sampling(findings), left_out(findings)])
    columns = min(len(topics), 3 if len(topics) <= 9 else 4 if len(topics) <= 12 else 5)
    strips = panels(Box(MARGIN, 0, sheet.width - MARGIN, 1), columns, 1, (12, 0))
    headings = [wrapped(label, strips[0].width, 10, 4, bold=True) for label in topics["label"]]
    starts = range(0, len(topics), columns)
    heads = np.array([max(map(len, headings[at : at + columns])) for at in starts]) * 10 * LEADING
    most = min(5 if len(starts) <= 4 else 4, max(map(len, words.values())))
    bar = np.clip((sheet.room - (heads + _GAP).sum()) / len(starts) / most, 12.5, 22)
    bottoms = (heads + _GAP + most * bar).cumsum() - _GAP + 3
    tops = sheet.body(bottoms[-1]).top + bottoms - most * bar
    for number, (id, heading) in enumerate(zip(topics["topic_id"], headings, strict=True)):
        top, strip = tops[number // columns], strips[number % columns]
        sheet.write(strip.left, top - 3 - 5 * LEADING * len(heading), heading, 10, bold=True)
        shown = words[id].head(most).sort_values("reviews", ascending=False, kind="stable")
        _keyword_bars(sheet, strip._replace(top=top, bottom=top + len(shown) * bar), shown)
    first = named(words[topics["topic_id"].iloc[0]]["keyword"])
    sheet.alt = f"Bars of each topic's keywords: {named(topics['label'][:1])} has {first}."
    return sheet


def _keyword_bars(sheet: Sheet, box: Box, words: pd.DataFrame) -> None:
    counts, bar = words["reviews"].to_numpy(), box.height / len(words)
    tops = box.top + bar * np.arange(len(counts))
    ends = box.left + box.width * counts / counts.max()
    sheet.boxes(np.c_[0 * tops + box.left, tops, ends, tops + bar - 1], tint(AMOUNT, 0.2))
    for word, count, y in zip(words["keyword"], counts, tops + (bar - 1) / 2, strict=True):
        taken = sheet.write(box.right - 3, y, f"{count:,}", 8.5, MUTED, RIGHT)
        sheet.write(box.left + 3, y, wrapped(word, box.width - taken - 10, SMALL, 1), SMALL)


def word_clouds(findings: Findings, title: str) -> Drawing:
    """The words that set five-star and one-star reviews apart, in titles and in texts."""
    words = findings.ratings.words
    if words.empty:
        raise NothingToDraw("It takes five-star or one-star reviews that have words in common.")
    guide = "A word is large when it is common at one end of the ratings and rare at the other."
    sheet = Sheet(title, guide, [source(findings)])
    fields = [field for field in ("title", "text") if (words["field"] == field).any()]
    boxes = iter(panels(sheet.body(), 2, len(fields), (12, 10)))
    for field in fields:
        for stars, name in ((5, "Five-star"), (1, "One-star")):
            box, colour = next(boxes), STARS[stars]
            cloud = words[(words["field"] == field) & (words["stars"] == stars)]
            cloud = cloud.nlargest(_CLOUD_WORDS // len(fields), "weight")
            sheet.boxes(box, tint(colour, 0.05))
            sheet.write(box.left + 7, box.top + 11, f"{name} {field}s", 10, bold=True)
            inside = Box(box.left + 3, box.top + 20, box.right - 3, box.bottom - 3)
            if cloud.empty:
                sheet.write(box.left + 7, inside.top + 8, "No word stands out.", 10, MUTED)
            else:
                word_cloud(
                    sheet, inside, cloud["word"].tolist(), cloud["weight"].to_numpy(), colour
                )
    ranked = words.sort_values("weight", ascending=False, kind="stable").drop_duplicates("word")
    five, one = (named(ranked["word"][ranked["stars"] == stars]) for stars in (5, 1))
    sheet.alt = f"Word clouds: five-star reviews say {five}, and one-star reviews say {one}."
    return sheet


def word_parts(words: pd.DataFrame, topics: pd.DataFrame, polarity: str) -> Drawing:
    """A text's words, a row each, against `topics`, each with a `label` and a `probability`."""
    guide = "The mean probability of the topic, over the short stretches that hold the word."
    sheet = Sheet(f"Each word's part. Polarity: {polarity}", guide, [])
    rows, head = Rows(words.index, 18 * len(words), widest=160), 44
    body = sheet.body(rows.height + head)
    middles = rows.draw(sheet, body._replace(top=body.top + head), is_striped=False)
    columns = panels(body._replace(left=body.left + rows.indent), len(topics), 1, (2, 0))
    for box, topic, parts in zip(columns, topics.itertuples(), words.to_numpy().T, strict=True):
        x, lines = (box.left + box.right) / 2, wrapped(topic.label, box.width - 6, 10, bold=True)
        sheet.write(x, box.top + 26 - 6 * len(lines), lines, 10, anchor=CENTRE, bold=True)
        sheet.write(
            x, box.top + 34, f"{topic.probability:.0%} for the whole text", 10, MUTED, CENTRE
        )
        for part, y, half in zip(parts, middles, rows.heights / 2 - 0.5, strict=True):
            sheet.boxes((box.left, y - half, box.right, y + half), tint(AMOUNT, 0.05 + part))
            sheet.write(x, y, f"{part:.2f}", 10, PAPER if part > 0.55 else INK, CENTRE)
    sheet.alt = f"A heatmap of each word's part in {named(topics['label'])}."
    return sheet
