"""Polarity and subjectivity of sentences. Nothing here sees a review's stars."""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy.special import expit
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.preprocessing import normalize

from reviewmine.encoders import Vectors
from reviewmine.errors import SettingsError
from reviewmine.mining.heads import Heads, linear, load_lexicon
from reviewmine.mining.words import tokens

NEUTRAL_BAND = 0.25
"""A polarity nearer to zero than this is neither praise nor a complaint."""
TEXTBLOB_BAND = 0.05

_BLEND = 0.6  # The weight of each of the two opinions: the vector's and the words'.
_LEAN = (0.3, 0.5)  # Toward praise and no opinion: the heads take plain narration for complaint.
_CONTEXT = 2.0  # The most that the rest of a review can add to a sentence's log-odds.
_NEGATOR = re.compile(
    "not|no|never|nothing|none|nor|without|hardly|barely|zero|cannot|cant|wont"
    "|(?:do|does|did|is|was|are|were|would|could|has|have)nt"
)


def terms(text: str) -> list[str]:
    """Return a text's words, marked for four words after a negation, and its word pairs."""
    words = [word.replace("'", "") for word in tokens(text.replace("-", " ")) if word != "."]
    marked, reach = [], 0
    for word in words:
        reach = 0 if word in ",;!?" else reach
        marked.append("¬" + word if reach > 0 else word)
        reach = 4 if _NEGATOR.fullmatch(word) else reach - 1
    return marked + [" ".join(pair) for pair in pairwise(words)]


def term_weights(texts: Sequence[str], vocabulary: NDArray[np.str_], idf: Vectors) -> Any:
    """Return the sparse TF-IDF rows that the lexicon reads."""
    counter = CountVectorizer(analyzer=terms, vocabulary=vocabulary.tolist(), binary=True)
    return normalize(counter.transform(texts).multiply(idf).tocsr())


def log_odds(texts: Sequence[str], vectors: Vectors, heads: Heads, english: bool) -> Vectors:
    """Return two columns: praise against complaint, and no opinion against an opinion."""
    by_meaning = linear(vectors, heads.sentiment)
    if not english:
        return by_meaning
    lexicon = load_lexicon()
    by_words = linear(term_weights(texts, lexicon.terms, lexicon.idf), lexicon.sentiment)
    return _BLEND * (by_meaning + by_words)


def polarity(odds: Vectors, reviews: ArrayLike) -> Vectors:
    """Turn `log_odds` into -1 to 1. The rest of its review decides a sentence that is in doubt."""
    own = pd.Series(np.tanh(odds[:, 0] / 2))
    review = own.groupby(np.asarray(reviews))
    context = ((review.transform("sum") - own) / review.transform("size")).to_numpy()
    side, neutral = (odds + _LEAN).T
    alone, in_context = np.tanh([side / 2, (side + _CONTEXT * context) / 2]) * expit(-neutral)
    signed = np.where(abs(alone) >= NEUTRAL_BAND, alone, in_context)
    return np.copysign(np.maximum(np.abs(signed).round(4), 1e-4), signed)


def scored_by(scorer: Callable[[list[str]], ArrayLike], texts: list[str]) -> Vectors:
    """Return the polarities that the user's own function gives."""
    scores = np.asarray(scorer(texts))
    if scores.shape != (len(texts),) or scores.dtype.kind not in "fi" or not all(abs(scores) <= 1):
        raise SettingsError("The sentiment function must give a number from -1 to 1 for each text.")
    return scores.astype(float)


def sides(polarities: Vectors, band: float) -> NDArray[np.str_]:
    """Name each polarity `praise`, `complaint` or `neutral`."""
    return np.select([polarities >= band, polarities <= -band], ["praise", "complaint"], "neutral")


def textblob_scores(texts: Sequence[str]) -> Vectors:
    """Return TextBlob's polarity and subjectivity, as two columns."""
    from textblob.en import sentiment

    return np.array([tuple(sentiment(text)) for text in texts]).reshape(-1, 2).round(4)
