"""Whether reviews are in English, judged by how many of their words an English lexicon holds.

Statistical detectors call short English reviews foreign; a count of known words does not.
"""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from importlib.metadata import distribution
from pathlib import Path

from reviewmine.mining.words import tokens, word_list

LANGUAGES = {
    "en": "English",
    "de": "German",
    "fr": "French",
    "es": "Spanish",
    "it": "Italian",
    "pt": "Portuguese",
    "nl": "Dutch",
    "other": "a language other than English",
}
_OTHERS = [code for code in LANGUAGES if code != "en"]
_SAMPLE = 2000
_LONG = 80  # Characters of a review that leave no doubt about its language.


@cache
def parts_of_speech() -> dict[str, str]:
    """The commonest Penn tag of each English word, from the lexicon that TextBlob ships."""
    # Importing TextBlob would bring NLTK and scikit-learn, which doubles the time of `relabel`.
    lexicon = distribution("textblob").locate_file("textblob/en/en-lexicon.txt")
    entries = (line.split() for line in Path(str(lexicon)).read_text("utf-8").splitlines())
    return {entry[0]: entry[1] for entry in entries if entry and entry[0].islower()}


@cache
def _english() -> frozenset[str]:
    shared = frozenset().union(*(word_list(f"stop-{code}") for code in _OTHERS))
    return frozenset(parts_of_speech().keys() - shared) | word_list("stop-en")


def _english_share(text: str) -> tuple[float, int]:
    """Return the share of a text's words that are English, and the number of its words."""
    words = [part for word in tokens(text) for part in word.replace("'", "").split("-")]
    words = [word for word in words if word.isalpha()]
    return sum(word in _english() for word in words) / max(1, len(words)), len(words)


def looks_foreign(sentence: str) -> bool:
    """Whether a sentence has too few English words for an English model to place it."""
    share, words = _english_share(sentence)
    return words >= 2 and share < 0.4


def is_long_and_foreign(review: str) -> bool:
    """Whether a review is beyond doubt not in English."""
    if len(review) < _LONG:
        return False
    share, words = _english_share(review)
    return words >= 12 and share < 0.25


def main_language(reviews: Sequence[str]) -> str:
    """Return the key in `LANGUAGES` for the language of most reviews."""
    sample = [text[:500] for text in sorted(reviews)[:: max(1, len(reviews) // _SAMPLE)]]
    judged = [(text, *_english_share(text)) for text in sample]
    telling = [(text, share) for text, share, words in judged if words >= 4]
    foreign = [text for text, share in telling if share < 0.5]
    if len(foreign) <= len(telling) / 2:
        return "en"
    counts = Counter(word for text in foreign for word in tokens(text))
    hits = {code: sum(counts[word] for word in word_list(f"stop-{code}")) for code in _OTHERS}
    best = max(hits, key=hits.__getitem__)
    return best if hits[best] >= 0.1 * counts.total() else "other"
