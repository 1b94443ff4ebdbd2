"""Topics that are known only by a few examples, or by a name."""

from collections.abc import Sequence

import numpy as np

from reviewmine.encoders import Vectors, unit
from reviewmine.mining.words import Vocabulary, stems

NEAR_EXAMPLES = 0.4
"""The least cosine between a topic that is known by its examples and a sentence in it."""

_FEWEST_NAMING = 3


def centre_from_examples(examples: Vectors, subjects: Vectors) -> Vectors:
    """Move the mean of a few examples toward the sentences that are nearest to it."""
    centre = unit(examples.sum(axis=0))
    cosines = subjects @ centre
    nearest = np.argsort(-cosines, kind="stable")[:10]
    nearest = nearest[cosines[nearest] >= NEAR_EXAMPLES]
    return unit(2 * examples.sum(axis=0) + subjects[nearest].sum(axis=0))


def examples_by_name(names: Sequence[str], texts: Sequence[str], language: str) -> list[str]:
    """Return the texts that use every word of the first name that several do, or else the names.

    The vector of a name such as "paper tray" lies too far from those of whole sentences.
    """
    vocabulary = Vocabulary(language)

    def words(text: str) -> frozenset[str]:
        return stems(" ".join(vocabulary.content(text)))

    for wanted in filter(None, map(words, names)):
        # Stemming is slow, and a stem starts as its word does.
        starts = [stem[:2] for stem in wanted]
        likely = (text for text in texts if all(start in text.lower() for start in starts))
        naming = [text for text in likely if wanted <= words(text)]
        if len(naming) >= _FEWEST_NAMING:
            return naming
    return list(names)
