"""What is known of the sentences that topics are fitted to, and so of any group of them."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from reviewmine.encoders import Vectors, unit
from reviewmine.mining.heads import GENERAL, PARTICULAR
from reviewmine.mining.naming import Glossary
from reviewmine.mining.topic_model import Mask, Rows

_GENERAL_LEAF = 0.45  # A leaf this likely to hold verdicts and asides starts no theme.
_OWN_WORD = 0.25  # A group has a word of its own if it holds this much of the word's use.


@dataclass(frozen=True)
class Evidence:
    """What is known of each distinct sentence."""

    subjects: Vectors
    leaf: Rows
    kinds: Vectors
    """Probabilities over the columns of `Heads.kinds`."""
    judged: Vectors
    """The subjects in the space of `anchors`."""
    anchors: Vectors
    glossary: Glossary
    worded: Mask
    words: list[frozenset[str]]
    """The stems of each sentence's content words."""
    strong_words: list[frozenset[str]]
    """The same without proper names and adjectives."""

    def centre(self, rows: Rows) -> Vectors:
        return unit(self.subjects[rows].sum(axis=0))

    def fit(self, rows: Rows) -> Vectors:
        """The cosine of a group of sentences to each aspect."""
        return self.anchors @ unit(self.judged[rows].sum(axis=0))

    def apartness(self, rows: Rows) -> float:
        """How much nearer a group's sentences are to its centre than as many others can be."""
        cosines = self.subjects @ self.centre(rows)
        others = np.sort(np.delete(cosines, rows))[-len(rows) :]
        return float(cosines[rows].mean() - others.sum() / max(1, len(others)))

    def names(self, rows: Rows) -> dict[str, float]:
        """The glossary's names that suit a group of sentences, best first, each with its score."""
        centre = unit(self.judged[rows].sum(axis=0))
        return self.glossary.scores(centre, self.fit(rows), [self.words[row] for row in rows])

    def leaves(self) -> list[Rows]:
        """The leaves that are about something, rather than verdicts, asides or foreign text."""
        every = [np.flatnonzero(self.leaf == k) for k in range(self.leaf.max() + 1)]
        return [
            rows[self.worded[rows]]
            for rows in every
            if self.worded[rows].mean() >= 0.7
            and (
                self.kinds[rows, GENERAL:].sum(axis=1).mean() < _GENERAL_LEAF
                or self.shared_word(rows) >= 0.6 > self.kinds[rows, GENERAL].mean() * 2
            )
        ]

    def shared_word(self, rows: Rows) -> float:
        """The share of the sentences that use their commonest content word."""
        most = max(self._word_counts(rows).values(), default=0)
        return most / len(rows) if most >= 3 else 0.0

    def own_word(self, rows: Rows) -> float:
        """The same, among the words that the rest of the sentences use little."""
        counts = self._word_counts(rows).items()
        own = (count for word, count in counts if count >= _OWN_WORD * self._everywhere[word])
        return max(own, default=0) / len(rows)

    def _word_counts(self, rows: Rows) -> Counter[str]:
        """A name or an adjective counts only if the sentences read as a product's own feature."""
        is_feature = self.kinds[rows].mean(axis=0).argmax() == self.kinds.shape[1] + PARTICULAR
        words = self.words if is_feature else self.strong_words
        return Counter(word for row in rows for word in words[row])

    @cached_property
    def _everywhere(self) -> Counter[str]:
        return Counter(word for words in self.words for word in words)
