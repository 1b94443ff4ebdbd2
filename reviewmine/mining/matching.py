"""Whether a sentence says what a statement says: it lies near, and uses the telling words."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import chain

import numpy as np
from scipy import sparse

from reviewmine.encoders import Vectors
from reviewmine.mining.topic_model import Mask, TopicModel
from reviewmine.mining.words import stem, tokens, word_list

_TELLING = (
    "no not never without again too always keeps off out down nicht kein keine wieder zu pas non"
)
_NEGATED = re.compile(
    r"\b(?:(?:ca|wo|do|does|did|is|was|are|were|would|could|has|have)n['’]?t|cannot)\b"
)
_PHRASAL = re.compile(
    r"\b(set|log|sign|back|start|pop)(?:[tgp]?ing|[gp]?ed|s)? (?:it |them )?(up|in)\b"
)


@lru_cache(maxsize=1 << 15)
def terms_of(text: str) -> list[str]:
    """Return the stems of a text's words. "Set it up" is "setup", and "won't" is "not"."""
    words = tokens(_PHRASAL.sub(r"\1\2", _NEGATED.sub("not", text.lower())))
    return [stem(word.replace("-", "")) for word in words if word[0].isalnum()]


@cache
def empty_terms(language: str) -> frozenset[str]:
    """Return the terms of the stop words, but for those that tell one fault from another."""
    words = word_list("stop-en") | word_list(f"stop-{language}")
    return frozenset(terms_of(" . ".join(words))) - {*terms_of(_TELLING)}


def idle_terms(model: TopicModel) -> frozenset[str]:
    """Return the terms that tell nothing in a file: the empty ones, and the product's names."""
    return empty_terms(model.language).union(terms_of(" ".join(model.names)))


class Index:
    """The terms of some texts, in a file in which the `ignored` ones tell nothing."""

    def __init__(self, texts: Sequence[str], ignored: frozenset[str]) -> None:
        self._ignored = ignored
        used = [set(terms_of(text)) for text in texts]
        self._columns = {term: column for column, term in enumerate(set().union(*used) - ignored)}
        self._used = self._matrix(used)

    def overlap(self, statements: Sequence[str]) -> tuple[Vectors, Mask]:
        """Return the share of each statement's terms that each of the texts, a column, uses.

        Also returns whether it uses them all, and they are several.
        """
        wanted = [set(terms_of(statement)) - self._ignored for statement in statements]
        counts = np.array([[max(1, len(terms))] for terms in wanted], np.float32)
        shared = (self._matrix(wanted) @ self._used.T).toarray()
        return shared / counts, shared >= np.maximum(counts, 2)

    def consensus(self, statements: Sequence[str], sayers: sparse.csr_array) -> Vectors:
        """Return how much of each statement's wording its `sayers`, a row of the texts, use too.

        Rare terms weigh most. Vectors take "too much bass" for "no bass", but the words do not.
        """
        rarity = np.log((self._used.shape[0] + 2) / (self._used.sum(axis=0) + 1)) ** 2
        wordings = self._matrix([set(terms_of(statement)) for statement in statements]) * rarity
        shared = ((sayers @ self._used) * wordings).sum(axis=1)
        return shared / np.maximum(wordings.sum(axis=1) * sayers.sum(axis=1), 1e-9)

    def _matrix(self, texts: Sequence[set[str]]) -> sparse.csr_array:
        known = [[self._columns[it] for it in terms if it in self._columns] for terms in texts]
        ends, shape = np.cumsum([0, *map(len, known)]), (len(texts), len(self._columns))
        cells = np.ones(ends[-1], np.float32), np.fromiter(chain(*known), np.intp), ends
        return sparse.csr_array(cells, shape)


def says(cosines: Vectors, overlap: Vectors, is_whole: Mask, agreement: Vectors) -> Vectors:
    """Return the log-odds that a sentence says a statement.

    `agreement` is its polarity on the statement's side. The weights were fitted to model-labelled
    pairs.
    """
    return 4.6 * cosines + 1.7 * overlap + is_whole * (1 - cosines) + (0.9 * agreement - 3.65)
