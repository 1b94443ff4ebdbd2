"""Gather sentences under the few of them that say most briefly what many others say."""

import heapq
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Self

import numpy as np
from scipy import sparse
from scipy.special import expit

from reviewmine.encoders import Vectors, text_key, unit
from reviewmine.mining.lens import Lens
from reviewmine.mining.matching import Index, Wording, says, terms_of
from reviewmine.mining.topic_model import Rows, Sentences
from reviewmine.mining.words import tokens

SAYS = 0.5
"""The log-odds from which a sentence is counted as saying a statement."""

_SAME_GROUP = 0.8  # The cosine between the centres of two groups that make one point.
_MOST_WORDINGS = 4
_MOST_REMARKS = 20_000
_MOST_SEEDS = 3000
_MOST_WORDS = 14
_BATCH = 2048
_LEAD_IN = re.compile(
    r"^(?:[^\w$£€₹\"“]+|(?:and|but|so|or|yet|plus|also|then|however|though|although|except|otherwise"
    r"|unfortunately|sadly|overall|anyways?|well|btw|lastly|finally|aber|und|doch|jedoch|leider"
    r"|allerdings|mais|et|pero|y)\b(?![-'’]| (?:made|built|far|much|many))"
    r"|(?:pros?|cons?|update|edit) ?[:-])+",
    re.I,
)
_TAIL = re.compile(r"(?:[^\w\"”%]|\b(?:and|but|though|however|lol))+$", re.I)
_COARSE = re.compile(r"\b(?:crap|suck|shit|fuck|damn|wtf|ass\b)", re.I)


@dataclass(frozen=True)
class Remarks:
    """Some `rows` of distinct sentences, with what is needed to tell who says what."""

    rows: Rows
    texts: list[str]
    vectors: Vectors
    agreement: Vectors
    """How plainly each is on the side in question, from 0 to 1."""
    index: Index

    @classmethod
    def of(cls, sentences: Sentences, rows: Rows, agreement: Vectors, lens: Lens) -> Self:
        """Take `rows` of the sentences and of their `agreement`."""
        part = sentences.take(rows)
        return cls(rows, part.texts, lens.centred(part.vectors), agreement[rows], Index(part.texts))

    @classmethod
    def sampled(cls, sentences: Sentences, agreement: Vectors, weights: Rows, lens: Lens) -> Self:
        """Take those that agree and have weight, or a sample, whatever their order."""
        rows = np.flatnonzero(agreement * weights)
        rows = rows[np.argsort([text_key(sentences.texts[row]) for row in rows])]
        return cls.of(sentences, rows[:_MOST_REMARKS], agreement, lens)

    def odds(self, vectors: Vectors, wordings: Sequence[Wording]) -> Iterator[Vectors]:
        """Yield, for batches of texts, the log-odds that each, a column, says each statement."""
        for start in range(0, len(self.texts), _BATCH):
            part = slice(start, start + _BATCH)
            cosines = vectors @ self.vectors[part].T
            yield says(cosines, self.index.overlap(wordings, part), self.agreement[part])


@dataclass
class Gathered:
    """Rows of texts that make one point, and those that word it. The first is its statement."""

    seeds: list[int]
    wordings: list[Wording]
    rows: Rows


def as_statement(text: str) -> str:
    """Trim a clause of what ties it to its neighbours."""
    words = " ".join(_LEAD_IN.sub("", text).split())
    words = words[:-40] + _TAIL.sub("", words[-40:])
    words += ")" * (words.count("(") > words.count(")"))
    if sum(word[0].isupper() for word in words.split()) > max(2, 0.7 * len(words.split())):
        words = words.lower()
    words = re.sub(r"\bi\b", "I", words.lower() if words.isupper() else words)
    return words if words[1:2].isupper() else words[:1].upper() + words[1:]


def gather(
    remarks: Remarks,
    weights: Rows,
    merits: Vectors,
    names: Iterable[str],
    banned: Collection[str],
) -> list[Gathered]:
    """Group remarks, each of which stands for `weights` reviews, largest group first.

    `merits`, from 0 to 1, say how well each would head a group. The product's `names` tell nothing,
    and no statement has a `banned` word.
    """
    lengths = np.array([len(text.split()) for text in remarks.texts])
    merits = merits * np.interp(lengths, [1, 2, 3, 8, _MOST_WORDS], [0.3, 0.9, 1, 1, 0.6])
    order = np.argsort(-merits * weights**0.25, kind="stable")
    fit = order[(merits[order] > 0.15) & (lengths[order] <= _MOST_WORDS)]
    decent = (row for row in fit if _is_decent(remarks.texts[row], banned))
    seeds = np.array(list(islice(decent, _MOST_SEEDS)))
    if not len(seeds):
        return []
    ignored = frozenset(terms_of(" ".join(names)))
    wordings = [remarks.index.wording(as_statement(remarks.texts[row]), ignored) for row in seeds]
    matches = sparse.hstack(
        [
            sparse.csr_array((expit(odds[at]), at), odds.shape)
            for odds in remarks.odds(remarks.vectors[seeds], wordings)
            for at in [np.nonzero(odds >= SAYS)]
        ],
        format="csr",
    )
    groups: list[Gathered] = []
    centres = np.zeros((len(seeds), remarks.vectors.shape[1]), np.float32)
    for best, members in _cover(matches, seeds, weights, merits[seeds]):
        centre = unit(remarks.vectors[members].sum(axis=0))
        likeness = centres[: len(groups)] @ centre
        if likeness.max(initial=0) < _SAME_GROUP:
            centres[len(groups)] = centre
            groups.append(Gathered([int(seeds[best])], [wordings[best]], members))
        elif len((group := groups[likeness.argmax()]).seeds) < _MOST_WORDINGS:
            group.seeds.append(int(seeds[best]))
            group.wordings.append(wordings[best])
            group.rows = np.r_[group.rows, members]
    return sorted(groups, key=lambda group: -weights[group.rows].sum())


def _is_decent(text: str, banned: Collection[str]) -> bool:
    return not (_COARSE.search(text) or any(word in banned for word in tokens(text)))


def _cover(
    matches: sparse.csr_array, seeds: Rows, weights: Rows, merits: Vectors
) -> Iterator[tuple[int, Rows]]:
    """Yield the seed that matches most of what is left, with those rows, until none is left."""
    left = weights.astype(float)
    queue = sorted(zip((-merits * (matches @ left)).tolist(), range(len(seeds)), strict=True))
    while queue:
        _, seed = heapq.heappop(queue)
        cells = slice(matches.indptr[seed], matches.indptr[seed + 1])
        rows = matches.indices[cells]
        if not (left[seeds[seed]] and left[rows].any()):
            continue
        gain = float(merits[seed] * (matches.data[cells] @ left[rows]))
        if queue and -gain > queue[0][0]:  # Gains only shrink, so the queue holds upper bounds.
            heapq.heappush(queue, (-gain, seed))
        else:
            yield seed, rows[left[rows] > 0]
            left[rows] = 0


def surest(
    sentences: Sentences,
    agreement: Vectors,
    lens: Lens,
    vectors: Vectors,
    wordings: Sequence[Wording],
) -> tuple[Rows, Vectors]:
    """Return the statement that each sentence most surely says, or -1, and the log-odds of it.

    A sentence of no `agreement` says none.
    """
    best, odds = np.zeros(len(agreement), np.intp), np.full(len(agreement), -np.inf)
    rows = np.flatnonzero(agreement) if wordings else best[:0]
    for start in range(0, len(rows), _BATCH):
        remarks = Remarks.of(sentences, rows[start : start + _BATCH], agreement, lens)
        (each,) = remarks.odds(lens.centred(vectors), wordings)
        best[remarks.rows], odds[remarks.rows] = each.argmax(axis=0), each.max(axis=0)
    return np.where(odds >= SAYS, best, -1), odds
