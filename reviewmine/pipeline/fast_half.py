"""From a `State` and the user's edits to findings. No model is loaded, but for new examples."""

from dataclasses import replace

import numpy as np
import pandas as pd

from reviewmine.insights import Findings, find
from reviewmine.insights.sampling import mix_weights
from reviewmine.mining.carrying import NEAR_EXAMPLES, centre_from_examples
from reviewmine.mining.topic_model import Description, Sentences, Topics, assign
from reviewmine.mining.words import Vocabulary, distinctive_phrases
from reviewmine.pipeline.models import Models
from reviewmine.progress import Progress
from reviewmine.reviews import DUPLICATE
from reviewmine.store import State
from reviewmine.topic_labels import Edits, Entry, Mapping, resolve

_OWN_LEAD = 0.05  # In cosine: the user's own topic wins a sentence that is nearly as near to it.


class Edited:
    """A saved run with the user's edits laid over it."""

    def __init__(self, state: State, edits: Edits, models: Models) -> None:
        self.state, self.models = state, models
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
        named = [Description(id, id.replace("-", " ").capitalize(), []) for id in own]
        model = model.with_topics(np.array(centres), pull, NEAR_EXAMPLES)
        return replace(found, model=model, topics=found.topics + named)

    def homes(self, topic: np.ndarray, subtopic: np.ndarray) -> np.ndarray:
        """Map the ids that the model gives to the user's: a row of topic and subtopic for each."""
        ids = np.where(subtopic != "", subtopic, topic)
        return np.array([self.mapping.homes[id] for id in ids], dtype=object).reshape(-1, 2)

    def place(self, sentences: Sentences) -> np.ndarray:
        """Return `homes` for new sentences."""
        return self.homes(*self.topics.ids(assign(self.topics.model, sentences)))

    def findings(self) -> Findings:
        """Apply the edits, and add everything up."""
        saved = self.state.sentences
        homes = self.homes(saved["topic_id"].to_numpy(), saved["subtopic_id"].to_numpy())
        if self.mapping.own:
            placed = assign(self.topics.model, self.sentences)
            is_own = (placed.topic >= len(self.state.topics.topics))[self.rows]
            homes[is_own] = self.homes(*self.topics.ids(placed))[self.rows][is_own]
        table = saved.assign(topic_id=homes[:, 0], subtopic_id=homes[:, 1])
        return find(self._reviews(), table, self._descriptions(table), self._subjects, self.rows)

    def note_empty_topics(self, findings: Findings, progress: Progress) -> None:
        """Tell the user of each topic of their own that found no sentence."""
        for id in self.mapping.own:
            if self.mapping.homes[id][0] == id and id not in findings.places.index:
                progress.note(f"No sentence is near the examples of {id}. Try some from reviews.")

    def label(self, id: str) -> str:
        """Return the user's label for an id, or else the one that it was given."""
        found = (each.label for each in self.topics.topics + self.topics.subtopics if each.id == id)
        return self.mapping.labels.get(id) or next(found, id.replace("-", " ").capitalize())

    def _reviews(self) -> pd.DataFrame:
        reviews, mix = self.state.reviews, self.state.about["settings"]["star_mix"]
        if mix is None:
            return reviews
        stars = reviews["stars"].mask(reviews["skipped"] == DUPLICATE)
        return reviews.assign(weight=mix_weights(stars, mix))

    def _descriptions(self, table: pd.DataFrame) -> dict[str, tuple[str, str]]:
        """Labels and keywords. A topic whose sentences have changed gets its keywords anew."""
        found, saved = self.state.topics, self.state.sentences
        keywords = {each.id: each.keywords for each in found.topics + found.subtopics}
        ignored = self.state.about["settings"]["stop_words"]
        for column in ("topic_id", "subtopic_id"):
            moved = table[column] != saved[column]
            changed = {*table[column][moved], *saved[column][moved]} & set(table[column]) - {""}
            if changed:
                vocabulary = Vocabulary(found.model.language, found.model.names, ignored)
                groups = table[table[column] != ""].groupby(column)["text"].unique().to_dict()
                anew = distinctive_phrases(groups, vocabulary)
                keywords |= {id: anew[id] for id in changed}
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
