"""Topics that are known only by a few examples."""

import numpy as np

from reviewmine.encoders import Vectors, unit

NEAR_EXAMPLES = 0.45
"""The least cosine between a topic that is known by its examples and a sentence in it."""


def centre_from_examples(examples: Vectors, subjects: Vectors) -> Vectors:
    """Move the mean of a few examples toward the sentences that are nearest to it."""
    centre = unit(examples.sum(axis=0))
    cosines = subjects @ centre
    nearest = np.argsort(-cosines, kind="stable")[:10]
    nearest = nearest[cosines[nearest] >= NEAR_EXAMPLES]
    return unit(2 * examples.sum(axis=0) + subjects[nearest].sum(axis=0))
