"""Which topics a fit should find again: those of the run before, or of a shared file."""

from dataclasses import dataclass, field, replace

import pandas as pd

from reviewmine.ids import GENERAL_ID, new_id
from reviewmine.mining.topic_model import Description, Point, Topics
from reviewmine.store import State
from reviewmine.topic_labels import Edit, Edits, label_from_id

_MOST_TEXTS = 300
_SAME_SENTENCES = 0.5  # The Dice overlap from which two fits' subtopics are one.


@dataclass(frozen=True)
class Sought:
    """A topic or subtopic, and texts that show what it means. The flags are those of `Given`."""

    id: str
    label: str
    texts: list[str]
    """Empty if it is known only by its id and label."""
    is_topic: bool
    wanted: bool
    yields: bool = False


@dataclass(frozen=True)
class Carry:
    """What a fit takes over."""

    sought: list[Sought] = field(default_factory=list)
    reserved: set[str] = field(default_factory=set)
    """Ids that were given before, which no other topic may get."""
    own: set[str] = field(default_factory=set)
    """Those of them that exist only as long as the user's file defines them."""
    edited: set[str] = field(default_factory=set)
    """Those that the user's file speaks of."""
    points: list[Point] = field(default_factory=list)
    """The edited points of the run before."""


def from_file(edits: Edits, previous: State | None) -> Carry:
    """Seek each topic of a file from elsewhere by its examples or, lacking those, its name.

    What fits none of them keeps the id that it had in the `previous` run.
    """
    ids, points = edits.ids() - {GENERAL_ID}, _edited_points(previous, edits) if previous else []
    sought = [_by_examples(id, edits) for id in sorted(ids - {point.id for point in points})]
    if previous is None:
        return Carry(sought, ids, edits.own(), ids)
    earlier = from_run(previous, Edits({}))
    sought += [replace(each, yields=True) for each in earlier.sought if each.id not in ids]
    return Carry(sought, ids | earlier.reserved, edits.own(), ids, points)


def _edited_points(state: State, edits: Edits) -> list[Point]:
    return [point for point in state.topics.points if point.id in edits.ids()]


def from_run(state: State, edits: Edits) -> Carry:
    """Seek every topic of a run, and the subtopics that the user has edited, by their sentences."""
    merged = {id for edit in edits.tables.values() for id in edit.merge}
    mentioned, sought = edits.ids(), []
    for column, found in (
        ("topic_id", state.topics.topics),
        ("subtopic_id", state.topics.subtopics),
    ):
        members = state.sentences.groupby(column)["text"].unique()
        is_topic = column == "topic_id"
        for topic in found:
            edit = edits.tables.get(topic.id, Edit())
            is_edited = topic.id in merged or edit.label not in (None, topic.label)
            is_edited |= bool(edit.merge or edit.drop or edit.promote)
            if topic.id in members and (is_topic or topic.id in mentioned):
                texts = sorted(members[topic.id])
                texts = texts[:: 1 + len(texts) // _MOST_TEXTS]
                sought.append(Sought(topic.id, topic.label, texts, is_topic, is_edited))
    sought += [each for each in waiting(state, edits).sought if each.id not in edits.own()]
    points = _edited_points(state, edits)
    return Carry(sought, _given_ids(state, edits), edits.own(), mentioned, points)


def waiting(state: State, edits: Edits) -> Carry:
    """Seek the topics that the file has examples of and the run has not found."""
    found = {each.id for each in state.topics.described()} | {GENERAL_ID}
    sought = [
        replace(_by_examples(id, edits), wanted=False, yields=True)
        for id, edit in sorted(edits.tables.items())
        if edit.examples and id not in found
    ]
    return Carry(sought, _given_ids(state, edits), edits.own(), edits.ids())


def _given_ids(state: State, edits: Edits) -> set[str]:
    return (edits.ids() | state.topics.parents().keys()) - {GENERAL_ID}


def _by_examples(id: str, edits: Edits) -> Sought:
    edit = edits.tables.get(id, Edit())
    label = edit.label or label_from_id(id)
    is_topic = bool(edit.examples) and not edit.promote
    return Sought(id, label, edit.examples, is_topic, wanted=True, yields=edit.new)


def with_namesakes(topics: Topics, carry: Carry) -> Topics:
    """Give a new topic the id of a sought one that found no match, if it came by the same name.

    What two products' buyers say of the price may differ, but `price-2` helps nobody.
    """
    unmatched = {each.id: each for each in carry.sought if each.id in topics.retired}

    def named(found: Description) -> Description:
        name = new_id(found.label, ())
        for each in unmatched.values() if found.id not in carry.reserved else []:
            if each.is_topic and name in (each.id, new_id(each.label, ())):
                return Description(unmatched.pop(each.id).id, each.label, found.keywords)
        return found

    described = list(map(named, topics.topics))
    retired = [id for id in topics.retired if id not in {each.id for each in described}]
    return replace(topics, topics=described, retired=retired)


def with_earlier_subtopics(state: State, previous: State, carry: Carry) -> State:
    """Give a subtopic the id and label of the earlier one that had mostly the same sentences."""
    old, new = (
        each.sentences.drop_duplicates("text").set_index("text")["subtopic_id"]
        for each in (previous, state)
    )
    both = pd.concat({"old": old, "new": new}, axis=1, join="inner")
    sizes = {side: both[side].value_counts() for side in both}
    free = set(state.topics.retired) - {each.id for each in carry.sought}
    free -= carry.edited
    earlier = {each.id: each for each in previous.topics.described() if each.id in free}
    kinds = {each.id: type(each) for each in state.topics.described()}
    heirs: dict[str, Description] = {}
    for (was, now), shared in both.value_counts().items():
        overlap = 2 * shared / (sizes["old"][was] + sizes["new"][now])
        is_open = was in earlier and now and now not in carry.reserved and now not in heirs
        if is_open and overlap >= _SAME_SENTENCES and type(earlier[was]) is kinds[now]:
            heirs[now] = earlier.pop(was)
    ids = {now: was.id for now, was in heirs.items()}

    def inherited[Part: Description](part: Part) -> Part:
        was = heirs.get(part.id, part)
        return replace(part, id=was.id, label=was.label)

    topics = replace(
        state.topics,
        subtopics=list(map(inherited, state.topics.subtopics)),
        points=list(map(inherited, state.topics.points)),
        retired=[id for id in state.topics.retired if id not in ids.values()],
    )
    return replace(state, topics=topics, sentences=state.sentences.replace({"subtopic_id": ids}))
