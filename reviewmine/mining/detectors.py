"""Trained detectors of kinds of remark. `training/train_detectors.py` makes them.

Each reads a sentence's vector, which knows its meaning, and its words, which keep the one detail
that a long sentence's vector blurs.
"""

from collections.abc import Callable, Sequence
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

KINDS = ("grave", "request", "other-product", "statement")
"""A statement stands alone as a specific fault or merit, and so can head a group."""

_NEAREST = 3
_BATCH = 8192


def cues(text: str) -> list[str]:
    """Return a text's words and word pairs, its opening word, and its stems."""
    found = terms(f"^ {text}")
    return found + ["~" + stem(term) for term in found if term.isalpha()]


def present(items: Sequence[Any], known: NDArray[np.str_], read: Callable[[Any], list[str]]) -> Any:
    """Return a sparse row for each item, with 1 for each of the `known` cues that it has."""
    counter = CountVectorizer(analyzer=read, vocabulary=known.tolist(), binary=True, dtype="f")
    return counter.transform(items)


@dataclass(frozen=True)
class Detectors:
    """What was learnt on one encoder's vectors. Arrays of numbers have an entry for each kind."""

    cues: NDArray[np.str_]
    word_weights: Vectors
    peaks: Vectors
    """How telling each cue is by itself. Only a sentence's most telling one counts."""
    hidden: Vectors
    output: Vectors
    examples: Vectors
    """The centres of groups of sentences of the kind."""
    blend: Vectors
    """Weights of the four `signs`, and an intercept: for English, then for other languages."""

    def signs(self, texts: Sequence[str], vectors: Vectors) -> Vectors:
        """Return, by kind and text: a network's logit, nearness to examples, and two by words."""
        used = present(texts, self.cues, cues)
        by_kind = []
        for k in range(len(KINDS)):
            network = linear(np.maximum(0, linear(vectors, self.hidden[k])), self.output[k])
            near = np.partition(vectors @ self.examples[k].T, -_NEAREST)[:, -_NEAREST:].mean(axis=1)
            peak = used.multiply(self.peaks[k]).max(axis=1).toarray().ravel()
            by_kind.append(np.c_[network, near, linear(used, self.word_weights[k]), peak])
        return np.array(by_kind)

    def odds(self, texts: Sequence[str], vectors: Vectors, english: bool) -> dict[str, Vectors]:
        """Return each text's log-odds of being of each kind."""
        parts = [slice(start, start + _BATCH) for start in range(0, len(texts), _BATCH)]
        signs = np.hstack([self.signs(texts[part], vectors[part]) for part in parts])
        blend = self.blend[:, 0 if english else 1]
        return {kind: linear(signs[k], blend[k]) for k, kind in enumerate(KINDS)}


@cache
def load_detectors(model: str) -> Detectors:
    """Return the detectors of one of the built-in encoders."""
    return Detectors(*stored_arrays(f"{model}-detectors", Detectors))
