"""A view of sentence vectors in which sentences on one subject lie together."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from reviewmine.encoders import Vectors, unit
from reviewmine.mining.heads import damp
from reviewmine.mining.words import stems, tokens


@dataclass(frozen=True)
class Lens:
    """Takes out the product's names, what all its reviews share, and mood and phrasing.

    Left in, the name makes "great printer" and "the printer jams" neighbours.
    """

    name_axes: Vectors
    nameless: Vectors
    mean: Vectors
    wording: Vectors

    @classmethod
    def fit(
        cls, texts: Sequence[str], vectors: Vectors, names: Iterable[str], wording: Vectors
    ) -> Self:
        """Find each name's direction by regressing the vectors on which names the texts use."""
        forms: dict[frozenset[str], set[str]] = {}
        for name in sorted(names):
            forms.setdefault(stems(name), set()).add(name)
        uses = [[not f.isdisjoint(words) for f in forms.values()] for words in map(tokens, texts)]
        design = np.c_[np.array(uses).reshape(len(texts), -1), np.ones(len(texts))]
        effects = (np.linalg.pinv(design) @ vectors).astype(np.float32)
        axes = np.linalg.qr(effects[:-1].T)[0].T
        mean = _without(vectors, axes, effects[-1]).mean(axis=0)
        return cls(axes, effects[-1], mean, wording)

    def unnamed(self, vectors: Vectors) -> Vectors:
        """Return the vectors as if the texts did not name the product."""
        return _without(vectors, self.name_axes, self.nameless)

    def centred(self, vectors: Vectors) -> Vectors:
        """Return unit vectors that stand for what each text says, mood and all."""
        return unit(self.unnamed(vectors) - self.mean)

    def subjects(self, vectors: Vectors) -> Vectors:
        """Return unit vectors that stand for what each text is about."""
        return unit(damp(self.unnamed(vectors) - self.mean, self.wording))


def _without(vectors: Vectors, axes: Vectors, origin: Vectors) -> Vectors:
    return unit(vectors - ((vectors - origin) @ axes.T) @ axes)


def neighbours(vectors: Vectors, count: int) -> tuple[NDArray[np.intp], Vectors]:
    """Return each unit vector's exact nearest neighbours, itself first, and cosine distances."""
    count = min(count, len(vectors))
    rows, distances = [], []
    for start in range(0, len(vectors), 1024):
        block = np.maximum(0, 1 - vectors[start : start + 1024] @ vectors.T)
        np.fill_diagonal(block[:, start:], -1)
        near = np.argpartition(block, count - 1, axis=1)[:, :count]
        near = np.take_along_axis(near, np.take_along_axis(block, near, 1).argsort(1), 1)
        rows.append(near)
        distances.append(np.maximum(0, np.take_along_axis(block, near, 1)))
    return np.vstack(rows), np.vstack(distances)
