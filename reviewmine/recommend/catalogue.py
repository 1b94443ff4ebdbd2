"""Items by id and by title."""

import difflib
from collections.abc import Callable
from functools import cached_property

import numpy as np
import pandas as pd

from reviewmine.errors import InputError
from reviewmine.recommend.arrays import Array
from reviewmine.recommend.models.content import words_of
from reviewmine.reviews.csv_file import unguard
from reviewmine.reviews.wording import listed, quoted


def numbers(known: pd.Index, ids: pd.Series) -> Array:
    """Return each id's number, or 0. One may have the apostrophe that our own files put on."""
    found = known.get_indexer(ids)
    return np.where(found > 0, found, known.get_indexer(unguard(ids))).clip(0)


class Catalogue:
    """The items' ids and details, in order of their numbers."""

    def __init__(self, table: pd.DataFrame, counts: Array) -> None:
        self.table, self._counts = table, counts

    @cached_property
    def names(self) -> Array:
        """Each item's title, or else its id, in quotation marks."""
        titles = self.table["title"]
        names = titles.mask(titles == "", self.table.index.to_series())
        return np.array([quoted(name) for name in names.tolist()], object)

    @cached_property
    def _titles(self) -> pd.Series:
        """The titles' words by item number, the most rated first."""
        titles = pd.Series([_key(title) for title in self.table["title"].tolist()], dtype="str")
        titles = titles.iloc[np.argsort(-self._counts, kind="stable")]
        return titles[titles != ""]

    def numbers(self, names: pd.Series) -> Array:
        """Return the number for each id or whole title, or 0."""
        found = numbers(self.table.index, names)
        if (unknown := found == 0).any():
            titles = self._titles.drop_duplicates()
            places = pd.Index(titles).get_indexer(names[unknown].map(_key))
            found[unknown] = np.append(titles.index, 0)[places]
        return found

    def find(self, name: str, note: Callable[[str], None]) -> int:
        """Return the item with this id, this title, or these words in its title."""
        if number := numbers(self.table.index, pd.Series([name], dtype="str"))[0]:
            return int(number)
        key = _key(name)
        found = self._titles[self._titles == key]
        if found.empty:
            found = self._with_words(key.split())
        if found.empty:
            raise InputError(self._missing(name))
        number, others = int(found.index[0]), self.table.index[found.index[1:]]
        rivals = f" It is the most rated that fits; the others are {listed(others, 5)}."
        note(
            f"Took {quoted(name)} for item {quoted(self.table.index[number])}, "
            f"{self.names[number]}.{rivals if len(others) else ''}"
        )
        return number

    def _with_words(self, words: list[str]) -> pd.Series:
        found = self._titles if words else self._titles[:0]
        for word in sorted(set(words), key=len, reverse=True)[:50]:
            found = found[(" " + found + " ").str.contains(f" {word} ", regex=False)]
        return found

    def _missing(self, name: str) -> str:
        titles = self._titles.drop_duplicates()
        if titles.empty:
            return (
                f"There is no item {quoted(name)}. Name one by its id, such as "
                f"{quoted(self.table.index[self._counts.argmax()])}, or train with --items to "
                "name it by its title."
            )
        known = {word for title in titles.tolist() for word in title.split()}
        mended = [
            word
            if word in known
            else next(iter(difflib.get_close_matches(word, known, 1, 0.75)), "?")
            for word in _key(name[:200]).split()[:12]
        ]
        near = " or ".join(dict.fromkeys(self.names[self._with_words(mended).index[:3]]))
        return (
            f"There is no item with the id or title {quoted(name)}. "
            + (f"Did you mean {near}? " if near else "")
            + "To find items like one that is not in the catalogue, describe it and add --new."
        )


def _key(title: str) -> str:
    return " ".join(words_of(title))
