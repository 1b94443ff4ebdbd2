"""The column that `--by` names. Its values are shown in the report, so they may name no person."""

import re

from reviewmine.errors import SettingsError
from reviewmine.reviews.cleaning import clean
from reviewmine.reviews.contents import Column
from reviewmine.reviews.names import is_named, squash
from reviewmine.reviews.raw import RawTable
from reviewmine.reviews.recognition import PERSON_CODE
from reviewmine.reviews.roles import Roles, find_column
from reviewmine.reviews.wording import quoted
from reviewmine.settings import ReadSettings

_PERSONAL = re.compile(r"(?:first|last|sur|full|given|family|screen|nick)name|e?mail(?:address)?$")
_FEW_VALUES = 5
_LONGEST = 200


def segment_column(raw: RawTable, roles: Roles, settings: ReadSettings, by: str) -> str | None:
    """Return the table's column `by`, if it has one. Refuses one that tells reviewers apart."""
    name = find_column(list(raw.cells), by)
    if name is None or any(name in roles.columns.get(role, []) for role in ("product", "variant")):
        return name
    cells = raw.cells[name][raw.cells[name] != ""]
    remedy = "Give --by a column that many reviews share, such as a country or a version."
    if name in roles.columns.get("user", []) or _seems_personal(raw, name, settings):
        raise SettingsError(
            f"The column {quoted(name)} seems to name the reviewers, who are kept out of the "
            f"report. {remedy} If it names no reviewer, add --user-column none."
        )
    if cells.nunique() > max(_FEW_VALUES, len(cells) / 2):
        raise SettingsError(
            f"The column {quoted(name)} has {cells.nunique():,} different values in "
            f"{len(cells):,} reviews, so it makes no groups to compare. {remedy}"
        )
    return name


def _seems_personal(raw: RawTable, name: str, settings: ReadSettings) -> bool:
    if (settings.user_column or "").lower() == "none":
        return False
    is_called_so = is_named("user", name) or _PERSONAL.search(squash(name))
    return bool(is_called_so or Column(name, raw.cells[name]).mostly(PERSON_CODE.fullmatch))


def read_segment(cell: str) -> str:
    """Make a cell a short line. `NA` and `none` stay, as they may be a region or a plan."""
    return " ".join(clean(cell[:_LONGEST]).split())
