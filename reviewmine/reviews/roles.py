"""Which column plays which role, as the user says, as our own file has it, or as recognised."""

import difflib
from dataclasses import dataclass

from reviewmine.reviews.names import is_named, squash
from reviewmine.reviews.raw import NoReviews, RawTable
from reviewmine.reviews.recognition import Recogniser
from reviewmine.reviews.wording import listed, quoted
from reviewmine.settings import ReadSettings

_OWN_MARKS = {"review_id", "text", "weight", "skipped"}
_OWN_ROLES = ("title", "stars", "date", "product", "variant", "verified", "helpful")


@dataclass(frozen=True)
class Roles:
    """The columns of each role that was found. Only a text or a variant may have several."""

    columns: dict[str, list[str]]
    is_own: bool
    """Whether the table is a reviews.csv that we wrote."""
    is_sure: bool
    """Whether more shows these to be reviews than that a column holds prose."""
    notes: list[str]


def recognise(raw: RawTable, settings: ReadSettings) -> Roles:
    """Give the columns their roles, starting from those that the user named."""
    if raw.cells.empty:
        raise NoReviews(f"There are no reviews in {raw.name}: it has no rows. Export it again.")
    given = {
        "text": settings.text_column,
        "title": settings.title_column,
        "stars": settings.stars_column,
        "date": settings.date_column,
        "id": settings.id_column,
        "product": settings.product_column or settings.item_column,
        "user": settings.user_column,
    }
    found = {role: look_up(raw, role, name) for role, name in given.items() if name}
    if set(raw.cells) >= _OWN_MARKS:
        filled = [role for role in _OWN_ROLES if role in raw.cells and any(raw.cells[role] != "")]
        own = {role: [role] for role in ("text", *filled)} | {"id": ["review_id"]}
        return Roles(
            {role: names for role, names in (own | found).items() if names}, True, True, []
        )
    recogniser = Recogniser(raw, found)
    columns = recogniser.columns()
    is_sure = bool(found or {"stars", "date"} & columns.keys())
    is_sure |= any(is_named(role, columns["text"][0]) for role in ("text", "part"))
    return Roles(columns, False, is_sure, recogniser.notes)


def find_column(names: list[str], wanted: str) -> str | None:
    """Find a column by its name, however spelt, or its number."""
    alike = [other for other in names if squash(other) == squash(wanted)]
    numbered = {str(number): other for number, other in enumerate(names, 1)}
    return wanted if wanted in names else alike[0] if len(alike) == 1 else numbered.get(wanted)


def no_such_column(names: list[str], wanted: str, where: str, option: str) -> str:
    """Say that a column is missing, and what there is to choose from."""
    near = difflib.get_close_matches(wanted, names, n=1)
    return (
        f"There is no column {quoted(wanted)} in {where} ({option}). "
        + (f"Did you mean {quoted(near[0])}? " if near else "")
        + f"The columns are {listed(names)}."
    )


def look_up(raw: RawTable, role: str, name: str) -> list[str]:
    """Find the column of a role. Also takes `a,b` and `none`."""
    names = list(raw.cells)
    if column := find_column(names, name):
        return [column]
    parts = [find_column(names, part.strip()) or "" for part in name.split(",")]
    if role == "text" and all(parts):
        return parts
    if role != "text" and name.lower() == "none":
        return []
    raise NoReviews(no_such_column(names, name, raw.name, f"--{role}-column"))
