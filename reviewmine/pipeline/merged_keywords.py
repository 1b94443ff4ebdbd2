"""Keywords for a topic that an edit has changed, picked as a fit would, but with no model.

c-TF-IDF gives the candidates. Those whose vectors the fit saved are then ranked by meaning.
"""

from collections.abc import Collection, Mapping

import numpy as np

from reviewmine.encoders import Vectors, text_key, unit
from reviewmine.mining.topic_model import Rows
from reviewmine.mining.words import Vocabulary, distinctive_phrases
from reviewmine.store import State

_KEYWORDS, _CANDIDATES = 8, 16
_DIVERSITY = 0.3
_MOST_SENTENCES = 20_000
_FEWEST_READ = 200  # In a large run, each group still gives this many of its sentences.


def keywords_anew(
    ids: Collection[str],
    groups: Mapping[str, Rows],
    texts: list[str],
    subjects: Vectors,
    state: State,
) -> dict[str, list[str]]:
    """Return keywords for `ids`. Each group holds positions in `texts` and `subjects`."""
    model, known = state.topics.model, state.vectors[state.about["model"]["name"]]
    vocabulary = Vocabulary(model.language, model.names, state.about["settings"]["stop_words"])
    step = 1 + len(texts) // _MOST_SENTENCES
    sampled = {
        id: [texts[row] for row in rows[:: min(step, 1 + len(rows) // _FEWEST_READ)]]
        for id, rows in groups.items()
    }
    candidates = distinctive_phrases(sampled, vocabulary, _CANDIDATES)
    keywords = {}
    for id in ids:
        phrases = _one_of_each(candidates[id])
        embedded = [phrase for phrase in phrases if text_key(phrase) in known]
        # If the commonest phrase has no vector, the fit knew nothing like this topic.
        if embedded and embedded[0] == phrases[0] and 2 * len(embedded) >= len(phrases):
            vectors = np.array([known[text_key(phrase)] for phrase in embedded], np.float32)
            order = _varied(model.lens.subjects(vectors), unit(subjects[groups[id]].sum(axis=0)))
            phrases = [*dict.fromkeys([*(embedded[k] for k in order), *phrases])]
        keywords[id] = phrases[:_KEYWORDS]
    return keywords


def _one_of_each(phrases: list[str]) -> list[str]:
    """Keep the first of "connect", "connected" and "connection". A stemmer is slow to import."""
    firsts: dict[frozenset[str], str] = {}
    for phrase in phrases:
        words = phrase.replace("-", "").split()
        firsts.setdefault(frozenset(word.removesuffix("s")[:5] for word in words), phrase)
    return list(firsts.values())


def _varied(vectors: Vectors, centre: Vectors) -> list[int]:
    """Order vectors by maximal marginal relevance, as KeyBERT does."""
    relevance = vectors @ centre
    order = [int(relevance.argmax())]
    while len(order) < len(vectors):
        scores = (1 - _DIVERSITY) * relevance - _DIVERSITY * (vectors @ vectors[order].T).max(1)
        scores[order] = -np.inf
        order.append(int(scores.argmax()))
    return order
