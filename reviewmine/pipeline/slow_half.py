"""From reviews to a `State`: split, embed, find topics, place and score each sentence."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from reviewmine.encoders import text_key
from reviewmine.errors import InputError
from reviewmine.mining.carrying import Given
from reviewmine.mining.language import LANGUAGES, is_long_and_foreign, main_language
from reviewmine.mining.topic_model import Sentences, Topics, assign
from reviewmine.pipeline.carrying_over import Carry
from reviewmine.pipeline.models import Models
from reviewmine.pipeline.remembering import is_object, record
from reviewmine.pipeline.splitting import split
from reviewmine.progress import Progress
from reviewmine.reviews.wording import counted
from reviewmine.settings import Settings
from reviewmine.store import State

FOREIGN = "another language"


def mine(
    reviews: pd.DataFrame,
    settings: Settings,
    progress: Progress,
    carry: Carry,
    previous: State | None = None,
) -> State:
    """Find topics afresh. The `previous` run, if any, only lends its vectors."""
    with progress.stage("Splitting sentences"):
        mined = reviews[reviews["skipped"] == ""]
        language = main_language((mined["title"] + "\n" + mined["text"]).tolist())
        reviews, table = _sentences(reviews, language, settings, progress)
        texts = table["text"].unique().tolist()
    with progress.stage("Loading libraries"):
        from reviewmine.mining.fitting import Fitter

        models = Models.chosen(settings, language, progress)
        if language != "en":
            progress.note(
                f"Most reviews are in {LANGUAGES[language]}, so polarity comes from a multilingual "
                f"model, and TextBlob's scores are left empty. The encoder is {models.name}."
            )
        if previous and previous.about["settings"]["precision"] == settings.precision:
            keys = set(map(text_key, texts))
            for name, known in previous.vectors.items():
                if not is_object(name):
                    models.remember({name: {key: known[key] for key in keys & known.keys()}})
        fitter = Fitter(texts, language, models.heads(), settings, carry.reserved)
    with progress.stage("Embedding"):
        sentences = models.sentences(texts)
        given = [
            Given(each.id, each.label, models.embed(each.texts), each.is_topic, each.is_edited)
            for each in carry.sought
        ]
    with progress.stage("Finding topics"):
        topics = fitter.fit(sentences, models.embed, given)
    if isinstance(settings.topics, int) and len(topics.topics) < settings.topics:
        progress.note(f"These reviews hold only {counted(len(topics.topics), 'topic')}.")
    table = _placed_and_scored(table, sentences, topics, models, progress)
    about = {"settings": record(settings), "model": models.about(), "language": language}
    return State(reviews, table, topics, models.vectors(), about)


def extend(
    previous: State, reviews: pd.DataFrame, settings: Settings, progress: Progress, ids: set[str]
) -> State:
    """Place new sentences in the topics of a run, and add those topics that they bring.

    Sentences that were seen before keep their topic. No new topic gets one of `ids`.
    """
    language, topics = previous.topics.model.language, previous.topics
    with progress.stage("Splitting sentences"):
        reviews, table = _sentences(reviews, language, settings, progress)
        texts = table["text"].unique().tolist()
        is_new = ~pd.Series(texts).isin(previous.sentences["text"]).to_numpy()
    with progress.stage("Embedding"):
        models = Models.saved(previous, settings, progress)
        sentences = models.sentences(texts)
    if is_new.any():
        progress.note(f"Embedded {counted(int(is_new.sum()), 'new sentence')}.")
        with progress.stage("Looking for new topics"):
            from reviewmine.mining.fitting import Fitter

            fitter = Fitter(texts, language, models.heads(), settings, ids, is_new)
            topics = fitter.extend(topics, sentences, models.embed)
    table = _placed_and_scored(table, sentences, topics, models, progress)
    before = previous.sentences.drop_duplicates("text").set_index("text")
    for column in ("topic_id", "subtopic_id"):
        table[column] = table["text"].map(before[column]).fillna(table[column])
    objects = {name: was for name, was in previous.about["settings"].items() if is_object(was)}
    objects.pop("sentiment", None)
    about: dict[str, Any] = previous.about | {"settings": record(settings) | objects}
    return replace(
        previous,
        reviews=reviews,
        sentences=table,
        topics=topics,
        vectors=models.vectors(),
        about=about,
    )


def _sentences(
    reviews: pd.DataFrame, language: str, settings: Settings, progress: Progress
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the reviews, with those that give no sentence marked, and the sentences."""
    skipped = reviews["skipped"].replace(FOREIGN, "")
    if language == "en":
        foreign = (skipped == "") & reviews["text"].map(is_long_and_foreign).astype(bool)
        skipped = skipped.mask(foreign, FOREIGN)
        if foreign.any():
            progress.note(f"Skipped {counted(foreign.sum(), 'long review')} in other languages.")
    table = split(reviews[skipped == ""], settings)
    if table.empty:
        raise InputError("No review has any text to analyse. Check --text-column and the filters.")
    wordless = (skipped == "") & ~reviews["review_id"].isin(table["review_id"])
    return reviews.assign(skipped=skipped.mask(wordless, "no text")), table


def _placed_and_scored(
    table: pd.DataFrame, sentences: Sentences, topics: Topics, models: Models, progress: Progress
) -> pd.DataFrame:
    with progress.stage("Scoring sentences"):
        rows: np.ndarray = pd.Index(sentences.texts).get_indexer(table["text"])
        topic, subtopic = topics.ids(assign(topics.model, sentences))
        scores = models.scores(sentences, rows, table["review_id"])
        return table.assign(topic_id=topic[rows], subtopic_id=subtopic[rows], **scores, flag="")
