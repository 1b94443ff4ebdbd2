"""From HDBSCAN's leaves and the catalogue of everyday aspects to a list that a person would make.

A leaf that the catalogue does not explain, and whose sentences share a word, starts a theme of
its own. The other sentences start under their likeliest aspect. Themes are then merged,
dissolved or split until there are as many as wanted.
"""

from dataclasses import dataclass

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage

from reviewmine.encoders import Vectors, unit
from reviewmine.mining.evidence import Evidence
from reviewmine.mining.heads import PARTICULAR
from reviewmine.mining.lens import neighbours
from reviewmine.mining.naming import SOME_NAME
from reviewmine.mining.topic_model import Mask, Rows, specificity

FEWEST, MOST = 8, 25

# Shares and probabilities.
_KNOWN_LEAF = 0.55  # A leaf this likely to be an aspect in the catalogue starts no theme.
_SHARED_WORD = 0.35  # A theme of its own has a word that this many of its sentences use.
_OWN_WORD = 0.28  # Or, once grown, this many, if other themes use the word little.
_SMALLEST = 0.01  # A smaller theme is dissolved,
_ENOUGH = 20  # unless it has this many sentences.
_ENOUGH_APART = 8  # From this many, a small theme that stands apart
_WORTH_APART = 2.5  # counts for this many times its size.
_GIANT = 0.5  # A larger one is split.

# Cosines.
_EXPLAINED = 0.4  # Between a leaf or theme and an aspect that it is an instance of.
_SAME_THEME = 0.3  # Mean between the leaves of one theme.
_SAME_TOPIC = 0.4  # Between themes that are merged,
_SAME_ASPECT = 0.6  # or this, if the catalogue tells them apart.
_REHOME = 0.25  # Between a dissolved theme's sentence and the theme that takes it.
_DISTINCT = 0.4  # At most, between the rest of a theme and a leaf split off it unasked.
_APART = 0.4  # The lead of a theme's sentences, in nearness to it, over as many of the next.
_GOOD_NAME = 0.47  # The score, about a cosine, of a name that plainly suits.


@dataclass(eq=False)
class Theme:
    """The sentences that a topic starts from, and its aspect if the catalogue has it."""

    rows: Rows
    aspect: int | None = None
    id: str | None = None
    """Its id in an earlier fit or in the user's file."""


def find_themes(evidence: Evidence, wanted: int | str | None) -> list[Theme]:
    """Return `wanted` themes if the sentences allow, HDBSCAN's own for "all", or a fit number."""
    if wanted == "all":
        return [Theme(rows) for rows in evidence.leaves()]
    own = _own_themes(evidence)
    themes = _merged(own + _catalogue_themes(evidence, own), evidence)
    most = wanted if isinstance(wanted, int) else MOST
    themes = _merged_by_name(_thinned(themes, evidence, len(themes)), evidence)
    themes = _thinned(themes, evidence, most)
    if isinstance(wanted, int):
        while len(themes) < wanted and _split(themes, themes, evidence, 1.0):
            pass
        return themes
    while 0 < len(themes) < MOST:
        sizes = np.array([len(theme.rows) for theme in themes])
        giant = [themes[sizes.argmax()]] if sizes.max() > _GIANT * sizes.sum() else []
        few = themes if len(themes) < FEWEST else []
        if not (_split(giant, themes, evidence, 1.0) or _split(few, themes, evidence, _DISTINCT)):
            break
    return themes


def _own_themes(evidence: Evidence) -> list[Theme]:
    leaves = [
        rows
        for rows in evidence.leaves()
        if evidence.fit(rows).max(initial=0) < _EXPLAINED
        and evidence.kinds[rows, :PARTICULAR].mean(axis=0).max(initial=0) < _KNOWN_LEAF
        and evidence.shared_word(rows) >= _SHARED_WORD
    ]
    return grouped(leaves, evidence)


def grouped(leaves: list[Rows], evidence: Evidence) -> list[Theme]:
    """Join leaves that lie near each other into themes."""
    if len(leaves) < 2:
        return [Theme(rows) for rows in leaves]
    tree = linkage([evidence.centre(rows) for rows in leaves], "average", "cosine")
    groups = fcluster(tree, 1 - _SAME_THEME, "distance")
    return [
        Theme(np.concatenate([leaves[i] for i in np.flatnonzero(groups == group)]))
        for group in np.unique(groups)
    ]


def _catalogue_themes(evidence: Evidence, own: list[Theme]) -> list[Theme]:
    if not len(evidence.anchors):
        return []
    near = neighbours(evidence.subjects, int(np.clip(len(evidence.leaf) // 40, 3, 11)))[0][:, 1:]
    kinds = (evidence.kinds + evidence.kinds[near].mean(axis=1)) / 2
    free = evidence.worded & (specificity(kinds) > 0.4)
    for theme in own:
        free[theme.rows] = False
    # An aspect that is common in this file is likelier than the catalogue alone would say.
    aspects = kinds[:, :PARTICULAR]
    common = np.bincount(aspects[free].argmax(axis=1), minlength=aspects.shape[1])
    aspect = np.where(free, (aspects * np.sqrt(common)).argmax(axis=1), -1)
    themes = []
    for k in np.unique(aspect[free]):
        rows = np.flatnonzero(aspect == k)
        if evidence.fit(rows)[k] >= _EXPLAINED:
            themes.append(Theme(rows, int(k)))
        elif evidence.shared_word(rows) >= _SHARED_WORD:
            themes.append(Theme(rows))
    return [theme for theme in themes if len(theme.rows) >= 2]


def _centres(themes: list[Theme], evidence: Evidence) -> Vectors:
    return np.array([evidence.centre(theme.rows) for theme in themes])


def _merged(themes: list[Theme], evidence: Evidence) -> list[Theme]:
    themes = sorted(themes, key=lambda theme: -len(theme.rows))
    centres = _centres(themes, evidence)
    known = np.array([theme.aspect is not None for theme in themes])
    while len(themes) > 1:
        needed = np.where(np.outer(known, known), _SAME_ASPECT, _SAME_TOPIC)
        excess = np.triu(centres @ centres.T - needed, 1)
        if excess.max() <= 0:
            break
        first, second = np.unravel_index(excess.argmax(), excess.shape)
        known[first] |= known[second]
        larger = max(themes[first], themes[second], key=lambda theme: len(theme.rows))
        themes[first] = Theme(np.r_[themes[first].rows, themes.pop(second).rows], larger.aspect)
        centres, known = np.delete(centres, second, axis=0), np.delete(known, second)
        centres[first] = evidence.centre(themes[first].rows)
    return themes


def _merged_by_name(themes: list[Theme], evidence: Evidence) -> list[Theme]:
    """Fold each theme into a larger one that its best name suits about as well."""
    if not themes:
        return []
    themes = sorted(themes, key=lambda theme: -len(theme.rows))
    # A theme is named for the sentences that it will get, rather than those it starts from.
    cosines = evidence.subjects @ _centres(themes, evidence).T
    near = evidence.worded & (cosines.max(axis=1) >= _REHOME)
    nearest = np.where(near, cosines.argmax(axis=1), -1)
    kept: list[tuple[Theme, dict[str, float]]] = []
    for k, theme in enumerate(themes):
        rows = np.flatnonzero(nearest == k)
        names = evidence.names(rows if len(rows) else theme.rows)
        home = next(
            (other for other, theirs in kept if evidence.glossary.agree(names, theirs)), None
        )
        if home:
            home.rows = np.r_[home.rows, theme.rows]
        else:
            kept.append((theme, names))
    return [theme for theme, _ in kept]


def _is_vague(theme: Theme, evidence: Evidence) -> bool:
    """Whether nothing says what a theme is about: no name, and no word of its own."""
    named = max(evidence.names(theme.rows).values(), default=1)
    needed = _GOOD_NAME if theme.aspect is None else SOME_NAME
    return named < needed and evidence.own_word(theme.rows) < _OWN_WORD


def _stands_apart(theme: Theme, evidence: Evidence) -> bool:
    """Whether a small theme is unlike all else in the file, and so is news."""
    size = len(theme.rows)
    return _ENOUGH_APART <= size < 2 * _ENOUGH and evidence.apartness(theme.rows) >= _APART


def _thinned(themes: list[Theme], evidence: Evidence, most: int) -> list[Theme]:
    """Dissolve the themes that are vague or too small, then those whose loss costs least."""
    smallest = np.clip(_SMALLEST * evidence.worded.sum(), 3, _ENOUGH)
    vague = [theme for theme in themes if _is_vague(theme, evidence)]
    apart = [theme for theme in themes if _stands_apart(theme, evidence)]
    while len(themes) > 1:
        sizes = np.array([len(theme.rows) for theme in themes])
        sums = np.array([evidence.subjects[theme.rows].sum(axis=0) for theme in themes])
        worth = np.array([_WORTH_APART if theme in apart else 1 for theme in themes])
        if vague and len(themes) > min(FEWEST, most):
            gone = themes.index(vague.pop())
        elif (worth * sizes).min() < smallest:
            gone = int((worth * sizes).argmin())
        elif len(themes) > most:
            # The sum of its sentences' cosines, to itself and to the theme next best for them.
            cosines = sums @ unit(sums).T
            cost = cosines.diagonal() - (cosines - np.diag(cosines.diagonal())).max(axis=1)
            gone = int((worth * cost).argmin())
        else:
            break
        rows = themes.pop(gone).rows
        cosines = evidence.subjects[rows] @ unit(np.delete(sums, gone, axis=0)).T
        home = np.where(cosines.max(axis=1) >= _REHOME, cosines.argmax(axis=1), -1)
        for k, theme in enumerate(themes):
            theme.rows = np.r_[theme.rows, rows[home == k]]
    return themes


def _split(among: list[Theme], themes: list[Theme], evidence: Evidence, limit: float) -> bool:
    """Add to `themes` the leaf that stands out most from its theme, if its cosine is in `limit`."""
    best: tuple[float, Theme, Mask] | None = None
    for theme in among:
        leaf = evidence.leaf[theme.rows]
        for k in np.unique(leaf[leaf >= 0]):
            part = leaf == k
            if 3 <= part.sum() <= len(part) - 3:
                cosine = evidence.centre(theme.rows[part]) @ evidence.centre(theme.rows[~part])
                gain = float((1 - cosine) * min(part.sum(), (~part).sum()))
                if cosine <= limit and (best is None or gain > best[0]):
                    best = gain, theme, part
    if best:
        _, theme, part = best
        themes.append(Theme(theme.rows[part]))
        theme.rows = theme.rows[~part]
    return best is not None
