"""Give each distinct sentence its topic and subtopic, and find the points that they make."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from reviewmine.ids import GENERAL_ID
from reviewmine.mining.points import (
    Opinions,
    Standing,
    commonest_by_point,
    described,
    find_points,
    stated,
)
from reviewmine.mining.topic_model import FEWEST_IN_SUBTOPIC, Mask, Point, Rows, Topics, assign
from reviewmine.mining.words import Vocabulary
from reviewmine.pipeline.carrying_over import Carry
from reviewmine.pipeline.models import Models
from reviewmine.settings import Settings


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


@dataclass(frozen=True)
class Earlier:
    """The `sentences` of the run that is added to, and which distinct ones began `added` topics."""

    sentences: pd.DataFrame
    added: list[str]
    is_sign: Mask


def homes_in(topics: Topics, opinions: Opinions, models: Models) -> Homes:
    """Place sentences in the nearest topic and subtopic, unless they make one of its points."""
    homes = _nearest(topics, opinions)
    homes.move(topics.points, stated(topics.points, opinions, topics.model, models.embed)[0])
    return homes


def afresh(
    topics: Topics, opinions: Opinions, carry: Carry, models: Models
) -> tuple[Topics, Homes]:
    """Place sentences in a fresh fit, to which the points that the user has edited are added."""
    homes, points = _nearest(topics, opinions), carry.points
    point = stated(points, opinions, topics.model, models.embed)[0]
    parents = commonest_by_point(
        np.where(homes.specific == "", -1, point), homes.topic, len(points)
    )
    points = [replace(it, parent=to) for it, to in zip(points, parents, strict=True) if to]
    homes.move(points, stated(points, opinions, topics.model, models.embed)[0])
    retired = [id for id in topics.retired if id not in {it.id for it in points}]
    return replace(topics, points=points, retired=retired), homes


def beside(
    earlier: Earlier, topics: Topics, opinions: Opinions, models: Models
) -> tuple[Topics, Homes, Mask]:
    """Place sentences in the topics of a run, and return which are new to them.

    Earlier sentences stay, but for the first signs of a new topic, which take their points along.
    """
    homes, points = _nearest(topics, opinions), topics.points
    point = stated(points, opinions, topics.model, models.embed)[0]
    leaving = earlier.is_sign & np.isin(homes.topic, earlier.added)
    parents = commonest_by_point(point, np.where(leaving, homes.topic, ""), len(points))
    points = [replace(it, parent=to or it.parent) for it, to in zip(points, parents, strict=True)]
    homes.move(points, np.where(leaving & (np.array([*parents, ""])[point] == ""), -1, point))
    before = earlier.sentences.drop_duplicates("text").set_index("text")
    before = before.reindex(opinions.sentences.texts)
    stays = before["topic_id"].notna().to_numpy() & ~leaving
    homes.topic[stays] = before["topic_id"][stays]
    homes.subtopic[stays] = before["subtopic_id"][stays]
    homes.move(points, pd.Index([it.id for it in points]).get_indexer(homes.subtopic))
    return replace(topics, points=points), homes, ~stays


def _nearest(topics: Topics, opinions: Opinions) -> Homes:
    return Homes(*topics.ids(assign(topics.model, opinions.sentences)))


def with_new_points(
    topics: Topics,
    homes: Homes,
    opinions: Opinions,
    standing: Standing,
    is_new: Mask,
    carry: Carry,
    models: Models,
    settings: Settings,
) -> Topics:
    """Add the points that new sentences make, and move their sentences.

    They take none from a point or from a subtopic that the user has edited.
    """
    model, subtopic = topics.model, pd.Series(homes.subtopic)
    sizes = pd.Series(standing.reviews).groupby(subtopic).sum()
    earlier: dict[tuple[str, str], list[int]] = {}
    for it in topics.points:
        earlier.setdefault((it.parent, it.side), []).append(sizes.get(it.id, 0))
    is_held = subtopic.isin(carry.edited | {it.id for it in topics.points}).to_numpy()
    free, banned = opinions.only(is_new & ~is_held), settings.stop_words
    found = list(find_points(free, homes.specific, standing, earlier, model, banned))
    point = stated(found, free, model, models.embed)[0]
    emptied = set(homes.topic) - set(homes.topic[point < 0]) - {it.parent for it in found}
    # A topic that was found stays.
    point[pd.Series(homes.topic).isin(emptied - {"", GENERAL_ID})] = -1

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
    is_spent = counts["sum"] < (counts["size"] / 2).clip(lower=FEWEST_IN_SUBTOPIC)
    return set(counts.index[is_spent & (counts["sum"] < counts["size"])]) - {""}


def _without(topics: Topics, ids: set[str]) -> Topics:
    kept, model = [k for k, it in enumerate(topics.subtopics) if it.id not in ids], topics.model
    model = replace(model, leaves=model.leaves[kept], parents=model.parents[kept])
    return replace(topics, model=model, subtopics=[topics.subtopics[k] for k in kept])
