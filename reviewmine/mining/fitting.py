"""Fit topics to distinct sentences, or add the topics that new sentences bring."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from reviewmine.encoders import Vectors, text_key, unit
from reviewmine.errors import InputError
from reviewmine.ids import new_id
from reviewmine.mining.atlas import LANDMARKS, among
from reviewmine.mining.carrying import Given, adopt, unlike
from reviewmine.mining.cluster import Clustering, flatten
from reviewmine.mining.evidence import Evidence
from reviewmine.mining.heads import Heads
from reviewmine.mining.keywords import pick_keywords
from reviewmine.mining.labels import Group, Labeller
from reviewmine.mining.lens import Lens
from reviewmine.mining.names import product_names, weak_words
from reviewmine.mining.naming import Glossary
from reviewmine.mining.sentiment import log_odds, polarity
from reviewmine.mining.themes import Theme, find_themes
from reviewmine.mining.topic_model import (
    FEWEST_IN_SUBTOPIC,
    NEAR_SUBTOPIC,
    Description,
    Mask,
    Rows,
    Sentences,
    TopicModel,
    Topics,
    assign,
    has_subject,
    kind_probabilities,
)
from reviewmine.mining.words import Vocabulary, stems
from reviewmine.settings import Settings

Embed = Callable[[list[str]], Vectors]

FEWEST_SENTENCES = 10
MOST_SENTENCES = 20_000
"""Topics are fitted to a sample of this many distinct sentences; the rest are assigned."""

_PULL = 0.03  # Cosine for each e-fold of a topic's size.
_FEWEST_PHRASES = 3


class Fitter:
    """Fits topics to texts. Making one checks the texts and settings, before any embedding."""

    def __init__(
        self,
        texts: list[str],
        language: str,
        heads: Heads,
        settings: Settings,
        reserved: Collection[str] = (),
        is_new: Mask | None = None,
    ) -> None:
        """`reserved` ids are given to no new topic. `is_new` marks the texts for `extend`."""
        # Ordering by hash makes the fit independent of the order of the input's rows.
        order = np.argsort([text_key(f"{settings.seed} {text}") for text in texts])
        if is_new is not None:  # The added sentences get up to half of the sample.
            first = order[is_new[order]][: MOST_SENTENCES // 2]
            order = np.r_[first, order[~np.isin(order, first)]]
        self._sample = order[:MOST_SENTENCES]
        texts = [texts[i] for i in self._sample]
        self._names = product_names(texts, language, heads.labels)
        self._content = Vocabulary(language, self._names)
        self._worded = has_subject(texts, self._content, language)
        if self._worded.sum() < FEWEST_SENTENCES:
            raise InputError(
                f"There is too little to find topics in. At least {FEWEST_SENTENCES} different "
                f'sentences must say more than stop words and verdicts such as "great", and these '
                f"reviews have {self._worded.sum()}. Give more reviews (30 or more work best), "
                "or check the text column with --text-column."
            )
        self._vocabulary = Vocabulary(language, self._names, settings.stop_words)
        self._clustering = Clustering(texts, self._vocabulary, settings)
        self._language, self._heads, self._settings = language, heads, settings
        self._reserved = set(reserved)

    def fit(self, sentences: Sentences, embed: Embed, given: Sequence[Given] = ()) -> Topics:
        """Fit to the same texts with their vectors. `embed` is for candidate keywords."""
        sample, heads, wanted = sentences.take(self._sample), self._heads, self._settings.topics
        lens = judged_lens = Lens.fit(sample.texts, sample.judged, self._names, heads.wording)
        if sentences.judged is not sentences.vectors:
            lens = Lens.fit(sample.texts, sample.vectors, self._names, sample.vectors[:0])
        names, none = np.array(self._names, dtype=str), sample.vectors[:0]
        blank = TopicModel(
            language=self._language,
            names=names,
            lens=lens,
            judged_lens=judged_lens,
            kinds=heads.kinds,
            centres=none,
            pull=np.zeros(0),
            reach=np.zeros(0),
            leaves=none,
            parents=np.zeros(0, np.intp),
        )
        evidence = self._evidence(blank, sample)
        topics = [topic for topic in given if topic.is_topic]
        themes = find_themes(evidence, wanted)
        themes = adopt(themes, topics, _centres(topics, blank), evidence, grow=wanted is None)
        found = self._grown(Topics(blank, [], [], []), themes, given, evidence, sample, embed)
        ids = found.parents()
        return replace(found, retired=sorted(self._reserved - ids.keys()))

    def extend(
        self, known: Topics, sentences: Sentences, embed: Embed, theme: Rows, given: Sequence[Given]
    ) -> Topics:
        """Return `known` with a topic after its own for each `theme`; -1 is in none."""
        sample, theme = sentences.take(self._sample), theme[self._sample]
        evidence = self._evidence(known.model, sample)
        themes = [Theme(np.flatnonzero(theme == k)) for k in np.unique(theme[theme >= 0])]
        topics = [topic for topic in given if topic.is_topic]
        themes = adopt(themes, topics, _centres(topics, known.model), evidence, grow=False)
        return self._grown(known, themes, topics, evidence, sample, embed)

    def places(self, lens: Lens, sentences: Sentences) -> Vectors:
        """Return each sentence's place on the sentence map."""
        subjects, rows = lens.subjects(sentences.vectors), self._sample[:LANDMARKS]
        laid_out = flatten(subjects[rows], self._settings.seed)
        places = among(subjects[rows], laid_out, subjects)
        places[rows] = laid_out
        return places

    def _evidence(self, model: TopicModel, sample: Sentences) -> Evidence:
        subjects = model.lens.subjects(sample.vectors)
        content = [self._content.content(text) for text in sample.texts]
        weak = weak_words(sample.texts, self._language)
        return Evidence(
            subjects=subjects,
            leaf=self._clustering.leaves(subjects),
            kinds=kind_probabilities(sample.judged, model.judged_lens, model.kinds),
            judged=model.judged_lens.subjects(sample.judged),
            anchors=self._heads.anchors,
            glossary=Glossary(self._heads, model.judged_lens, self._language),
            worded=self._worded,
            words=[stems(" ".join(words)) for words in content],
            strong_words=[stems(" ".join(sorted(words - weak))) for words in map(set, content)],
        )

    def _grown(
        self,
        known: Topics,
        themes: list[Theme],
        given: Sequence[Given],
        evidence: Evidence,
        sample: Sentences,
        embed: Embed,
    ) -> Topics:
        """Add a topic for each theme to `known`, with subtopics, labels and keywords."""
        model, themes = _with_topics(known.model, themes, evidence, sample)
        kept: list[str | None] = []
        if self._settings.topics != "all":
            subtopics = [subtopic for subtopic in given if not subtopic.is_topic]
            model, kept = _with_subtopics(model, len(known.topics), subtopics, evidence, sample)
        groups = self._groups(model, known, evidence, sample)

        def subjects(texts: list[str]) -> Vectors:
            return model.lens.subjects(embed(texts))

        phrases, centres = [g.phrases for g in groups], np.array([g.centre for g in groups])
        keywords = pick_keywords(phrases, centres, subjects, self._settings)

        ids = [*(theme.id for theme in themes), *kept]
        labels = {topic.id: topic.label for topic in given if topic.id in ids}
        in_use = [*labels.values(), *(topic.label for topic in known.described())]
        labeller = Labeller(sample.texts, self._vocabulary, self._language, in_use, subjects)
        unnamed = [k for k, id in enumerate(ids) if not id]
        topical = [groups[k] for k in unnamed if k < len(themes)]
        made = [labeller.topic(group, evidence.names(np.array(group.rows))) for group in topical]
        sides = partial(self._sides, embed, sample)
        made += labeller.subtopics([groups[k] for k in unnamed[len(topical) :]], sides)
        taken = self._reserved | known.parents().keys()
        described = []
        for id, its_keywords in zip(ids, keywords, strict=True):
            label = labels[id] if id else made.pop(0)
            described.append(Description(id or new_id(label, taken), label, its_keywords))
            taken.add(described[-1].id)
        topics, subtopics_described = described[: len(themes)], described[len(themes) :]
        return replace(
            known,
            model=model,
            topics=known.topics + topics,
            subtopics=known.subtopics + subtopics_described,
        )

    def _groups(
        self, model: TopicModel, known: Topics, evidence: Evidence, sample: Sentences
    ) -> list[Group]:
        """Return the topics, and then the subtopics, that `model` has beyond the `known` ones."""
        placed, groups = assign(model, sample), []
        for place, centres, first in (
            (np.maximum(placed.topic, -1), model.centres, len(known.topics)),
            (placed.subtopic, model.leaves, len(known.subtopics)),
        ):
            phrases = self._clustering.top_phrases(place, len(centres))
            for k in range(first, len(centres)):
                rows = np.flatnonzero(place == k)
                rows = rows[np.argsort(-evidence.subjects[rows] @ centres[k])]
                usual = _said_twice(sample.texts, rows, phrases[k])
                groups.append(Group(rows.tolist(), centres[k], usual))
        return groups

    def _sides(self, embed: Embed, sample: Sentences, texts: list[str]) -> list[int]:
        """Return 1 or -1 for each text with a polarity of at least a half, and otherwise 0."""
        vectors = embed(texts)
        if sample.judged is not sample.vectors:  # The heads cannot read these, so words decide.
            vectors = np.zeros((len(texts), sample.judged.shape[1]))
        odds = log_odds(texts, vectors, self._heads, self._language == "en")
        return (2 * polarity(odds, range(len(texts)))).astype(int).clip(-1, 1).tolist()


def _said_twice(texts: list[str], rows: Rows, phrases: list[str]) -> list[str]:
    """Drop the phrases that one sentence alone uses, unless too few would be left."""
    said = "\n".join(texts[row] for row in rows).lower()
    return [p for k, p in enumerate(phrases) if k < _FEWEST_PHRASES or said.count(p) != 1]


def _centres(given: Sequence[Given], model: TopicModel) -> Vectors:
    sums = [model.lens.subjects(topic.vectors).sum(axis=0) for topic in given]
    return unit(np.array(sums)) if sums else model.centres[:0]


def _with_topics(
    model: TopicModel, themes: list[Theme], evidence: Evidence, sample: Sentences
) -> tuple[TopicModel, list[Theme]]:
    """Add a topic for each theme that wins any sentences, largest first."""
    if not themes:
        return model, []
    themes = sorted(themes, key=lambda theme: -len(theme.rows))
    centres = np.array([evidence.centre(theme.rows) for theme in themes])
    pull = _PULL * np.log([len(theme.rows) for theme in themes])
    used = _used(assign(model.with_topics(centres, pull), sample).topic - len(model.centres), 1)
    return model.with_topics(centres[used], pull[used]), [themes[k] for k in used]


def _with_subtopics(
    model: TopicModel, first: int, given: Sequence[Given], evidence: Evidence, sample: Sentences
) -> tuple[TopicModel, list[str | None]]:
    """Hang each leaf under the topic, from `first` on, that has most of its sentences.

    Returns the model, and the given id, if any, of each subtopic that was added.
    """
    topic = assign(model, sample).topic
    centres = _centres(given, model)
    groups = [np.flatnonzero(evidence.subjects @ centre >= NEAR_SUBTOPIC) for centre in centres]
    groups += [np.flatnonzero(evidence.leaf == leaf) for leaf in range(evidence.leaf.max() + 1)]
    leaves: list[Vectors] = []
    parents, ids = [], []
    for k, rows in enumerate(groups):
        votes = np.bincount(topic[rows][topic[rows] >= first], minlength=1)
        is_given = k < len(given)
        if votes.max() >= max(FEWEST_IN_SUBTOPIC, 0 if is_given else 0.4 * len(rows)):
            leaf = centres[k] if is_given else evidence.centre(rows[topic[rows] == votes.argmax()])
            if is_given or unlike(leaf, np.vstack([centres, *leaves])):
                leaves.append(leaf)
                parents.append(votes.argmax())
                ids.append(given[k].id if is_given else None)

    def including(rows: Rows) -> TopicModel:
        return replace(
            model,
            leaves=np.vstack([model.leaves, *(leaves[k] for k in rows)]),
            parents=np.array([*model.parents, *(parents[k] for k in rows)], dtype=np.intp),
        )

    placed = assign(including(np.arange(len(leaves))), sample)
    used = _used(placed.subtopic - len(model.leaves), FEWEST_IN_SUBTOPIC)
    return including(used), [ids[k] for k in used]


def _used(groups: Rows, fewest: int) -> Rows:
    return np.flatnonzero(np.bincount(groups[groups >= 0]) >= fewest)
