"""Words that many sentences share without being on one subject: names, and adjectives."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from reviewmine.mining.language import parts_of_speech
from reviewmine.mining.words import Vocabulary, tokens

_THIS = re.compile(
    r"(?<!\bat )\b(?:this|these|diese[mnrs]?|cet?|cette|ces|est[ae]|quest[aoe]) "
    r"(?!spring|summer|fall|autumn|winter|morning|evening|feature|function|option|update)(\w+)",
    re.I,
)
_MID_SENTENCE = re.compile(r"(?<=[a-z] )[^\W\d]\w+")
# Words in the labels of aspects that are, for some files, the product itself.
_ALSO_PRODUCTS = {"apps", "camera", "software", "microphone", "battery", "cables", "remote", "food"}


def product_names(texts: Sequence[str], language: str, aspects: Iterable[str]) -> list[str]:
    """Find what reviewers call the product: "this printer", or a much-used name such as "HP".

    Words in the labels of everyday `aspects` ("this price", "Bluetooth") are not taken.
    """
    everyday = {word for label in aspects for word in tokens(label)} - _ALSO_PRODUCTS
    vocabulary = Vocabulary(language, ignored=everyday)
    used = Counter(word for text in texts for word in set(vocabulary.content(text)))
    pointed = Counter(word.lower() for text in texts for word in _THIS.findall(text))
    names = {
        word
        for word, count in pointed.items()
        if used[word] >= max(1, 0.005 * len(texts))
        and count >= max(3, 0.08 * used[word])
        and (language != "en" or parts_of_speech().get(word, "NN").startswith("NN"))
    }
    names |= {word for word in _proper(texts, language) if used[word] >= max(30, 0.03 * len(texts))}
    forms = {form for name in names for form in (name + "s", name + "'s", name.removesuffix("s"))}
    return sorted(names | (forms & used.keys()))


def weak_words(texts: Sequence[str], language: str) -> set[str]:
    """Find the proper names and adjectives: "Paris" or "cute" is seldom a topic."""
    words = {word for text in texts for word in tokens(text)} if language == "en" else set()
    adjectives = {word for word in words if parts_of_speech().get(word, "")[:2] in ("JJ", "RB")}
    return _proper(texts, language) | adjectives


def _proper(texts: Sequence[str], language: str) -> set[str]:
    if language == "de":  # German capitalises every noun.
        return set()
    words = [word for text in texts for word in _MID_SENTENCE.findall(text)]
    used = Counter(word.lower() for word in words)
    capitalised = Counter(word.lower() for word in words if word[0].isupper())
    return {word for word, count in capitalised.items() if count >= max(2, 0.4 * used[word])}
