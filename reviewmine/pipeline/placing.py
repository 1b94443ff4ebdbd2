"""Give each distinct sentence its topic and subtopic, and find the points that they make."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from reviewmine.encoders import Vectors
from reviewmine.ids import GENERAL_ID
from reviewmine.mining.points import Opinions, described, find_points, rehung, stated
from reviewmine.mining.topic_model import Mask, Point, Rows, Topics, assign
from reviewmine.mining.words import Vocabulary
from reviewmine.pipeline.carrying_over import Carry
from reviewmine.pipeline.models import Models
from reviewmine.settings import Settings

_FEWEST_IN_SUBTOPIC = 3


@dataclass(frozen=True)
class Homes:
    """The ids of each distinct sentence's topic and subtopic."""

    topic: np.ndarray
    subtopic: np.ndarray

    @property
    def specific(self) -> np.ndarray:
        """The topics, with "" for verdicts on the whole product too."""
        return np.where(self.topic == GENERAL_ID, "", self.topic)

    def move(self, points: Sequence[Point], point: Rows) -> None:
        """Put each sentence that makes one of the points under it."""
        rows = np.flatnonzero(point >= 0)
        self.topic[rows] = [points[k].parent for k in point[rows]]
        self.subtopic[rows] = [points[k].id for k in point[rows]]


def homes_in(topics: Topics, opinions: Opinions, models: Models) -> Homes:
    """Place sentences in the nearest topic and subtopic, unless they make one of its points."""
    homes = Homes(*topics.ids(assign(topics.model, opinions.sentences)))
    homes.move(topics.points, stated(topics.points, opinions, topics.model, models.embed)[0])
    return homes


def with_carried_points(
    topics: Topics, homes: Homes, opinions: Opinions, carry: Carry, models: Models
) -> Topics:
    """Add the points that the user has edited to a fresh fit, and move their sentences."""

    def made(points: list[Point]) -> Rows:
        return stated(points, opinions, topics.model, models.embed)[0]

    points = rehung(carry.points, made(carry.points), homes.specific)
    homes.move(points, made(points))
    retired = [id for id in topics.retired if id not in {point.id for point in points}]
    return replace(topics, points=points, retired=retired)


def with_new_points(
    topics: Topics,
    homes: Homes,
    opinions: Opinions,
    reviews: Vectors,
    merits: Vectors,
    is_new: Mask,
    carry: Carry,
    models: Models,
    settings: Settings,
) -> Topics:
    """Add the points that new sentences make, and move their sentences.

    They take none from a point or from a subtopic that the user has edited. Each sentence is in
    so many `reviews`, and has `merits` as a label.
    """
    model, subtopic = topics.model, pd.Series(homes.subtopic)
    sizes, earlier = pd.Series(reviews).groupby(subtopic).sum(), dict[tuple[str, str], list[int]]()
    for it in topics.points:
        earlier.setdefault((it.parent, it.side), []).append(sizes.get(it.id, 0))
    is_held = subtopic.isin(carry.edited | {it.id for it in topics.points}).to_numpy()
    free, banned = opinions.only(is_new & ~is_held), settings.stop_words
    found = list(find_points(free, homes.specific, reviews, merits, earlier, model, banned))
    point = stated(found, free, model, models.embed)[0]

    spent = _spent(subtopic, point >= 0) - carry.reserved
    topics = _without(topics, spent)
    if len(rows := np.flatnonzero(subtopic.isin(spent))):
        homes.subtopic[rows] = topics.ids(assign(topics.model, opinions.sentences.take(rows)))[1]
    vocabulary, taken = Vocabulary(model.language, model.names, banned), {*topics.parents()}
    found = described(found, point, opinions.sentences.texts, vocabulary, taken | carry.reserved)
    homes.move(found, point)
    return replace(topics, points=topics.points + [found[k] for k in np.unique(point[point >= 0])])


def _spent(subtopic: pd.Series, claimed: Mask) -> set[str]:
    """The subtopics that points leave too little of."""
    counts = pd.Series(~claimed).groupby(subtopic).agg(["sum", "size"])
    is_spent = counts["sum"] < (counts["size"] / 2).clip(lower=_FEWEST_IN_SUBTOPIC)
    return set(counts.index[is_spent & (counts["sum"] < counts["size"])]) - {""}


def _without(topics: Topics, ids: set[str]) -> Topics:
    kept, model = [k for k, it in enumerate(topics.subtopics) if it.id not in ids], topics.model
    model = replace(model, leaves=model.leaves[kept], parents=model.parents[kept])
    return replace(topics, model=model, subtopics=[topics.subtopics[k] for k in kept])
