"""Which sentences count as added, when looking for the themes that added reviews bring."""

import numpy as np
import pandas as pd

from reviewmine.mining.novelty import Mentions, new_themes
from reviewmine.mining.topic_model import Rows, Sentences
from reviewmine.store import State

_FEWEST_REVIEWS = 5
_FEWEST_GATHERED = 8  # These are tested again every month, so chance has more tries.
_MOST_MOVED = 0.04  # The share of the earlier sentences that new themes may take.


def themes_brought(previous: State, table: pd.DataFrame, sentences: Sentences) -> Rows:
    """Return the number of each distinct sentence's new theme, or -1.

    If the latest reviews bring none, all those added since the fit are taken together, which
    shows a fault that comes in a few reviews a month.
    """
    rows, earlier = pd.Index(sentences.texts).get_indexer(table["text"]), previous.sentences

    def themes_beyond(known: pd.DataFrame, fewest: int) -> Rows:
        seen = table["text"].isin(known["text"]) & table["review_id"].isin(known["review_id"])
        mentions = Mentions(rows, pd.factorize(table["review_id"])[0], ~seen.to_numpy())
        return new_themes(previous.topics.model, sentences, mentions, fewest)

    latest, settled = themes_beyond(earlier, _FEWEST_REVIEWS), _settled(previous)
    if latest.max() >= 0 or len(settled) == len(earlier):
        return latest
    gathered = themes_beyond(settled, _FEWEST_GATHERED)
    moved = earlier["text"].isin(np.array(sentences.texts, object)[gathered >= 0])
    return gathered if moved.mean() <= _MOST_MOVED else latest


def _settled(state: State) -> pd.DataFrame:
    """The sentences that the topics were fitted to, and those of the topics added since."""
    sentences, fitted = state.sentences, state.about.get("fitted")
    if fitted is None:
        return sentences
    first = sentences["review_id"].isin(state.reviews["review_id"][: fitted["reviews"]])
    added = [topic.id for topic in state.topics.topics[fitted["topics"] :]]
    return sentences[first | sentences["topic_id"].isin(added)]
