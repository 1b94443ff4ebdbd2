"""The ratings: their counts over time, the length of their reviews, and their words."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd

from reviewmine.insights.mentions import crossed
from reviewmine.insights.periods import Calendar
from reviewmine.insights.sampling import star_levels
from reviewmine.insights.tables import FEWEST_RATED
from reviewmine.insights.wording import Words, telling_words
from reviewmine.reviews import DUPLICATE

STARS = [f"stars_{level}" for level in range(1, 6)]
_LENGTHS = [1, 5, 10, 20, 50, 100, 200, 500]
_WORD = "[\u3040-\u30ff\u3400-\u9fff]{1,2}|[^\\s\u3040-\u30ff\u3400-\u9fff]+"
_MOST_MIX = 0.15  # In stars: how far the mix of products may move the mean from period to period.


@dataclass(frozen=True)
class Ratings:
    """Of all reviews with stars but duplicates, unweighted. Half stars are rounded up."""

    why_not: str
    """Why `by_period` is empty, or "". With stars and no dates, `lengths` and `words` stand."""
    unit: str
    by_period: pd.DataFrame
    """`period` (the ISO date of its start), `stars_1` to `stars_5`, their sum `reviews`, `mean`,
    and `polarisation`: 0 if all agree, 1 if half give one star and half five. The last two are
    NaN in a period with no reviews, and throughout if there is a `why_no_trend`."""
    why_no_trend: str
    """Why the mean and the polarisation over time would be false, or ""."""
    lengths: pd.DataFrame
    """A row for each of `stars` 1 to 5 and each bin of `words`, such as "5-9" or "500+", with its
    `shortest` length, its `reviews`, and the `median` length at those stars."""
    words: pd.DataFrame
    """`field` (title, text), `stars` (5, 1), `word`, `weight`, heaviest first, and the `reviews`
    that use it among at most 3,000 read at each level. No word is at both levels of a field."""


def ratings(
    reviews: pd.DataFrame, sentences: pd.DataFrame, calendar: Calendar, by_stars: bool, words: Words
) -> Ratings:
    """Describe the ratings. `by_stars` tells a sample that was drawn by stars."""
    rated = reviews[(reviews["skipped"] != DUPLICATE) & reviews["stars"].notna()]
    rated = rated.assign(level=star_levels(rated["stars"]).astype(int))
    dated = rated[rated["date"] != ""]
    dated = dated.assign(period=calendar.place(dated["date"]))
    why_not = ""
    if dated.empty:
        why_not = f"The reviews have no {'stars' if rated.empty else 'dates'}."
    why_no_trend = why_not or _why_no_trend(dated, calendar.unit, by_stars)
    by_period = _by_period(dated, calendar)
    if why_no_trend:
        by_period[["mean", "polarisation"]] = np.nan
    return Ratings(
        why_not=why_not,
        unit=calendar.unit,
        by_period=by_period.head(0) if why_not else by_period,
        why_no_trend=why_no_trend,
        lengths=_lengths(rated),
        words=telling_words(sentences, rated.set_index("review_id")["level"], words),
    )


def _by_period(dated: pd.DataFrame, calendar: Calendar) -> pd.DataFrame:
    counts = crossed(dated["period"].to_numpy(), dated["level"].to_numpy() - 1, 5)
    table = pd.DataFrame(counts.astype(int), columns=STARS)
    table = table.reindex(range(len(calendar.starts)), fill_value=0)
    stars = dated.groupby("period")["stars"]
    table = table.assign(reviews=table.sum(axis=1))
    table = table.join(stars.mean().rename("mean").round(3))
    table = table.join((stars.std(ddof=0) / 2).rename("polarisation").round(3))
    table.insert(0, "period", calendar.starts)
    return table


def _why_no_trend(dated: pd.DataFrame, unit: str, by_stars: bool) -> str:
    if by_stars:
        return (
            "This is a sample drawn by stars, whose common levels cover a shorter time than its "
            "rare ones. The rating would seem to change even if it never did."
        )
    if dated["period"].nunique() < 2:
        return f"All the reviews are of one {unit}."
    if len(dated) < FEWEST_RATED:
        return f"It takes {FEWEST_RATED} dated ratings to follow their mean."
    if _moved_by_mix(dated) > _MOST_MIX:
        return (
            "Products with different ratings were reviewed at different times, so their mean "
            "would follow the mix of products. Pick one with --product."
        )
    return ""


def _moved_by_mix(dated: pd.DataFrame) -> float:
    """How far the mean would scatter between periods if no product's own rating ever changed."""
    of_product = dated.groupby("product")["stars"].transform("mean")
    return float(of_product.groupby(dated["period"]).transform("mean").std(ddof=0))


def _lengths(rated: pd.DataFrame) -> pd.DataFrame:
    words = rated["text"].str.count(_WORD)
    words, level = words[words > 0], rated["level"][words > 0]
    names = [f"{low}-{high - 1}" for low, high in pairwise(_LENGTHS)] + [f"{_LENGTHS[-1]}+"]
    bins = np.searchsorted(_LENGTHS, words, side="right") - 1
    table = pd.DataFrame(
        {
            "stars": np.repeat(range(1, 6), len(names)),
            "words": names * 5,
            "shortest": _LENGTHS * 5,
            "reviews": np.bincount((level - 1) * len(names) + bins, minlength=5 * len(names)),
        }
    )
    table["median"] = table["stars"].map(words.groupby(level).median())
    return table if len(words) else table.head(0)
