"""Samples drawn by stars, and the weights that undo them."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from reviewmine.errors import SettingsError

LEVELS = [5, 4, 3, 2, 1]
_FEWEST_AT_A_LEVEL = 20


def _levels(stars: pd.Series) -> pd.Series:
    return np.floor(stars + 0.5).clip(1, 5)


def is_sample_by_stars(stars: pd.Series) -> bool:
    """Whether star levels are as even as a scrape capped at each level leaves them."""
    counts = np.sort(_levels(stars).value_counts().reindex(LEVELS, fill_value=0).to_numpy())[::-1]
    all_alike, three_capped = counts[4] >= 0.75 * counts[0], counts[2] >= 0.97 * counts[0]
    return bool(counts[2] >= _FEWEST_AT_A_LEVEL and (all_alike or three_capped))


def mix_weights(stars: pd.Series, mix: Sequence[float]) -> pd.Series:
    """Return weights, 1 on average, under which the reviews have the star `mix`."""
    levels = _levels(stars)
    if levels.isna().all():
        raise SettingsError("--star-mix needs reviews with stars. Leave it out, or name a column.")
    found = levels.value_counts(normalize=True)
    wanted = pd.Series(mix, index=LEVELS) / sum(mix)
    if missing := [level for level in LEVELS if wanted[level] and level not in found.index]:
        raise SettingsError(
            f"--star-mix gives a share to {missing[0]}-star reviews, but there are none to weigh. "
            "Add some, or set that share to 0."
        )
    return levels.map(wanted / found).fillna(1.0)
