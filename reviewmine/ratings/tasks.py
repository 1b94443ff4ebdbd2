"""The classes that each task makes of the stars."""

import numpy as np

CLASSES = {
    "stars": ("1", "2", "3", "4", "5"),
    "three": ("negative", "neutral", "positive"),
    "binary": ("negative", "positive"),
}


def whole_stars(stars: np.ndarray) -> np.ndarray:
    """Round stars to the nearest level. A half goes up."""
    return np.floor(stars + 0.5).astype(np.intp)


def labels(stars: np.ndarray, task: str) -> np.ndarray:
    """Return the number of each rating's class, the worst class being 0."""
    if task == "binary":
        return (stars >= 3).astype(np.intp)
    return whole_stars(stars) - 1 if task == "stars" else np.sign(whole_stars(stars) - 3) + 1


def worded(name: str) -> str:
    """Return a class's name for a reader."""
    return f"{name} star{'s' * (name != '1')}" if name.isdecimal() else name
