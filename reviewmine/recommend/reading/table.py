"""From a source to the ratings that the models take, and the users and items that they number."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from reviewmine.errors import InputError
from reviewmine.inputs import raw_tables
from reviewmine.recommend.arrays import Sparse
from reviewmine.recommend.models.keywords import count_words
from reviewmine.recommend.ratings import Ratings
from reviewmine.recommend.reading.columns import rating_columns, untyped
from reviewmine.recommend.reading.items import details_beside, read_items, taken_from
from reviewmine.recommend.reading.values import read_values
from reviewmine.recommend.settings import RecommendSettings
from reviewmine.reviews.cleaning import clean
from reviewmine.reviews.dates import parse_dates
from reviewmine.reviews.fields import MISSING, read_verified
from reviewmine.reviews.narrowing import narrow, sample
from reviewmine.reviews.raw import NoReviews, RawTable
from reviewmine.reviews.wording import counted

FEWEST_RATINGS = 30
FEWEST_REGULARS = 5
"""Users with two ratings or more."""

_ROLES = {"user": "user", "product": "item", "stars": "rating", "date": "date", "text": "text"}
# Shops give these names to everyone who chose none.
_NOBODY = (
    rf"{MISSING.pattern}|(?i:anonym(ous)?|(amazon|kindle)[ -](customer|kunde)|a google user|"
    r"cliente? (de |d')?amazon)"
)


@dataclass(frozen=True)
class Data:
    """A user's or an item's number is its position in `users` or `items`.

    Number 0 has an empty id and no ratings, and stands for every user or item that is unknown.
    """

    ratings: Ratings
    left_out: Sparse
    """Who rated what in the rows that are not learnt from, such as those before `--since`."""
    users: pd.Index
    items: pd.DataFrame
    """Indexed by id, with `title`, `author` and `category`. Some may have no ratings."""
    keywords: list[str]
    """The columns of `ratings.words`."""
    columns: dict[str, str]
    notes: list[str]


def read_data(source: Any, items: Any, settings: RecommendSettings) -> Data:
    """Read ratings and, if `items` is not None, the table that describes the items."""
    whole, details, columns, notes = _read_tables(source, settings)
    table = _usable_rows(whole, settings, notes)
    _check_enough(table)
    values, scale, scale_notes = read_values(table["stars"], settings.stars_scale)
    notes += scale_notes
    details = details[details.index.isin(table["product"])]
    if items is not None:
        details, item_notes = read_items(items, details, settings)
        notes += item_notes
    details = details.reindex(details.index.union([""]).sort_values(), fill_value="")
    users = pd.Index(table["user"].unique()).union([""]).sort_values()
    user = users.get_indexer(table["user"])
    item, day = details.index.get_indexer(table["product"]), _days(table["date"], notes)
    # Within a day the order is drawn, so that it says nothing and is the same for any row order.
    by_id = np.lexsort((item, user))
    drawn = by_id[np.random.default_rng(0).permutation(len(by_id))]
    order = drawn[np.lexsort((day[drawn], user[drawn]))]
    words, keywords = None, list[str]()
    if settings.model in ("blend", "keywords") and (table["text"] != "").any():
        words, keywords = count_words([clean(text) for text in table["text"].iloc[order].tolist()])
    ratings = Ratings(
        user[order].astype(np.int32),
        item[order].astype(np.int32),
        values[order],
        day[order],
        len(users),
        len(details),
        *scale,
        words,
    )
    if twins := _twins(ratings):
        notes.append(
            f"{counted(twins, 'item')} each have just the same raters as another, as variants that "
            "share their reviews do. A random split flatters every model that learns this."
        )
    left_out = _pairs(whole.drop(table.index), users, details.index)
    return Data(ratings, left_out, users, details, keywords, columns, notes)


def _read_tables(
    source: Any, settings: RecommendSettings
) -> tuple[pd.DataFrame, pd.DataFrame, dict[str, str], list[str]]:
    tables, details, notes, faults = [], [], [], []
    names: dict[str, str] = {}
    raws = [untyped(raw) for raw in raw_tables(source, settings)]
    for raw in raws:
        try:
            columns, doubts = rating_columns(raw, settings)
        except NoReviews as fault:
            faults.append((len(raw.cells), fault))
            notes.append(f"Passed over {raw.name}, which is no table of users' ratings.")
            continue
        table, date_notes = _typed(raw, columns, settings)
        taken = {name for role in (*_ROLES, "title") for name in columns.get(role, [])}
        beside, described = details_beside(raw, columns["product"][0], taken, settings)
        names = {
            said: " + ".join(columns[role]) for role, said in _ROLES.items() if role in columns
        }
        tables.append(table)
        details.append(beside)
        said = [f"Took {taken_from(names | described)}.", *raw.notes, *doubts, *date_notes]
        notes += [note if len(raws) == 1 else f"{raw.name}: {note}" for note in said]
    if not tables:
        none = InputError("There is no table in the input. Give a table of user, item and rating.")
        raise max(faults, key=lambda found: found[0], default=(0, none))[1]
    known = pd.concat(details)
    return pd.concat(tables, ignore_index=True), known[~known.index.duplicated()], names, notes


def _typed(
    raw: RawTable, columns: dict[str, list[str]], settings: RecommendSettings
) -> tuple[pd.DataFrame, list[str]]:
    blank = pd.Series("", index=raw.cells.index, dtype="str")

    def cells(role: str) -> pd.Series:
        return raw.cells[columns[role][0]] if role in columns else blank

    try:
        dates, notes = parse_dates(cells("date"), settings.day_first, settings.month_first)
    except InputError as error:
        raise InputError(f"{raw.name}: {error}") from None
    text = blank
    for name in (*columns.get("title", []), *columns.get("text", [])):
        text = (text + "\n" + raw.cells[name]).str.lstrip()
    verified = cells("verified").map(read_verified) if settings.verified_only else None
    table = {role: cells(role) for role in ("user", "product", "stars")}
    return pd.DataFrame(table | {"date": dates, "text": text, "verified": verified}), notes


def _usable_rows(
    table: pd.DataFrame, settings: RecommendSettings, notes: list[str]
) -> pd.DataFrame:
    """Narrow the rows as asked, and keep one for each pair of a known user and an item."""
    table, narrowing_notes = narrow(table, settings)
    notes += narrowing_notes
    faults = {
        "with no user, or an anonymous one": table["user"].str.fullmatch(rf"(?:{_NOBODY})?"),
        "with no item": table["product"].str.fullmatch(rf"(?:{MISSING.pattern})?"),
        "shorter than --min-chars": table["text"].str.len() < settings.min_chars,
    }
    for fault, rows in faults.items():
        if count := rows[table.index].sum():
            notes.append(f"Left out {counted(count, 'row')} {fault}.")
            table = table[~rows[table.index]]
    table = table.assign(is_rated=table["stars"] != "", skipped="")
    table = table.sort_values(["is_rated", "date"], kind="stable")
    if count := (repeats := table.duplicated(["user", "product"], keep="last")).sum():
        notes.append(
            f"Left out {counted(count, 'repeated rating')}: a user's latest of an item counts."
        )
    table, sample_notes = sample(table[~repeats], settings)
    notes += sample_notes
    return table


def _check_enough(table: pd.DataFrame) -> None:
    regulars = (table["user"].value_counts() > 1).sum()
    if len(table) < FEWEST_RATINGS or regulars < FEWEST_REGULARS:
        users, items = (table[name].nunique() for name in ("user", "product"))
        raise InputError(
            f"Too few ratings to recommend from: {len(table):,}, by {counted(users, 'user')}, of "
            f"{counted(items, 'item')}. It takes at least {FEWEST_RATINGS}, and {FEWEST_REGULARS} "
            f"users who each rated two items or more (here {regulars:,}). Give more ratings, "
            "or check --user-column and --item-column."
        )


def _pairs(table: pd.DataFrame, users: pd.Index, items: pd.Index) -> Sparse:
    user, item = users.get_indexer(table["user"]), items.get_indexer(table["product"])
    known = (user > 0) & (item > 0)
    return Sparse((known[known], (user[known], item[known])), (len(users), len(items)))


def _twins(ratings: Ratings) -> int:
    """Count the items whose ten or more raters are the same as another item's."""
    marks = np.random.default_rng(0).random(ratings.users)
    sums = pd.Series(np.bincount(ratings.item, marks[ratings.user], ratings.items))
    twins = sums[ratings.per_item >= 10]
    return int(twins.duplicated(keep=False).sum())


def _days(dates: pd.Series, notes: list[str]) -> np.ndarray:
    """Return days since 1970. A row without a date counts as older than all the others."""
    is_dated = (dates != "").to_numpy()
    days = np.zeros(len(dates), np.int32)
    if is_dated.mean() >= 0.5:
        days[is_dated] = pd.to_datetime(dates[is_dated]).to_numpy("M8[D]").astype(np.int32)
        days[~is_dated] = days[is_dated].min()
    elif is_dated.any():
        notes.append("Most rows have no date, so dates are not used.")
    return days
