"""The tests behind a comparison. Arrays have a row for each group and a column for each topic."""

import numpy as np
from scipy.special import bdtr, betaincinv

from reviewmine.insights.chance import ALPHA, Excess, corrected, excess
from reviewmine.insights.effects import Numbers
from reviewmine.insights.mentions import Mentions, crossed, strata, sums
from reviewmine.insights.sampling import star_levels
from reviewmine.insights.tables import FEWEST_REVIEWS

FEWEST_IN_A_GROUP = 30
TOO_FEW, NOT_DISCUSSED = "too few to tell", "not discussed"

_FEWEST_SIDED = 10
_STRAY_SHARE = 0.03  # Above this share of a group's reviews, mentions are no strays.
_STRAY_RATIO = 0.2  # Nor above this part of the share in the group that says most.
_STRAY_CHANCE = 0.001  # Nor if that share could well have given so few.
_EACH = ALPHA / 2  # `mentioned` and `judged` stand in one table, and share the risk.


class Tally:
    """What the reviews of each group say of each topic."""

    def __init__(self, mentions: Mentions, group: np.ndarray, groups: int, by_stars: bool) -> None:
        self._mentions, self._group = mentions, group
        keys = [star_levels(mentions.reviews["stars"])] if by_stars else []
        self._level = strata(len(group), *keys)
        self.sizes = np.bincount(group, minlength=groups)
        self.mentioning, self.praise, self.complaints = (
            sums(matrix, group, groups).astype(int)
            for matrix in (mentions.any, mentions.praise, mentions.complaints)
        )
        weights = mentions.reviews["weight"].to_numpy()
        totals = np.maximum(np.bincount(group, weights, groups), 1e-9)
        self.shares = sums(mentions.any, group, groups, weights) / totals[:, None]
        self._is_large = (self.sizes >= FEWEST_IN_A_GROUP)[:, None]
        self._is_silent = self._is_large & self._only_strays()
        self._liking, self._sided = self._sides()
        self._is_judged = self._is_large & (self._sided.sum(axis=0) >= _FEWEST_SIDED)

    def mentioned(self) -> np.ndarray:
        """Whether a group speaks of a topic more or less than the others, at a like length."""
        by_length = strata(len(self._group), self._level, self._mentions.length_bands())
        plain, test = self._mention_test(self._level), self._mention_test(by_length)
        has_rivals = (self.sizes.sum() - self.sizes >= FEWEST_IN_A_GROUP)[:, None]
        has_mentions = np.maximum(test.observed, test.expected) >= FEWEST_REVIEWS
        tested = self._is_large & has_rivals & has_mentions
        is_shown = (plain.sign == test.sign) & (plain.p < ALPHA)
        signs = _signs(test, tested & ~self._is_silent, _EACH) * is_shown
        return _words(signs, tested, self._is_silent, "more", "less")

    def judged(self) -> np.ndarray:
        """Whether more or fewer of a group's reviews on a topic praise it than of the others'."""
        liking, sided = (each.sum(axis=1, keepdims=True) for each in (self._liking, self._sided))
        test = excess(self._liking.sum(axis=0), self._sided, liking, sided)
        tested = self._is_judged & ((sided - self._sided).sum(axis=0) >= _FEWEST_SIDED)
        return _words(_signs(test, tested, _EACH), tested, self._is_silent, "better", "worse")

    def duels(self, focus: int) -> np.ndarray:
        """Whether the group `focus` is judged better or worse than each other one."""
        liking, sided = (each + each[:, [focus]] for each in (self._liking, self._sided))
        test = excess(self._liking.sum(axis=0), self._sided, liking, sided)
        tested = self._is_judged & self._is_judged[focus]
        tested[focus] = False
        are_large = self._is_large & self._is_large[focus]
        is_silent = are_large & (self._is_silent | self._is_silent[focus])
        return _words(-_signs(test, tested, ALPHA), tested, is_silent, "wins", "loses")

    def _mention_test(self, stratum: np.ndarray) -> Excess:
        drawn = crossed(stratum, self._group, len(self.sizes))
        hits = sums(self._mentions.any, stratum, len(drawn))[:, None, :]
        sizes = drawn.sum(axis=1)[:, None, None]
        return excess(self.mentioning.astype(float), drawn[:, :, None], hits, sizes)

    def _only_strays(self) -> np.ndarray:
        """Whether a topic is all but absent from a group, beside the group that says most of it."""
        counts, sizes = self.mentioning, np.maximum(self.sizes, 1)[:, None]
        surely = betaincinv(np.maximum(counts, 1e-9), sizes - counts + 1, ALPHA)
        most = np.where(self._is_large, surely, 0).max(axis=0)
        is_rare = counts / sizes <= np.minimum(_STRAY_SHARE, _STRAY_RATIO * most)
        return is_rare & (bdtr(counts, sizes, most) < np.where(counts, _STRAY_CHANCE, ALPHA))

    def _sides(self) -> tuple[Numbers, Numbers]:
        """Count, by star level too, the reviews that only praise, and those that take one side."""
        levels, groups = self._level.max(initial=0) + 1, len(self.sizes)
        praise, complaints = self._mentions.praise, self._mentions.complaints
        both, cell = praise.multiply(complaints), self._level * groups + self._group
        liking, disliking = (
            sums(side - both, cell, levels * groups).reshape(levels, *self.shares.shape)
            * ~self._is_silent
            for side in (praise, complaints)
        )
        return liking, liking + disliking


def _signs(test: Excess, tested: np.ndarray, alpha: float) -> Numbers:
    return np.where(corrected(test.p, tested) < alpha, test.sign, 0)


def _words(
    signs: Numbers, tested: np.ndarray, is_silent: np.ndarray, above: str, below: str
) -> np.ndarray:
    cases = {NOT_DISCUSSED: is_silent, TOO_FEW: ~tested, above: signs > 0, below: signs < 0}
    return np.select([*cases.values()], [*cases], "same")
