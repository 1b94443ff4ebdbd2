"""Topics that exist before a fit: the user's own, an earlier fit's, or those of a shared file."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from reviewmine.encoders import Vectors
from reviewmine.mining.evidence import Evidence
from reviewmine.mining.examples import NEAR_EXAMPLES
from reviewmine.mining.themes import Theme

_SAME_TOPIC = 0.5
_EACH_OTHERS = 0.4  # This cosine is enough between two that are nearest to each other.
_SAME_LEAF = 0.62
_FEWEST = 3


@dataclass(frozen=True)
class Given:
    """A topic or subtopic that is known by the vectors of some of its sentences."""

    id: str
    label: str
    vectors: Vectors
    is_topic: bool = True
    wanted: bool = True
    """Whether to look for its sentences if no topic that is found matches it."""
    yields: bool = False
    """Whether it may have only a theme that none of the others matches."""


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
    best = np.maximum(cosines.max(axis=0, initial=0), cosines.max(axis=1, keepdims=True))
    pairs = np.argwhere(cosines >= np.clip(best, _EACH_OTHERS, _SAME_TOPIC)).tolist()
    homes: dict[int, Theme] = {}
    joined = set()
    for t, g in sorted(pairs, key=lambda pair: (given[pair[1]].yields, -cosines[*pair])):
        if themes[t].id or t in joined:
            continue
        if g not in homes:
            homes[g], themes[t].id = themes[t], given[g].id
        elif grow and given[g].wanted and g == cosines[t].argmax():
            homes[g].rows = np.r_[homes[g].rows, themes[t].rows]
            joined.add(t)
    themes = [theme for t, theme in enumerate(themes) if t not in joined]
    for g, topic in enumerate(given):
        if grow and topic.wanted and not topic.yields and g not in homes:
            near = evidence.worded & (evidence.subjects @ centres[g] >= NEAR_EXAMPLES)
            if near.sum() >= _FEWEST:
                for theme in themes:
                    theme.rows = theme.rows[~near[theme.rows]]
                themes.append(Theme(np.flatnonzero(near), id=topic.id))
    return [theme for theme in themes if len(theme.rows)]


def unlike(leaf: Vectors, others: Vectors) -> bool:
    """Whether a leaf differs from all the others."""
    return bool((others @ leaf).max(initial=0) < _SAME_LEAF)
