"""Write a `topics.toml` for a person, and change one without disturbing what they wrote."""

import re
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import tomlkit

from reviewmine.errors import LabelsError
from reviewmine.topic_labels.reading import BOM, parse

_HEAD = """\
# Your topics. Edit this file, then run `reviewmine relabel` on its folder.
# What you write here is kept when reviews are added. Remove a line to undo it.
#
#   label = "Ink and cartridges"           renames a topic or subtopic
#   merge = ["instant-ink", "low-ink"]     folds topics or subtopics into this one
#   drop = true                            leaves its sentences without a topic
#   promote = true                         makes a subtopic a topic (give it a table of its own)
#   new = true                             starts a topic of your own, found from its examples
#
# Examples carry a topic over to another product (--labels).
# Lines that start with #: tell of the topic when it was found. topics.csv and subtopics.csv
# have today's figures and every id.
"""
_FIGURES = "#: "


@dataclass(frozen=True)
class Entry:
    """What the file says of one topic."""

    id: str
    label: str
    reviews: int
    of_reviews: int
    keywords: str
    subtopics: list[tuple[str, int]]
    examples: list[str]
    like: str = ""
    """The id of a smaller topic that the user may want to merge into this one."""


def first_file(entries: Sequence[Entry]) -> str:
    """Return a new file."""
    return _HEAD + "".join(map(_table, entries))


def appended(text: str, entries: Sequence[Entry]) -> str:
    """Return the file with a table for each entry after all that it holds."""
    if not entries:
        return text
    end = "\r\n" if "\r\n" in text else "\n"
    longer = text + ("" if text.endswith("\n") else end)
    longer += "".join(map(_table, entries)).replace("\n", end)
    try:
        parse(longer)
    except LabelsError:  # TOML lets nothing be added to `topics = {...}`. The defaults apply.
        return text
    return longer


def without_figures(text: str) -> str:
    """Remove the comments that describe the reviews for which the file was first written."""
    ours = r"In [\d,]+ of [\d,]+ reviews\.|Keywords: |Subtopics: |Perhaps: |  \S"
    return re.sub(rf"(?m)^{_FIGURES}(?:{ours}).*\n", "", text)


def edited(text: str, id: str, label: str | None = None, merge: Sequence[str] = ()) -> str:
    """Return the file with a label set, or merges added, in one table."""
    mark = BOM if text.startswith(BOM) else ""
    document: Any = tomlkit.parse(text.removeprefix(mark).replace("\r\n", "\n"))
    topics = document.setdefault("topics", tomlkit.table(is_super_table=True))
    table = topics.setdefault(id, tomlkit.table())
    if label is not None:
        _set(table, "label", _string(label))
    for other in merge:
        if "merge" not in table:
            _set(table, "merge", tomlkit.array())
        if other not in table["merge"]:
            table["merge"].append(other)
    return mark + document.as_string().replace("\n", "\r\n" if "\r\n" in text else "\n")


def _set(table: Any, key: str, value: tomlkit.items.Item) -> None:
    """A new key goes above the comments that end a table, as they may head the next one."""
    body = table.value.body if isinstance(table, tomlkit.items.Table) else []
    ending: list[Any] = []
    while body and body[-1][0] is None:
        ending.insert(0, body.pop())
    table[key] = value
    body += ending


def _string(text: str) -> tomlkit.items.String:
    return tomlkit.string(_printable(text))


def _printable(text: str) -> str:
    return re.sub(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]+", " ", text)


def _comment(text: str) -> list[str]:
    return textwrap.wrap(
        _printable(text),
        100,
        initial_indent=_FIGURES,
        subsequent_indent=_FIGURES + "  ",
        break_on_hyphens=False,
    )


def _table(entry: Entry) -> str:
    subtopics = ", ".join(f"{id}\xa0({reviews})" for id, reviews in entry.subtopics)
    lines = [
        "",
        f"[topics.{tomlkit.key(entry.id).as_string()}]",
        *_comment(f"In {entry.reviews:,} of {entry.of_reviews:,} reviews."),
        *_comment(entry.keywords and f"Keywords: {entry.keywords}"),
        *(line.replace("\xa0", " ") for line in _comment(subtopics and f"Subtopics: {subtopics}")),
        *_comment(entry.like and f'Perhaps: merge = ["{entry.like}"]'),
        f"label = {_string(entry.label).as_string()}",
        "examples = [",
        *(f"    {_string(example).as_string()}," for example in entry.examples),
        "]",
    ]
    return "\n".join(lines) + "\n"
