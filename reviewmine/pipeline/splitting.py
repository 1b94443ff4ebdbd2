"""The table of sentences of some reviews."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from reviewmine.mining.stages import blaming, build
from reviewmine.reviews import minable_title
from reviewmine.settings import Settings


def split(reviews: pd.DataFrame, settings: Settings) -> pd.DataFrame:
    """Return a row for each sentence or clause of the reviews' titles and texts."""
    from reviewmine.mining.segment import SentenceSplitter  # NLTK is slow to import.

    splitter = build(settings, "splitter", SentenceSplitter)
    columns = (reviews[name].tolist() for name in ("review_id", "title", "text"))
    with blaming(settings, "splitter"):
        rows = [
            (id, field, start, end, content[start:end])
            for id, title, text in zip(*columns, strict=True)
            for field, content in (("title", title), ("text", text))
            if field == "text" or minable_title(title, text)
            for start, end in _spans(splitter, content)
        ]
    return pd.DataFrame(rows, columns=["review_id", "field", "start", "end", "text"])


def _spans(splitter: Any, text: str) -> Iterator[tuple[int, int]]:
    """The splitter may be the user's: check its offsets, and leave out blank sentences."""
    for start, end in splitter.span_tokenize(text):
        if not 0 <= start <= end <= len(text):
            raise ValueError(f"the span {start} to {end} lies outside its text")
        if text[start:end].strip():
            yield start, end
