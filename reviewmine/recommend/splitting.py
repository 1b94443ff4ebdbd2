"""Holding out a fifth of the ratings."""

import numpy as np

from reviewmine.recommend.ratings import Ratings

_HELD_OUT = 0.2


def hold_out(ratings: Ratings, split: str, seed: int) -> tuple[Ratings, Ratings]:
    """Return the rows to fit to, and the latest fifth or a random one."""
    order = np.random.default_rng(seed).permutation(len(ratings))
    if split == "time":
        order = order[np.argsort(ratings.day[order], kind="stable")]
    is_held = np.zeros(len(ratings), bool)
    is_held[order[-round(_HELD_OUT * len(ratings)) :]] = True
    return ratings.take(~is_held), ratings.take(is_held)
