"""Taking only the rows that the user asked for."""

import re

import numpy as np
import pandas as pd

from reviewmine.errors import InputError
from reviewmine.reviews.wording import counted, listed
from reviewmine.settings import ReadSettings


def narrow(table: pd.DataFrame, settings: ReadSettings) -> tuple[pd.DataFrame, list[str]]:
    """Drop the rows of other products and days, and unverified ones, and count them in notes."""
    notes = []

    def keep(rows: pd.Series, option: str, there_is: str) -> pd.DataFrame:
        if not rows.any():
            raise InputError(f"No review is left by {option}: {there_is}. Change or drop it.")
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


def sample(table: pd.DataFrame, settings: ReadSettings) -> tuple[pd.DataFrame, list[str]]:
    """Draw the sample from the rows that can be mined, and keep their order."""
    usable = np.flatnonzero(table["skipped"] == "")
    if settings.sample is None or len(usable) <= settings.sample:
        return table, []
    drawn = np.random.default_rng(settings.seed).choice(usable, settings.sample, replace=False)
    note = f"--sample {settings.sample} left out {counted(len(table) - len(drawn), 'row')}."
    return table.iloc[np.sort(drawn)], [note]


def _require(filled: pd.Series, option: str, what: str, remedy: str) -> None:
    if not filled.any():
        raise InputError(
            f"{option} needs a column of {what}, and none was found. {remedy}, "
            f"or leave out {option}."
        )
