"""A fitted two-level topic model, as plain arrays, and the placing of sentences in it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.special import logit, softmax

from reviewmine.encoders import Vectors
from reviewmine.mining.heads import ASIDE, GENERAL, linear
from reviewmine.mining.language import looks_foreign
from reviewmine.mining.lens import Lens
from reviewmine.mining.words import Vocabulary

Rows = NDArray[np.intp]

NO_TOPIC = -1
WHOLE_PRODUCT = -2

_NEAR_TOPIC = 0.15  # The least cosine at which a sentence joins a topic,
_NEAR_SUBTOPIC = 0.5  # and a subtopic.
_TYPICAL = 0.3  # Nearer than this counts for a sentence having a subject, further against,
_NEARNESS = 4.0  # by this much in log-odds for each unit of cosine.
_LENIENCE = 0.5  # Log-odds in favour of a topic: losing a remark costs more than a stray verdict.
_SURE = 0.55  # This near to a topic, a sentence belongs to it whatever the heads say.
_BATCH = 8192


@dataclass(frozen=True)
class Sentences:
    """Distinct sentences, with all that is needed to place them."""

    texts: list[str]
    vectors: Vectors
    judged: Vectors
    """The vectors that the heads read: the same, unless the encoder has no heads of its own."""

    def take(self, rows: Rows | range) -> Self:
        """Return some of the sentences."""
        return type(self)([self.texts[i] for i in rows], self.vectors[rows], self.judged[rows])


@dataclass(frozen=True)
class TopicModel:
    """Topics and their subtopics, each a direction in the space of `lens`."""

    language: str
    names: NDArray[np.str_]
    lens: Lens
    judged_lens: Lens
    kinds: Vectors
    centres: Vectors
    pull: Vectors
    """Added to each topic's cosine, so that a sentence in doubt goes to the commoner topic."""
    leaves: Vectors
    parents: Rows


@dataclass(frozen=True)
class Placement:
    """Each sentence's topic (or `NO_TOPIC`, `WHOLE_PRODUCT`) and subtopic (or -1), by position."""

    topic: Rows
    subtopic: Rows


def has_subject(texts: Sequence[str], vocabulary: Vocabulary, language: str) -> NDArray[np.bool_]:
    """Whether each text has a word that could name a topic, in the language of the file."""
    return np.array(
        [
            bool(vocabulary.content(text)) and not (language == "en" and looks_foreign(text))
            for text in texts
        ],
        dtype=bool,
    )


def kind_probabilities(judged: Vectors, lens: Lens, kinds: Vectors) -> Vectors:
    """Return each sentence's probabilities over the columns of `Heads.kinds`."""
    return softmax(linear(lens.unnamed(judged), kinds), axis=1)


def specificity(probabilities: Vectors) -> Vectors:
    """Weigh a sentence's likeliest aspect against its being a general verdict or an aside."""
    best = probabilities[:, :GENERAL].max(axis=1)
    return np.clip(best / (best + probabilities[:, GENERAL:].sum(axis=1)), 1e-4, 1 - 1e-4)


def assign(model: TopicModel, sentences: Sentences) -> Placement:
    """Place sentences in a model. Each one's place depends on nothing but itself."""
    count = len(sentences.texts)
    parts = [
        _assign(model, sentences.take(range(start, min(count, start + _BATCH))))
        for start in range(0, count, _BATCH)
    ]
    return Placement(*(np.concatenate(column) for column in zip(*parts, strict=True)))


def _assign(model: TopicModel, sentences: Sentences) -> tuple[Rows, Rows]:
    probabilities = kind_probabilities(sentences.judged, model.judged_lens, model.kinds)
    topic = np.where(probabilities[:, GENERAL] > probabilities[:, ASIDE], WHOLE_PRODUCT, NO_TOPIC)
    subtopic = np.full(len(topic), -1)
    if not len(model.centres):
        return topic, subtopic

    subjects = model.lens.subjects(sentences.vectors)
    cosines = subjects @ model.centres.T
    nearest = (cosines + model.pull).argmax(axis=1)
    cosine = cosines[np.arange(len(nearest)), nearest]
    specific = specificity(probabilities)
    odds = logit(specific) + _NEARNESS * (cosine - _TYPICAL) + _LENIENCE
    worded = has_subject(sentences.texts, Vocabulary(model.language, model.names), model.language)
    joins = worded & (cosine >= _NEAR_TOPIC) & ((odds > 0) | (cosine >= _SURE))
    topic[worded & (specific > 0.5)] = NO_TOPIC  # A remark too rare for a topic is no verdict.
    topic[joins] = nearest[joins]

    if len(model.leaves):
        cosines = np.where(topic[:, None] == model.parents, subjects @ model.leaves.T, -1)
        subtopic = np.where(cosines.max(axis=1) >= _NEAR_SUBTOPIC, cosines.argmax(axis=1), -1)
    return topic, subtopic
