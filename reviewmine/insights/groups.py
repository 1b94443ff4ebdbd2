"""What is compared: the reviews' products, their variants, or the segments of `--by`."""

import difflib

import pandas as pd

from reviewmine.errors import SettingsError
from reviewmine.reviews import DUPLICATE
from reviewmine.reviews.wording import listed, quoted


def group_column(reviews: pd.DataFrame, by: str | None) -> str | None:
    """Return the first column that holds two groups or more."""
    columns = ["segment"] if by else ["product", "variant"]
    return next((column for column in columns if len(group_names(reviews, column)) > 1), None)


def group_names(reviews: pd.DataFrame, column: str) -> list[str]:
    """Return the groups in a column, largest first."""
    groups = reviews[column][(reviews[column] != "") & (reviews["skipped"] != DUPLICATE)]
    counts = groups.value_counts().sort_index().sort_values(ascending=False, kind="stable")
    return counts.index.tolist()


def match_focus(wanted: str, names: list[str]) -> str:
    """Return the name that is `wanted`, or the only one that contains it, whatever the case."""
    folded = {name: _folded(name) for name in names}
    part = _folded(wanted)
    matches = (
        [name for name in names if name == wanted]
        or [name for name in names if folded[name] == part]
        or [name for name in names if part in folded[name]]
    )
    if len(matches) > 1:
        raise SettingsError(
            f"--focus {quoted(wanted)} could be any of {listed(matches, 12)}. Give more of it."
        )
    if not matches:
        near = difflib.get_close_matches(wanted, names, n=1)
        raise SettingsError(
            f"Nothing that is compared is called {quoted(wanted)} (--focus). "
            + (f"Did you mean {quoted(near[0])}? " if near else "")
            + f"The choices are {listed(names, 12)}, or none."
        )
    return matches[0]


def _folded(name: str) -> str:
    return " ".join(name.casefold().split())
