"""Short, distinct labels for topics and subtopics, from the catalogue or in reviewers' words."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from reviewmine.mining.language import parts_of_speech
from reviewmine.mining.words import Vocabulary, stems, tokens

_ARTICLES = frozenset(["the", "a", "an", "my", "its", "no", "your", "their", "this", "of"])
_USUAL_LABEL = 0.2  # Another of an aspect's labels is taken if more sentences than this use it.


@dataclass(frozen=True)
class _Uses:
    """How many sentences use each phrase; phrases with the same stems count as one."""

    sentences: int
    by_stems: Counter[frozenset[str]]
    by_phrase: Counter[str]


class Labeller:
    """Names groups of sentences, and never gives two the same label."""

    def __init__(
        self, texts: Sequence[str], vocabulary: Vocabulary, language: str, taken: Iterable[str]
    ) -> None:
        self._texts = texts
        self._language = language
        self._phrases = [sorted(set(vocabulary.phrases(text))) for text in texts]
        self._everywhere = self._uses(range(len(texts))).by_stems
        self._after_article = Counter(
            word
            for words in map(tokens, texts)
            for article, word, following in zip(words, words[1:], [*words[2:], "."], strict=False)
            if article in _ARTICLES and not vocabulary.is_content(following)
        )
        self._vocabulary = vocabulary
        self._taken = {stems(label) for label in ("general", *taken)}

    def topic(self, rows: Sequence[int], choices: Sequence[str] = ()) -> str:
        """Return a noun phrase: the one of the catalogue's `choices` that suits, or a found one."""
        uses = self._uses(rows)
        suited = [self._suited(choices, uses)] if choices and self._language == "en" else []
        return self._first_free([*suited, *self._found(rows, uses, nouns=True)], rows)

    def subtopic(self, rows: Sequence[int]) -> str:
        """Return the phrase that sets the sentences apart, be it a noun or "stopped printing"."""
        return self._first_free(list(self._found(rows, self._uses(rows), nouns=False)), rows)

    def _uses(self, rows: Sequence[int]) -> _Uses:
        by_stems = Counter(key for row in rows for key in set(map(stems, self._phrases[row])))
        return _Uses(len(rows), by_stems, Counter(p for row in rows for p in self._phrases[row]))

    def _suited(self, choices: Sequence[str], uses: _Uses) -> str:
        def share(label: str) -> float:
            words = [w for w in label.split() if w != "and" and w.lower() not in usual] or [label]
            return min(uses.by_stems[stems(word)] for word in words) / uses.sentences

        usual = choices[0].lower().split()
        best = max(choices[1:], key=share, default=choices[0])
        return best if share(best) > _USUAL_LABEL else choices[0]

    def _found(self, rows: Sequence[int], uses: _Uses, nouns: bool) -> Iterator[str]:
        def score(phrase: str) -> float:
            count, words = uses.by_stems[stems(phrase)], phrase.split()
            own = count / self._everywhere[stems(phrase)]
            named = not self._vocabulary.names.isdisjoint(words)
            length = 1 if len(words) == 1 or named or count < 3 else 2.2 if nouns else 3
            form = (uses.by_phrase[phrase] / count) ** 0.2
            return count * own**0.4 * length * form * self._noun(words[-1]) ** (1 if nouns else 0.3)

        for phrase in sorted(sorted(uses.by_phrase), key=score, reverse=True)[:12]:
            yield self._as_written(phrase, rows)

    def _noun(self, word: str) -> float:
        """How well a word would end a noun phrase, from 0 to 1."""
        if self._language != "en":
            return 1.0
        tag = parts_of_speech().get(word, "NN")
        if self._after_article[word] >= max(2, 0.15 * self._everywhere[stems(word)]):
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
        usual = max(sorted(written), key=written.__getitem__, default=phrase)
        return usual[0].upper() + usual[1:]

    def _first_free(self, labels: list[str], rows: Sequence[int]) -> str:
        quote = " ".join(self._texts[rows[0]].split()[:5])
        numbered = (f"{quote} {number}" for number in range(2, len(self._taken) + 3))
        label = next(c for c in [*labels, quote, *numbered] if stems(c) not in self._taken)
        self._taken.add(stems(label))
        return label
