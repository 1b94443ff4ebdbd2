"""The encoders and heads of one run."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from reviewmine.encoders import (
    DEFAULT_MODEL,
    FAST_MODEL,
    MULTILINGUAL_MODEL,
    Embedder,
    TransformerEncoder,
    Vectors,
)
from reviewmine.encoders.hub import check_obtainable
from reviewmine.errors import ModelError, SettingsError
from reviewmine.mining.heads import MODELS, Heads, load_heads
from reviewmine.mining.points import Opinions
from reviewmine.mining.topic_model import Sentences
from reviewmine.pipeline.forecast import Forecast
from reviewmine.pipeline.remembering import is_object, record
from reviewmine.progress import Progress
from reviewmine.settings import Settings
from reviewmine.store import State

if TYPE_CHECKING:
    from reviewmine.mining.detectors import ByMeaning

_ONLY_ENGLISH = "TextBlob reads only English, and these reviews are not. Leave --sentiment out."


class _Absent:
    """Stands for an encoder that was passed from Python, and so could not be saved."""

    def encode(self, texts: list[str]) -> Any:
        raise ModelError(
            "This run was made with an encoder passed from Python, which is needed again for new "
            "texts. Pass it as model= to analyze(), load() or relabel()."
        )


class Models:
    """The encoder that sentences are clustered on, and the one whose vectors the heads read.

    They are one, unless the first has no heads. Nothing is loaded until a new text needs it.
    """

    def __init__(
        self, name: str, judge: str, language: str, settings: Settings, progress: Progress
    ) -> None:
        self.name, self.judge, self.language = name, judge, language
        self._settings, self._progress = settings, progress
        self._embedders = {each: Embedder(self._encoder(each)) for each in (name, judge)}
        self.embed = self._embedders[name]

    @classmethod
    def chosen(cls, settings: Settings, language: str, progress: Progress) -> Self:
        """Choose the models for a new fit. What cannot work is refused before any is loaded."""
        english = language == "en"
        if settings.sentiment == "textblob" and not english:
            raise SettingsError(_ONLY_ENGLISH)
        small = FAST_MODEL if english else MULTILINGUAL_MODEL
        name = record(settings)["model"] or (
            DEFAULT_MODEL if english and not settings.fast else small
        )
        needs_heads = settings.catalogue or settings.sentiment == "head"
        has_heads = name in MODELS and (english or name == MULTILINGUAL_MODEL)
        judge = small if needs_heads and not has_heads else name
        for model in dict.fromkeys([name, judge]):
            if not is_object(model):
                check_obtainable(model)
        if judge != name:
            progress.note(f"This encoder has no heads of its own, so {judge} runs beside it.")
        return cls(name, judge, language, settings, progress)

    @classmethod
    def saved(cls, state: State, settings: Settings, progress: Progress) -> Self:
        """Return the models of a saved run, knowing all of its vectors."""
        about = state.about["model"]
        models = cls(about["name"], about["heads"], state.topics.model.language, settings, progress)
        models.remember(state.vectors)
        return models

    def _encoder(self, name: str) -> Any:
        settings = self._settings
        if not is_object(name):
            return TransformerEncoder(
                name, settings.device, settings.precision, self._progress.announce
            )
        return _Absent() if isinstance(settings.model, str | None) else settings.model

    def remember(self, vectors: Mapping[str, Mapping[str, Vectors]]) -> None:
        """Take over the vectors of the same encoders."""
        for name, embedder in self._embedders.items():
            embedder.known.update(vectors.get(name, {}))

    def vectors(self) -> dict[str, dict[str, Vectors]]:
        """Every vector known so far, by encoder."""
        return {name: embedder.known for name, embedder in self._embedders.items()}

    def about(self) -> dict[str, str]:
        """Describe the models for run.json."""
        precision = getattr(self.embed.encoder, "precision", "its own")
        return {"name": self.name, "precision": str(precision), "heads": self.judge}

    def heads(self) -> Heads:
        """Return the heads that place sentences, which know no aspects without the catalogue."""
        if self._settings.catalogue:
            return load_heads(self.judge)
        return Heads.blank(self.judged(["."]).shape[1])

    def sentences(self, texts: Sequence[str]) -> Sentences:
        """Embed distinct texts."""
        vectors = self.embed(texts, Forecast(self._progress, self.name == DEFAULT_MODEL))
        if self.judge == self.name:
            return Sentences(list(texts), vectors, vectors)
        return Sentences(list(texts), vectors, self.judged(list(texts)))

    def by_meaning(self) -> ByMeaning | None:
        """Return the detectors that read the judged vectors, if there are any."""
        from reviewmine.mining.detectors import load_by_meaning

        can_judge = self.judge in (MODELS if self.language == "en" else [MULTILINGUAL_MODEL])
        return load_by_meaning(self.judge) if can_judge else None

    def judged(self, texts: list[str]) -> Vectors:
        """Return the vectors that the heads read."""
        return self._embedders[self.judge](texts)

    def scores(
        self, sentences: Sentences, rows: np.ndarray, reviews: Any
    ) -> tuple[dict[str, Any], Opinions]:
        """Return the sentiment columns of `sentences[rows]`, which belong to these `reviews`.

        Also returns how each of the sentences reads alone.
        """
        from reviewmine.mining import sentiment

        scorer, english = self._settings.sentiment, self.language == "en"
        blob = np.full((len(sentences.texts), 2), np.nan)
        if english:
            blob = sentiment.textblob_scores(sentences.texts)
        band = sentiment.NEUTRAL_BAND
        if scorer == "textblob" and english:
            alone, band = blob[:, 0], sentiment.TEXTBLOB_BAND
            polarity = alone[rows]
        elif callable(scorer):
            alone = sentiment.scored_by(scorer, sentences.texts)
            polarity = alone[rows]
        elif scorer == "head" and self.judge in MODELS:
            heads = load_heads(self.judge)
            odds = sentiment.log_odds(sentences.texts, sentences.judged, heads, english)
            alone = sentiment.polarity(odds, np.arange(len(odds)))
            polarity = sentiment.polarity(odds[rows], reviews)
        else:
            raise SettingsError(
                _ONLY_ENGLISH
                if scorer == "textblob"
                else "This run has no encoder with a sentiment head. Add --refit."
            )
        columns = {
            "polarity": polarity,
            "side": sentiment.sides(polarity, band),
            "subjectivity": blob[rows, 1],
            "textblob_polarity": blob[rows, 0],
        }
        return columns, Opinions(sentences, alone * (abs(alone) >= band))
