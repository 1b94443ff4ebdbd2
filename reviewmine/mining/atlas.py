"""Where sentences lie on the sentence map."""

import numpy as np

from reviewmine.encoders import Vectors

LANDMARKS = 2500
"""How many sentences are laid out. Each of the others is put among its nearest landmarks."""

_NEAREST = 4
_BATCH = 4096


def among(landmarks: Vectors, places: Vectors, subjects: Vectors) -> Vectors:
    """Return a place for each of the `subjects`, from the `places` of the `landmarks`."""
    count, found = min(_NEAREST, len(landmarks)), [places[:0]]
    for start in range(0, len(subjects), _BATCH):
        cosines = subjects[start : start + _BATCH] @ landmarks.T
        # A mean would put a sentence that is torn between two groups in the void between them.
        found.append(np.median(places[np.argpartition(-cosines, count - 1)[:, :count]], axis=1))
    return np.vstack(found)
