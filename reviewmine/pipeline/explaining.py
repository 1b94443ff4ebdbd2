"""Why a text gets the topic that it gets."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit

from reviewmine.errors import InputError, OutputError
from reviewmine.ids import GENERAL_ID
from reviewmine.mining.points import Opinions, stated
from reviewmine.mining.topic_model import (
    NO_TOPIC,
    WHOLE_PRODUCT,
    Placement,
    subtopics_within,
    weigh,
)
from reviewmine.pipeline.fast_half import Edited

MOST_WORDS = 500
_WINDOW = 4
_COLUMNS = 3
_FAINT = 0.05  # A topic this unlikely, for the text and for each word, gets no column.


@dataclass(frozen=True)
class Explanation:
    """A text's topics and polarity, and each word's part."""

    topics: pd.DataFrame
    """`topic_id`, `label` and `probability`, likeliest first. The empty id is no topic."""
    polarity: float
    side: str
    words: pd.DataFrame
    """For each word and each of the likeliest topics, the mean over the windows that hold it."""

    def draw(self, path: Path) -> None:
        """Write `words` as a PNG or an SVG."""
        from reviewmine.report.figures import Chart, word_parts

        topics = self.topics.set_index("topic_id").loc[self.words.columns]
        drawing = word_parts(self.words, topics, f"{self.polarity:+.2f} ({self.side})")
        Chart("explanation", drawing.title, drawing).save(path)


def explain(
    edited: Edited, text: str, figure: Path | None, split: Callable[[str], list[str]]
) -> Explanation:
    """Weigh a text's sentences, and each stretch of a few words, against the user's topics.

    It is `split` as reviews are, since one vector for two subjects may lie near neither.
    """
    text = text.encode(errors="replace").decode()
    words = text.split()
    if not 0 < len(words) <= MOST_WORDS:
        raise InputError(f"Give a text of 1 to {MOST_WORDS} words; this one has {len(words):,}.")
    if figure and figure.suffix.lower() not in (".png", ".svg"):
        raise OutputError(f"A figure is a .png or an .svg file, which {figure} is not.")
    # Windows overhang the ends, so that every word is in as many of them.
    spans = [slice(max(0, end - _WINDOW), end) for end in range(1, len(words) + _WINDOW)]
    windows, clauses = [" ".join(words[span]) for span in spans], split(text) or [text]
    sentences = edited.models.sentences([text, *clauses, *windows])
    each = np.arange(len(sentences.texts))
    scores, opinions = edited.models.scores(sentences, each, each)
    probabilities = _probabilities(edited, opinions)
    of_clauses, of_windows = probabilities[1 : -len(windows)], probabilities[-len(windows) :]
    whole = of_clauses.apply(np.average, weights=list(map(len, clauses)))
    whole = whole.sort_values(ascending=False, kind="stable")
    parts = of_windows.rolling(_WINDOW).mean().iloc[_WINDOW - 1 :].set_axis(words)
    # A stretch such as "after a week" reads as a verdict, which says nothing of the whole text.
    strongest = parts.max().mask(parts.columns == GENERAL_ID, 0)
    claims = (whole + strongest).drop("").nlargest(_COLUMNS)
    likeliest = claims.index[: max(1, (claims >= _FAINT).sum())]
    special = {"": "No topic", GENERAL_ID: "The product as a whole"}
    explanation = Explanation(
        topics=pd.DataFrame(
            [(id, special.get(id) or edited.label(id), p) for id, p in whole.items()],
            columns=["topic_id", "label", "probability"],
        ),
        polarity=float(scores["polarity"][0]),
        side=str(scores["side"][0]),
        words=parts[likeliest].clip(lower=0).round(4),
    )
    if figure:
        explanation.draw(figure)
    return explanation


def _probabilities(edited: Edited, opinions: Opinions) -> pd.DataFrame:
    """Return a row for each sentence, and a column for each of the user's topic ids."""
    model, points = edited.topics.model, edited.topics.points
    weighed = weigh(model, opinions.sentences)
    # A sentence that makes a point belongs with it, as surely as it makes it.
    point, odds = stated(points, opinions, model, edited.models.embed)
    makes_it = np.where(point >= 0, expit(odds), 0)
    homes = np.array([*(edited.mapping.homes[it.id][0] for it in points), ""], object)[point]
    shares = weighed.probabilities() * (1 - makes_it[:, None])
    parts = [pd.Series(makes_it, [np.arange(len(shares)), homes])]
    for column, position in enumerate([*range(len(model.centres)), WHOLE_PRODUCT, NO_TOPIC]):
        topic = np.full(len(shares), position)
        placed = Placement(topic, subtopics_within(model, weighed.subjects, topic))
        home = edited.homes(*edited.topics.ids(placed))[:, 0]
        parts.append(pd.Series(shares[:, column], [np.arange(len(shares)), home]))
    return pd.concat(parts).groupby(level=[0, 1]).sum().unstack(fill_value=0.0)
