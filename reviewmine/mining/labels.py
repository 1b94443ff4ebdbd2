"""Short, distinct labels for topics and subtopics, from the glossary or in reviewers' words."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from math import prod

from reviewmine.encoders import Vectors
from reviewmine.mining.language import parts_of_speech
from reviewmine.mining.names import capitalised
from reviewmine.mining.naming import for_use
from reviewmine.mining.statements import Statements
from reviewmine.mining.words import Vocabulary, stems, tokens

_ARTICLES = {"the", "a", "an", "my", "its", "no", "your", "their", "this", "of"}
_BEFORE_VERBS = {"to", "i", "it", "you", "not", "can", "will", "won't", "can't", "doesn't"}
_SHOUTED = re.compile(r"\b[A-Z]{5,}\b")

_LEAD = 2  # A group takes a side that is this many times as common as the other.
_UNLISTED = 0.7  # A phrase from the reviews scores this much of what a ready-made name would.
# In cosine.
_NO_NOUN = 0.55
_OFF_SIDE = 0.3  # "Prints fast" must not head complaints, nor a group that is divided.
_REPEATED = 0.25
_STATED = 0.06  # "Paper jams" says more than "paper".


@dataclass(frozen=True)
class Group:
    """The sentences of a topic or subtopic."""

    rows: list[int]
    """Nearest to the centre first."""
    centre: Vectors
    phrases: Sequence[str]
    """Its best phrases by c-TF-IDF."""


class Labeller:
    """Names groups of sentences, and never gives two the same label."""

    def __init__(
        self,
        texts: Sequence[str],
        vocabulary: Vocabulary,
        language: str,
        taken: Iterable[str],
        embed: Callable[[list[str]], Vectors],
    ) -> None:
        """`embed` gives vectors in the space of the groups' centres."""
        self._texts, self._vocabulary, self._language = texts, vocabulary, language
        self._embed = embed
        self._used = Counter(word for text in texts for word in stems(" ".join(tokens(text))))
        self._capitalised = capitalised(texts)
        self._as_noun: Counter[str] = Counter()
        self._as_verb: Counter[str] = Counter()
        for words in map(tokens, texts):
            for before, word, after in zip(words, words[1:], [*words[2:], "."], strict=False):
                self._as_noun[word] += before in _ARTICLES and not vocabulary.is_content(after)
                self._as_verb[word] += before in _BEFORE_VERBS
        self._taken = {stems(label) for label in ("general", *taken)}

    def topic(self, group: Group, names: Mapping[str, float]) -> str:
        """Return a noun phrase: one of the glossary's scored `names`, or one from the sentences."""
        scores = {
            name: score
            for name, score in names.items()
            if self._language == "en" and not any(map(self._vocabulary.is_ignored, tokens(name)))
        }
        for phrase, score in self._scored(group, group.phrases).items():
            # "Message" beside "Error message" would tell the reader nothing.
            doubt = 1 - self._noun_phrase(phrase) + any(stems(phrase) < t for t in self._taken) / 4
            scores.setdefault(phrase, _UNLISTED * (score - _NO_NOUN * doubt))
        return self._best_free(scores, group)

    def subtopics(
        self, groups: Sequence[Group], sides: Callable[[list[str]], Sequence[int]]
    ) -> list[str]:
        """Return what each group says in common: "paper jams", "hard to open", "won't scan".

        `sides` gives 1 for each text that praises, -1 for one that complains, and otherwise 0.
        """
        if not groups:
            return []
        statements = list(
            map(Statements(self._texts, self._vocabulary).of, (g.rows for g in groups))
        )
        # One call embeds them all in one batch, and the vectors are remembered.
        every = sorted({*chain(self._texts, *statements, *(group.phrases for group in groups))})
        side_of = dict(zip(every, sides(every), strict=True))
        labels = []
        for group, found in zip(groups, statements, strict=True):
            count = Counter(side_of[self._texts[row]] for row in group.rows)
            scores = self._scored(group, [*found, *group.phrases])
            for phrase in scores:
                words = phrase.split()
                unfinished = 0 if phrase in found else (1 - self._noun(words[-1])) * _NO_NOUN / 3
                scores[phrase] += _STATED * ((phrase in found) + (len(words) > 1)) - unfinished
                if side := side_of[phrase]:
                    scores[phrase] += _STATED if count[side] > _LEAD * count[-side] else -_OFF_SIDE
            # The best label is often its topic's, and the next best a stray word.
            best = max(scores, key=scores.__getitem__, default="")
            is_taken = best and stems(best) in self._taken
            if is_taken and self._language == "en" and best.count(" ") < 3:
                scores[f"{best} in general"] = scores[best] - _REPEATED
            labels.append(self._best_free(scores, group))
        return labels

    def _scored(self, group: Group, phrases: Sequence[str]) -> dict[str, float]:
        """Score phrases by their nearness to a group, and by how many of its sentences use them."""
        if not phrases:
            return {}
        said = [stems(" ".join(tokens(self._texts[row]))) for row in group.rows]
        scores = {}
        for phrase, cosine in zip(phrases, self._embed(list(phrases)) @ group.centre, strict=True):
            needed = stems(" ".join(self._vocabulary.content(phrase)))
            count = sum(needed <= words for words in said)
            scores[phrase] = float(cosine) + for_use((count - 1) / max(1, len(said)))
        return scores

    def _noun_phrase(self, phrase: str) -> float:
        """How well a phrase would name a topic, from 0 to 1. "Easy setup" takes a side."""
        *modifiers, head = phrase.split()
        return self._noun(head) * prod(max(0.5, self._noun(word)) for word in modifiers)

    def _noun(self, word: str) -> float:
        """How well a word would end a noun phrase, from 0 to 1."""
        if self._language != "en":
            return 0.15 if self._language == "de" and word not in self._capitalised else 1.0
        tag = parts_of_speech().get(word, "NN")
        if self._as_verb[word] > max(1, self._as_noun[word]):
            return 0.3
        if self._as_noun[word] >= max(2, 0.15 * sum(map(self._used.__getitem__, stems(word)))):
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
        usual = _SHOUTED.sub(lambda word: word[0].lower(), usual)
        return usual[0].upper() + usual[1:] if usual[:2].islower() else usual

    def _best_free(self, scores: Mapping[str, float], group: Group) -> str:
        ranked = sorted(scores, key=lambda label: (-scores[label], label))
        # The glossary's names have their capitals already.
        labels = (it if it != it.lower() else self._as_written(it, group.rows) for it in ranked)
        quote = " ".join(self._texts[group.rows[0]].split()[:5])[:40]
        numbered = (f"{quote} {number}" for number in range(2, len(self._taken) + 3))
        label = next(c for c in chain(labels, [quote], numbered) if stems(c) not in self._taken)
        self._taken.add(stems(label))
        return label
