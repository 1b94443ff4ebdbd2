"""Trained detectors of kinds of remark. `training/train_detectors.py` makes them.

Each reads a sentence's vector, which knows its meaning, and its words, which keep the one detail
that a long sentence's vector blurs.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.feature_extraction.text import CountVectorizer

from reviewmine.encoders import Vectors
from reviewmine.mining.heads import linear, stored_arrays
from reviewmine.mining.sentiment import terms
from reviewmine.mining.words import stem

KINDS = ("grave", "request", "other-product", "rival", "statement")
"""`rival` is any mention of a competing product, a comparison too. A `statement` stands alone as
a specific fault or merit, and so can head a group."""

NAME = "somename"
"""What stands for a name among the words, so that no brand is taken for a rival everywhere."""

_SHARPNESS = 20
_BATCH = 8192


def cues(text: str) -> list[str]:
    """Return a text's words and word pairs, its opening word, and its stems."""
    found = terms(f"^ {text}")
    return found + ["~" + stem(term) for term in found if term.isalpha()]


def present(texts: Sequence[str], known: NDArray[np.str_]) -> Any:
    """Return a sparse row for each text, with 1 for each of the `known` cues that it has."""
    counter = CountVectorizer(analyzer=cues, vocabulary=known.tolist(), binary=True, dtype="f")
    return counter.transform(texts)


@dataclass(frozen=True)
class ByWords:
    """What was learnt of English words. Arrays of numbers have an entry for each kind."""

    cues: NDArray[np.str_]
    weights: Vectors
    peaks: Vectors
    """How telling each cue is by itself. Only a sentence's most telling one counts."""
    blend: Vectors
    """Weights of the `signs`, and an intercept, for when there are no others."""

    def signs(self, texts: Sequence[str]) -> Vectors:
        """Return, by kind and text, the logit of all its cues, and its most telling cue."""
        used = present(texts, self.cues)
        return np.array(
            [
                np.c_[linear(used, weights), used.multiply(peaks).max(axis=1).toarray()]
                for weights, peaks in zip(self.weights, self.peaks, strict=True)
            ]
        )


@dataclass(frozen=True)
class ByMeaning:
    """What was learnt on one encoder's vectors. Arrays have an entry for each kind."""

    hidden: Vectors
    output: Vectors
    examples: Vectors
    """The centres of groups of sentences that are of the kind, and of those that are not."""
    blend: Vectors
    """Weights of the `signs`, and an intercept, for when there are no others."""
    with_words: Vectors
    """The same for these signs followed by those of `ByWords`."""
    brand: Vectors
    """The log-odds that the vector of a name is a brand's."""

    def signs(self, vectors: Vectors) -> Vectors:
        """Return, by kind and vector, a network's logit, and how much nearer it is to the kind."""
        by_kind = []
        for hidden, output, examples in zip(self.hidden, self.output, self.examples, strict=True):
            network = linear(np.maximum(0, linear(vectors, hidden)), output)
            near, far = np.log(np.exp(_SHARPNESS * vectors @ examples.mT).sum(axis=-1))
            by_kind.append(np.c_[network, near - far])
        return np.array(by_kind)


def detect(
    texts: Sequence[str], vectors: Vectors, meaning: ByMeaning | None, english: bool
) -> dict[str, Vectors]:
    """Return each text's log-odds of being of each kind. With nothing to judge by, it is not."""
    odds = np.full((len(KINDS), len(texts)), -np.inf)
    if meaning:
        blend = meaning.with_words if english else meaning.blend
    elif english:
        blend = load_by_words().blend
    else:
        return dict(zip(KINDS, odds, strict=True))
    for start in range(0, len(texts), _BATCH):
        part = slice(start, start + _BATCH)
        signs = [meaning.signs(vectors[part])] if meaning else []
        signs += [load_by_words().signs(texts[part])] if english else []
        odds[:, part] = list(map(linear, np.dstack(signs), blend, strict=True))
    return dict(zip(KINDS, odds, strict=True))


@cache
def load_by_words() -> ByWords:
    """Return the detectors of English words."""
    return ByWords(*stored_arrays("cues", ByWords))


@cache
def load_by_meaning(model: str) -> ByMeaning:
    """Return the detectors of one of the built-in encoders."""
    return ByMeaning(*stored_arrays(f"{model}-detectors", ByMeaning))
