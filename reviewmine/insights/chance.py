"""How likely it is that chance alone gave some reviews so many remarks of a kind, or so few."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import betainc

from reviewmine.insights.effects import Numbers

ALPHA = 0.05
"""The most that the chance of any false finding may be, over all the tests of one question."""


@dataclass(frozen=True)
class Excess:
    """Counts against what chance gives. Arrays have a row for a part, a column for a topic."""

    observed: Numbers
    expected: Numbers
    p: Numbers
    """Two-sided, and not yet corrected for the number of tests."""

    @property
    def sign(self) -> Numbers:
        """1 where there are more than expected, and -1 where there are fewer."""
        return np.sign(np.round(self.observed - self.expected, 9))


def excess(observed: Numbers, drawn: Numbers, hits: Numbers, sizes: Numbers) -> Excess:
    """Fisher's test, within strata.

    A stratum has `sizes` reviews, of which `hits` make the remark and `drawn` lie in the part.
    These three broadcast to (strata, parts, topics); `observed` is summed over the strata.

    The count is a sum of hypergeometric ones. Its tails are taken from the shifted binomial with
    the same first three moments, which holds for a handful of remarks where a normal curve fails.
    """

    def total(of_part: Numbers, of_topic: Numbers) -> Numbers:
        return np.einsum("spt,spt->pt", of_part, of_topic)

    share = drawn / np.maximum(sizes, 1)
    spread, scatter = share * (1 - share), hits * (sizes - hits) / np.maximum(sizes - 1, 1)
    expected, variance = total(share, hits), total(spread, scatter)
    lean = (sizes - 2 * hits) / np.maximum(sizes - 2, 1)
    third = total(spread * (1 - 2 * share), scatter * lean)

    is_free = variance > 1e-9
    variance = np.where(is_free, variance, 1)
    rate = np.clip((1 - third / variance) / 2, 1e-9, 1 - 1e-9)
    trials = variance / (rate * (1 - rate))
    count = observed - expected + trials * rate
    tail = np.minimum(_at_least(count, trials, rate), _at_least(trials - count, trials, 1 - rate))
    return Excess(observed, expected, np.where(is_free, np.minimum(2 * tail, 1), 1))


def _at_least(count: Numbers, trials: Numbers, rate: Numbers) -> Numbers:
    """The true count can exceed `trials`. There the tail goes on falling as in its last step."""
    within = np.clip(count, 1e-9, trials)
    step = rate / (rate + trials * (1 - rate))
    return betainc(within, trials - within + 1, rate) * step ** np.maximum(count - trials, 0)


def corrected(p: Numbers, tested: NDArray[Any]) -> Numbers:
    """Correct the `tested` p-values for their number, by Holm's method. The others become 1."""
    values = p[tested]
    order = np.argsort(values, kind="stable")
    values[order] = np.maximum.accumulate(values[order] * np.arange(len(values), 0, -1))
    result = np.ones(p.shape)
    result[tested] = np.minimum(values, 1)
    return result
