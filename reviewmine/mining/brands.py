"""The names in reviews: of the product's own brand, of its rivals, and of shops and devices.

No list of brands is used. A name is a word that reviewers capitalise, and the words around all of
its mentions tell which of the three it is.
"""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import softmax

from reviewmine.encoders import Vectors
from reviewmine.mining.detectors import present
from reviewmine.mining.heads import linear, stored_arrays
from reviewmine.mining.language import parts_of_speech
from reviewmine.mining.words import tokens, word_list

ROLES = RIVAL, OWN, OTHER = "rivalname", "ownname", "othername"
"""What a name is replaced by, in the texts that the detectors read."""

_WORD = re.compile(r"(?<![\w'’])[^\W\d_]{2,20}(?!\w)")
_MID_SENTENCE = re.compile(r"(?<=[a-z,] )[^\W\d_]{2,20}(?!\w)")


@dataclass(frozen=True)
class Contexts:
    """Logits of the `ROLES`, from the words around a name."""

    cues: NDArray[np.str_]
    weights: Vectors


@cache
def load_contexts() -> Contexts:
    """Return the weights that come with reviewmine."""
    return Contexts(*stored_arrays("contexts", Contexts))


def around(mention: tuple[str, str]) -> list[str]:
    """Return the cues in the text before a name and the text after it."""
    before, after = ["^", "^", *tokens(mention[0])], [*tokens(mention[1]), "$", "$"]
    left, right = before[-1], after[0]
    near = [f"{left} _", f"{before[-2]} * _", f"{before[-2]} {left} _", f"{left} _ {right}"]
    near += [f"_ {right}", f"_ * {after[1]}", f"_ {right} {after[1]}"]
    return near + [f"{word} .. _" for word in before[-7:]] + [f"_ .. {word}" for word in after[:5]]


def names_in(texts: Sequence[str]) -> dict[str, str]:
    """Return each name in lower case, with its usual spelling."""
    plain = [text for text in texts if not _is_shouted(text)]
    words = Counter(word for text in plain for word in _MID_SENTENCE.findall(text))
    uses: Counter[str] = Counter()
    spellings: dict[str, Counter[str]] = {}
    for word, count in sorted(words.items()):
        uses[word.lower()] += count
        if not word.islower():
            spellings.setdefault(word.lower(), Counter())[word] = count
    tags, never = parts_of_speech(), word_list("stop-en") | word_list("verdicts")

    def is_name(word: str) -> bool:
        if word not in tags:
            return spellings[word].total() >= 0.15 * uses[word]
        titled = sum(count for form, count in spellings[word].items() if not form.isupper())
        return titled >= max(2, 0.3 * uses[word])

    return {
        word: forms.most_common(1)[0][0]
        for word, forms in spellings.items()
        if word not in never and is_name(word)
    }


def _is_shouted(text: str) -> bool:
    """Whether most words have a capital, as in titles, so that it marks no name."""
    words = text.split()
    return len(words) > 2 and sum(word[0].islower() for word in words) < 0.45 * len(words)


def mentions(texts: Sequence[str], names: Collection[str]) -> pd.DataFrame:
    """Return the `row`, `name`, `start` and `end` of each mention, and its chance of each role."""
    found = [
        (row, word[0].lower(), *word.span())
        for row, text in enumerate(texts)
        for word in _WORD.finditer(text)
        if word[0].lower() in names
    ]
    table = pd.DataFrame(found, columns=["row", "name", "start", "end"])
    contexts = load_contexts()
    sides = [(texts[row][:start], texts[row][end:]) for row, _, start, end in found]
    logits = linear(present(sides, contexts.cues, around), contexts.weights)
    return table.join(pd.DataFrame(softmax(logits, axis=1), columns=ROLES))
