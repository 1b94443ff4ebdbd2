"""From reviews to a `State`: split, embed, find topics, place and score each sentence."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from reviewmine.encoders import Embedder, Vectors, text_key
from reviewmine.errors import InputError, SettingsError
from reviewmine.mining.atlas import LANDMARKS, among
from reviewmine.mining.carrying import Given
from reviewmine.mining.examples import examples_by_name
from reviewmine.mining.language import LANGUAGES, is_long_and_foreign, main_language
from reviewmine.mining.topic_model import Rows, Sentences, Topics
from reviewmine.pipeline.annotating import annotated
from reviewmine.pipeline.arrivals import themes_brought
from reviewmine.pipeline.carrying_over import Carry, with_namesakes
from reviewmine.pipeline.models import Models
from reviewmine.pipeline.placing import Earlier
from reviewmine.pipeline.remembering import is_object, record
from reviewmine.pipeline.splitting import split
from reviewmine.progress import Progress
from reviewmine.reviews.wording import counted
from reviewmine.settings import Settings
from reviewmine.store import State
from reviewmine.topic_labels import label_from_id

FOREIGN = "another language"

_NEAR_NEW_TOPIC = 0.3  # A new theme is narrow, and must not collect what fits nowhere else.
_PROBE = "."  # Its vector tells apart two encoders from Python that are of one class.
_SAME_VECTOR = 0.3  # A distance that lower precision stays within.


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
        models = Models.chosen(settings, language, progress)  # It may refuse, so it goes first.
        from reviewmine.mining.compiling import compiling

        with compiling(progress.announce):
            from reviewmine.mining.fitting import Fitter

        if language != "en":
            progress.note(
                f"Most reviews are in {LANGUAGES[language]}, so polarity comes from a multilingual "
                f"model, and TextBlob's scores are left empty. The encoder is {models.name}."
            )
        if previous and previous.about["settings"]["precision"] == settings.precision:
            models.remember(_lent(previous, texts if settings.replace else None))
        fitter = Fitter(texts, language, models.heads(), settings, carry.reserved)
    with progress.stage("Embedding"):
        sentences = models.sentences(texts)
        given = _given(carry, texts, models)
        if is_object(models.name):
            models.embed([_PROBE])
    with progress.stage("Finding topics"):
        topics = fitter.fit(sentences, models.embed, given)
        topics = replace(topics, retired=[id for id in topics.retired if id not in carry.own])
        topics = with_namesakes(topics, carry)
        places = fitter.places(topics.model.lens, sentences)
    if isinstance(settings.topics, int) and len(topics.topics) < settings.topics:
        progress.note(f"These reviews hold only {counted(len(topics.topics), 'topic')}.")
    table, topics = annotated(table, reviews, sentences, topics, carry, models, settings, progress)
    table = _on_the_map(table, texts, places)
    about: dict[str, Any] = {
        "settings": record(settings),
        "model": models.about(),
        "language": language,
    }
    about["fitted"] = {"reviews": len(reviews), "topics": len(topics.topics)}
    return State(reviews, table, topics, models.vectors(), about)


def extend(
    previous: State, reviews: pd.DataFrame, settings: Settings, progress: Progress, carry: Carry
) -> State:
    """Place new sentences in the topics of a run, and add those topics that they bring.

    Sentences that were seen before keep their topic, but for the first signs of a new one.
    """
    with progress.stage("Splitting sentences"):
        reviews, table = _sentences(reviews, previous.topics.model.language, settings, progress)
        texts = table["text"].unique().tolist()
        new = int((~pd.Series(texts).isin(previous.sentences["text"])).sum())
    with progress.stage("Embedding"):
        models = Models.saved(previous, settings, progress)
        if new and is_object(models.name):
            _check_same_encoder(models.embed)
        sentences = models.sentences(texts)
    topics, theme = previous.topics, np.full(len(texts), -1)
    if new:
        progress.note(f"Embedded {counted(new, 'new sentence')}.")
        with progress.stage("Looking for new topics"):
            theme = themes_brought(previous, table, sentences)
            topics = _with_new_topics(topics, theme, sentences, models, settings, carry)
    if new > len(texts) / 2:
        progress.note("The topics were found in under half of these sentences. Try --refit.")
    added = [topic.id for topic in topics.topics[len(previous.topics.topics) :]]
    earlier = Earlier(previous.sentences, added, theme >= 0)
    table, topics = annotated(
        table, reviews, sentences, topics, carry, models, settings, progress, earlier
    )
    table = _on_the_map(table, texts, _places_kept(previous, sentences, models))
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


def _places_kept(previous: State, sentences: Sentences, models: Models) -> Vectors:
    """Leave earlier sentences where they are on the map, and put the new ones among them."""
    known = previous.sentences.groupby("text")[["x", "y"]].first()
    landmarks, lens = known[:: 1 + len(known) // LANDMARKS], previous.topics.model.lens
    places = known.reindex(sentences.texts).to_numpy(copy=True)
    new = np.isnan(places[:, 0])
    subjects = lens.subjects(models.embed(landmarks.index.tolist()))
    places[new] = among(subjects, landmarks.to_numpy(), lens.subjects(sentences.vectors[new]))
    return places


def _check_same_encoder(embed: Embedder) -> None:
    then, now = embed([_PROBE])[0], Embedder(embed.encoder)([_PROBE])[0]
    if then.shape != now.shape or np.linalg.norm(then - now) > _SAME_VECTOR:
        raise SettingsError(
            "The topics in this folder were found with another encoder than this one. Pass that "
            "one as model=, or add refit=True to find them afresh, keeping your labels."
        )


def _with_new_topics(
    known: Topics,
    theme: Rows,
    sentences: Sentences,
    models: Models,
    settings: Settings,
    carry: Carry,
) -> Topics:
    if theme.max() < 0:
        return known
    from reviewmine.mining.fitting import Fitter  # Slow to import, and seldom needed here.

    language, texts = known.model.language, sentences.texts
    fitter = Fitter(texts, language, models.heads(), settings, carry.reserved, theme >= 0)
    grown = fitter.extend(known, sentences, models.embed, theme, _given(carry, texts, models))
    added = grown.topics[len(known.topics) :]
    reach = np.r_[known.model.reach, np.full(len(added), _NEAR_NEW_TOPIC)]
    retired = [id for id in known.retired if id not in {topic.id for topic in added}]
    grown = replace(grown, model=replace(grown.model, reach=reach), retired=retired)
    return with_namesakes(grown, carry)


def _given(carry: Carry, texts: list[str], models: Models) -> list[Given]:
    given = []
    for it in carry.sought:
        names = [label_from_id(it.id), it.label]
        vectors = models.embed(it.texts or examples_by_name(names, texts, models.language))
        given.append(Given(it.id, it.label, vectors, it.is_topic, it.wanted, it.yields))
    return given


def _lent(previous: State, only: list[str] | None) -> dict[str, dict[str, Vectors]]:
    """Return a run's vectors. Two encoders from Python may share a name, so theirs are not lent."""
    keys = None if only is None else set(map(text_key, only))
    return {
        name: known if keys is None else {key: known[key] for key in keys & known.keys()}
        for name, known in previous.vectors.items()
        if not is_object(name)
    }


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


def _on_the_map(table: pd.DataFrame, texts: list[str], places: Vectors) -> pd.DataFrame:
    x, y = places[pd.Index(texts).get_indexer(table["text"])].astype(float).round(3).T
    return table.assign(x=x, y=y)
