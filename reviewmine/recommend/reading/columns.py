"""Which columns of a table of ratings hold the user, the item and the rest."""

import re
from dataclasses import replace

from reviewmine.reviews.contents import Column
from reviewmine.reviews.names import is_named, rank, squash
from reviewmine.reviews.raw import NoReviews, RawTable
from reviewmine.reviews.recognition import PERSON_CODE, Recogniser, determines
from reviewmine.reviews.roles import look_up
from reviewmine.reviews.wording import listed
from reviewmine.settings import ReadSettings

# Names that no export of reviews uses, but tables made for recommenders do.
_MORE_NAMES = {
    "user": re.compile(
        r"u|uid|user(?:idx|index|no|number|key)|id(?:user|usuario|cliente?)|(?:review)?profilename|"
        r"(?:cust|client|visitor|person|account|reader|listener|viewer|player|shopper|subscriber|"
        r"steam|kunden?|nutzer|usuario|cliente|utilisateur)(?:id|name|nummer)?"
    ),
    "product": re.compile(
        r"i|[ipm]id|item(?:idx|index|no|key)|id(?:item|product|movie|book)|stockcode|"
        r"(?:prod|anime|song|track|album|recipe|(?:beer)?beer|wine|joke|video|show|article|work)"
        r"(?:id|name|title)?"
    ),
}
_TYPE_SUFFIX = re.compile(r":(token|float)(_seq)?$")  # RecBole's headers.
_NO_TEXT = "review text (none)"


def untyped(raw: RawTable) -> RawTable:
    """Take the types off names such as `user_id:token`."""
    names = [_TYPE_SUFFIX.sub("", name) for name in raw.cells]
    is_clear = len(set(names)) == len(names)
    return replace(raw, cells=raw.cells.set_axis(names, axis=1)) if is_clear else raw


def given_columns(raw: RawTable, settings: ReadSettings) -> dict[str, list[str]]:
    """Return the columns that the user named, by role."""
    given = {
        "user": settings.user_column,
        "product": settings.item_column or settings.product_column,
        "stars": settings.stars_column,
        "date": settings.date_column,
        "text": settings.text_column,
        "title": settings.title_column,
    }
    return {
        role: [] if name.lower() == "none" and role == "text" else look_up(raw, role, name)
        for role, name in given.items()
        if name
    }


def named_column(raw: RawTable, role: str) -> list[str]:
    """Return the column whose name best suits the user or the product, if any does."""

    def fitness(name: str) -> tuple[bool, int]:
        place = rank(role, name)
        # Beside another name for a person, an author is the item's.
        return squash(name).startswith("aut"), 1 if place is None else place

    named = [
        name
        for name, cells in raw.cells.items()
        if (is_named(role, name) or _MORE_NAMES[role].fullmatch(squash(name)))
        and (cells != "").any()
    ]
    return sorted(named, key=fitness)[:1]


def rating_columns(raw: RawTable, settings: ReadSettings) -> tuple[dict[str, list[str]], list[str]]:
    """Return the columns of each role, and any doubts. A user, an item and a rating are needed."""
    if raw.cells.empty:
        raise NoReviews(f"There are no ratings in {raw.name}: it has no rows. Export it again.")
    given = given_columns(raw, settings)
    if raw.has_header:
        guessed = {role: named_column(raw, role) for role in _MORE_NAMES}
    else:
        guessed = _by_position(raw, given)
    taken = {name for names in given.values() for name in names}
    found = {role: names for role, names in guessed.items() if names and names[0] not in taken}
    # With a blank column of texts to fall back on, no title or genre is taken for a review.
    padded = replace(raw, cells=raw.cells.assign(**{_NO_TEXT: ""}))
    if given.get("text") == []:
        given["text"] = [_NO_TEXT]
    recogniser = Recogniser(padded, found | given)
    columns = recogniser.columns()
    if not any((padded.cells[name] != "").any() for name in columns["text"]):
        del columns["text"]
        if "title" not in given:
            columns.pop("title", None)
    if "product" not in columns and "product" not in given:
        columns |= _leftover_item(raw, columns)
    _require(raw, columns, is_guess="user" not in given)
    return columns, recogniser.notes


def _by_position(raw: RawTable, given: dict[str, list[str]]) -> dict[str, list[str]]:
    """Without a header the order is user, item, rating. Some of Amazon's put the item first."""
    columns = [Column(name, cells) for name, cells in raw.cells.items()]
    if len(columns) < 3:
        return {}
    user, item = columns[:2]
    is_swapped = item.mostly(PERSON_CODE.fullmatch) and not user.mostly(PERSON_CODE.fullmatch)
    if is_swapped or given.get("user") == [item.name] or given.get("product") == [user.name]:
        user, item = item, user
    stars = [column.name for column in columns[2:] if column.is_ratings][:1]
    found = {"user": [user.name], "product": [item.name], "stars": stars}
    return {} if user.is_prose or user.is_dates or item.is_dates else found


def _leftover_item(raw: RawTable, columns: dict[str, list[str]]) -> dict[str, list[str]]:
    """The item is the one id or title that has no other role, and that several rows share."""
    taken = {name for role, names in columns.items() if role != "id" for name in names}
    free = [n for n, cells in raw.cells.items() if n not in taken and cells.duplicated().any()]
    for pattern in (r".*id", r"title|name"):
        if len(named := [name for name in free if re.fullmatch(pattern, squash(name))]) == 1:
            return {"product": named}
    return {}


def _require(raw: RawTable, columns: dict[str, list[str]], is_guess: bool) -> None:
    if is_guess and {"user", "product"} <= columns.keys():
        user, item = (raw.cells[columns[role][0]] for role in ("user", "product"))
        if squash(str(user.name)).startswith("aut") and determines(item, user):
            del columns["user"]
    needs = (("user", "user", "user"), ("product", "item", "item"), ("stars", "rating", "stars"))
    for role, noun, option in needs:
        if role not in columns:
            raise NoReviews(
                f"Found no {noun} column in {raw.name}, and recommending needs to know who gave "
                f"which item what rating. Its columns are {listed(raw.cells)}. "
                f"If one holds the {noun}s, name it with --{option}-column."
            )
