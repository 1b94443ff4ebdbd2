"""From the text of a `topics.toml` to what it asks for."""

import difflib
import re
import tomllib
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

from reviewmine.errors import LabelsError

MAX_BYTES = 5_000_000
_LONGEST_LABEL = 200


@dataclass(frozen=True)
class Edit:
    """One table of the file."""

    label: str | None = None
    merge: list[str] = field(default_factory=list)
    examples: list[str] = field(default_factory=list)
    drop: bool = False
    promote: bool = False
    new: bool = False


@dataclass(frozen=True)
class Edits:
    """A whole file: its tables by id, and its text, in which to point at mistakes."""

    tables: dict[str, Edit]
    text: str = ""
    name: str = "topics.toml"

    def ids(self) -> set[str]:
        """Every id that the file mentions."""
        return {*self.tables, *(id for edit in self.tables.values() for id in edit.merge)}

    def mistake(self, id: str, words: Iterable[str], message: str) -> LabelsError:
        """Return an error for the line where `words` stand, one after another, in `id`'s table."""
        lines = self.text.split("\n")
        header = rf"""^[\s\[]*(?:topics\s*\.\s*)?["']?{re.escape(id)}["']?\s*[\].=]"""
        found = 0
        for pattern in (header, *(rf"(?<![\w-]){re.escape(word)}(?![\w-])" for word in words)):
            later = (n for n in range(found, len(lines)) if not lines[n].lstrip().startswith("#"))
            found = next((n for n in later if re.search(pattern, lines[n])), found)
        return LabelsError(f"{self.name}, line {found + 1}: {message}")


def _is_texts(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(v, str) and v.strip() for v in value)


def _is_label(value: Any) -> bool:
    return isinstance(value, str) and 0 < len(value.strip()) <= _LONGEST_LABEL


_SWITCH = (lambda value: isinstance(value, bool), "true or false, with no quotes")
_KEYS: dict[str, tuple[Callable[[Any], bool], str]] = {
    "label": (_is_label, f'1 to {_LONGEST_LABEL} characters in quotes, such as "Ink"'),
    "merge": (_is_texts, 'a list of ids, such as ["low-ink", "instant-ink"]'),
    "examples": (_is_texts, 'a list of sentences, such as ["It ran out."]'),
    "drop": _SWITCH,
    "promote": _SWITCH,
    "new": _SWITCH,
}


def suggestion(word: str, known: Iterable[str]) -> str:
    """Return a question that names the nearest of `known`, if any is near."""
    near = difflib.get_close_matches(word.lower(), known, n=1, cutoff=0.5)
    return f" Did you mean {near[0]!r}?" if near else ""


def decode(content: bytes, name: str) -> str:
    """Return a file's text, with its byte-order mark and line ends as they are."""
    if len(content) > MAX_BYTES:
        raise LabelsError(f"{name} is over {MAX_BYTES // 10**6} MB. Is it the right file?")
    try:
        return content.decode()
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise LabelsError(f"{name}, line {line}: this is not UTF-8. Save it as UTF-8.") from None


def parse(text: str, name: str = "topics.toml") -> Edits:
    """Read the file and check its form. Whether its ids exist is for `resolve` to say."""
    text = text.removeprefix("\ufeff")
    try:
        document = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        cause = str(error).replace("end of document", f"line {len(text.splitlines())}, the end")
        raise LabelsError(
            f"{name} is not valid TOML: {cause}. Put texts in straight double quotes, close "
            "every list with ], and give each table, and each key within it, only once."
        ) from None
    edits = Edits({}, text, name)
    for key, value in document.items():
        if key != "topics" or not isinstance(value, dict):
            raise edits.mistake(key, [], f"{key!r} is unknown. Start each table with [topics.ID].")
    for id, table in document.get("topics", {}).items():
        if not isinstance(table, dict):
            raise edits.mistake(id, [], f"{id!r} is not a table. Write [topics.{id}] above keys.")
        for key, value in table.items():
            if key not in _KEYS:
                remedy = f"{suggestion(key, _KEYS)} The keys are {', '.join(_KEYS)}."
                raise edits.mistake(id, [key], f"there is no key {key!r}.{remedy}")
            if not _KEYS[key][0](value):
                raise edits.mistake(id, [key], f"{key} must be {_KEYS[key][1]}.")
        label = " ".join(table.get("label", "").split()) or None
        edits.tables[id] = Edit(**table | {"label": label})
    return edits
