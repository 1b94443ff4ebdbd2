"""Words that many sentences share without being on one subject: names, and adjectives."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from reviewmine.mining.language import parts_of_speech
from reviewmine.mining.words import Vocabulary, tokens

_THIS = re.compile(
    r"(?<!\bat )\b(?:this|these|diese[mnrs]?|cet?|cette|ces|est[ae]|quest[aoe]) "
    r"(?!spring|summer|fall|autumn|winter|morning|evening|feature|function|option|update)"
    r"(?!(?:budget|range|cost|rate|point|reason|year|preis|prix|precio|prezzo|qualität|größe|punkt|zeit|fall)\b)(\w+)",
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
        and count >= max(3, (0.08 if language == "en" else 0.04) * used[word])
        and (language != "en" or parts_of_speech().get(word, "NN").startswith("NN"))
    }
    if language != "de":
        often = max(30, 0.025 * len(texts))
        names |= {word for word in capitalised(texts, 0.25) if used[word] >= often}
    forms = {form for name in names for form in (name + "s", name + "'s", name.removesuffix("s"))}
    return sorted(names | (forms & used.keys()))


def weak_words(texts: Sequence[str], language: str) -> set[str]:
    """Find the proper names, models and adjectives: "Paris", "S7" or "cute" is seldom a topic."""
    words = {word for text in texts for word in tokens(text)}
    models = {word for word in words if len(word) < 3 or any(map(str.isdigit, word))}
    if language == "de":
        return models | (words - capitalised(texts))
    tags = parts_of_speech() if language == "en" else {}
    adjectives = {word for word in words if tags.get(word, "")[:2] in ("JJ", "RB")}
    return models | capitalised(texts) | adjectives


def capitalised(texts: Sequence[str], share: float = 0.4) -> set[str]:
    """Find the words that have a capital within sentences: names, and in German every noun."""
    words = [word for text in texts for word in _MID_SENTENCE.findall(text)]
    used = Counter(word.lower() for word in words)
    capitals = Counter(word.lower() for word in words if word[0].isupper())
    return {word for word, count in capitals.items() if count >= max(2, share * used[word])}
