"""The reviews that the page carries, so that each number can open its sentences.

They are JSON for report.js. If they do not all fit, a sample does, in which small groups of
sentences stay whole. No id of a review or of a person goes in.
"""

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from reviewmine.insights import Findings

_PASSAGE = 1500  # A long review is sampled in passages of about this many characters.
_GAP = " […] "
_GRAVE_FAVOUR = 20  # How many grave reports are kept for each sentence of any other group.
_ROW_BYTES = 40  # At most, for a review's punctuation, title length, stars and date.
_BEYOND_UTF16 = re.compile("[\U00010000-\U0010ffff]")
_IDS = ("topic_id", "subtopic_id")
_SIDES = ["neutral", "praise", "complaint"]
_ENCODER = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), allow_nan=False)


@dataclass(frozen=True)
class Excerpts:
    """The JSON, how many reviews it holds, and whether anything was left out."""

    json: str
    reviews: int
    is_sample: bool


def as_json(value: Any) -> str:
    """Return JSON that cannot end the script element that holds it."""
    return _ENCODER.encode(value).replace("<", "\\u003c")


def pack(findings: Findings, group: str, lists: Mapping[str, np.ndarray], room: int) -> Excerpts:
    """Return the reviews in at most `room` bytes.

    `group` is the column of the reviews to show beside them, if any. Each of `lists` names the
    positions of some sentences.
    """
    reviews = findings.reviews.set_index("review_id")
    sentences = _located(findings, reviews)
    texts = (reviews["title"] + "\n" + reviews["text"]).tolist()
    groups = reviews[group].fillna("").tolist() if group else [""] * len(reviews)
    passages = _passages(sentences, texts)
    head = {
        "topics": sentences["topic_id"].cat.categories.tolist(),
        "subtopics": sentences["subtopic_id"].cat.categories.tolist(),
        "sides": _SIDES,
        "total": findings.overview["mined"],
    }
    room -= _size(head) + _size(dict.fromkeys(lists, 0)) + 200 + len(lists)
    sizes = _sizes(passages, sentences, groups, lists.values())
    is_sample = bool(sizes.sum() > room)
    if is_sample:
        order = _by_priority(sentences, groups, lists)
        order = order[sizes[order] <= room / 20]
        passages = passages.iloc[np.sort(order[sizes[order].cumsum() <= room])]
        sentences = sentences[sentences["passage"].isin(passages.index)]
    body = _body(passages, sentences, texts, reviews, groups)
    places = {name: sentences.index.get_indexer(rows) for name, rows in lists.items()}
    kept = {name: rows[rows >= 0].tolist() for name, rows in places.items()}
    packed = as_json(head | body | {"lists": kept, "isSample": is_sample})
    return Excerpts(packed, len(body["reviews"]), is_sample)


def _size(value: Any) -> int:
    return len(as_json(value).encode())


def _located(findings: Findings, reviews: pd.DataFrame) -> pd.DataFrame:
    """The sentences in reading order, with offsets into their review's title, newline and text."""
    table = findings.sentences.reset_index(drop=True)
    review = reviews.index.get_indexer(table["review_id"])
    shift = np.where(table["field"] == "text", reviews["title"].str.len().to_numpy()[review] + 1, 0)
    located = pd.DataFrame(
        {
            "review": review,
            "start": table["start"] + shift,
            "end": table["end"] + shift,
            "topic_id": table["topic_id"].astype("category"),
            "subtopic_id": table["subtopic_id"].astype("category"),
            "side": pd.Index(_SIDES).get_indexer(table["side"]),
            "force": (table["polarity"].abs() * 99).fillna(0).round().astype(int),
        }
    ).sort_values(["review", "start"], kind="stable")
    keys = [located["review"], located["start"] // _PASSAGE]
    return located.assign(passage=located.groupby(keys).ngroup())


def _passages(sentences: pd.DataFrame, texts: list[str]) -> pd.DataFrame:
    """Cut reviews between sentences, losing only long stretches that hold no sentence."""
    passages = sentences.groupby("passage").agg(
        review=("review", "first"), start=("start", "min"), end=("end", "max")
    )
    following = passages.groupby("review")["start"].shift(-1)
    lengths = pd.Series([len(texts[review]) for review in passages["review"].tolist()])
    passages["end"] = np.minimum(following.fillna(lengths), passages["end"] + _PASSAGE).astype(int)
    is_first = ~passages["review"].duplicated()
    passages["start"] = (passages["start"] - _PASSAGE * is_first).clip(lower=0)
    spans = passages.to_numpy().tolist()
    return passages.assign(text=np.array([texts[r][a:b] for r, a, b in spans], dtype=object))


def _sizes(
    passages: pd.DataFrame, sentences: pd.DataFrame, groups: list[str], lists: Iterable[np.ndarray]
) -> np.ndarray:
    """The most bytes that each passage can add to the JSON."""
    of_group = {name: _size(name) for name in set(groups)}
    pairs = zip(passages["text"].tolist(), passages["review"].tolist(), strict=True)
    own = np.array([_size(text) + of_group[groups[review]] for text, review in pairs])
    numbers = sentences[["review", "start", "end", "side", "force"]].to_numpy().copy()
    numbers[:, 1:3] *= 2  # An emoji counts twice in the browser.
    digits = (np.log10(np.abs(numbers) + 0.5).astype(int) + 2).sum(axis=1)
    digits += sum(len(str(sentences[id].cat.codes.max())) + 1 for id in _IDS)
    each = pd.Series(digits, sentences.index)
    for rows in lists:
        each.loc[rows] += len(str(len(sentences))) + 1
    return (
        own
        + _ROW_BYTES
        + 2 * len(_GAP.encode())
        + each.groupby(sentences["passage"]).sum().to_numpy()
    )


def _by_priority(
    sentences: pd.DataFrame, groups: list[str], lists: Mapping[str, np.ndarray]
) -> np.ndarray:
    """Order the passages so that every kind of sentence gets its first before any its second."""
    draw = np.random.default_rng(0).random(sentences["passage"].max() + 1)
    table = sentences.assign(draw=draw[sentences["passage"]])
    turn = table.groupby([*_IDS, "side"], observed=True)["draw"].rank()
    codes, names = pd.factorize(np.array(groups, dtype=object))
    if len(names) > 1:
        table["group"] = codes[table["review"]]
        in_group = table.groupby(["group", "topic_id", "side"], observed=True)["draw"].rank()
        turn = np.minimum(turn, in_group * len(names))
    for name, rows in lists.items():
        in_list = table["draw"].loc[rows].rank() / (_GRAVE_FAVOUR if name == "grave" else 1)
        turn.loc[rows] = np.minimum(turn.loc[rows], in_list)
    return np.lexsort((draw, turn.groupby(table["passage"]).min()))


def _body(
    passages: pd.DataFrame,
    sentences: pd.DataFrame,
    texts: list[str],
    reviews: pd.DataFrame,
    groups: list[str],
) -> dict[str, Any]:
    """Join each review's passages, and count offsets as JavaScript does: in UTF-16."""
    titles, dates = reviews["title"].str.len().tolist(), reviews["date"].tolist()
    stars = reviews["stars"].round(1).fillna(0).tolist()
    spans = sentences[["start", "end"]].to_numpy().copy()
    bounds = np.searchsorted(sentences["passage"], [passages.index, passages.index + 1]).T.tolist()
    rows: list[list[Any]] = []
    last = length = reached = -1
    for (review, start, end, text), (first, stop) in zip(
        passages.to_numpy().tolist(), bounds, strict=True
    ):
        if review != last:
            rows.append([[], 0, stars[review], dates[review], groups[review]])
            last, length, reached = review, 0, 0
        parts = rows[-1][0]
        if start > reached:
            parts += [] if parts[-1:] == [_GAP] else [_GAP]
            length += len(_GAP)
        elif parts:
            parts.pop()
        wide = [found.start() for found in _BEYOND_UTF16.finditer(text)]
        if wide or length != start:
            within = spans[first:stop] - start
            spans[first:stop] = length + within + np.searchsorted(wide, within)
        if start < titles[review]:
            title = min(end, titles[review]) - start
            rows[-1][1] = length + title + sum(place < title for place in wide)
        parts += [text, _GAP] if end < len(texts[review]) else [text]
        length, reached = length + len(text) + len(wide), end
    columns = {
        "review": pd.factorize(sentences["review"])[0],
        "start": spans[:, 0],
        "end": spans[:, 1],
        "side": sentences["side"],
        "force": sentences["force"],
        **{id: sentences[id].cat.codes for id in _IDS},
    }
    return {
        "reviews": [["".join(parts), *rest] for parts, *rest in rows],
        "sentences": {name: column.tolist() for name, column in columns.items()},
    }
