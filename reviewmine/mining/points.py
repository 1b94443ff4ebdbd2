"""Points: specific faults and merits, each a subtopic named by a reviewer's own short statement."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from reviewmine.encoders import Vectors
from reviewmine.ids import new_id
from reviewmine.mining.gathering import as_statement, gather, surest
from reviewmine.mining.topic_model import Point, Rows, Sentences, TopicModel
from reviewmine.mining.words import Vocabulary, distinctive_phrases

_MOST, _WANTED = 5, 3  # Points for one side of a topic.
_FEWEST_REVIEWS = 2
_FEWEST_TO_FILL = 5  # With this many reviews on a side, single voices make up the points wanted.
_DOUBT = 0.12  # For each star beyond three.
_PLAINLY = 0.45  # The polarity that a statement needs.
_KEYWORDS = 5
_ID_WORDS = 6
_SIGNS = {"complaint": -1, "praise": 1}


@dataclass(frozen=True)
class Opinions:
    """Distinct sentences, each with its `polarity` when read alone, or 0 if it takes no side."""

    sentences: Sentences
    polarity: Vectors

    def agreement(self, side: str) -> Vectors:
        """How plainly each sentence is on a side, from 0 to 1."""
        return np.maximum(0, _SIGNS[side] * self.polarity)

    def only(self, among: np.ndarray) -> Opinions:
        """Return the same, with the sentences that are not `among` those taking no side."""
        return replace(self, polarity=self.polarity * among)


@dataclass(frozen=True)
class Standing:
    """How much each distinct sentence counts, and how well it would head a point."""

    reviews: Rows
    merits: Vectors
    """As a statement that stands alone, from 0 to 1."""
    stars: Vectors
    """The mean of its reviews, or NaN. If they speak against its side, it may be misread."""


def stated(
    points: Sequence[Point],
    opinions: Opinions,
    model: TopicModel,
    embed: Callable[[list[str]], Vectors],
) -> tuple[Rows, Vectors]:
    """Return the point that each sentence makes, or -1, and the log-odds that it does."""
    found, sureness = np.full(len(opinions.polarity), -1), np.zeros(len(opinions.polarity))
    for side in _SIGNS:
        if own := [k for k, it in enumerate(points) if it.side == side]:
            texts = [points[k].head for k in own]
            seeds = Sentences(texts, vectors := embed(texts), vectors)
            seed, odds = surest(opinions.sentences, opinions.agreement(side), seeds, model)
            says = seed >= 0
            found[says], sureness[says] = np.array(own)[seed[says]], odds[says]
    return found, sureness


def find_points(
    opinions: Opinions,
    topic: np.ndarray,
    standing: Standing,
    earlier: Mapping[tuple[str, str], list[int]],
    model: TopicModel,
    banned: Collection[str],
) -> Iterator[Point]:
    """Yield the commonest points of each side of each topic, as yet without ids and keywords.

    Each sentence has a `topic` id or "". The sizes of `earlier` points are given by topic and side.
    """
    reviews = standing.reviews
    for side in _SIGNS:
        agreement = opinions.agreement(side)
        voices = pd.Series(reviews * (agreement > 0)).groupby(topic).sum()
        sizes = {id: [*earlier.get((id, side), [])] for id in voices.index}
        against = np.nan_to_num(_SIGNS[side] * (3 - standing.stars)).clip(min=0)
        merit = standing.merits * agreement**0.4 * (1 - _DOUBT * against) * (topic != "")
        merit[agreement < _PLAINLY] = 0
        for group in gather(opinions.sentences, agreement, reviews, merit, model, banned):
            size, parent = int(reviews[group.rows].sum()), _commonest(topic[group.rows])
            is_wanted = parent and voices[parent] + sum(sizes[parent]) >= _FEWEST_TO_FILL
            room = _MOST if size >= _FEWEST_REVIEWS else _WANTED if is_wanted else 0
            if parent and sum(other >= size for other in sizes[parent]) < room:
                sizes[parent].append(size)
                head = opinions.sentences.texts[group.head]
                yield Point("", as_statement(head), [], parent, side, head)


def _commonest(topics: np.ndarray) -> str:
    """The topic that most of these sentences are in, or "" if most have none."""
    ids, counts = np.unique(topics[topics != ""], return_counts=True)
    return ids[counts.argmax()] if 2 * counts.sum() >= max(1, len(topics)) else ""


def commonest_by_point(point: Rows, topic: np.ndarray, points: int) -> list[str]:
    """Return the topic that most sentences of each point are in, or "" if most have none."""
    return [_commonest(topic[point == k]) for k in range(points)]


def described(
    points: Sequence[Point],
    point: Rows,
    texts: list[str],
    vocabulary: Vocabulary,
    taken: Collection[str],
) -> list[Point]:
    """Give each point an id that is not `taken`, and keywords from the texts that make it."""
    members = {
        str(k): [texts[row] for row in np.flatnonzero(point == k)] for k in range(len(points))
    }
    keywords = distinctive_phrases(members, vocabulary, _KEYWORDS).values()
    named, taken = [], set(taken)
    for it, its_keywords in zip(points, keywords, strict=True):
        taken.add(id := new_id(" ".join(it.label.split()[:_ID_WORDS])[:60], taken))
        named.append(replace(it, id=id, keywords=its_keywords))
    return named
