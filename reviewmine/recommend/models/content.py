"""How alike items are by their title, author and category. No rating is involved."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from reviewmine.encoders import unit
from reviewmine.recommend.arrays import Array, Sparse, row_dots, scaled, unit_rows
from reviewmine.reviews.names import folded

_DIMENSIONS = 128
_WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]|[^\W_\u3040-\u30ff\u3400-\u9fff]+")
_LONGEST = 300  # Characters of an item that the encoder reads.


@dataclass(frozen=True, eq=False)
class Meaning:
    """The encoder's vectors of the items, on their main axes."""

    vectors: Array
    centre: Array
    axes: Array

    def place(self, encoded: Array) -> Array:
        return unit((encoded - self.centre) @ self.axes)


@dataclass(frozen=True, eq=False)
class Content:
    """Each matrix has a row of length 1, or an empty one, for each item."""

    words: Sparse
    author: Sparse
    category: Sparse
    title: Sparse
    """Equal for editions and variants, which share their whole title."""
    vocabulary: list[str]
    rarity: Array
    meaning: Meaning | None

    @cached_property
    def is_described(self) -> Array:
        return np.diff(self.words.indptr) > 0

    @cached_property
    def views(self) -> dict[str, tuple[Sparse, Sparse]]:
        """The matrices in which items have anything in common, each with its transpose."""
        names = ("words", "author", "category", "title")
        matrices = {name: getattr(self, name) for name in names}
        return {name: (m, m.T.tocsr()) for name, m in matrices.items() if m.nnz}

    def likeness(self, tastes: Sparse) -> dict[str, Array]:
        """Return, in each view, every item's likeness to each row's weighted sum of items."""
        views = {name: view for name, view in self.views.items() if name != "words"}
        found = {name: (tastes @ m @ back).toarray() for name, (m, back) in views.items()}
        # Most items share some word, and then a dense product is much the quicker.
        found["words"] = np.ascontiguousarray((self.words @ (tastes @ self.words).T.toarray()).T)
        if self.meaning:
            found["meaning"] = tastes @ self.meaning.vectors @ self.meaning.vectors.T
        return found

    def between(self, items: Array, others: Array) -> Array:
        """Return the likeness of pairs, up to 1."""
        words = row_dots(self.words[items], self.words[others])
        if not self.meaning:
            return words
        vectors = self.meaning.vectors
        return (words + np.einsum("ij,ij->i", vectors[items], vectors[others])) / 2

    def words_in(self, text: str) -> Sparse:
        """Return a description as a row like those of `words`."""
        numbers = {word: number for number, word in enumerate(self.vocabulary)}
        return unit_rows(scaled(_marks([words_of(text)], numbers), columns=self.rarity))

    def like(self, words: Sparse, meaning: Array | None) -> Array:
        """Return every item's likeness to one description."""
        shared = (self.words @ words.T).toarray()[:, 0]
        if not self.meaning or meaning is None:
            return shared
        return (shared + self.meaning.vectors @ meaning) / 2


def words_of(text: str) -> list[str]:
    return _WORD.findall(folded(text))


def descriptions(items: pd.DataFrame) -> list[str]:
    """Return one line for each item, as the encoder reads it."""
    rows = _telling(items).itertuples(index=False)
    return [". ".join(filter(None, row)).replace("\n", ", ")[:_LONGEST] for row in rows]


def fit_content(items: pd.DataFrame, encoded: Array | None) -> Content:
    """`encoded` has the encoder's vector for each description that is not empty."""
    texts, items = descriptions(items), _telling(items)
    words, vocabulary, rarity = _tf_idf([words_of(text) for text in texts], fewest=1)
    author, category, title = (
        _tf_idf([_names(cell) for cell in items[name].tolist()], fewest=2)[0]
        for name in ("author", "category", "title")
    )
    meaning = None if encoded is None else _meaning(encoded, np.array(list(map(bool, texts))))
    return Content(words, author, category, title, vocabulary, rarity, meaning)


def _telling(items: pd.DataFrame) -> pd.DataFrame:
    """Blank out an author or a category that is the same for all."""
    return items.assign(**{n: "" for n in ("author", "category") if _is_everywhere(items[n])})


def _is_everywhere(cells: pd.Series) -> bool:
    return len(cells) > 1 and cells[cells != ""].nunique() == 1 and (cells != "").mean() > 0.5


def _names(cell: str) -> list[str]:
    """A cell has a name on each line. `J. K. Rowling` and `J.K. ROWLING` are one."""
    return [name for line in cell.split("\n") if (name := "".join(words_of(line)))]


def _tf_idf(rows: Sequence[list[str]], fewest: int) -> tuple[Sparse, list[str], Array]:
    counts = Counter(term for row in rows for term in set(row))
    terms = sorted(term for term, count in counts.items() if count >= fewest)
    rarity = np.log((1 + len(rows)) / np.array([counts[term] for term in terms], np.float32))
    marks = _marks(rows, {term: number for number, term in enumerate(terms)})
    return unit_rows(scaled(marks, columns=rarity)), terms, rarity


def _marks(rows: Iterable[list[str]], numbers: Mapping[str, int]) -> Sparse:
    found = [sorted({numbers[term] for term in row if term in numbers}) for row in rows]
    columns = np.array([number for row in found for number in row], np.int32)
    starts = np.cumsum([0, *map(len, found)], dtype=np.int32)
    return Sparse((np.ones(len(columns), "f"), columns, starts), (len(found), len(numbers)))


def _meaning(encoded: Array, is_described: Array) -> Meaning:
    centre = encoded.mean(axis=0)
    centred = encoded - centre
    axes = np.linalg.eigh(centred.T @ centred)[1][:, -_DIMENSIONS:]
    meaning = Meaning(np.zeros((len(is_described), axes.shape[1]), np.float32), centre, axes)
    meaning.vectors[is_described] = meaning.place(encoded)
    return meaning
