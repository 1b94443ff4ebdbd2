"""Short statements that many sentences of a group make: "paper jams", "hard to open"."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import dropwhile

from reviewmine.mining.words import Vocabulary, stems, tokens, word_list

# The stop words that can open or close a statement: "won't connect", "runs out".
_OPENERS = {"no", "not", "too", "never", "won't", "can't", "cannot", "doesn't", "keeps", "unable"}
_OPENERS |= {"nicht", "kein", "keine", "pas", "non", "niet", "geen", "não"}
_CLOSERS = {"up", "out", "off", "down", "use"}
_JOINERS = {"and", "or", "but", "i", "that", "so", "because", "when", "if", "und", "aber", "ich"}
_COARSE = {"crap", "crappy", "sucks", "suck", "sucked", "shit", "shitty", "fucking", "damn", "ugh"}

_LONGEST_STATEMENT = 5
_STATEMENTS = 4
_SHARED = 0.15  # This many of a group's sentences must use each word of one that names it.


class Statements:
    """Finds statements in groups of `texts`, which are given by their rows."""

    def __init__(self, texts: Sequence[str], vocabulary: Vocabulary) -> None:
        self._texts, self._vocabulary = texts, vocabulary
        self._everywhere = self._uses(range(len(texts)))

    def of(self, rows: Sequence[int]) -> list[str]:
        """Return a few statements in lower case. The most typical `rows` must come first."""
        found = [*self._common_statements(rows), *self._short_sentences(rows)]
        return [statement for statement in found if _COARSE.isdisjoint(statement.split())]

    def _short_sentences(self, rows: Sequence[int]) -> list[str]:
        """Return the most typical of the short sentences that say only what others say too."""
        uses, vocabulary, found = self._uses(rows), self._vocabulary, []
        for row in rows:
            words = tokens(self._texts[row].rstrip(".!… "))
            words = list(dropwhile(lambda word: not self._bounds(word, _OPENERS), words))
            content = [uses[stems(word)] for word in words if vocabulary.is_content(word)]
            if (
                2 <= len(words) <= _LONGEST_STATEMENT
                and min(content, default=0) >= max(2, _SHARED * len(rows))
                and self._bounds(words[-1], _CLOSERS)
                and not any(map(self._breaks, words))
            ):
                found.append(" ".join(words))
        return found[:2]

    def _common_statements(self, rows: Sequence[int]) -> list[str]:
        uses = self._uses(rows)
        said = Counter(words for row in rows for words in set(self._statements(row)))

        def own(word: str) -> float:
            """How much a word is this group's, both often in it and seldom outside."""
            key = stems(word)
            return uses[key] / len(rows) * (uses[key] / max(1, self._everywhere[key])) ** 0.5

        def score(words: tuple[str, ...]) -> tuple[float, tuple[str, ...]]:
            content = [own(word) for word in words if self._vocabulary.is_content(word)]
            return said[words] * len(words) ** 0.7 * (max(content) + sum(content)) ** 0.7, words

        def is_common(words: tuple[str, ...]) -> bool:
            judges = not (_OPENERS | word_list("verdicts")).isdisjoint(words)
            repeats = len(stems(" ".join(words))) < len(words)
            return not repeats and said[words] >= max(2, (0.15 if judges else 0.05) * len(rows))

        best = sorted(filter(is_common, said), key=score, reverse=True)[:_STATEMENTS]
        return [" ".join(words) for words in best]

    def _uses(self, rows: Iterable[int]) -> Counter[frozenset[str]]:
        """How many sentences use each content word, where words with the same stem are one."""
        content = (self._vocabulary.content(self._texts[row]) for row in rows)
        return Counter(key for words in content for key in set(map(stems, words)))

    def _statements(self, row: int) -> Iterator[tuple[str, ...]]:
        words, vocabulary = tokens(self._texts[row]), self._vocabulary
        for start, first in enumerate(words):
            if not self._bounds(first, _OPENERS):
                continue
            for end in range(start + 1, min(len(words), start + _LONGEST_STATEMENT)):
                last, run = words[end], words[start : end + 1]
                if self._breaks(last):
                    break
                closes = self._bounds(last, _CLOSERS) or (last in vocabulary.names and len(run) > 2)
                if closes and any(map(vocabulary.is_content, run)):
                    yield tuple(run)

    def _bounds(self, word: str, stop_words: set[str]) -> bool:
        """Whether a statement may open or close with a word."""
        return (
            self._vocabulary.is_content(word) or word in stop_words or word in word_list("verdicts")
        )

    def _breaks(self, word: str) -> bool:
        """Whether a statement cannot run through a word or mark."""
        return not word[0].isalnum() or word in _JOINERS or self._vocabulary.is_ignored(word)
