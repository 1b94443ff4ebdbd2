"""Fit a topic model to distinct sentences, and describe its topics."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from reviewmine.encoders import Vectors, text_key
from reviewmine.errors import InputError
from reviewmine.mining.cluster import Clustering
from reviewmine.mining.heads import Heads
from reviewmine.mining.keywords import pick_keywords
from reviewmine.mining.labels import Labeller
from reviewmine.mining.lens import Lens
from reviewmine.mining.themes import Evidence, Theme, find_themes
from reviewmine.mining.topic_model import (
    Rows,
    Sentences,
    TopicModel,
    assign,
    has_subject,
    kind_probabilities,
)
from reviewmine.mining.words import Vocabulary, product_names, stems, tokens
from reviewmine.settings import Settings

FEWEST_SENTENCES = 10
MOST_SENTENCES = 20_000
"""Topics are fitted to a sample of this many distinct sentences; the rest are assigned."""

_PULL = 0.03  # Cosine for each e-fold of a topic's size.
_FEWEST_IN_SUBTOPIC = 3


@dataclass(frozen=True)
class Description:
    """What a topic or subtopic is called, and its keywords."""

    label: str
    keywords: list[str]


@dataclass(frozen=True)
class Fitted:
    """A model, with a description of each of its topics and subtopics, in the model's order."""

    model: TopicModel
    topics: list[Description]
    subtopics: list[Description]


class Fitter:
    """Fits topics to texts. Making one checks the texts and settings, before any embedding."""

    def __init__(self, texts: list[str], language: str, heads: Heads, settings: Settings) -> None:
        # Ordering by hash makes the fit independent of the order of the input's rows.
        order = sorted(range(len(texts)), key=lambda i: text_key(f"{settings.seed} {texts[i]}"))
        self._sample = np.array(order[:MOST_SENTENCES], dtype=np.intp)
        texts = [texts[i] for i in self._sample]
        aspects = {word for labels in heads.labels for word in tokens(labels)} - _ALSO_PRODUCTS
        self._names = product_names(texts, language, aspects)
        self._content = Vocabulary(language, self._names)
        self._worded = has_subject(texts, self._content, language)
        if self._worded.sum() < FEWEST_SENTENCES:
            raise InputError(
                f"There is too little to find topics in: {self._worded.sum()} different "
                f"sentences say more than stop words and verdicts such as \"great\", and at "
                f"least {FEWEST_SENTENCES} are needed. Give more reviews (30 or more work "
                "best), or check the text column with --text-column."
            )
        self._vocabulary = Vocabulary(language, self._names, settings.stop_words)
        self._clustering = Clustering(texts, self._vocabulary, settings)
        self._language, self._heads, self._settings = language, heads, settings

    def fit(self, sentences: Sentences, embed: Callable[[list[str]], Vectors]) -> Fitted:
        """Fit to the same texts with their vectors. `embed` is for candidate keywords."""
        sample, heads = sentences.take(self._sample), self._heads
        lens = judged_lens = Lens.fit(sample.texts, sample.judged, self._names, heads.wording)
        if sentences.judged is not sentences.vectors:
            lens = Lens.fit(sample.texts, sample.vectors, self._names, sample.vectors[:0])
        subjects = lens.subjects(sample.vectors)
        evidence = Evidence(
            subjects=subjects,
            leaf=self._clustering.leaves(subjects),
            kinds=kind_probabilities(sample.judged, judged_lens, heads.kinds),
            judged=judged_lens.subjects(sample.judged),
            anchors=heads.anchors,
            worded=self._worded,
            words=[stems(" ".join(self._content.content(text))) for text in sample.texts],
        )
        blank = TopicModel(
            language=self._language,
            names=np.array(self._names, dtype=str),
            lens=lens,
            judged_lens=judged_lens,
            kinds=heads.kinds,
            centres=subjects[:0],
            pull=np.zeros(0),
            leaves=subjects[:0],
            parents=np.zeros(0, np.intp),
        )
        themes = find_themes(evidence, self._settings.topics)
        model, themes = _with_topics(blank, themes, evidence, sample)
        if self._settings.topics != "all":
            model = _with_subtopics(model, evidence, sample)
        return self._described(model, themes, sample, lambda texts: lens.subjects(embed(texts)))

    def _described(
        self,
        model: TopicModel,
        themes: list[Theme],
        sample: Sentences,
        subjects_of: Callable[[list[str]], Vectors],
    ) -> Fitted:
        placed = assign(model, sample)
        labeller = Labeller(sample.texts, self._vocabulary, self._language)
        labels = [
            labeller.topic(
                np.flatnonzero(placed.topic == k).tolist(),
                [] if theme.aspect is None else self._heads.labels[theme.aspect].split("|"),
            )
            for k, theme in enumerate(themes)
        ]
        labels += [
            labeller.subtopic(np.flatnonzero(placed.subtopic == k).tolist())
            for k in range(len(model.leaves))
        ]
        candidates = [
            *self._clustering.top_phrases(np.maximum(placed.topic, -1), len(themes)),
            *self._clustering.top_phrases(placed.subtopic, len(model.leaves)),
        ]
        centres = np.vstack([model.centres, model.leaves])
        keywords = pick_keywords(candidates, centres, subjects_of, self._settings)
        described = [Description(*pair) for pair in zip(labels, keywords, strict=True)]
        return Fitted(model, described[: len(themes)], described[len(themes) :])


# Words in the catalogue's labels that are, for some files, the product itself.
_ALSO_PRODUCTS = {"apps", "camera", "software", "microphone", "battery", "cables", "remote", "food"}


def _with_topics(
    model: TopicModel, themes: list[Theme], evidence: Evidence, sample: Sentences
) -> tuple[TopicModel, list[Theme]]:
    """Give the model a topic for each theme that wins any sentences, largest first."""
    themes = sorted(themes, key=lambda theme: -len(theme.rows))
    if not themes:
        return model, []
    centres = np.array([evidence.centre(theme.rows) for theme in themes])
    pull = _PULL * np.log([len(theme.rows) for theme in themes])
    used = _used(assign(replace(model, centres=centres, pull=pull), sample).topic, 1)
    return replace(model, centres=centres[used], pull=pull[used]), [themes[k] for k in used]


def _with_subtopics(model: TopicModel, evidence: Evidence, sample: Sentences) -> TopicModel:
    """Hang each leaf under the topic that has most of its sentences."""
    topic = assign(model, sample).topic
    leaves, parents = [], []
    for leaf in range(evidence.leaf.max() + 1):
        rows = np.flatnonzero(evidence.leaf == leaf)
        votes = np.bincount(topic[rows][topic[rows] >= 0], minlength=1)
        if votes.max() >= max(_FEWEST_IN_SUBTOPIC, 0.4 * len(rows)):
            parents.append(votes.argmax())
            leaves.append(evidence.centre(rows[topic[rows] == votes.argmax()]))
    if not leaves:
        return model
    model = replace(model, leaves=np.array(leaves), parents=np.array(parents))
    used = _used(assign(model, sample).subtopic, _FEWEST_IN_SUBTOPIC)
    return replace(model, leaves=model.leaves[used], parents=model.parents[used])


def _used(groups: Rows, fewest: int) -> Rows:
    return np.flatnonzero(np.bincount(groups[groups >= 0]) >= fewest)
