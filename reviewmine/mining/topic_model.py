"""A fitted two-level topic model, as plain arrays, and the placing of sentences in it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import expit, logit, softmax

from reviewmine.encoders import Vectors
from reviewmine.ids import GENERAL_ID
from reviewmine.mining.heads import ASIDE, GENERAL, linear
from reviewmine.mining.language import looks_foreign
from reviewmine.mining.lens import Lens
from reviewmine.mining.words import Vocabulary

Rows = NDArray[np.intp]
Mask = NDArray[np.bool_]
NO_TOPIC = -1
WHOLE_PRODUCT = -2

NEAR_TOPIC = 0.15  # The least cosine at which a sentence joins a topic,
NEAR_SUBTOPIC = 0.5  # and a subtopic.
FEWEST_IN_SUBTOPIC = 3
_TYPICAL = 0.3  # Nearer than this counts for a sentence having a subject, further against,
_NEARNESS = 4.0  # by this much in log-odds for each unit of cosine.
_LENIENCE = 0.5  # Log-odds in favour of a topic: losing a remark costs more than a stray verdict.
_SURE = 0.55  # This near to a topic, a sentence belongs to it whatever the heads say.
_TEMPERATURE = 0.05  # The lead in cosine that makes one topic e times as likely as another.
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
        vectors = self.vectors[rows]
        judged = vectors if self.judged is self.vectors else self.judged[rows]
        return type(self)([self.texts[i] for i in rows], vectors, judged)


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
    reach: Vectors
    """The least cosine at which a sentence joins each topic."""
    leaves: Vectors
    parents: Rows

    def with_topics(self, centres: Vectors, pull: ArrayLike, reach: float = NEAR_TOPIC) -> Self:
        """Return the model with more topics after its own."""
        return replace(
            self,
            centres=np.vstack([self.centres, centres]),
            pull=np.r_[self.pull, np.broadcast_to(pull, len(centres))],
            reach=np.r_[self.reach, np.full(len(centres), reach)],
        )


@dataclass(frozen=True)
class Description:
    """What a topic or subtopic is called, and its keywords."""

    id: str
    label: str
    keywords: list[str]


@dataclass(frozen=True)
class Point(Description):
    """A subtopic of the sentences that state one fault or merit. Its label is one of them."""

    parent: str
    side: str
    head: str
    """The sentence from which the label was trimmed."""


@dataclass(frozen=True)
class Topics:
    """A model, with a description of each of its topics and subtopics, in the model's order."""

    model: TopicModel
    topics: list[Description]
    subtopics: list[Description]
    retired: list[str]
    """Ids that an earlier fit, or a file from elsewhere, gave. They hold no sentences."""
    points: list[Point] = field(default_factory=list)

    def described(self) -> list[Description]:
        """Return the topics, the subtopics and the points."""
        return [*self.topics, *self.subtopics, *self.points]

    def parents(self) -> dict[str, str]:
        """Return every id with its parent's, which is empty for a topic."""
        above = [self.topics[k].id for k in self.model.parents]
        return (
            dict.fromkeys([*self.retired, *(topic.id for topic in self.topics)], "")
            | dict(zip((subtopic.id for subtopic in self.subtopics), above, strict=True))
            | {point.id: point.parent for point in self.points}
        )

    def ids(self, placed: Placement) -> tuple[NDArray[np.object_], NDArray[np.object_]]:
        """Return the topic and subtopic ids that a placement's positions stand for."""
        topics = np.array([*(topic.id for topic in self.topics), GENERAL_ID, ""], dtype=object)
        subtopics = np.array([*(subtopic.id for subtopic in self.subtopics), ""], dtype=object)
        return topics[placed.topic], subtopics[placed.subtopic]


@dataclass(frozen=True)
class Placement:
    """Each sentence's topic (or `NO_TOPIC`, `WHOLE_PRODUCT`) and subtopic (or -1), by position."""

    topic: Rows
    subtopic: Rows


def has_subject(texts: Sequence[str], vocabulary: Vocabulary, language: str) -> Mask:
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


@dataclass(frozen=True)
class Weighing:
    """How well each sentence suits each topic."""

    subjects: Vectors
    scores: Vectors
    """The higher the better; minus infinity for a topic that is out of reach."""
    odds: Vectors
    """The log-odds that the sentence has a topic at all."""
    otherwise: Rows
    """`WHOLE_PRODUCT` or `NO_TOPIC`, for when it has none."""

    def probabilities(self) -> Vectors:
        """Return a column for each topic, then one for `WHOLE_PRODUCT` and one for `NO_TOPIC`."""
        has_topic = expit(self.odds)[:, None]
        shares = np.exp(self.scores / _TEMPERATURE)
        shares /= np.maximum(shares.sum(axis=1, keepdims=True), 1e-300)
        rest = self.otherwise[:, None] == [WHOLE_PRODUCT, NO_TOPIC]
        return np.hstack([has_topic * shares, (1 - has_topic) * rest])


def weigh(model: TopicModel, sentences: Sentences) -> Weighing:
    """Weigh sentences against every topic of a model."""
    subjects = model.lens.subjects(sentences.vectors)
    cosines = subjects @ model.centres.T
    in_reach = cosines >= model.reach
    nearest = np.where(in_reach, cosines, -np.inf).max(axis=1, initial=-np.inf)

    kinds = kind_probabilities(sentences.judged, model.judged_lens, model.kinds)
    specific = specificity(kinds)
    worded = has_subject(sentences.texts, Vocabulary(model.language, model.names), model.language)
    odds = logit(specific) + _NEARNESS * (nearest - _TYPICAL) + _LENIENCE
    odds = np.where(worded, np.maximum(odds, (nearest - _SURE) / _TEMPERATURE), -np.inf)
    # A remark on something too rare to be a topic is no verdict on the whole.
    is_verdict = (kinds[:, GENERAL] > kinds[:, ASIDE]) & ~(worded & (specific > 0.5))
    scores = np.where(in_reach, cosines + model.pull, -np.inf)
    return Weighing(subjects, scores, odds, np.where(is_verdict, WHOLE_PRODUCT, NO_TOPIC))


def subtopics_within(model: TopicModel, subjects: Vectors, topic: Rows) -> Rows:
    """Return each sentence's nearest subtopic within its `topic`, or -1 if none is near."""
    if not len(model.leaves):
        return np.full(len(topic), -1)
    cosines = np.where(topic[:, None] == model.parents, subjects @ model.leaves.T, -1)
    return np.where(cosines.max(axis=1) >= NEAR_SUBTOPIC, cosines.argmax(axis=1), -1)


def _assign(model: TopicModel, sentences: Sentences) -> tuple[Rows, Rows]:
    weighed = weigh(model, sentences)
    topic = weighed.otherwise
    if len(model.centres):
        topic = np.where(weighed.odds > 0, weighed.scores.argmax(axis=1), topic)
    return topic, subtopics_within(model, weighed.subjects, topic)
