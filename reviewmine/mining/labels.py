"""Short, distinct labels for topics and subtopics, from the catalogue or in reviewers' words."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from reviewmine.mining.language import parts_of_speech
from reviewmine.mining.words import Vocabulary, stems, tokens, word_list

_ARTICLES = {"the", "a", "an", "my", "its", "no", "your", "their", "this", "of"}
_BEFORE_VERBS = {"to", "i", "it", "you", "not", "can", "will", "won't", "can't", "doesn't"}
# The stop words that can open or close a statement: "won't connect", "runs out".
_OPENERS = {"no", "not", "too", "never", "won't", "can't", "cannot", "doesn't", "keeps", "unable"}
_CLOSERS = {"up", "out", "off", "down", "use"}
_JOINERS = {"and", "or", "but", "i", "that", "so", "because", "when", "if"}

_USUAL_LABEL = 0.2  # Another of an aspect's labels is taken if more sentences than this use it.
_PAIR = 2.6  # A pair of words is preferred to a word that up to this many times as many use.
_LONGEST_STATEMENT = 5


class Labeller:
    """Names groups of sentences, and never gives two the same label."""

    def __init__(
        self, texts: Sequence[str], vocabulary: Vocabulary, language: str, taken: Iterable[str]
    ) -> None:
        self._texts, self._vocabulary, self._language = texts, vocabulary, language
        self._phrases = [sorted(set(vocabulary.phrases(text, 2))) for text in texts]
        self._everywhere = self._uses(range(len(texts)))
        self._as_noun: Counter[str] = Counter()
        self._as_verb: Counter[str] = Counter()
        for words in map(tokens, texts):
            for before, word, after in zip(words, words[1:], [*words[2:], "."], strict=False):
                self._as_noun[word] += before in _ARTICLES and not vocabulary.is_content(after)
                self._as_verb[word] += before in _BEFORE_VERBS
        self._taken = {stems(label) for label in ("general", *taken)}

    def topic(self, rows: Sequence[int], choices: Sequence[str], is_plain: bool) -> str:
        """Return a noun phrase: the one of the catalogue's `choices` that suits, or a found one.

        Unless the topic `is_plain`ly that aspect, its sentences must use a word of the label.
        """
        uses, suited = self._uses(rows), []
        if choices and self._language == "en":
            label = self._suited(choices, uses, len(rows))
            words = [word for choice in choices for word in self._vocabulary.content(choice)]
            if is_plain or sum(
                uses[stems(word)] for word in set(words) - {"quality"}
            ) >= 0.15 * len(rows):
                suited.append(label)
        # "Message" beside "Error message" would tell the reader nothing.
        found = sorted(
            self._nouns(rows, uses), key=lambda label: any(stems(label) < t for t in self._taken)
        )
        return self._first_free([*suited, *found], rows)

    def subtopic(self, rows: Sequence[int]) -> str:
        """Return what the sentences say in common: "paper jams", "hard to open", "won't scan"."""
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
            return said[words] >= max(2, (0.2 if judges else 0.08) * len(rows))

        best = sorted(filter(is_common, said), key=score, reverse=True)[:5]
        statements = (self._as_written(" ".join(words), rows) for words in best)
        return self._first_free(chain(statements, self._nouns(rows, uses)), rows)

    def _uses(self, rows: Iterable[int]) -> Counter[frozenset[str]]:
        """How many sentences use each phrase, where phrases with the same stems are one."""
        return Counter(key for row in rows for key in set(map(stems, self._phrases[row])))

    def _statements(self, row: int) -> Iterator[tuple[str, ...]]:
        words, is_content = tokens(self._texts[row]), self._vocabulary.is_content
        names = self._vocabulary.names
        bounds = [is_content(word) or word in word_list("verdicts") for word in words]
        for start, first in enumerate(words):
            if not (bounds[start] or first in _OPENERS):
                continue
            for end in range(start + 1, min(len(words), start + _LONGEST_STATEMENT)):
                last, run = words[end], words[start : end + 1]
                if not last[0].isalnum() or last in _JOINERS or self._vocabulary.is_ignored(last):
                    break
                if (bounds[end] or last in _CLOSERS or (last in names and end > start + 1)) and any(
                    map(is_content, run)
                ):
                    yield tuple(run)

    def _suited(self, choices: Sequence[str], uses: Counter[frozenset[str]], count: int) -> str:
        def share(label: str) -> float:
            words = [word for word in label.lower().split() if word not in ("and", usual)]
            return min(uses[stems(word)] for word in words or [label]) / count

        usual = choices[0].lower()
        best = max(choices[1:], key=share, default=choices[0])
        return best if share(best) > _USUAL_LABEL else choices[0]

    def _nouns(self, rows: Sequence[int], uses: Counter[frozenset[str]]) -> Iterator[str]:
        forms = Counter(phrase for row in rows for phrase in self._phrases[row])

        def score(phrase: str) -> tuple[float, str]:
            count, words = uses[stems(phrase)], phrase.split()
            own = count / self._everywhere[stems(phrase)]
            is_pair = len(words) > 1 and count >= 3 and self._vocabulary.names.isdisjoint(words)
            form = (forms[phrase] / count) ** 0.2
            return count * own**0.4 * (_PAIR if is_pair else 1) * form * self._noun(
                words[-1]
            ), phrase

        for phrase in sorted(forms, key=score, reverse=True)[:12]:
            yield self._as_written(phrase, rows)

    def _noun(self, word: str) -> float:
        """How well a word would end a noun phrase, from 0 to 1."""
        if self._language != "en":
            return 1.0
        tag = parts_of_speech().get(word, "NN")
        if self._as_verb[word] > max(1, self._as_noun[word]):
            return 0.3
        if self._as_noun[word] >= max(2, 0.15 * self._everywhere[stems(word)]):
            return 1.0 if tag[:2] in ("NN", "VB") and tag not in ("VBD", "VBN") else 0.3
        return 0.8 if tag[:2] == "NN" or tag == "VBG" else 0.15

    def _as_written(self, phrase: str, rows: Sequence[int]) -> str:
        """Keep the capitals of "Instant Ink" or "USB", if reviewers mostly write them."""
        pattern = re.compile(rf"(?<!\w){re.escape(phrase)}(?!\w)", re.I)
        written = Counter(
            found
            for row in rows
            if not self._texts[row].isupper() and not self._texts[row].istitle()
            for found in pattern.findall(self._texts[row])
        )
        usual = max(sorted(written, reverse=True), key=written.__getitem__, default=phrase)
        return usual[0].upper() + usual[1:] if usual[:2].islower() else usual

    def _first_free(self, labels: Iterable[str], rows: Sequence[int]) -> str:
        quote = " ".join(self._texts[rows[0]].split()[:5])[:40]
        numbered = (f"{quote} {number}" for number in range(2, len(self._taken) + 3))
        label = next(c for c in chain(labels, [quote], numbered) if stems(c) not in self._taken)
        self._taken.add(stems(label))
        return label
