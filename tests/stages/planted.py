"""Simulated reviews in which each remark has a known effect on the stars."""

from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd

from reviewmine.insights.sampling import LEVELS, mix_weights
from reviewmine.insights.tables import tabulate

# Topic, side, share of reviews, and stars added. Two remarks are made far more often along with
# another: complaints about support with those about ink, and so are harmless ones about the box.
REMARKS = pd.DataFrame(
    [
        ("ink", "complaint", 0.25, -1.6),
        ("wifi", "complaint", 0.15, -1.3),
        ("support", "complaint", 0.03, -0.9),
        ("noise", "complaint", 0.04, -0.6),
        ("box", "complaint", 0.04, 0.0),
        ("colour", "complaint", 0.03, 0.0),
        ("print", "praise", 0.35, 0.9),
        ("setup", "praise", 0.20, 0.6),
        ("price", "praise", 0.10, 0.4),
        ("colour", "praise", 0.10, 0.0),
    ],
    columns=["topic", "side", "share", "effect"],
)
_FOLLOWERS, _ALONG = [2, 4], 0.35


@dataclass(frozen=True)
class Customers:
    """Who made which remark, and their opinion before it is rounded and clipped to stars."""

    said: np.ndarray
    opinion: np.ndarray

    @property
    def stars(self):
        return _as_stars(self.opinion)


def _as_stars(opinion):
    return np.clip(np.round(opinion), 1, 5)


@cache
def population(size=400_000):
    rng = np.random.default_rng(0)
    chances = np.tile(REMARKS["share"], (size, 1))
    draws = rng.random(chances.shape)
    chances[np.ix_(draws[:, 0] < chances[:, 0], _FOLLOWERS)] = _ALONG
    said = draws < chances
    return Customers(said, 4.0 + said @ REMARKS["effect"].to_numpy() + rng.normal(0, 0.8, size))


@cache
def truth():
    """For each remark, how far the mean rating would move if nobody had cause to make it."""
    everyone = population()
    without = everyone.opinion[:, None] - everyone.said * REMARKS["effect"].to_numpy()
    return np.abs(everyone.stars.mean() - _as_stars(without).mean(axis=0))


def sample(size, seed, by_stars=False):
    """Return the sentences and the reviews of a random sample, or of a weighted one by stars."""
    everyone, rng = population(), np.random.default_rng(seed)
    stars = everyone.stars
    if by_stars:
        levels = [np.flatnonzero(stars == level) for level in LEVELS]
        rows = np.concatenate([rng.choice(level, size // 5) for level in levels])
    else:
        rows = rng.choice(len(stars), size)
    reviews = pd.DataFrame({"stars": stars[rows], "weight": 1.0})
    if by_stars:
        reviews["weight"] = mix_weights(reviews["stars"], [len(level) for level in levels])
    review, remark = np.nonzero(everyone.said[rows])
    return remarks(review, REMARKS["topic"][remark], REMARKS["side"][remark]), reviews


def remarks(reviews, topics, sides):
    """Return a table of sentences with just what `tabulate` reads."""
    table = pd.DataFrame({"review_id": reviews, "topic_id": list(topics), "side": list(sides)})
    return table.assign(polarity=0.0, subjectivity=0.0, textblob_polarity=0.0)


def topics_of(sentences, reviews):
    return tabulate(sentences, sentences["topic_id"], reviews)


def estimates(size, seed, by_stars=False):
    """Return rows of estimates, low ends and high ends, with a column for each remark."""
    table = topics_of(*sample(size, seed, by_stars)).reindex(REMARKS["topic"])
    gain, loss = (table[[n, f"{n}_low", f"{n}_high"]].to_numpy().T for n in ("gain", "loss"))
    return np.nan_to_num(np.where(REMARKS["side"] == "praise", gain, loss))
