"""Reviews cut into passages, and the order in which a sample takes those."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

_LENGTH = 1500  # A longer review is cut into passages of about this many characters.
_GRAVE_FAVOUR = 20  # How many grave reports are taken for each sentence of any other kind.


def located(sentences: pd.DataFrame, reviews: pd.DataFrame) -> pd.DataFrame:
    """Return the sentences in reading order, indexed by their former position.

    Each gets the position of its `review`, and the number of its `passage`. Its `start` and `end`
    become offsets into that review's title, a newline and its text.
    """
    table = sentences.reset_index(drop=True)
    review = pd.Index(reviews["review_id"]).get_indexer(table["review_id"])
    shift = np.where(table["field"] == "text", reviews["title"].str.len().to_numpy()[review] + 1, 0)
    table = table[["topic_id", "subtopic_id", "side"]].astype("category").assign(
        review=review,
        start=table["start"] + shift,
        end=table["end"] + shift,
        polarity=table["polarity"],
    ).sort_values(["review", "start"], kind="stable")  # fmt: skip
    return table.assign(passage=table.groupby(["review", table["start"] // _LENGTH]).ngroup())


def cut(sentences: pd.DataFrame, texts: list[str]) -> pd.DataFrame:
    """Return each passage's `review`, `start`, `end` and `text`, from the located `sentences`.

    Nothing is lost but the rest of a long stretch that holds no sentence.
    """
    passages = sentences.groupby("passage").agg(
        review=("review", "first"), start=("start", "min"), end=("end", "max")
    )
    following = passages.groupby("review")["start"].shift(-1)
    lengths = pd.Series([len(texts[review]) for review in passages["review"].tolist()])
    passages["end"] = np.minimum(following.fillna(lengths), passages["end"] + _LENGTH).astype(int)
    is_first = ~passages["review"].duplicated()
    passages["start"] = (passages["start"] - _LENGTH * is_first).clip(lower=0)
    pieces = [texts[review][start:end] for review, start, end in passages.to_numpy().tolist()]
    return passages.assign(text=pd.Series(pieces, dtype=object))


def by_priority(
    sentences: pd.DataFrame, groups: list[str], lists: Mapping[str, np.ndarray]
) -> np.ndarray:
    """Order the passages at random, but so that every kind of sentence has its turn.

    A kind is a side of a subtopic, a side of a topic in one of the reviews' `groups`, or one of
    the `lists` of sentences. Small kinds thus stay whole, and large ones are thinned.
    """
    draw = np.random.default_rng(0).random(sentences["passage"].max() + 1)
    codes, names = pd.factorize(np.array(groups, dtype=object))
    table = sentences.assign(draw=draw[sentences["passage"]], group=codes[sentences["review"]])
    turn = np.minimum(
        table.groupby(["topic_id", "subtopic_id", "side"])["draw"].rank(),
        table.groupby(["topic_id", "group", "side"])["draw"].rank() * len(names),
    )
    for name, rows in lists.items():
        in_list = table["draw"].loc[rows].rank() / (_GRAVE_FAVOUR if name == "grave" else 1)
        turn.loc[rows] = np.minimum(turn.loc[rows], in_list)
    return np.lexsort((draw, turn.groupby(table["passage"]).min()))
