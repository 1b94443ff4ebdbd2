"""The names in reviews, and which of them are rivals'.

No list of brands is used. A name is a word that reviewers capitalise. It is a rival's if the
encoder takes it for a brand, and many of its sentences speak of a competing product.
"""

import re
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from difflib import get_close_matches

import numpy as np
import pandas as pd

from reviewmine.encoders import Vectors
from reviewmine.mining.detectors import NAME
from reviewmine.mining.language import parts_of_speech
from reviewmine.mining.topic_model import Rows
from reviewmine.mining.words import word_list

_WORD = re.compile(r"(?<![\w'’])[^\W\d_]{2,20}(?!\w|['’]t)")
_MID_SENTENCE = re.compile(r"(?<=[a-z,] )[^\W\d_]{2,20}(?!\w|['’]t)")

_RIVALRY = 0.3  # The share of a rival's sentences that speak of a competing product,
_PLAIN_RIVALRY = 0.45  # and the share from which all its mentions count.
_SENTENCE_RIVALRY = 0.2
_BRAND, _PLAIN_BRAND = -0.5, 2.0  # Log-odds. A name that is used once needs the second.
_OWN_SHARE, _FEWEST_OWN = 0.01, 20  # A name in so many sentences is ours, unless plainly a rival's.
_POINTED = 0.03  # So is one that follows "this" so often.
_MISSPELT = 0.82
_MOST_RESPELT = 200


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
        return titled >= max(2, 0.3 * uses[word]) or spellings[word].total() >= 2 + 0.6 * uses[word]

    return {
        word: forms.most_common(1)[0][0]
        for word, forms in spellings.items()
        if word not in never and is_name(word)
    }


def _is_shouted(text: str) -> bool:
    """Whether most words have a capital, as in titles, so that it marks no name."""
    words = text.split()
    return len(words) > 2 and sum(word[0].islower() for word in words) < 0.45 * len(words)


def masked(text: str, names: Collection[str]) -> str:
    """Return a text with `NAME` for each of its names."""
    return _WORD.sub(lambda word: NAME if word[0].lower() in names else word[0], text)


def mentions(
    texts: Sequence[str],
    rows: Rows,
    products: pd.Series,
    names: Mapping[str, str],
    rivalry: Vectors,
    is_brand: Callable[[list[str]], Vectors],
) -> pd.DataFrame:
    """Return each `name` in each `row` of `texts[rows]`, and its role: `is_rival` and so on.

    Each row reviews one of the `products`, whose title holds its own names. `rivalry` is each
    text's chance of speaking of a competing product, and `is_brand` gives words' log-odds.
    """
    found = [
        (k, it)
        for k, text in enumerate(texts)
        for it in {*_WORD.findall(text.lower())}
        if it in names
    ]
    in_texts = pd.DataFrame(sorted(found), columns=["text", "word"]).astype({"text": int})
    in_texts["word"] = in_texts["word"].map(_respellings(in_texts["word"].value_counts()))
    table = pd.DataFrame({"row": range(len(rows)), "text": rows, "product": products.to_numpy()})
    table = table.merge(in_texts, on="text").assign(rivalry=lambda it: rivalry[it["text"]])
    titles = {title: {*_WORD.findall(title.lower())} for title in table["product"].unique()}
    pairs = zip(table["word"], table["product"], strict=True)
    is_titled = np.array([word in titles[product] for word, product in pairs], bool)

    uses = table[~is_titled].drop_duplicates(["word", "text"])
    roles = _roles(uses, texts, names, is_brand).reindex(table["word"]).set_axis(table.index)
    is_plain = roles["rivalry"] >= _PLAIN_RIVALRY
    counts = is_plain | (table["rivalry"] >= _SENTENCE_RIVALRY)
    return table.assign(
        name=table["word"].map(names),
        is_rival=~is_titled & roles["is_rival"].eq(True) & counts,
        is_plain_rival=lambda it: it["is_rival"] & is_plain,
        is_own=is_titled | roles["is_own"].eq(True),
    )


def _roles(
    uses: pd.DataFrame,
    texts: Sequence[str],
    names: Mapping[str, str],
    is_brand: Callable[[list[str]], Vectors],
) -> pd.DataFrame:
    """Return each word's mean `rivalry`, and whether it `is_rival` or `is_own`."""
    pairs = zip(uses["word"], uses["text"], strict=True)
    by_word = uses.assign(pointed=[f"this {word}" in texts[k].lower() for word, k in pairs])
    by_word = by_word.groupby("word")
    count, pointed = by_word.size(), by_word["pointed"].sum()
    rivalry = by_word["rivalry"].sum() / (count + 1)
    is_common = count >= max(_FEWEST_OWN, _OWN_SHARE * len(texts))
    is_ours = (pointed >= np.maximum(2, _POINTED * count)) | (
        is_common & (rivalry < _PLAIN_RIVALRY)
    )
    is_plain = (count > 1) | count.index.map(lambda word: names[word].istitle())
    asked = count.index[is_ours | (is_plain & (rivalry >= _RIVALRY))]
    brand = pd.Series(is_brand(asked.tolist()), asked, float).reindex(count.index)
    is_rival = ~is_ours & (brand >= np.where(count > 1, _BRAND, _PLAIN_BRAND))
    return pd.DataFrame(
        {"rivalry": rivalry, "is_rival": is_rival, "is_own": is_ours & (brand >= _BRAND)}
    )


def _respellings(counts: pd.Series) -> dict[str, str]:
    """Map each name, commonest first, to the much commoner one that it misspells, or to itself."""
    usual = counts[:_MOST_RESPELT][lambda count: count >= 4]
    respelt: dict[str, str] = {}
    for word, count in counts.items():
        likes = usual.index[usual >= 3 * count] if len(word) > 4 or word[-1] == "s" else []
        like = get_close_matches(word, [it for it in likes if it[0] == word[0]], 1, _MISSPELT)
        respelt[word] = respelt[like[0]] if like else word
    return respelt
