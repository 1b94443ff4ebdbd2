"""Which reviews have stars that their text does not bear out."""

import numpy as np

_UNLIKELY = 0.1
_RARER = 0.4


def agreement(
    probabilities: np.ndarray, chosen: np.ndarray, given: np.ndarray, shares: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return the probability of the given class or one next to it, and whether to flag the row.

    Of two classes, only the given one counts. A rare rating is unlikely whatever the text, so the
    text must also have made it far rarer than it is in the training rows, the `shares`.
    """
    steps = np.abs(given[:, None] - np.arange(len(shares)))
    is_near = steps <= (len(shares) > 2)
    chance = (probabilities * is_near).sum(axis=1)
    is_unlikely = chance < np.minimum(_UNLIKELY, _RARER * (is_near @ shares))
    return chance, is_unlikely & ~is_near[np.arange(len(given)), chosen]
