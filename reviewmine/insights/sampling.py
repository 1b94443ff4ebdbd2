"""Samples drawn by stars, and the weights that undo them."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from reviewmine.errors import SettingsError
from reviewmine.reviews import DUPLICATE

LEVELS = [5, 4, 3, 2, 1]
_FEWEST_AT_A_LEVEL = 20
_MOST_PRODUCTS = 12
_LATE, _LATE_IF_ROUND = 1e-6, 0.01  # The chance of so late a start. Caps are round numbers.


def star_levels(stars: pd.Series) -> pd.Series:
    """Round ratings to whole stars."""
    return np.floor(stars + 0.5).clip(1, 5)


def is_sample_by_stars(stars: pd.Series) -> bool:
    """Whether star levels are as even as a scrape capped at each level leaves them."""
    counts = np.sort(star_levels(stars).value_counts().reindex(LEVELS, fill_value=0).to_numpy())[
        ::-1
    ]
    all_alike, three_capped = counts[4] >= 0.75 * counts[0], counts[2] >= 0.97 * counts[0]
    return bool(counts[2] >= _FEWEST_AT_A_LEVEL and (all_alike or three_capped))


def is_drawn_by_stars(reviews: pd.DataFrame) -> bool:
    """Whether the weights, the scraper or the reviews themselves show a sample drawn by stars."""
    counted = reviews[reviews["skipped"] != DUPLICATE]
    if (counted["weight"] != 1).any() or counted["capped"].any():
        return True
    if counted["capped"].notna().all():
        return False
    # A scrape caps each product by itself, and a late product is no late star level.
    largest = counted["product"].value_counts().sort_index().nlargest(_MOST_PRODUCTS).index
    products = (counted[counted["product"] == name] for name in largest)
    drawn = [it for it in products if is_sample_by_stars(it["stars"]) or _commonest_starts_late(it)]
    return is_sample_by_stars(counted["stars"]) or 4 * sum(map(len, drawn)) >= len(counted)


def _commonest_starts_late(reviews: pd.DataFrame) -> bool:
    """A scrape that hit its cap at one or two levels lacks their older reviews altogether."""
    dated = reviews[(reviews["date"] != "") & reviews["stars"].notna()]
    levels = star_levels(dated["stars"])
    counts = levels.value_counts()
    for level, count in counts[counts >= max(_FEWEST_AT_A_LEVEL, 0.97 * counts.max())].items():
        earlier = (dated["date"] < dated["date"][levels == level].min()).sum()
        if (1 - count / len(dated)) ** earlier < (_LATE_IF_ROUND if count % 10 == 0 else _LATE):
            return True
    return False


def mix_weights(stars: pd.Series, mix: Sequence[float]) -> pd.Series:
    """Return weights, 1 on average, under which the reviews have the star `mix`."""
    levels = star_levels(stars)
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
