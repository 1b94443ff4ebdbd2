"""Where topics lie on a map."""

import numpy as np

from reviewmine.encoders import Vectors


def plane(centres: Vectors) -> Vectors:
    """Place any number of unit vectors so that their distances follow their cosine distances."""
    count = len(centres)
    if count < 3:
        return np.c_[np.arange(count, dtype=float), np.zeros(count)]
    wanted = np.maximum(1 - centres @ centres.T, 0.05).astype(float) ** 2
    left, scales, _ = np.linalg.svd(centres - centres.mean(axis=0), full_matrices=False)
    points = (left[:, :2] * scales[:2]).astype(float)
    for _ in range(200):  # Stress majorisation, starting from the principal components.
        offsets = points[:, None] - points[None]
        distances = np.maximum(np.linalg.norm(offsets, axis=2), 1e-9)
        points = (offsets * (wanted / distances)[:, :, None]).mean(axis=1)
    return points
