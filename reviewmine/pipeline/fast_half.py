"""From a `State` and the user's edits to findings. No model is loaded, but for new examples."""

from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd

from reviewmine.encoders import Vectors
from reviewmine.ids import OTHER_PRODUCT
from reviewmine.insights import Findings, Questions, find
from reviewmine.insights.sampling import mix_weights
from reviewmine.mining.examples import NEAR_EXAMPLES, centre_from_examples
from reviewmine.mining.points import Opinions
from reviewmine.mining.topic_model import Description, Sentences, Topics, assign
from reviewmine.mining.words import Vocabulary, tokens, word_list
from reviewmine.pipeline.merged_keywords import keywords_anew
from reviewmine.pipeline.models import Models
from reviewmine.pipeline.placing import homes_in
from reviewmine.progress import Progress
from reviewmine.reviews import DUPLICATE
from reviewmine.store import LABELS, State
from reviewmine.topic_labels import Edits, Entry, Mapping, label_from_id, resolve

_OWN_LEAD = 0.05  # In cosine: the user's own topic wins a sentence that is nearly as near to it.


class Edited:
    """A saved run with the user's edits laid over it."""

    def __init__(self, state: State, edits: Edits, models: Models) -> None:
        self.state, self.models, self._edits = state, models, edits
        self.mapping: Mapping = resolve(edits, state.topics.parents())
        self.rows, texts = pd.factorize(state.sentences["text"])
        self.sentences = models.sentences(texts.tolist())
        self._subjects = state.topics.model.lens.subjects(self.sentences.vectors)
        self.topics = self._with_own_topics()

    def _with_own_topics(self) -> Topics:
        found, own = self.state.topics, self.mapping.own
        if not own:
            return found
        model = found.model
        centres = [
            centre_from_examples(model.lens.subjects(self.models.embed(examples)), self._subjects)
            for examples in own.values()
        ]
        pull = model.pull.max(initial=0) + _OWN_LEAD
        named = [Description(id, label_from_id(id), []) for id in own]
        model = model.with_topics(np.array(centres), pull, NEAR_EXAMPLES)
        return replace(found, model=model, topics=found.topics + named)

    def homes(self, topic: np.ndarray, subtopic: np.ndarray) -> np.ndarray:
        """Map the ids that the model gives to the user's: a row of topic and subtopic for each."""
        ids = np.where(subtopic != "", subtopic, topic)
        return np.array([self.mapping.homes[id] for id in ids], dtype=object).reshape(-1, 2)

    def place(self, opinions: Opinions) -> np.ndarray:
        """Return `homes` for new sentences."""
        found = homes_in(self.topics, opinions, self.models)
        homes = self.homes(found.topic, found.subtopic)
        if self.mapping.own:
            subjects = self.topics.model.lens.subjects(opinions.sentences.vectors)
            self._move_to_own_topics(homes, opinions.sentences, subjects, slice(None))
        return homes

    def findings(self) -> Findings:
        """Apply the edits, and add everything up."""
        saved = self.state.sentences
        homes = self.homes(saved["topic_id"].to_numpy(), saved["subtopic_id"].to_numpy())
        if self.mapping.own:
            self._move_to_own_topics(homes, self.sentences, self._subjects, self.rows)
        homes[saved["flag"] == OTHER_PRODUCT] = ""
        table = saved.assign(topic_id=homes[:, 0], subtopic_id=homes[:, 1])
        described, asked = self._descriptions(table), self._questions()
        sides = {point.id: point.side for point in self.topics.points}
        return find(self._reviews(), table, described, self._subjects, self.rows, asked, sides)

    def _move_to_own_topics(
        self, homes: np.ndarray, sentences: Sentences, subjects: Vectors, rows: np.ndarray | slice
    ) -> None:
        """Change the `homes` of those of `sentences[rows]` that join a topic of the user's."""
        model, first = self.topics.model, len(self.state.topics.topics)
        cosines = subjects @ model.centres[first:].T
        near = np.flatnonzero((cosines >= model.reach[first:]).any(axis=1))
        is_own, theirs = np.zeros(len(cosines), bool), np.full((len(cosines), 2), "", object)
        if len(near):
            placed = assign(model, sentences.take(near))
            is_own[near], theirs[near] = placed.topic >= first, self.homes(*self.topics.ids(placed))
        theirs = theirs[rows]
        moved = is_own[rows] & ((theirs[:, 0] != homes[:, 0]) | (theirs[:, 1] != ""))
        homes[moved] = theirs[moved]

    def changed(self) -> set[str]:
        """The ids that the user has merged, merged into, or promoted."""
        tables = self._edits.tables
        ids = {id for id, edit in tables.items() if edit.merge or edit.promote}
        return ids | {id for edit in tables.values() for id in edit.merge}

    def note_lost(self, findings: Findings, among: set[str], progress: Progress) -> None:
        """Tell the user which of these ids are in their file, and stand for no sentences."""
        lost = among & self._edits.ids() & set(self.state.topics.retired)
        if lost := lost - set(findings.topics["topic_id"]) - self._edits.own():
            named = ", ".join(f"{id} ({self.label(id)})" for id in sorted(lost))
            progress.note(
                f"No match was found for: {named}. They stay in {LABELS}, with no sentences."
            )

    def note_surprises(self, findings: Findings, progress: Progress) -> None:
        """Tell the user of edits that are valid, but may not do what they meant."""
        for id in self.mapping.own:
            if self.mapping.homes[id][0] == id and id not in findings.places.index:
                progress.note(f"No sentence is near the examples of {id}. Try some from reviews.")
        topics = findings.topics
        for first, *others in topics.groupby(topics["label"].str.casefold())["topic_id"].agg(list):
            if others:
                progress.note(
                    f"{first} and {others[0]} are both labelled {self.label(first)!r}, and are "
                    f'still two topics. To join them, put merge = ["{others[0]}"] under '
                    f"[topics.{first}]."
                )

    def label(self, id: str) -> str:
        """Return the user's label for an id, or else the one that it was given."""
        found = (each.label for each in self.topics.described() if each.id == id)
        return self.mapping.labels.get(id) or next(found, label_from_id(id))

    def _questions(self) -> Questions:
        settings, model = self.state.about["settings"], self.state.topics.model
        vocabulary = Vocabulary(model.language, model.names, settings["stop_words"])

        @cache
        def is_shown(word: str) -> bool:
            is_verdict = word in word_list("verdicts") and not vocabulary.is_ignored(word)
            return is_verdict or vocabulary.is_content(word)

        asked = {name: settings.get(name) for name in ("by", "focus", "split_at")}
        return Questions(**asked, words=lambda text: filter(is_shown, tokens(text)))

    def _reviews(self) -> pd.DataFrame:
        reviews, mix = self.state.reviews, self.state.about["settings"]["star_mix"]
        if mix is None:
            return reviews
        stars = reviews["stars"].mask(reviews["skipped"] == DUPLICATE)
        return reviews.assign(weight=mix_weights(stars, mix))

    def _descriptions(self, table: pd.DataFrame) -> dict[str, tuple[str, str]]:
        """Labels and keywords. A topic whose sentences have changed gets its keywords anew."""
        found, saved = self.state.topics, self.state.sentences
        keywords = {each.id: each.keywords for each in found.described()}
        for column in ("topic_id", "subtopic_id"):
            moved = (table[column] != saved[column]) & (saved["flag"] != OTHER_PRODUCT)
            changed = {*table[column][moved], *saved[column][moved]} & set(table[column]) - {""}
            if changed:
                rows = pd.Series(self.rows).groupby(table[column].to_numpy()).unique().to_dict()
                texts = self.sentences.texts
                keywords |= keywords_anew(changed, rows, texts, self._subjects, self.state)
        return {id: (self.label(id), ", ".join(words)) for id, words in keywords.items()}


def entries(findings: Findings) -> list[Entry]:
    """Return what topics.toml says of each topic, weightiest first."""
    parts, quotes = findings.subtopics, findings.quotes
    examples = quotes[quotes["side"] == "example"].groupby("topic_id")["text"].agg(list)
    return [
        Entry(
            id=topic.topic_id,
            label=topic.label,
            reviews=topic.reviews,
            of_reviews=findings.overview["mined"],
            keywords=topic.keywords,
            subtopics=parts.loc[parts["parent"] == topic.topic_id, ["topic_id", "reviews"]]
            .to_numpy()
            .tolist(),
            examples=examples[topic.topic_id],
            like=findings.places.loc[topic.topic_id, "like"],
        )
        for topic in findings.topics.itertuples()
    ]
