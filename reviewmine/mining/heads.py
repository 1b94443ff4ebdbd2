"""The small trained parts that come with reviewmine: what holds for reviews of any product.

`training/train.py` makes them. All are linear, and stored as plain arrays.
"""

from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from reviewmine.encoders import DEFAULT_MODEL, FAST_MODEL, MULTILINGUAL_MODEL, Vectors

MODELS = (DEFAULT_MODEL, FAST_MODEL, MULTILINGUAL_MODEL)
WEIGHTS = Path(__file__).with_name("weights")

# The last three columns of `Heads.kinds`; the catalogue's aspects come before them.
PARTICULAR, GENERAL, ASIDE = -3, -2, -1


def linear(inputs: Any, weights: Vectors) -> Vectors:
    """Apply a linear map whose last row is its intercept."""
    return inputs @ weights[:-1] + weights[-1]


@dataclass(frozen=True)
class Heads:
    """What was learnt on one encoder's vectors."""

    sentiment: Vectors
    """Log-odds of praise against complaint, and of no opinion."""
    kinds: Vectors
    """Logits of each aspect, of a theme outside the catalogue, a general verdict and an aside."""
    wording: Vectors
    """Directions in which sentences on one aspect differ, each as long as it is to be damped."""
    anchors: Vectors
    """Each aspect's typical direction, once `wording` is damped."""
    labels: NDArray[np.str_]
    """Each aspect's labels, with `|` between them. The first suits most products."""
    names: NDArray[np.str_]
    """Labels fit for a slide, for topics of many kinds of product. The aspects' are among them."""
    name_vectors: Vectors

    @classmethod
    def blank(cls, dimensions: int) -> Self:
        """Heads that know no aspect, and take every sentence for a theme of its own."""
        kinds = np.zeros((dimensions + 1, 3), np.float32)
        kinds[-1, PARTICULAR] = 2
        empty = np.zeros((0, dimensions), np.float32)
        unnamed = np.array([], str)
        return cls(np.zeros((dimensions + 1, 2)), kinds, empty, empty, unnamed, unnamed, empty)


@dataclass(frozen=True)
class Lexicon:
    """Sentiment weights of English words and word pairs, for what vectors blur: negation."""

    terms: NDArray[np.str_]
    idf: Vectors
    sentiment: Vectors


def damp(vectors: Vectors, wording: Vectors) -> Vectors:
    """Shrink the directions of mood and phrasing, leaving those of subject."""
    return vectors - (vectors @ wording.T) @ wording


def path_of(name: str) -> Path:
    """The file of a model's heads, or of the lexicon."""
    return WEIGHTS / f"{name.rpartition('/')[2]}.npz"


@cache
def load_heads(model: str) -> Heads:
    """Return the heads of one of `MODELS`."""
    return Heads(*stored_arrays(model, Heads))


@cache
def load_lexicon() -> Lexicon:
    """Return the English lexicon."""
    return Lexicon(*stored_arrays("lexicon", Lexicon))


def stored_arrays(name: str, kind: type) -> list[Any]:
    """Return the arrays in a file of weights, in the order of the fields of the class `kind`."""
    with np.load(path_of(name)) as stored:
        arrays = [stored[field.name] for field in fields(kind)]
    return [a.astype(np.float32) if a.dtype.kind == "f" else a for a in arrays]
