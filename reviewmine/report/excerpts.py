"""The text that the page carries for its script, as JSON. No review's or person's id goes in."""

import json
import re
from bisect import bisect_left
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter
from typing import Any

import numpy as np
import pandas as pd

from reviewmine.insights import Findings
from reviewmine.report import passages, phrasing

_CODED = ("topic_id", "subtopic_id", "side")
_GAP = " […] "
_PASSAGE_BYTES = (
    54  # At most: two gaps, and its review's punctuation, title length, stars and date.
)
_KEY_BYTES = 200
_BEYOND_UTF16 = re.compile("[\U00010000-\U0010ffff]")
_ENCODER = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), allow_nan=False)


@dataclass(frozen=True)
class Excerpts:
    """The JSON, how many reviews it holds, and whether it is a sample."""

    json: str
    reviews: int
    is_sample: bool


def dots(findings: Findings, marks: pd.DataFrame) -> str:
    """Return the place, the topic and the text of each dot of the sentence map."""
    sentences = findings.sentences.iloc[marks["row"]]
    labels = dict(zip(findings.topics["topic_id"], findings.topics["label"], strict=True))
    columns = marks["x"].round(4), marks["y"].round(4), sentences["topic_id"], sentences["text"]
    return _as_json(
        [
            [x, y, labels.get(id, "No topic")[:40], phrasing.clipped(text, 160)]
            for x, y, id, text in zip(*(column.tolist() for column in columns), strict=True)
        ]
    )


def pack(findings: Findings, group: str, lists: Mapping[str, np.ndarray], room: int) -> Excerpts:
    """Return the mined reviews and their sentences in at most `room` bytes, or else a sample.

    `group` is the column of the reviews to show beside them, if any. Each of `lists` names the
    positions of some sentences.
    """
    reviews = findings.reviews
    texts = (reviews["title"] + "\n" + reviews["text"]).tolist()
    groups = reviews[group].tolist() if group else [""] * len(reviews)
    sentences = passages.located(findings.sentences, reviews)
    kept = passages.cut(sentences, texts)
    names = {column: sentences[column].cat.categories.tolist() for column in _CODED}

    room -= _size([names, dict.fromkeys(lists, ())]) + _KEY_BYTES
    sizes = _sizes(kept, sentences, groups, lists.values())
    is_sample = bool(sizes.sum() > room)
    if is_sample:
        order = passages.by_priority(sentences, groups, lists)
        order = order[sizes[order] <= room / 20]
        kept = kept.iloc[np.sort(order[sizes[order].cumsum() <= room])]
        sentences = sentences[sentences["passage"].isin(kept.index)]

    spans, rows = _rejoined(kept, sentences, reviews, texts)
    columns = {
        "review": pd.factorize(sentences["review"])[0],
        "start": spans[:, 0],
        "end": spans[:, 1],
        "force": (sentences["polarity"].abs() * 99).round().astype(int),
        **{column: sentences[column].cat.codes for column in _CODED},
    }
    stars, dates = reviews["stars"].round(1).fillna(0).tolist(), reviews["date"].tolist()
    places = {name: sentences.index.get_indexer(own) for name, own in lists.items()}
    content = {
        "names": names,
        "reviews": [[*row, stars[at], dates[at], groups[at]] for at, row in rows.items()],
        "sentences": {name: column.tolist() for name, column in columns.items()},
        "lists": {name: own[own >= 0].tolist() for name, own in places.items()},
        "total": findings.overview["mined"],
        "isSample": is_sample,
    }
    return Excerpts(_as_json(content), len(rows), is_sample)


def _as_json(value: Any) -> str:
    """JSON that cannot end the script element that holds it."""
    return _ENCODER.encode(value).replace("<", "\\u003c")


def _size(value: Any) -> int:
    return len(_as_json(value).encode())


def _sizes(
    kept: pd.DataFrame, sentences: pd.DataFrame, groups: list[str], lists: Iterable[np.ndarray]
) -> np.ndarray:
    """The most bytes that each passage can add to the JSON."""
    of_group = {name: _size(name) for name in set(groups)}
    pairs = zip(kept["text"].tolist(), kept["review"].tolist(), strict=True)
    own = np.array([_size(text) + of_group[groups[review]] for text, review in pairs])
    offset = 2 * sentences["end"]  # An emoji counts twice in the browser.
    numbers = [sentences["review"], offset, offset, *(sentences[it].cat.codes for it in _CODED)]
    digits = np.log10(np.array(numbers) + 0.5).astype(int) + 1
    each = pd.Series((digits + 1).sum(axis=0) + len("99,"), sentences.index)
    for rows in lists:
        each.loc[rows] += len(f"{len(sentences)},")
    return own + _PASSAGE_BYTES + each.groupby(sentences["passage"]).sum().to_numpy()


def _rejoined(
    kept: pd.DataFrame, sentences: pd.DataFrame, reviews: pd.DataFrame, texts: list[str]
) -> tuple[np.ndarray, dict[int, tuple[str, int]]]:
    """Join each review's passages. Return the sentences' spans, and each text with its title's end.

    Offsets are counted as JavaScript counts them, in which most emoji are two characters.
    """
    spans = sentences[["start", "end"]].to_numpy().copy()
    titles, rows = reviews["title"].str.len().tolist(), {}
    first, stop = np.searchsorted(sentences["passage"], [kept.index, kept.index + 1])
    pieces = kept.assign(first=first, stop=stop).itertuples()
    for review, own in groupby(pieces, attrgetter("review")):
        parts, length, reached, title_end = [], 0, 0, 0
        for piece in own:
            gap = _GAP if piece.start > reached else ""
            parts += [gap, piece.text]
            length += len(gap)
            wide = [found.start() for found in _BEYOND_UTF16.finditer(piece.text)]
            if wide or length != piece.start:
                within = spans[piece.first : piece.stop] - piece.start
                spans[piece.first : piece.stop] = length + within + np.searchsorted(wide, within)
            if (title := min(piece.end, titles[review]) - piece.start) > 0:
                title_end = length + title + bisect_left(wide, title)
            length, reached = length + len(piece.text) + len(wide), piece.end
        rows[review] = "".join(parts) + _GAP * (reached < len(texts[review])), title_end
    return spans, rows
