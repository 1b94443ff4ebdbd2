"""Invented reviews of a kettle, and an encoder that needs no model."""

import random
import re
import zlib

import numpy as np
import pandas as pd

# For each theme: the share of its remarks that are praise, and what is said of it.
THEMES = {
    "lid": (0.1, ["lid hinge", "lid latch"]),
    "handle": (0.9, ["handle grip", "handle shape"]),
    "cord": (0.1, ["cord length", "cord plug"]),
    "spout": (0.9, ["spout filter", "spout angle"]),
    "whistle": (0.5, ["whistle pitch", "whistle volume"]),
}
RUST = {"rust": (0.0, ["rust spots", "rust flakes"])}

_PRAISE = ["excellent", "wonderful", "great", "perfect", "superb"]
_BLAME = ["terrible", "awful", "horrible", "bad", "poor"]
_FRAMES = ["The {} is {}.", "I think the {} is {}.", "Its {} was {}.", "Really, the {} is {}."]


def invented_reviews(count=150, themes=THEMES, seed=0, prefix="R"):
    """Reviews of one or two remarks each. A complaint costs a star and a half."""
    rng, rows = random.Random(seed), []
    for number in range(count):
        stars, said = 3.6, []
        for theme in rng.sample(sorted(themes), min(len(themes), rng.choice([1, 2]))):
            liked, subjects = themes[theme]
            is_praise = rng.random() < liked
            stars += 0.9 if is_praise else -1.5
            verdict = rng.choice(_PRAISE if is_praise else _BLAME)
            said.append(rng.choice(_FRAMES).format(rng.choice(subjects), verdict))
        rows.append(
            {
                "review_id": f"{prefix}{number:05}",
                "product": "kettle",
                "stars": min(5, max(1, round(rng.gauss(stars, 0.4)))),
                "date": str(pd.Timestamp("2025-01-01") + pd.Timedelta(days=number % 700))[:10],
                "text": " ".join(said),
            }
        )
    return pd.DataFrame(rows)


class WordEncoder:
    """Sums a fixed random vector for each word, and notes what it was asked to embed."""

    _LIGHT = frozenset([*_PRAISE, *_BLAME, *re.findall(r"\w+", " ".join(_FRAMES).lower())])

    def __init__(self, dimensions=96):
        self.dimensions, self.seen = dimensions, []

    def encode(self, texts):
        self.seen += texts
        return [sum(map(self._vector, re.findall(r"\w+", text.lower()) or [""])) for text in texts]

    def _vector(self, word):
        weight = 0.15 if word in self._LIGHT else 1.3 if word in THEMES | RUST else 1
        return weight * np.random.default_rng(zlib.crc32(word.encode())).normal(
            size=self.dimensions
        )
