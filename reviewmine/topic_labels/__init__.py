"""The user's `topics.toml`: read it, check it, write it, and turn it into a mapping of ids."""

from reviewmine.topic_labels.mapping import Mapping, resolve
from reviewmine.topic_labels.reading import Edit, Edits, label_from_id, parse, read
from reviewmine.topic_labels.writing import Entry, appended, edited, first_file, without_figures

__all__ = [
    "Edit",
    "Edits",
    "Entry",
    "Mapping",
    "appended",
    "edited",
    "first_file",
    "label_from_id",
    "parse",
    "read",
    "resolve",
    "without_figures",
]
