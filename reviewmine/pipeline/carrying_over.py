"""Which topics a fresh fit should find again: those of the run before, or of a shared file."""

from dataclasses import dataclass, field

from reviewmine.ids import GENERAL_ID
from reviewmine.store import State
from reviewmine.topic_labels import Edit, Edits

_MOST_TEXTS = 300


@dataclass(frozen=True)
class Sought:
    """A topic or subtopic, and texts that show what it means."""

    id: str
    label: str
    texts: list[str]
    is_topic: bool
    is_edited: bool


@dataclass(frozen=True)
class Carry:
    """What a fit takes over."""

    sought: list[Sought] = field(default_factory=list)
    reserved: set[str] = field(default_factory=set)
    """Ids that the user's file uses, which no other topic may get."""


def from_file(edits: Edits) -> Carry:
    """Seek each topic of a file from elsewhere by its examples or, lacking those, its name."""
    sought = []
    for id in sorted(edits.ids() - {GENERAL_ID}):
        edit = edits.tables.get(id, Edit())
        label = edit.label or id.replace("-", " ").capitalize()
        if not edit.new:
            is_topic = bool(edit.examples or edit.promote)
            sought.append(Sought(id, label, edit.examples or [label], is_topic, is_edited=True))
    return Carry(sought, edits.ids())


def from_run(state: State, edits: Edits) -> Carry:
    """Seek every topic of a run, and the subtopics that the user has edited, by their sentences."""
    merged = {id for edit in edits.tables.values() for id in edit.merge}
    sentences, sought = state.sentences, []
    for column, found in (
        ("topic_id", state.topics.topics),
        ("subtopic_id", state.topics.subtopics),
    ):
        members = sentences.groupby(column)["text"].unique()
        for topic in found:
            edit = edits.tables.get(topic.id, Edit())
            is_edited = topic.id in merged or edit.label not in (None, topic.label)
            is_edited |= bool(edit.merge or edit.drop or edit.promote)
            is_topic = column == "topic_id" or edit.promote
            if topic.id in members and (is_topic or topic.id in edits.ids()):
                texts = sorted(members[topic.id])
                texts = texts[:: 1 + len(texts) // _MOST_TEXTS]
                sought.append(Sought(topic.id, topic.label, texts, is_topic, is_edited))
    return Carry(sought, edits.ids())
