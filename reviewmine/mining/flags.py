"""Flag grave reports, requests, and remarks on other products. No star rating is looked at."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit

from reviewmine.encoders import Vectors
from reviewmine.ids import GRAVE, OTHER_PRODUCT, REQUEST
from reviewmine.mining.brands import masked, mentions, names_in
from reviewmine.mining.detectors import ByMeaning, detect
from reviewmine.mining.heads import linear
from reviewmine.mining.language import looks_foreign
from reviewmine.mining.topic_model import Mask, Rows, Sentences, TopicModel

# Log-odds.
_FLAGGED = {GRAVE: 0.0, REQUEST: 0.0, OTHER_PRODUCT: 0.0}
_SURELY_OTHER = 2.0
_IN_QUESTION = -3.0

_ENDS_SENTENCE = r"[.!?…]\W*$"
_GOES_ON = r"(?i)\W*(?:(?:and|but|which|that|as|because|so)\W+)?(?:it|they|which|no)\b"
_POINTS_AT_OURS = r"(?i)\b(?:this|these)\b"
_LONGEST_RUN = 2


@dataclass(frozen=True)
class Flags:
    """A `flag` and the `rivals` named for each row of sentences; `odds` for each distinct one."""

    flag: np.ndarray
    rivals: np.ndarray
    odds: dict[str, Vectors]


def flag(
    table: pd.DataFrame,
    rows: Rows,
    products: pd.Series,
    sentences: Sentences,
    model: TopicModel,
    meaning: ByMeaning | None,
    embed: Callable[[list[str]], Vectors],
) -> Flags:
    """Flag a `table` of `sentences[rows]`, each of which reviews one of the `products`."""
    texts, english = sentences.texts, model.language == "en"
    names = names_in(texts) if english else {}
    odds = detect([masked(text, names) for text in texts], sentences.judged, meaning, english)
    if english:
        _disregard_foreign(odds, texts)

    def is_brand(words: list[str]) -> Vectors:
        return linear(embed(words), meaning.brand) if meaning and words else np.zeros(len(words))

    named = mentions(texts, rows, products, names, expit(odds["rival"]), is_brand)
    has_rival, has_own = (
        np.isin(np.arange(len(rows)), named["row"][named[role]]) for role in ("is_rival", "is_own")
    )
    elsewhere = of_other_product(odds[OTHER_PRODUCT][rows], odds["rival"][rows], has_rival, has_own)
    is_other = _continued(table, elsewhere > _FLAGGED[OTHER_PRODUCT], has_own)
    conditions = {
        GRAVE: (odds[GRAVE][rows] > _FLAGGED[GRAVE]) & (elsewhere < _SURELY_OTHER),
        OTHER_PRODUCT: is_other,
        REQUEST: odds[REQUEST][rows] > _FLAGGED[REQUEST],
    }
    rivals = (
        named[named["is_rival"]].groupby("row")["name"].agg(lambda it: ", ".join(sorted({*it})))
    )
    return Flags(
        flag=np.select([*conditions.values()], [*conditions], ""),
        rivals=rivals.reindex(range(len(rows)), fill_value="").to_numpy(object),
        odds=odds,
    )


def of_other_product(other: Vectors, rival: Vectors, has_rival: Mask, has_own: Mask) -> Vectors:
    """Weigh the detectors' log-odds with the names used. Fitted to model-labelled clauses."""
    return other + 1.0 * has_rival - 2.0 * has_own


def _disregard_foreign(odds: dict[str, Vectors], texts: list[str]) -> None:
    """What was learnt of English says nothing of a sentence in another language."""
    in_question = np.flatnonzero(np.max([odds[kind] for kind in _FLAGGED], axis=0) > _IN_QUESTION)
    foreign = [row for row in in_question if looks_foreign(texts[row])]
    for each in odds.values():
        each[foreign] = -np.inf


def _continued(table: pd.DataFrame, is_other: Mask, has_own: Mask) -> Mask:
    """In "I bought an Acme, and it is great", the second clause is of the other product too."""
    text, place = table["text"], table[["review_id", "field"]]
    follows = (place == place.shift()).all(axis=1) & ~text.str.contains(_ENDS_SENTENCE).shift(
        fill_value=True
    )
    is_ours = text.str.contains(_POINTS_AT_OURS) | has_own
    goes_on = (
        follows & text.str.match(_GOES_ON) & ~is_ours & ~is_ours.shift(fill_value=True)
    ).to_numpy()
    for _ in range(_LONGEST_RUN):
        is_other = is_other | (goes_on & np.roll(is_other, 1))
    return is_other
