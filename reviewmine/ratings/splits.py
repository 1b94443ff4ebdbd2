"""Folds that keep the classes' shares, and never part the copies of a text."""

import numpy as np


def folds(groups: np.ndarray, labels: np.ndarray, count: int, seed: int) -> np.ndarray:
    """Return each row's fold. Groups are shuffled, sorted by class, and dealt out in turn."""
    _, members = np.unique(groups, return_inverse=True)
    classes = commonest_labels(members, labels)
    shuffled = np.random.default_rng(seed).permutation(len(classes))
    dealt = np.empty(len(classes), np.intp)
    dealt[np.lexsort((shuffled, classes))] = np.arange(len(classes)) % count
    return dealt[members]


def held_out(
    groups: np.ndarray, labels: np.ndarray, one_in: int, most: int, seed: int
) -> np.ndarray:
    """Mark one row in so many, or about `most` rows if that is fewer."""
    dealt = folds(groups, labels, max(one_in, round(len(labels) / most)), seed)
    sizes = np.bincount(dealt)  # The fold with a thousand copies of "Good" would be no fair sample.
    return dealt == np.argsort(sizes, kind="stable")[(len(sizes) - 1) // 2]


def commonest_labels(members: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Return the commonest label of each group, for groups numbered from 0."""
    votes = np.zeros((members.max() + 1, labels.max() + 1), np.int32)
    np.add.at(votes, (members, labels), 1)
    return votes.argmax(axis=1)
