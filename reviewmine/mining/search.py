"""Which sentences say what the user is looking for."""

import unicodedata

import numpy as np
import pandas as pd

from reviewmine.encoders import Vectors, unit
from reviewmine.mining.language import parts_of_speech
from reviewmine.mining.matching import empty_terms, terms_of
from reviewmine.mining.topic_model import Mask, Sentences, TopicModel
from reviewmine.mining.words import is_unspaced, stem, tokens

_ECHOES, _ECHO = 4, 0.5  # So many sentences widen a query, from this cosine.
_SAID = 0.6  # Unless one is this near, a stranger would vouch for itself.
_BATCH = 8192


def by_words(query: str, texts: list[str], model: TopicModel) -> Vectors:
    """Return how much of each text is the query's words, in any form: 0 unless it has them all.

    Stop words count only in a query that has no others. A hyphen may be there or not.
    """
    query = unicodedata.normalize("NFC", query).lower()
    terms = set(terms_of(query))
    column, shares = pd.Series(texts, dtype="str").str.lower(), np.zeros(len(texts))
    if not terms or is_unspaced(query):
        parts = query.split()
        has_all = np.all([column.str.contains(it, regex=False) for it in parts], axis=0)
        return has_all * np.minimum(len("".join(parts)) / column.str.len().to_numpy(), 1)
    empty = empty_terms(model.language)
    joined = terms - empty or terms
    apart = set(terms_of(query.replace("-", " "))) - (terms - joined)
    for wanted in {frozenset(joined), frozenset(apart or joined)}:
        for row in np.flatnonzero(_may_have(column, wanted)):
            used = terms_of(texts[row])
            if wanted <= {*used, *map(stem, tokens(texts[row].replace("-", " ")))}:
                shares[row] = max(shares[row], len(wanted) / max(len(wanted), len(used)))
    return shares


def _may_have(texts: pd.Series, terms: frozenset[str]) -> Mask:
    """Spare most texts the stemmer: a stem starts as its word does."""
    joined, may = texts.str.replace("-", "", regex=False), np.ones(len(texts), bool)
    for term in terms - {"not"}:
        may &= joined.str.contains(term[: max(1, min(3, len(term) - 2))], regex=False).to_numpy()
    return may


def is_subject(query: str) -> bool:
    """Whether a query only names something, as "the customer service" does, and so takes no side.

    A plural is not taken for a name, since "leaks" may be a verb.
    """
    tags = parts_of_speech()
    words = [word for word in tokens(query) if word[0].isalnum() and word != "the"]
    return all(tags.get(word) == "NN" for word in words)


def by_meaning(vector: Vectors, sentences: Sentences, model: TopicModel) -> tuple[Vectors, Vectors]:
    """Return each sentence's cosine to a query's vector, and the log-odds that it says the same.

    The nearest sentences show how reviewers word it, and so widen the query. The weights were
    fitted to model-labelled pairs. A long sentence says more besides, so it needs a lower cosine.
    """
    vectors, centred = sentences.vectors, model.lens.centred

    def cosines_to(direction: Vectors) -> Vectors:
        starts = range(0, len(vectors), _BATCH)
        return np.concatenate([centred(vectors[at : at + _BATCH]) @ direction for at in starts])

    cosines = widened = cosines_to(query := centred(vector))
    if cosines.max() > _SAID:
        nearest = np.argsort(-cosines)[:_ECHOES]
        echoes = centred(vectors[nearest[cosines[nearest] > _ECHO]])
        widened = cosines_to(unit(query + 0.6 * min(len(echoes), 2) * echoes.mean(axis=0)))
    lengths = np.minimum(list(map(len, sentences.texts)), 200)
    return cosines, 6.6 * widened + 0.8 * np.log(lengths) - 7.4
