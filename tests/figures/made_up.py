"""Invented findings of any size, made without a model, and a measure of a chart's texts."""

from functools import cache

import numpy as np
import pandas as pd
from matplotlib.backends.backend_agg import FigureCanvasAgg

from reviewmine.encoders import unit
from reviewmine.insights.findings import Questions, find

SPLIT = "2025-07-01"
_WORDS = "lid cord spout warranty whistle temperature subscription WWW limescale switch".split()  # noqa: SIM905


def label(number, words):
    """A label of so many words, which starts with the topic's number."""
    return " ".join([f"T{number}", *(_WORDS[(number + step) % 10] for step in range(words - 1))])


def _reviews(count, products, rng):
    names = [
        f"Kettle {number}" + " with a very long name" * (number % 3) for number in range(products)
    ]
    reviews = pd.DataFrame(
        {
            "review_id": [f"R{number}" for number in range(count)],
            "product": rng.choice(names, count),
            "stars": rng.choice([1.0, 2, 3, 4, 5], count, p=[0.25, 0.1, 0.1, 0.15, 0.4]),
            "date": (np.datetime64("2024-07-01") + rng.integers(0, 730, count)).astype(str),
            "text": ["word " * length for length in rng.integers(1, 120, count)],
        }
    )
    blanks = dict.fromkeys(["variant", "title", "skipped", "segment", "sort"], "")
    return reviews.assign(**blanks, weight=1.0, helpful=np.nan, verified=pd.NA, capped=False)


def _sentences(reviews, topics, rng):
    """Three for each review. The first topic is criticised from SPLIT on, but not in Kettle 0."""
    said = reviews.loc[reviews.index.repeat(3)].reset_index(drop=True)
    odds = 1 / np.arange(3, topics + 3)
    topic = rng.choice(topics, len(said), p=odds / odds.sum())
    polarity = np.tanh(rng.normal((said["stars"] - 3) / 2 + np.sin(topic)))
    is_faulty = (said["date"] >= SPLIT) & (said["product"] != "Kettle 0")
    polarity = np.where(topic == 0, np.where(is_faulty, -0.9, 0.9), polarity)
    mood = np.char.add(
        np.where(said["stars"] > 3, "lovely", "broken"), rng.choice(_WORDS, len(said))
    )
    places = rng.normal(size=(topics, 2))[topic] + rng.normal(0, 0.2, (len(said), 2))
    sentences = pd.DataFrame(
        {
            "review_id": said["review_id"],
            "field": rng.choice(["title", "text"], len(said)),
            "text": np.char.add(np.char.add(mood, " "), rng.choice(_WORDS, len(said))),
            "topic_id": [f"t{number}" for number in topic],
            "side": np.where(polarity > 0, "praise", "complaint"),
            "subjectivity": rng.uniform(0.2, 0.6, topics)[topic],
            "x": places[:, 0],
            "y": places[:, 1],
        }
    )
    rest = {"polarity": polarity, "textblob_polarity": polarity / 4, "subtopic_id": ""}
    rest |= {"flag": "", "request": "", "rivals": ""}
    return sentences.assign(**rest), topic


@cache
def made_up(
    topics=3,
    words=2,
    products=3,
    reviews=1500,
    labels=(),
    change=None,
    split_at=SPLIT,
    unplaced=False,
):
    """Findings that allow every figure, unless `change`, a function of the reviews, spoils them."""
    rng = np.random.default_rng(topics)
    table = _reviews(reviews, products, rng)
    sentences, topic = _sentences(table, topics, rng)
    if unplaced:
        sentences = sentences.assign(topic_id="")
    names = [*labels, *(label(number, words) for number in range(len(labels), topics))]
    descriptions = {f"t{n}": (name, ", ".join(_WORDS[n % 5 :][:5])) for n, name in enumerate(names)}
    subjects = unit(rng.normal(size=(topics, 12)))
    asked = Questions(focus="Kettle 0" if products > 1 else None, split_at=split_at)
    return find(change(table) if change else table, sentences, descriptions, subjects, topic, asked)


def faults(chart):
    """The texts that overlap or leave the figure, as Matplotlib measures them."""
    figure = chart.figure
    figure.set_dpi(288)  # At a low resolution, hinting would widen small type.
    renderer = FigureCanvasAgg(figure).get_renderer()
    texts = figure.axes[0].texts
    boxes = np.array([text.get_window_extent(renderer).extents for text in texts])
    outside = (boxes[:, :2] < 0).any(axis=1) | (boxes[:, 2:] > figure.bbox.size).any(axis=1)
    meet = (boxes[:, None, :2] < boxes[:, 2:]).all(axis=2)
    names = np.array([text.get_text() for text in texts])
    return [*names[outside], *map(tuple, names[np.argwhere(np.triu(meet & meet.T, 1))])]
