"""Counts of words: those that tell five stars from one, and the keywords of each topic."""

import re
from collections import Counter
from collections.abc import Callable, Iterable

import numpy as np
import pandas as pd

Words = Callable[[str], Iterable[str]]
"""Gives the words of a text that are worth showing."""

_MOST_READ = 3000  # Reviews at a star level.
_MOST_WORDS = 60
_PRIOR = 500  # As if each level had this many more words, in the mix of both together.
_LETTER = re.compile("[a-zß-ɏ]")  # Scripts without spaces have no edges to their words.


def telling_words(sentences: pd.DataFrame, levels: pd.Series, words: Words) -> pd.DataFrame:
    """Weigh words by how surely five-star reviews use them more than one-star ones, or less.

    `levels` are the stars by review id. The weight is the z-score of the smoothed log odds ratio.
    """
    read = {}
    for stars in (5, 1):
        ids = levels.index[levels == stars].sort_values()
        read[stars] = sentences[sentences["review_id"].isin(ids[:: 1 + len(ids) // _MOST_READ])]
    rows = []
    for field in ("title", "text"):
        counts = {stars: _users(its[its["field"] == field], words) for stars, its in read.items()}
        for stars, other in ((5, 1), (1, 5)):
            rows += [(field, stars, *row) for row in _weighed(counts[stars], counts[other])]
    return pd.DataFrame(rows, columns=["field", "stars", "word", "weight", "reviews"])


def _users(sentences: pd.DataFrame, words: Words) -> Counter[str]:
    """Count the reviews that use each word."""
    pairs = zip(sentences["review_id"].tolist(), sentences["text"].tolist(), strict=True)
    return Counter(word for _, word in {(id, word) for id, text in pairs for word in words(text)})


def _weighed(own: Counter[str], other: Counter[str]) -> list[tuple[str, float, int]]:
    names = sorted(word for word, count in own.items() if count > 1)
    here, there = (np.array([counts[word] for word in names], float) for counts in (own, other))
    if other:
        prior = _PRIOR * (here + there) / (own.total() + other.total())
        ratio = np.log((here + prior) / (own.total() + _PRIOR))
        ratio -= np.log((there + prior) / (other.total() + _PRIOR))
        weights = ratio / np.sqrt(1 / (here + prior) + 1 / (there + prior))
    else:
        weights = np.sqrt(here)
    best = np.argsort(-weights, kind="stable")[:_MOST_WORDS]
    return [(names[i], round(weights[i], 3), own[names[i]]) for i in best if weights[i] > 0.001]


def keyword_counts(topics: pd.DataFrame, sentences: pd.DataFrame) -> pd.DataFrame:
    """Count the reviews whose sentences on a topic use each of its keywords, or their plurals."""
    texts = sentences["text"].str.lower().str.replace("’", "'").to_numpy()
    reviews, members = sentences["review_id"].to_numpy(), sentences.groupby("topic_id").indices
    rows = []
    for id, keywords in zip(topics["topic_id"], topics["keywords"], strict=True):
        said = list(zip(reviews[members[id]], texts[members[id]], strict=True))
        for keyword in filter(str.strip, keywords.split(", ")):
            parts = keyword.lower().split()
            phrase = re.compile(r"\W*".join(map(re.escape, parts)) + r"(?:e?s)?")
            users = {review for review, text in said if parts[0] in text and _has(phrase, text)}
            rows.append((id, keyword, len(users)))
    return pd.DataFrame(rows, columns=["topic_id", "keyword", "reviews"])


def _has(phrase: re.Pattern[str], text: str) -> bool:
    return any(
        not (_LETTER.match(text[: found.start()][-1:]) or _LETTER.match(text, found.end()))
        for found in phrase.finditer(text)
    )
