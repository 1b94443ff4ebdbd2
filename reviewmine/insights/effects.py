"""How much of the mean rating goes with each topic's praise and complaints."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Numbers = NDArray[np.floating[Any]]

_PENALTY = 1.0  # As if one more review had made each remark, with no effect on its stars.
_Z = 1.96
_MANY = 30  # Reviews from which their own scatter can be trusted.


@dataclass(frozen=True)
class Effects:
    """For each kind of remark, its signed part in the mean rating, with a 95% interval."""

    stars: Numbers
    low: Numbers
    high: Numbers


def estimate(remarks: sparse.csr_array, stars: Numbers, weights: Numbers) -> Effects:
    """Regress stars on all `remarks` at once: a row for each review, a 0/1 column for each kind.

    A remark's part is its coefficient times the share of reviews that make it.
    """
    count = len(stars)
    weights = weights / weights.mean()
    design = sparse.hstack([remarks, np.ones((count, 1))], format="csr")

    def moment(factors: Numbers) -> Numbers:
        return (design.T @ design.multiply(factors[:, None])).toarray()

    penalty = np.diag([*np.full(remarks.shape[1], _PENALTY), 0])
    gram = moment(weights)
    inverse = np.linalg.inv(gram + penalty)
    slopes = inverse @ (design.T @ (weights * stars))
    freedom = max(1, count - np.trace(inverse @ gram))
    residuals = (stars - design @ slopes) * np.sqrt(count / freedom)
    shares = design.T @ weights / count
    pooled = np.average(residuals**2, weights=weights)

    def slope_variance(squares: Numbers | float) -> Numbers:
        return np.diag(inverse @ (moment(weights**2 * squares) + pooled * penalty) @ inverse)

    def total(factors: Numbers) -> tuple[Numbers, Numbers]:
        """Add up how far each review moves the slopes, and the shares, times its factor."""
        moved = design.T @ factors - shares * factors.sum()
        return inverse @ (design.T @ (factors * residuals)), moved / count

    # A part is a slope times a share, and each review moves both: the delta method.
    squared = weights**2
    of_share = (design.T @ squared * (1 - 2 * shares) + shares**2 * squared.sum()) / count**2
    of_both = np.diag(inverse @ moment(squared * residuals)) - shares * total(squared)[0]
    variance = shares**2 * slope_variance(residuals**2) + slopes**2 * of_share
    variance += 2 * shares * slopes * of_both / count
    if np.ptp(weights) > 0:  # Weights fix the mix of stars, so only chance within a level is left.
        levels = np.floor(stars + 0.5)
        for within in levels == np.unique(levels)[:, None]:
            on_slopes, on_shares = total(weights * within)
            if within.sum() >= _MANY:
                variance -= (shares * on_slopes + slopes * on_shares) ** 2 / within.sum()

    # That allows for stars scattering more around complaints than around praise. But it trusts
    # a few reviews that happen to agree, so for them an even scatter is its floor.
    even = shares**2 * slope_variance(pooled) + slopes**2 * of_share
    variance = np.maximum(variance, np.where(design.sum(axis=0) < _MANY, even, 0))
    parts, margin = (slopes * shares)[:-1], _Z * np.sqrt(variance[:-1])
    return Effects(parts, parts - margin, parts + margin)
