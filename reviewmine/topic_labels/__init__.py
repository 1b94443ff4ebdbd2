"""The user's `topics.toml`: read it, check it, write it, and turn it into a mapping of ids."""

from reviewmine.topic_labels.mapping import Mapping, resolve
from reviewmine.topic_labels.reading import MAX_BYTES, Edit, Edits, decode, parse
from reviewmine.topic_labels.writing import Entry, appended, edited, first_file, without_figures

__all__ = [
    "MAX_BYTES",
    "Edit",
    "Edits",
    "Entry",
    "Mapping",
    "appended",
    "decode",
    "edited",
    "first_file",
    "parse",
    "resolve",
    "without_figures",
]
