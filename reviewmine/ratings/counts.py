"""Words and runs of words as numbers. Each is known by a 64-bit hash, so no list is fitted here."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from hashlib import blake2b
from itertools import batched, chain

import numpy as np
import pandas as pd
from scipy import sparse

from reviewmine.mining.words import stem
from reviewmine.ratings.extras import extra
from reviewmine.ratings.texts import tokens

_MIX = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True)
class Words:
    """The words of some texts, end to end. Those of text `i` start at `starts[i]`."""

    keys: np.ndarray
    starts: np.ndarray

    def of(self, text: int) -> np.ndarray:
        return self.keys[self.starts[text] : self.starts[text + 1]]


@dataclass(frozen=True)
class Counts:
    """A row for each text, and a column for each term. The last column stays empty."""

    matrix: sparse.csr_array
    terms: pd.Index
    lengths: np.ndarray
    """The number of words in each term."""


def split_words(texts: Sequence[str], normalise: str) -> Words:
    """Split texts into words, which `normalise` may reduce to their stems or lemmas."""
    base = _base_form(normalise)

    @cache
    def key(word: str) -> int:
        return int.from_bytes(blake2b(base(word).encode(errors="replace"), digest_size=8).digest())

    keys, lengths = [], [0]
    for batch in batched(texts, 2000, strict=False):
        words = [tokens(text) for text in batch]
        lengths += map(len, words)
        keys.append(np.fromiter(map(key, chain.from_iterable(words)), np.uint64))
    return Words(np.concatenate(keys), np.cumsum(lengths))


def count_terms(words: Words, longest: int) -> Counts:
    """Count each text's runs of up to `longest` words."""
    texts = len(words.starts) - 1
    owners = np.repeat(np.arange(texts, dtype=np.int32), np.diff(words.starts))
    keys, blocks, terms = words.keys, [], []
    for more in range(longest):
        if more:
            keys = (keys[:-1] ^ (keys[:-1] >> np.uint64(29))) * _MIX + words.keys[more:]
        is_whole = owners[: len(keys)] == owners[more:]
        columns, distinct = pd.factorize(keys[is_whole])
        places = owners[more:][is_whole], columns.astype(np.int32)
        ones = np.ones(len(columns), np.float32)
        blocks.append(sparse.csr_array((ones, places), shape=(texts, len(distinct))))
        terms.append(distinct)
    return Counts(
        sparse.hstack([*blocks, sparse.csr_array((texts, 1), dtype=np.float32)], format="csr"),
        pd.Index(np.concatenate(terms)),
        np.repeat(np.arange(1, longest + 1, dtype=np.int8), [len(part) for part in terms]),
    )


def _base_form(normalise: str) -> Callable[[str], str]:
    if normalise == "lemma":
        lemmatize = extra("simplemma").lemmatize
        return lambda word: lemmatize(word, lang="en").lower()
    return stem if normalise == "stem" else str
