"""What the user's edits come to: where the sentences of each id go, and what it is called."""

import re
from dataclasses import dataclass

from reviewmine.ids import GENERAL_ID
from reviewmine.topic_labels.reading import Edit, Edits, suggestion

Home = tuple[str, str]
_NOWHERE = ("", "")


@dataclass(frozen=True)
class Mapping:
    """Laid over the saved sentences, which it never changes."""

    homes: dict[str, Home]
    """For each id, the topic and subtopic that its sentences end in. Either may be empty."""
    labels: dict[str, str]
    own: dict[str, list[str]]
    """The examples of each topic that the user defines."""


def resolve(edits: Edits, parents: dict[str, str]) -> Mapping:
    """Check `edits` against the ids that exist, each with its parent, and follow the merges."""
    own = {id: edit.examples for id, edit in sorted(edits.tables.items()) if edit.new}
    parents = {**parents, GENERAL_ID: ""} | dict.fromkeys(own, "")
    _check_tables(edits, parents)
    into = _merges(edits, parents)
    dropped = {id for id, edit in edits.tables.items() if edit.drop}

    def above(id: str) -> str:
        return "" if edits.tables.get(id, Edit()).promote else parents[id]

    def home(id: str) -> Home:
        path, subtopic = [id], ""
        while id not in dropped:
            subtopic = id if above(id) else subtopic
            if not (following := into.get(id) or above(id)):
                return id, "" if id == GENERAL_ID else subtopic
            if following in path:
                circle = path[path.index(following) :]
                member = min(step for step in circle if step in into)
                cause = f"the merges go round in a cycle: {' -> '.join([*circle, following])}."
                remedy = "Remove one of them."
                if part := next((step for step in circle if step not in into), None):
                    remedy = (
                        f"{part!r} is a subtopic of {parents[part]!r}. Remove the merge, or add "
                        f"promote = true under [topics.{part}]."
                    )
                raise edits.mistake(into[member], ["merge", member], f"{cause} {remedy}")
            path.append(id := following)
        return _NOWHERE

    homes = {id: home(id) for id in sorted(parents)} | {"": _NOWHERE}
    for id, target in into.items():
        if id in dropped or homes[target] == _NOWHERE:
            gone = id
            while gone not in dropped:
                gone = into.get(gone) or above(gone)
            raise edits.mistake(
                target,
                ["merge", id],
                f"{id!r} is merged into {target!r}, but {gone!r} is dropped. "
                "Remove the merge or the drop.",
            )
    labels = {id: edit.label for id, edit in edits.tables.items() if edit.label}
    return Mapping(homes, labels, own)


def _check_tables(edits: Edits, parents: dict[str, str]) -> None:
    for id, edit in edits.tables.items():
        if id not in parents:
            raise edits.mistake(
                id,
                [],
                f"there is no topic {id!r}.{suggestion(id, parents)} "
                "For a topic of your own, add new = true and examples.",
            )
        if edit.new and not edit.examples:
            raise edits.mistake(
                id, ["new"], f'the new topic {id!r} needs examples = ["A sentence that belongs."].'
            )
        if edit.new and (id == GENERAL_ID or not re.fullmatch(r"\w[\w-]{0,99}", id)):
            raise edits.mistake(
                id, [], f"a new topic cannot be called {id!r}. Use an id such as paper-jams."
            )


def _merges(edits: Edits, parents: dict[str, str]) -> dict[str, str]:
    into: dict[str, str] = {}
    for target, edit in edits.tables.items():
        for id in edit.merge:
            if id not in parents:
                remedy = suggestion(id, parents) or " Ids are in topics.csv and subtopics.csv."
                raise edits.mistake(target, ["merge", id], f"there is no topic {id!r}.{remedy}")
            if into.setdefault(id, target) != target:
                raise edits.mistake(
                    target,
                    ["merge", id],
                    f"{id!r} is merged into both {into[id]!r} and {target!r}. Keep one of them.",
                )
    return into
