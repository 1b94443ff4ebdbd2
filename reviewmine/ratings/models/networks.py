"""A CNN and an LSTM that learn their own word vectors."""

from functools import cached_property

import numpy as np
import pandas as pd
import torch
from torch import nn

from reviewmine.encoders.transformer import usable_device
from reviewmine.ratings.models.descent import Plan, Sequences, Weights, descend, restored, run
from reviewmine.ratings.models.features import Terms
from reviewmine.ratings.models.lesson import Lesson
from reviewmine.ratings.parts import part
from reviewmine.ratings.rows import Rows

_WIDTH, _HIDDEN = 64, 64
_OPENING, _ENDING = 120, 80
_UNKNOWN = 1  # 0 is padding.
_PLAN = Plan(epochs=4, batch=32, rates=lambda _: 3e-3, checks=8, aside=1000, fewest_steps=200)


class _Convolutions(nn.Module):
    outputs = 3 * _HIDDEN

    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.ModuleList(
            nn.Conv1d(_WIDTH, _HIDDEN, n, padding=n // 2) for n in (1, 3, 5)
        )

    def forward(self, vectors: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        return torch.cat([layer(vectors.mT) for layer in self.layers], dim=1).relu().mT


class _BothWays(nn.Module):
    """Two LSTMs. Each review is reversed within its own length, so that neither reads padding."""

    outputs = 2 * _HIDDEN

    def __init__(self) -> None:
        super().__init__()
        self.onward, self.back = (nn.LSTM(_WIDTH, _HIDDEN, batch_first=True) for _ in range(2))

    def forward(self, vectors: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        places = mask.sum(dim=1, keepdim=True) - 1 - torch.arange(mask.shape[1], device=mask.device)
        backward = vectors.take_along_dim(places.clamp(min=0)[..., None], dim=1)
        return torch.cat([self.onward(vectors)[0], self.back(backward)[0]], dim=2)


class _Network(nn.Module):
    def __init__(self, kind: str, words: int, classes: int) -> None:
        super().__init__()
        self.words = nn.Embedding(words + 2, _WIDTH, padding_idx=0)
        self.words.weight.data *= 0.1
        self.reader = _Convolutions() if kind == "cnn" else _BothWays()
        self.dropout = nn.Dropout(0.4)
        self.head = nn.Linear(self.reader.outputs, classes)

    def forward(self, ids: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        if self.training:
            ids = ids.masked_fill(
                mask & (torch.rand(ids.shape, device=ids.device) < 0.15), _UNKNOWN
            )
        states = self.reader(self.words(ids), mask).masked_fill(~mask[..., None], -1)
        return self.head(self.dropout(states.max(dim=1).values))


@part
class WordNetwork:
    kind: str
    classes: int
    words: np.ndarray
    weights: Weights
    history: np.ndarray

    @classmethod
    def fit(cls, lesson: Lesson, kind: str) -> WordNetwork:
        words = Terms.fit(lesson.rows, "both", longest=1, most=20_000).terms
        weights, history = descend(
            lambda: _Network(kind, len(words), lesson.classes),
            *(_sequences(lesson.rows, words), lesson, _PLAN),
        )
        return cls(kind, lesson.classes, words, weights, history)

    @cached_property
    def _network(self) -> nn.Module:
        return restored(_Network(self.kind, len(self.words), self.classes), self.weights)

    def scores(self, rows: Rows) -> np.ndarray:
        device = usable_device(rows.corpus.meaning.device)
        return run(self._network.to(device), _sequences(rows, self.words))


def _sequences(rows: Rows, words: np.ndarray) -> Sequences:
    """Number the words. A long review keeps its opening and its ending."""
    kept = [np.delete(review, slice(_OPENING, -_ENDING)) for review in rows.words()]
    numbers = pd.Index(words).get_indexer(np.concatenate(kept)) + 2
    return [part.tolist() for part in np.split(numbers, np.cumsum([*map(len, kept)])[:-1])]
