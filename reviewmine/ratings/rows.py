"""Reviews as the models read them.

What depends on one review alone, such as its words and its vector, is worked out once for all
folds and models. Whatever is fitted, such as a vocabulary, is left to the models.
"""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from reviewmine.ratings.counts import Counts, Words, count_terms, split_words
from reviewmine.ratings.meaning import Meaning
from reviewmine.ratings.texts import passage


class Corpus:
    """A table with `title`, `text` and any features, all as text."""

    def __init__(self, table: pd.DataFrame, normalise: str, meaning: Meaning) -> None:
        self.table, self.meaning, self._normalise = table, meaning, normalise
        self.affordable = np.ones(len(table), bool)
        """The rows that there is time to embed."""
        self.memo: dict[Hashable, Any] = {}
        """Fitted parts that several models share."""

    @property
    def rows(self) -> Rows:
        return Rows(self, np.arange(len(self.table)))

    @cached_property
    def words(self) -> Words:
        """The words of all titles, and then of all texts."""
        fields = self.table["title"].tolist() + self.table["text"].tolist()
        return split_words(fields, self._normalise)

    @cached_property
    def counts(self) -> Counts:
        return count_terms(self.words, 3)

    @cached_property
    def passages(self) -> np.ndarray:
        pairs = zip(self.table["title"].tolist(), self.table["text"].tolist(), strict=True)
        return np.array([passage(*pair) for pair in pairs], object)

    @cached_property
    def characters(self) -> np.ndarray:
        return (self.table["title"].str.len() + self.table["text"].str.len()).to_numpy()

    @cached_property
    def surface(self) -> np.ndarray:
        """The numbers of words, exclamation marks and question marks."""
        whole = self.table["title"] + " " + self.table["text"]
        return np.column_stack([whole.str.count(mark) for mark in (r"\S+", "[!！]", "[?？]")])

    @cached_property
    def groups(self) -> np.ndarray:
        """A number shared by the reviews whose texts differ only in case, spacing and marks."""
        said = self.table["text"].mask(self.table["text"] == "", self.table["title"])
        bare = said.str.lower().str.replace(r"[\s!-/:-@\[-`{-~‘’“”…]+", "", regex=True)
        return bare.mask(bare == "", said).factorize()[0]


@dataclass(frozen=True)
class Rows:
    """Some rows of a corpus."""

    corpus: Corpus
    index: np.ndarray

    def __len__(self) -> int:
        return len(self.index)

    def __getitem__(self, some: Any) -> Rows:
        return Rows(self.corpus, self.index[some])

    @property
    def groups(self) -> np.ndarray:
        return self.corpus.groups[self.index]

    @property
    def affordable(self) -> np.ndarray:
        return self.corpus.affordable[self.index]

    @property
    def passages(self) -> list[str]:
        return self.corpus.passages[self.index].tolist()

    def column(self, name: str) -> pd.Series:
        return self.corpus.table[name].iloc[self.index]

    def vectors(self) -> np.ndarray:
        return self.corpus.meaning(self.passages)

    def words(self) -> list[np.ndarray]:
        """Return each review's words, the title's first."""
        words, size = self.corpus.words, len(self.corpus.table)
        return [np.concatenate([words.of(row), words.of(size + row)]) for row in self.index]

    def counts(self, field: str, columns: np.ndarray | None = None) -> sparse.csr_array:
        """Return the counts of terms in the `title`, the `text` or `both`."""
        if field == "both":
            return self.counts("title", columns) + self.counts("text", columns)
        matrix = self.corpus.counts.matrix[self.index + len(self.corpus.table) * (field == "text")]
        return matrix if columns is None else matrix[:, columns]
