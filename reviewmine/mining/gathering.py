"""Gather sentences under the few of them that say most briefly what many others say."""

import heapq
import re
import unicodedata
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import islice, takewhile

import numpy as np
from scipy import sparse
from scipy.special import expit

from reviewmine.encoders import Vectors, text_key
from reviewmine.mining.matching import Index, idle_terms, says, terms_of
from reviewmine.mining.topic_model import Rows, Sentences, TopicModel
from reviewmine.mining.words import tokens

_SAYS = 0.55  # The log-odds from which a sentence is counted as saying a statement.
_CONSENSUS = 1.5
_LEAST_MERIT = 0.4
_MOST_REMARKS = 20_000
_MOST_SEEDS = 3000
_MOST_WORDS = 14
_BATCH = 2048
_LEAD_IN = re.compile(
    r"^(?:[^\w$£€₹\"“]+|(?:and|but|so|or|yet|plus|also|then|however|though|although|except|otherwise"
    r"|unfortunately|sadly|overall|anyways?|well|btw|lastly|finally|aber|und|doch|jedoch|leider"
    r"|allerdings|mais|et|pero|y)\b(?![-'’]| (?:made|built|far|much|many|size))"
    r"|(?:pros?|cons?|update|edit) ?[:-])+",
    re.I,
)
_TAIL = re.compile(r"(?:[^\w\"”%]|\b(?:and|but|though|however|lol))+$", re.I)
_ARTICLE = re.compile(r"^(?:the|an?|my|this|der|die|das) ", re.I)
_UNFIT = re.compile(r"^(?:because|why|which)\b|\b(?:crap|suck|shit|fuck|damn|wtf|ass\b)", re.I)


@dataclass
class Gathered:
    """The `rows` of sentences that make one point, and the `head` one that states it."""

    head: int
    rows: Rows


def as_statement(text: str) -> str:
    """Trim a clause of what ties it to its neighbours."""
    words = " ".join(_LEAD_IN.sub("", text).split())
    kept = words[:-40] + _TAIL.sub("", words[-40:])
    words = kept + "".join(takewhile(_ends_word, words[len(kept) :]))
    words += ")" * (words.count("(") > words.count(")"))
    if sum(word[0].isupper() for word in words.split()) > max(2, 0.7 * len(words.split())):
        words = words.lower()
    words = re.sub(r"\bi\b", "I", words.lower() if words.isupper() else words)
    return words if words[1:2].isupper() else words[:1].upper() + words[1:]


def _ends_word(mark: str) -> bool:
    """Whether a mark belongs to the word before it: a vowel sign, an accent, "50€" or "C++"."""
    return mark in "+#" or unicodedata.category(mark) in ("Mn", "Mc", "Sc")


def gather(
    sentences: Sentences,
    agreement: Vectors,
    weights: Rows,
    merits: Vectors,
    model: TopicModel,
    banned: Collection[str],
) -> list[Gathered]:
    """Group the sentences that have any `agreement` with a side, largest group first.

    Each stands for `weights` reviews. `merits`, from 0 to 1, say how well each would head a group.
    No statement has a `banned` word. Of very many sentences, a sample is grouped.
    """
    rows = np.flatnonzero(agreement * weights)
    rows = rows[np.argsort([text_key(sentences.texts[row]) for row in rows])][:_MOST_REMARKS]
    remarks, weights = sentences.take(rows), weights[rows]
    heads, liking = _heads(remarks.texts, weights, merits[rows], banned)
    if not len(heads):
        return []
    parts = [
        sparse.csr_array((expit(odds[at]), at), odds.shape)
        for _, odds in _odds(remarks, agreement[rows], remarks.take(heads), model)
        for at in [np.nonzero(odds >= _SAYS)]
    ]
    matches, statements = sparse.hstack(parts, format="csr"), [remarks.texts[k] for k in heads]
    index = Index(remarks.texts, frozenset(terms_of(" ".join(model.names))))
    liking = liking * index.consensus(list(map(as_statement, statements)), matches) ** _CONSENSUS
    groups = sorted(_cover(matches, heads, weights, liking), key=lambda it: -weights[it[1]].sum())
    return [Gathered(int(rows[head]), rows[members]) for head, members in groups]


def _heads(
    texts: list[str], weights: Rows, merits: Vectors, banned: Collection[str]
) -> tuple[Rows, Vectors]:
    """Return the texts that could head a group, and how much each is to be preferred."""
    rows = np.flatnonzero(merits >= _LEAST_MERIT)
    lengths = np.array([len(_ARTICLE.sub("", as_statement(texts[row])).split()) for row in rows])
    liking = merits[rows] ** 2.5 * np.interp(
        lengths, [1, 2, 3, 8, _MOST_WORDS], [0.03, 0.8, 1, 1, 0.4]
    )
    order = np.argsort(-liking * weights[rows] ** 0.25, kind="stable")
    fit = (k for k in order if 0 < lengths[k] <= _MOST_WORDS and _is_decent(texts[rows[k]], banned))
    chosen = list(islice(fit, _MOST_SEEDS))
    return rows[chosen], liking[chosen]


def _odds(
    sentences: Sentences, agreement: Vectors, seeds: Sentences, model: TopicModel
) -> Iterator[tuple[Rows, Vectors]]:
    """Yield batches of the rows that agree, and the log-odds that each says each seed."""
    ignored = idle_terms(model)
    vectors, statements = model.lens.centred(seeds.vectors), list(map(as_statement, seeds.texts))
    agreeing = np.flatnonzero(agreement)
    for start in range(0, len(agreeing), _BATCH):
        part = sentences.take(rows := agreeing[start : start + _BATCH])
        overlap, is_whole = Index(part.texts, ignored).overlap(statements)
        cosines = vectors @ model.lens.centred(part.vectors).T
        yield rows, says(cosines, overlap, is_whole, agreement[rows])


def _is_decent(text: str, banned: Collection[str]) -> bool:
    return not (_UNFIT.search(as_statement(text)) or any(word in banned for word in tokens(text)))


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
            yield int(seeds[seed]), rows[left[rows] > 0]
            left[rows] = 0


def surest(
    sentences: Sentences, agreement: Vectors, seeds: Sentences, model: TopicModel
) -> tuple[Rows, Vectors]:
    """Return the seed that each sentence most surely says, or -1, and the log-odds of it."""
    best, odds = np.zeros(len(agreement), np.intp), np.full(len(agreement), -np.inf)
    for rows, each in _odds(sentences, agreement, seeds, model) if seeds.texts else ():
        best[rows], odds[rows] = each.argmax(axis=0), each.max(axis=0)
    return np.where(odds >= _SAYS, best, -1), odds
