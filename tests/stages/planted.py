"""Simulated reviews in which each remark has a known effect on the stars.

Run as a script, it prints the table of coverage in docs/outputs.md.
"""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from reviewmine.insights.effects import estimate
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
IS_REAL = REMARKS["effect"].to_numpy() != 0
_FOLLOWERS, _ALONG = [2, 4], 0.35


@dataclass(frozen=True)
class Customers:
    """Who made which remark, and their opinion before it is rounded and clipped to stars."""

    said: np.ndarray
    opinion: np.ndarray

    @cached_property
    def stars(self):
        return _as_stars(self.opinion)

    @cached_property
    def levels(self):
        return [np.flatnonzero(self.stars == level) for level in LEVELS]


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


def _draw(size, seed, by_stars):
    """Return who said what, and their stars and weights."""
    everyone, rng = population(), np.random.default_rng(seed)
    if by_stars:
        rows = np.concatenate([rng.choice(level, size // 5) for level in everyone.levels])
        weights = mix_weights(pd.Series(everyone.stars[rows]), [*map(len, everyone.levels)])
    else:
        rows, weights = rng.choice(len(everyone.stars), size), np.ones(size)
    return everyone.said[rows], everyone.stars[rows], np.asarray(weights)


def sample(size, seed, by_stars=False):
    """Return the sentences and the reviews of a random sample, or of a weighted one by stars."""
    said, stars, weights = _draw(size, seed, by_stars)
    review, remark = np.nonzero(said)
    sentences = remarks(review, REMARKS["topic"][remark], REMARKS["side"][remark])
    return sentences, pd.DataFrame({"stars": stars, "weight": weights})


def remarks(reviews, topics, sides):
    """Return a table of sentences with just what `tabulate` reads."""
    table = pd.DataFrame({"review_id": reviews, "topic_id": list(topics), "side": list(sides)})
    return table.assign(polarity=0.0, subjectivity=0.0, textblob_polarity=0.0)


def topics_of(sentences, reviews):
    return tabulate(sentences, sentences["topic_id"], reviews)


def estimates(size, seed, by_stars=False):
    """Return rows of estimates, low ends and high ends, with a column for each remark."""
    said, stars, weights = _draw(size, seed, by_stars)
    found = estimate(sparse.csr_array(said, dtype=float), stars, weights)
    gains, losses = [found.stars, found.low, found.high], [-found.stars, -found.high, -found.low]
    return np.where(REMARKS["side"] == "praise", gains, losses).clip(0)


@dataclass(frozen=True)
class Trials:
    """Estimates and their intervals: a row for each sample, and a column for each remark."""

    estimate: np.ndarray
    low: np.ndarray
    high: np.ndarray

    @classmethod
    def run(cls, count, size, by_stars=False):
        return cls(*np.stack([estimates(size, seed, by_stars) for seed in range(count)], axis=1))

    def covered(self):
        """For each remark with an effect, the share of intervals that hold the truth."""
        return ((self.low <= truth()) & (truth() <= self.high))[:, IS_REAL].mean(axis=0)

    def flagged(self):
        """The share of intervals that lie above zero, among remarks with no effect."""
        return (self.low[:, ~IS_REAL] > 0).mean()

    def ordered(self, side):
        """The share of samples that rank all of a side's real effects rightly."""
        real = IS_REAL & (REMARKS["side"] == side).to_numpy()
        return (self.estimate[:, real].argsort() == truth()[real].argsort()).all(axis=1).mean()


if __name__ == "__main__":
    for size, by_stars in [(100, False), (500, False), (5000, False), (500, True)]:
        trials = Trials.run(2000, size, by_stars)
        covered = trials.covered()
        shares = [covered.mean(), covered.min(), trials.flagged(), trials.ordered("complaint")]
        name = f"{size:,}, by stars and weighted" if by_stars else f"{size:,}"
        print("|", " | ".join([name, *(f"{share:.1%}" for share in shares)]), "|")
