"""Group the sentences that ask for the same thing."""

from collections.abc import Collection

import numpy as np
from scipy.special import expit

from reviewmine.encoders import Vectors
from reviewmine.mining.gathering import as_statement, gather, surest
from reviewmine.mining.matching import idle_terms, terms_of
from reviewmine.mining.topic_model import (
    Rows,
    Sentences,
    TopicModel,
    kind_probabilities,
    specificity,
)

_MOST = 200
# "Please fix it" and "needs more features" are requests, but name nothing to rank.
_VAGUE = "add better bug change expected feature fix improve issue option problem update work"
_AGREEMENT = 1.0  # Two requests are wholly on one side.
_SURE = 1.5  # The log-odds from which one voice makes a group.


def group_requests(
    sentences: Sentences,
    reviews: Rows,
    odds: Vectors,
    model: TopicModel,
    banned: Collection[str],
) -> np.ndarray:
    """Return the statement of each sentence's group, or "". So many `reviews` ask with each."""
    agreement, asking = _AGREEMENT * (reviews > 0), np.flatnonzero(reviews)
    merits = expit(odds - _SURE / 2)
    kinds = kind_probabilities(sentences.judged[asking], model.judged_lens, model.kinds)
    vague = idle_terms(model).union(terms_of(_VAGUE))
    is_definite = [not vague.issuperset(terms_of(sentences.texts[row])) for row in asking]
    merits[asking] *= specificity(kinds) ** 0.5 * is_definite
    groups = gather(sentences, agreement, reviews, merits, model, banned)
    heads = [it.head for it in groups if reviews[it.rows].sum() > 1 or odds[it.head] >= _SURE]
    seeds = sentences.take(np.array(heads[:_MOST], np.intp))
    labels = map(as_statement, seeds.texts)
    return np.array([*labels, ""], object)[surest(sentences, agreement, seeds, model)[0]]
