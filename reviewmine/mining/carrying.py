"""Topics that exist before a fit: the user's own, an earlier fit's, or those of a shared file."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import bdtrc

from reviewmine.encoders import Vectors, unit
from reviewmine.mining.themes import Evidence, Theme, grouped
from reviewmine.mining.topic_model import Mask, TopicModel

NEAR_EXAMPLES = 0.45
"""The least cosine between a topic that is known by its examples and a sentence in it."""

_SAME_TOPIC = 0.5
_SAME_LEAF = 0.75
_FEWEST = 3
_FEWEST_NEW = 5


@dataclass(frozen=True)
class Given:
    """A topic or subtopic that is known by the vectors of some of its sentences."""

    id: str
    label: str
    vectors: Vectors
    is_topic: bool = True
    wanted: bool = True
    """Whether to look for its sentences if no topic that is found matches it."""


def centre_from_examples(examples: Vectors, subjects: Vectors) -> Vectors:
    """Move the mean of a few examples toward the sentences that are nearest to it."""
    centre = unit(examples.sum(axis=0))
    cosines = subjects @ centre
    nearest = np.argsort(-cosines, kind="stable")[:10]
    nearest = nearest[cosines[nearest] >= NEAR_EXAMPLES]
    return unit(2 * examples.sum(axis=0) + subjects[nearest].sum(axis=0))


def adopt(
    themes: list[Theme], given: Sequence[Given], centres: Vectors, evidence: Evidence, grow: bool
) -> list[Theme]:
    """Give each theme the id of the given topic that means the same, closest pairs first.

    With `grow`, a wanted topic takes further themes that are like it or, if it has none, the
    sentences that are near it.
    """
    if not given:
        return themes
    found = np.array([evidence.centre(t.rows) for t in themes]).reshape(-1, centres.shape[1])
    cosines = found @ centres.T
    homes: dict[int, Theme] = {}
    joined = set()
    for flat in np.argsort(-cosines, axis=None, kind="stable"):
        t, g = map(int, np.unravel_index(flat, cosines.shape))
        if cosines[t, g] < _SAME_TOPIC or themes[t].id or t in joined:
            continue
        if g not in homes:
            homes[g], themes[t].id = themes[t], given[g].id
        elif grow and given[g].wanted and g == cosines[t].argmax():
            homes[g].rows = np.r_[homes[g].rows, themes[t].rows]
            joined.add(t)
    themes = [theme for t, theme in enumerate(themes) if t not in joined]
    for g, topic in enumerate(given):
        if grow and topic.wanted and g not in homes:
            near = evidence.worded & (evidence.subjects @ centres[g] >= NEAR_EXAMPLES)
            if near.sum() >= _FEWEST:
                for theme in themes:
                    theme.rows = theme.rows[~near[theme.rows]]
                themes.append(Theme(np.flatnonzero(near), id=topic.id))
    return [theme for theme in themes if len(theme.rows)]


def new_themes(model: TopicModel, evidence: Evidence, is_new: Mask) -> list[Theme]:
    """Return the themes that the added sentences bring: unlike the model's, and rare before."""
    leaves = []
    for rows in evidence.leaves():
        centre, new = evidence.centre(rows), int(is_new[rows].sum())
        nearest_topic = (model.centres @ centre).max(initial=0)
        is_sudden = bdtrc(new - 1, len(rows), is_new.mean()) < 1e-3
        if (
            new >= max(_FEWEST_NEW, 0.75 * len(rows))
            and unlike(centre, model.leaves)
            and nearest_topic < (_SAME_LEAF if is_sudden else _SAME_TOPIC)
            and (is_sudden or is_new.mean() > 0.5)
        ):
            leaves.append(rows[is_new[rows]])
    return grouped(leaves, evidence)


def unlike(leaf: Vectors, others: Vectors) -> bool:
    """Whether a leaf differs from all the others."""
    return bool((others @ leaf).max(initial=0) < _SAME_LEAF)
