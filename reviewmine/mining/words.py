"""Which words of a sentence say what it is about."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache, lru_cache
from importlib.resources import files
from math import log1p

_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
_TOKEN = re.compile(
    rf"[\u30a1-\u30ff]+|[\u3400-\u9fff]{{1,4}}|[^\W_{_UNSPACED}]+(?:['’-][^\W_{_UNSPACED}]+)*|\S"
)


@cache
def _stemmer() -> Callable[[str], str]:
    from nltk.stem.snowball import SnowballStemmer  # NLTK is slow to import.

    return lru_cache(maxsize=1 << 16)(SnowballStemmer("english").stem)


def stem(word: str) -> str:
    """Return what "jam", "jams" and "jamming" have in common."""
    return _stemmer()(word)


@cache
def word_list(name: str) -> frozenset[str]:
    """Return one of the lists in `wordlists/`."""
    lines = (files(__package__) / "wordlists" / f"{name}.txt").read_text("utf-8").splitlines()
    return frozenset(word for line in lines if line[:1] != "#" for word in line.split())


def tokens(text: str) -> list[str]:
    """Return the words and marks of a text, in lower case."""
    return _TOKEN.findall(text.lower().replace("’", "'"))


def is_unspaced(text: str) -> bool:
    """Whether a text is in a script that puts no spaces between words."""
    return bool(re.search(f"[{_UNSPACED}]", text))


@lru_cache(maxsize=1 << 16)
def stems(phrase: str) -> frozenset[str]:
    """Return what "Wi-Fi connections" and "wifi connection" have in common."""
    return frozenset(stem(word.replace("-", "")) for word in phrase.lower().split())


class Vocabulary:
    """Tells content words from stop words, bare verdicts and the names of the product."""

    def __init__(self, language: str, names: Iterable[str] = (), ignored: Iterable[str] = ()):
        self.names = frozenset(names)
        self._ignored = frozenset(ignored)
        self._never = word_list("stop-en") | word_list(f"stop-{language}") | self._ignored
        self._verdicts = word_list("verdicts")

    def is_content(self, word: str) -> bool:
        """Whether a word could say which part or quality of the product is meant."""
        return self._is_usable(word) and word not in self.names

    def is_ignored(self, word: str) -> bool:
        """Whether the user wants a word out of keywords and labels."""
        return word in self._ignored

    def content(self, text: str) -> list[str]:
        """Return a text's content words."""
        return [word for word in tokens(text) if self.is_content(word)]

    def phrases(self, text: str, longest: int = 3) -> Iterator[str]:
        """Yield each run of words that has a content word and no stop word, verdict or mark."""
        run: list[str] = []
        for word in tokens(text):
            run = [*run, word][-longest:] if self._is_usable(word) else []
            for start in range(len(run)):
                if not self.names.issuperset(run[start:]):
                    yield " ".join(run[start:])

    def _is_usable(self, word: str) -> bool:
        bare = word.removesuffix("'s").replace("'", "")
        return (
            1 < len(word) <= 30
            and not word.replace("-", "").isdigit()
            and self._never.isdisjoint((word, bare))
            and bare not in self._verdicts
        )


def distinctive_phrases(
    groups: Mapping[str, Iterable[str]], vocabulary: Vocabulary, count: int = 8
) -> dict[str, list[str]]:
    """Return each group's best phrases by c-TF-IDF, where BERTopic would be too slow to import."""
    counts = {
        group: Counter(phrase for text in texts for phrase in vocabulary.phrases(text))
        for group, texts in groups.items()
    }
    everywhere: Counter[str] = Counter()
    for phrases in counts.values():
        everywhere.update(phrases)
    mean = everywhere.total() / max(1, len(counts))

    def best(phrases: Counter[str]) -> list[str]:
        ranked = sorted(phrases, key=lambda p: (-phrases[p] * log1p(mean / everywhere[p]), p))
        singular = {phrase.removesuffix("s"): None for phrase in ranked[: 2 * count]}
        return [next(p for p in ranked if p.removesuffix("s") == s) for s in singular][:count]

    return {group: best(phrases) for group, phrases in counts.items()}
