"""Themes that added reviews bring: groups of like sentences that the earlier reviews lack.

The sentences are joined into a tree without regard to which are new. A branch in which the added
reviews are far commoner than chance allows is a new theme.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np
from scipy.cluster.hierarchy import linkage
from scipy.special import bdtrc

from reviewmine.encoders import Vectors, text_key, unit
from reviewmine.mining.topic_model import (
    Mask,
    Rows,
    Sentences,
    TopicModel,
    has_subject,
    kind_probabilities,
    specificity,
)
from reviewmine.mining.words import Vocabulary

_MOST_SENTENCES = 8000  # The tree needs the distance of every pair.
_CHANCE = 1e-3
_MOSTLY = 0.8
_SPECIFIC = 0.5  # Under this, a group holds verdicts and asides.

# Cosines.
_COHERENT = 0.2  # Mean between the sentences of a theme.
_ONE_THEME = 0.4  # From here, two new branches are one theme.
_KNOWN = 0.7  # From here, a theme is more of a topic that exists.
_UNHEARD = 0.3  # Under this to every topic and subtopic, a theme needs no test against chance,
_FEWEST_UNHEARD = 10  # if this many reviews have it and no earlier one does.


@dataclass(frozen=True)
class Mentions:
    """Each use of a sentence in a review."""

    sentence: Rows
    review: Rows
    is_added: Mask


@dataclass(frozen=True)
class _Candidate:
    """A branch that could be a new theme."""

    rows: set[int]
    centre: Vectors
    chance: float


def new_themes(model: TopicModel, sentences: Sentences, mentions: Mentions, fewest: int) -> Rows:
    """Return the number of each sentence's new theme, or -1. Earlier sentences are in none.

    A theme is in at least `fewest` added reviews.
    """
    themes = np.full(len(sentences.texts), -1)
    is_new = np.ones(len(themes), bool)
    is_new[mentions.sentence[~mentions.is_added]] = False
    rows = _sample(model, sentences.texts, is_new)
    if is_new[rows].sum() < 2:
        return themes
    sample = sentences.take(rows)
    subjects = model.lens.subjects(sample.vectors)
    specific = specificity(kind_probabilities(sample.judged, model.judged_lens, model.kinds))
    position = np.full(len(themes), -1)
    position[rows] = range(len(rows))
    used = position[mentions.sentence] >= 0
    mentions = Mentions(
        position[mentions.sentence][used], mentions.review[used], mentions.is_added[used]
    )
    found = []
    for branch in _branches(subjects):
        if is_new[rows[branch]].mean() > 0.5 and specific[branch].mean() >= _SPECIFIC:
            centre = unit(subjects[branch].sum(axis=0))
            chance = _chance(branch, centre, model, mentions, fewest)
            found += [_Candidate(set(rows[branch]), centre, chance)] if chance < 1 else []
    for number, members in enumerate(_chosen(found)):
        themes[list(members)] = number
    return np.where(is_new, themes, -1)


def _chosen(found: list[_Candidate]) -> list[set[int]]:
    """Return the sentences of each theme. Of branches that overlap, the least likely wins."""
    themes: list[_Candidate] = []
    for branch in sorted(found, key=lambda each: (each.chance, -len(each.rows))):
        if all(branch.rows.isdisjoint(t.rows) for t in themes) and not _is_two(branch, found):
            if like := next((t for t in themes if t.centre @ branch.centre >= _ONE_THEME), None):
                like.rows.update(branch.rows)
            else:
                themes.append(replace(branch, rows=set(branch.rows)))
    return [theme.rows for theme in themes]


def _is_two(branch: _Candidate, found: list[_Candidate]) -> bool:
    """Whether a branch is mostly two others, which have little in common but being new."""
    parts = [each for each in found if each.rows < branch.rows]
    return any(
        len(one.rows) + len(other.rows) >= _MOSTLY * len(branch.rows)
        and one.centre @ other.centre < _ONE_THEME
        and one.rows.isdisjoint(other.rows)
        for one, other in combinations(parts, 2)
    )


def _sample(model: TopicModel, texts: list[str], is_new: Mask) -> Rows:
    """Return sentences that have a subject. The new ones get up to half of the places."""
    order = np.argsort([text_key(text) for text in texts])
    first = order[is_new[order]][: _MOST_SENTENCES // 2]
    rows = np.r_[first, order[~np.isin(order, first)]][:_MOST_SENTENCES]
    vocabulary = Vocabulary(model.language, model.names)
    return rows[has_subject([texts[i] for i in rows], vocabulary, model.language)]


def _branches(subjects: Vectors) -> Iterator[list[int]]:
    """Yield the members of each coherent branch of the average-linkage tree."""
    count = len(subjects)
    distances, at = np.empty(count * (count - 1) // 2), 0
    for start in range(0, count, 512):
        for row, cosines in enumerate(subjects[start : start + 512] @ subjects.T, start):
            distances[at : at + count - row - 1] = np.sqrt(np.maximum(0, 1 - cosines[row + 1 :]))
            at += count - row - 1
    members = {row: [row] for row in range(count)}
    sums = dict(enumerate(subjects))
    for node, (left, right) in enumerate(linkage(distances, "average")[:, :2].astype(int), count):
        members[node] = members.pop(left) + members.pop(right)
        sums[node] = sums.pop(left) + sums.pop(right)
        size = len(members[node])
        if (sums[node] @ sums[node] - size) / (size * size - size) >= _COHERENT:
            yield members[node]


def _chance(
    branch: list[int], centre: Vectors, model: TopicModel, mentions: Mentions, fewest: int
) -> float:
    """How likely so many added reviews are in a branch by chance; 1 if it is no new theme."""
    inside = np.isin(mentions.sentence, branch)
    added = len(set(mentions.review[inside & mentions.is_added]))
    earlier = len(set(mentions.review[inside & ~mentions.is_added]))
    nearest = (model.centres @ centre).max(initial=0)
    if added < max(fewest, 3 * earlier) or nearest >= _KNOWN:
        return 1.0
    chance = float(bdtrc(added - 1, added + earlier, mentions.is_added.mean()))
    # When most reviews are added ones, no theme of a usual size could be beyond chance.
    is_unheard = max(nearest, (model.leaves @ centre).max(initial=0)) < _UNHEARD
    is_plain = is_unheard and not earlier and added >= _FEWEST_UNHEARD
    return chance if chance < _CHANCE or is_plain else 1.0
