"""Taking only the rows that the user asked for."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from reviewmine.errors import InputError
from reviewmine.reviews.wording import counted, listed
from reviewmine.settings import ReadSettings


class NothingLeft(InputError):
    """No row is as the options ask."""


def dropping_options(settings: ReadSettings) -> list[str]:
    """Return the options in force that drop rows."""
    valued = {"--product": settings.product, "--since": settings.since, "--until": settings.until}
    return [
        *(f"{option} {value}" for option, value in valued.items() if value is not None),
        *(["--verified-only"] if settings.verified_only else []),
        *([f"--sample {settings.sample}"] if settings.sample else []),
    ]


def narrow(
    table: pd.DataFrame, settings: ReadSettings, is_excerpt: bool = False
) -> tuple[pd.DataFrame, list[str]]:
    """Drop the rows of other products and days, and unverified ones, and count them in notes."""
    notes = []

    def keep(rows: pd.Series, option: str, there_is: str) -> pd.DataFrame:
        if not rows.any():
            if is_excerpt:  # The rows that would show which option is at fault may be gone.
                option = " ".join(dropping_options(replace(settings, sample=None)))
                there_is = f"in the part that was read, {there_is}"
            raise NothingLeft(f"No review is left by {option}: {there_is}. Change or drop it.")
        notes.append(f"{option} left out {counted((~rows).sum(), 'row')}.")
        return table[rows]

    if settings.product is not None:
        products = table["product"]
        _require(products != "", "--product", "products", "Name it with --product-column")
        # Some exports list all of a product's ids in one cell.
        one_of = rf"(?:^|,){re.escape(settings.product.strip())}(?:,\S|$)"
        rows = products == settings.product
        common = listed(products[products != ""].value_counts().index, 5)
        table = keep(
            rows | products.str.contains(one_of, case=False),
            f"--product {settings.product}",
            f"the products are {common}",
        )
    for option, day in (("--since", settings.since), ("--until", settings.until)):
        if day is not None:
            dates, dated = table["date"], table["date"] != ""
            _require(dated, option, "dates", "Name it with --date-column")
            within = dates >= str(day) if option == "--since" else dates <= str(day)
            span = f"the dates run from {dates[dated].min()} to {dates.max()}"
            table = keep(dated & within, f"{option} {day}", span)
            if not dated.all():
                notes.append(f"Among those were {counted((~dated).sum(), 'row')} with no date.")
    if settings.verified_only:
        verified = table["verified"]
        _require(verified.notna(), "--verified-only", "verified purchases", "Call it `verified`")
        table = keep(verified.fillna(False).astype(bool), "--verified-only", "none is verified")
    return table, notes


def lottery(seed: int, source: int = 0) -> np.random.Generator:
    """Return the generator of a source's lots, one for each row in turn.

    A lot does not depend on what its row says, so a row whose lot is too high need not be read.
    """
    return np.random.default_rng([seed, source])


def sample(
    table: pd.DataFrame, settings: ReadSettings, lots: np.ndarray | None = None
) -> tuple[pd.DataFrame, list[str]]:
    """Draw the sample from the rows that can be mined, and keep their order."""
    usable = np.flatnonzero(table["skipped"] == "")
    if settings.sample is None or len(usable) <= settings.sample:
        return table, []
    lots = lottery(settings.seed).random(len(table)) if lots is None else lots
    drawn = np.sort(usable[np.argsort(lots[usable])[: settings.sample]])
    note = f"--sample {settings.sample} left out {counted(len(table) - len(drawn), 'row')}."
    return table.iloc[drawn], [note]


def _require(filled: pd.Series, option: str, what: str, remedy: str) -> None:
    if not filled.any():
        raise NothingLeft(
            f"{option} needs a column of {what}, and none was found. {remedy}, "
            f"or leave out {option}."
        )
