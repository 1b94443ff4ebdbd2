"""Group the sentences that ask for the same thing."""

from collections.abc import Collection

import numpy as np
from scipy.special import expit

from reviewmine.encoders import Vectors
from reviewmine.mining.gathering import Remarks, as_statement, gather, surest
from reviewmine.mining.topic_model import Rows, Sentences, TopicModel

_MOST = 200
_SURE = 1.5  # The log-odds from which one voice makes a group.


def group_requests(
    sentences: Sentences,
    reviews: Rows,
    odds: Vectors,
    model: TopicModel,
    banned: Collection[str],
) -> np.ndarray:
    """Return the statement of each sentence's group, or "". So many `reviews` ask with each."""
    statements = np.full(len(odds), "", object)
    agreement = 0.5 * (reviews > 0)
    remarks = Remarks.sampled(sentences, agreement, reviews, model.lens)
    rows = remarks.rows
    groups = gather(remarks, reviews[rows], expit(odds[rows]), model.names, banned)
    groups = [
        it for it in groups if reviews[rows[it.rows]].sum() > 1 or odds[rows[it.seeds[0]]] >= _SURE
    ][:_MOST]
    if groups:
        seeds = rows[[row for group in groups for row in group.seeds]]
        wordings = [wording for group in groups for wording in group.wordings]
        labels = [as_statement(remarks.texts[it.seeds[0]]) for it in groups for _ in it.seeds]
        seed, _ = surest(sentences, agreement, model.lens, sentences.vectors[seeds], wordings)
        statements = np.array([*labels, ""], object)[seed]
    return statements
