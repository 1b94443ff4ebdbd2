"""Whether a sentence says what a statement says: it lies near, and uses the telling words."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from math import log

import numpy as np
from scipy import sparse

from reviewmine.encoders import Vectors
from reviewmine.mining.words import stem, tokens

Wording = dict[str, float]
"""A statement's terms, each with its share of what the statement tells."""

_NEGATED = re.compile(
    r"\b(?:(?:ca|wo|do|does|did|is|was|are|were|would|could|has|have)n['’]?t|cannot)\b"
)
_PHRASAL = re.compile(r"\b(set|log|sign|back|start|pop)(?:ting|ged|ed|s)? (?:it |them )?(up|in)\b")


@lru_cache(maxsize=1 << 15)
def terms_of(text: str) -> list[str]:
    """Return the stems of a text's words. "Set it up" is "setup", and "won't" is "not"."""
    words = tokens(_PHRASAL.sub(r"\1\2", _NEGATED.sub("not", text.lower())))
    return [stem(word.replace("-", "")) for word in words if word[0].isalnum()]


class Index:
    """The terms of some texts."""

    def __init__(self, texts: Sequence[str]) -> None:
        used = [dict.fromkeys(terms_of(text), 1.0) for text in texts]
        self._uses = Counter(term for terms in used for term in terms)
        self._columns = {term: column for column, term in enumerate(self._uses)}
        self._used = self._matrix(used)

    def wording(self, statement: str, ignored: frozenset[str] = frozenset()) -> Wording:
        """Weigh a statement's terms: the rarer in these texts, the more one tells."""
        count, terms = self._used.shape[0], [t for t in terms_of(statement) if t not in ignored]
        rarity = {term: log((count + 2) / (self._uses[term] + 1)) ** 2 for term in terms}
        total = sum(rarity.values())
        return {term: round(weight / total, 4) for term, weight in rarity.items()}

    def overlap(self, wordings: Sequence[Wording], rows: np.ndarray | slice) -> Vectors:
        """Return how much of each wording, from 0 to 1, each of these texts, a column, uses."""
        return (self._matrix(wordings) @ self._used[rows].T).toarray()

    def _matrix(self, wordings: Sequence[Wording]) -> sparse.csr_array:
        known = [[term for term in wording if term in self._columns] for wording in wordings]
        weights = [it[term] for it, terms in zip(wordings, known, strict=True) for term in terms]
        columns = [self._columns[term] for terms in known for term in terms]
        ends = np.cumsum([0, *map(len, known)])
        shape = (len(wordings), len(self._columns))
        return sparse.csr_array((np.array(weights, np.float32), columns, ends), shape)


def says(cosines: Vectors, overlap: Vectors, agreement: Vectors | float) -> Vectors:
    """Return the log-odds that a sentence says a statement.

    `agreement` is its polarity on the statement's side. The weights were fitted to model-labelled
    pairs.
    """
    return 5.3 * cosines + 3.1 * overlap + (1.4 * agreement - 4.7)
