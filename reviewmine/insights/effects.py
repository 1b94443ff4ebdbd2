"""How much of the mean rating goes with each topic's praise and complaints."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Numbers = NDArray[np.floating[Any]]

_PENALTY = 1.0  # As if one more review had made each remark, with no effect on its stars.
_Z = 1.96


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
    weights = weights / weights.mean()
    design = sparse.hstack([remarks, np.ones((len(stars), 1))], format="csr")

    def moment(factors: Numbers) -> Numbers:
        return (design.T @ design.multiply(factors[:, None])).toarray()

    penalty = np.diag([*np.full(remarks.shape[1], _PENALTY), 0])
    gram = moment(weights)
    inverse = np.linalg.inv(gram + penalty)
    coefficients = inverse @ (design.T @ (weights * stars))
    residuals = stars - design @ coefficients
    freedom = max(1, len(stars) - np.trace(inverse @ gram))
    squares = residuals**2 * len(stars) / freedom

    # Stars scatter more around complaints than around praise, which the sandwich estimate
    # allows for. It trusts a few reviews that happen to agree, so the pooled one is its floor.
    pooled = np.average(squares, weights=weights)
    sandwich, even = (
        np.diag(inverse @ (moment(weights**2 * spread) + pooled * penalty) @ inverse)[:-1]
        for spread in (squares, np.full(len(stars), pooled))
    )
    counts = np.asarray(remarks.sum(axis=0))
    variance = np.where(counts < 30, np.maximum(sandwich, even), sandwich)

    slopes = coefficients[:-1]
    shares = remarks.T @ weights / len(stars)
    share_variance = shares * (1 - shares) * np.sum(weights**2) / len(stars) ** 2
    margin = _Z * np.sqrt(shares**2 * variance + slopes**2 * share_variance)
    return Effects(slopes * shares, slopes * shares - margin, slopes * shares + margin)
