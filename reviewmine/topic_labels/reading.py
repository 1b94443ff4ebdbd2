"""From the text of a `topics.toml` to what it asks for."""

import difflib
import re
import tomllib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from reviewmine.errors import LabelsError

BOM = "\ufeff"
_MOST_BYTES = 5_000_000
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
    """A whole file: its tables by id, and its text exactly as it was saved."""

    tables: dict[str, Edit]
    text: str = ""
    name: str = "topics.toml"

    def ids(self) -> set[str]:
        """Every id that the file mentions."""
        return {*self.tables, *(id for edit in self.tables.values() for id in edit.merge)}

    def own(self) -> set[str]:
        """The ids of the topics that the user defines."""
        return {id for id, edit in self.tables.items() if edit.new}

    def mistake(self, id: str, words: Sequence[str], message: str) -> LabelsError:
        """Return an error for a line of `id`'s table. `words` may be a key, and an item of it."""
        lines = self.text.removeprefix(BOM).split("\n")
        header = rf"""^[\s\[]*(?:topics\s*\.\s*)?["']?{re.escape(id)}["']?\s*[\].=]"""
        found = 0
        key = [rf"""(?:^|[{{,.])\s*["']?{re.escape(word)}["']?\s*[\].=]""" for word in words[:1]]
        items = [rf"""["']{re.escape(word)}["']""" for word in words[1:]]
        for pattern in (header, *key, *items):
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


def label_from_id(id: str) -> str:
    """Return the label of a topic that has none."""
    return id.replace("-", " ").capitalize()


def read(path: Path) -> Edits:
    """Read and `parse` a file, keeping its byte-order mark and line ends in the text."""
    with path.open("rb") as file:
        content = file.read(_MOST_BYTES + 1)
    if len(content) > _MOST_BYTES:
        raise LabelsError(f"{path} is over {_MOST_BYTES // 10**6} MB. Is it the right file?")
    try:
        return parse(content.decode(), str(path))
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise LabelsError(f"{path}, line {line}: this is not UTF-8. Save it as UTF-8.") from None


def _not_toml(error: Exception, text: str, name: str) -> LabelsError:
    cause, _, place = str(error).partition(" (at ")
    found = re.match(r"line (\d+)", place)
    lines = text.rstrip().split("\n")
    line = min(int(found[1]), len(lines)) if found else len(lines)
    if cause.startswith(("Cannot declare", "Cannot overwrite")):
        remedy = "This table or key is already in the file. Edit it there, and remove this one."
    elif "table declaration" in cause:
        remedy = 'Write [topics.paper-jams], with no spaces. Accents need quotes: [topics."café"].'
    elif re.match(r"\s*(drop|promote|new)\s*=", lines[line - 1]):
        remedy = "Write true or false, in lower case. The fault may be in the line before."
    else:
        remedy = (
            "Put texts in straight double quotes, part a list's items with commas, and close it "
            "with ]. The fault may be in the line before."
        )
    return LabelsError(f"{name}, line {line}: this is not valid TOML ({cause}). {remedy}")


def parse(text: str, name: str = "topics.toml") -> Edits:
    """Read the file and check its form. Whether its ids exist is for `resolve` to say."""
    try:
        document = tomllib.loads(text.removeprefix(BOM))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise _not_toml(error, text, name) from None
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
        table["label"] = " ".join(table.get("label", "").split()) or None
        edits.tables[id] = Edit(**table)
    return edits
