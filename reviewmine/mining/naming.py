"""How well each of some 450 ready-made names, such as "Battery life", suits some sentences."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import cache

import numpy as np

from reviewmine.encoders import Vectors
from reviewmine.mining.heads import Heads
from reviewmine.mining.lens import Lens
from reviewmine.mining.words import Vocabulary, stems

_USED = 0.4  # Added to a name's cosine for each share of the sentences that use its words,
_MOSTLY = 0.4  # up to this share.
_UNSAID = 0.17  # Taken off if hardly any do: "Internet speed" is near to any remark on speed.
_HARDLY = 0.1
_PLAIN = 0.72  # The further a fit to an aspect is below this,
_DOUBT = 8  # the more it needs its words to be used.
_OTHER_LABEL = 0.18  # Another of an aspect's labels is taken if more sentences than this use it.
SOME_NAME = 0.35  # A name that scores less says nothing of a group.
_AS_WELL = 0.1
_SHORTLIST = 12
# Words that round off a name, and that reviewers need not use.
_FILLERS = stems("quality life time handling results units claims")


def for_use(share: float) -> float:
    """What a name gains, in cosine, from the share of the sentences that use its words."""
    return _USED * min(share, _MOSTLY) - _UNSAID * max(0, 1 - share / _HARDLY)


class Glossary:
    """The English names that come with the heads, as seen through one file's lens."""

    def __init__(self, heads: Heads, lens: Lens, language: str) -> None:
        self._names: list[str] = heads.names.tolist()
        self._vectors = lens.subjects(heads.name_vectors)
        self._aspects: list[list[str]] = [labels.split("|") for labels in heads.labels.tolist()]
        self._is_english = language == "en"

    def scores(
        self, centre: Vectors, fit: Vectors, words: Sequence[frozenset[str]]
    ) -> dict[str, float]:
        """Return the likeliest names with their scores, best first.

        The sentences have this `centre`, this `fit` to each aspect, and these stems of `words`.
        """
        counts = Counter(word for said in words for word in said)

        def share(needed: frozenset[str]) -> float:
            return min((counts[word] for word in needed), default=0) / max(1, len(words))

        def used(name: str) -> float:
            """The share of sentences that use the name, or one side of the "and" in it."""
            sides = (share(_words(side) - _FILLERS) for side in name.split(" and "))
            return max(sides) if self._is_english else _HARDLY

        cosines = self._vectors @ centre
        scores = {
            self._names[k]: float(cosines[k]) + for_use(used(self._names[k]))
            for k in np.argsort(-cosines, kind="stable")[:_SHORTLIST]
        }
        # An aspect is known by many sentences, which say more than its name does.
        for k in np.argsort(-fit, kind="stable")[:_SHORTLIST]:
            use = for_use(max(map(used, self._aspects[k])))
            doubt = min(0, use) * max(0, _PLAIN - float(fit[k])) * _DOUBT
            label = _label(self._aspects[k], share)
            scores[label] = max(float(fit[k]) + use + doubt, scores.get(label, -1))
        return dict(sorted(scores.items(), key=lambda each: -each[1]))

    def agree(self, scores: Mapping[str, float], others: Mapping[str, float]) -> bool:
        """Whether the best name of one group is the best of another, or suits it about as well."""
        name, score = next(iter(scores.items()), ("", 0.0))
        same = {name}.union(*(labels for labels in self._aspects if name in labels))
        theirs = max(others.get(label, 0) for label in same)
        is_their_best = theirs == max(others.values(), default=0)
        return min(score, theirs) >= SOME_NAME and (is_their_best or theirs >= score - _AS_WELL)


@cache
def _words(name: str) -> frozenset[str]:
    return stems(" ".join(Vocabulary("en").content(name)))


def _label(labels: list[str], share: Callable[[frozenset[str]], float]) -> str:
    """Return an aspect's usual label, unless another is much used and says more or suits better."""
    usual = _words(labels[0])
    shares = {label: share(_words(label)) for label in labels[1:]}
    better = [
        label
        for label, used in shares.items()
        if used > _OTHER_LABEL and (usual < _words(label) or used > share(usual) + _HARDLY)
    ]
    return max(better, key=shares.__getitem__, default=labels[0])
