"""The test of whether complaints shifted at some cut in time, and of where."""

from dataclasses import dataclass

import numpy as np

from reviewmine.insights.chance import ALPHA, Excess, corrected, excess
from reviewmine.insights.effects import Numbers
from reviewmine.insights.evidence import Evidence
from reviewmine.insights.mentions import crossed, strata, sums
from reviewmine.insights.tables import FEWEST_REVIEWS

FEWEST_ON_A_SIDE = 10
_EACH = ALPHA / 2  # The search and `--split-at` stand in one section, and share the risk.
_STEP = 0.3  # Cuts nearer than this, in log odds of the reviews before them, are one test.


@dataclass(frozen=True)
class Shift:
    """Complaints of a topic differ in the periods from `start` up to `end` from those before."""

    topic: int
    sign: int
    start: int
    end: int
    p: float


class Timeline:
    """The complaints of the tested reviews, by period."""

    def __init__(self, evidence: Evidence, period: np.ndarray, periods: int) -> None:
        mentions = evidence.mentions
        self._complaints, self._period, self._periods = mentions.complaints, period, periods
        self._topics = len(mentions.topics)
        by_length = strata(len(period), evidence.stratum, mentions.length_bands())
        self._strata = evidence.stratum, by_length

    def shifts(self) -> list[Shift]:
        """Try every topic at every cut, and return each topic's clearest shift beyond chance."""
        everything = slice(0, self._topics)
        return [self._with_return(it) for it in self._search(0, self._periods, everything)]

    def at_the_cut(self) -> tuple[Numbers, Numbers]:
        """Where there are two periods, return each topic's sign, 0 within chance, and its p."""
        test, is_testable = self._test(0, 2, slice(None))
        p = corrected(np.where(is_testable, test.p, 1), np.ones(test.p.shape, bool))
        return np.where(p < _EACH, test.sign, 0)[0], p[0]

    def _with_return(self, shift: Shift) -> Shift:
        """Tell a change that passed from one that lasts, by a second shift the other way."""
        topic = slice(shift.topic, shift.topic + 1)
        for later in self._search(shift.start, shift.end, topic):
            if later.sign != shift.sign:
                return Shift(shift.topic, shift.sign, shift.start, later.start, shift.p)
        for earlier in self._search(0, shift.start, topic):
            if earlier.sign != shift.sign:
                return Shift(shift.topic, earlier.sign, earlier.start, shift.start, shift.p)
        return shift

    def _search(self, first: int, end: int, topics: slice) -> list[Shift]:
        sizes = np.bincount(self._period, minlength=self._periods)[first:end]
        before = sizes.cumsum()[:-1]
        after = sizes.sum() - before
        cuts = np.flatnonzero((np.minimum(before, after) >= FEWEST_ON_A_SIDE) & (sizes[1:] > 0))
        if not len(cuts):
            return []
        test, is_testable = self._test(first, end, topics)
        steps = np.round(np.log(before[cuts] / after[cuts]) / _STEP)
        tried = cuts[np.unique(steps, return_index=True)[1]]
        p = np.where(is_testable, test.p, 1)
        least = p[tried].min(axis=0) * len(tried) * self._topics  # Bonferroni.
        found = []
        for topic in np.flatnonzero(least < _EACH):
            distance = np.abs(test.observed - test.expected)[cuts, topic]
            cut = cuts[np.lexsort((-distance, p[cuts, topic]))[0]]  # Tiny p-values tie at 0.
            sign = int(test.sign[cut, topic])
            found.append(Shift(topics.start + topic, sign, first + cut + 1, end, least[topic]))
        return found

    def _test(self, first: int, end: int, topics: slice) -> tuple[Excess, np.ndarray]:
        """Test what follows each cut against what precedes it, among reviews of like length.

        A shift counts only if it also shows when length is ignored, as it is in the shares.
        """
        rows = np.flatnonzero((self._period >= first) & (self._period < end))
        complaints, period = self._complaints[:, topics][rows], self._period[rows] - first
        observed = _after_each_cut(sums(complaints, period, end - first))

        def within(numbers: np.ndarray) -> Excess:
            stratum = strata(len(rows), numbers[rows])
            sizes = crossed(stratum, period, end - first)
            hits = sums(complaints, stratum, len(sizes))[:, None, :]
            drawn = _after_each_cut(sizes.T).T[:, :, None]
            return excess(observed, drawn, hits, sizes.sum(axis=1)[:, None, None])

        plain, test = map(within, self._strata)
        higher = np.where(test.sign > 0, observed, complaints.sum(axis=0) - observed)
        return test, (plain.sign == test.sign) & (plain.p < ALPHA) & (higher >= FEWEST_REVIEWS)


def _after_each_cut(by_period: Numbers) -> Numbers:
    return by_period[::-1].cumsum(axis=0)[::-1][1:]
