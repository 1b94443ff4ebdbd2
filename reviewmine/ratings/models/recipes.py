"""Every model, as a short recipe with what it costs."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from reviewmine.ratings.models import heads
from reviewmine.ratings.models.features import Embedded, Features, Projected, Surface, tfidf
from reviewmine.ratings.models.heads import Head, Piped
from reviewmine.ratings.models.lesson import Fitted, Lesson
from reviewmine.ratings.models.stack import fit_blend, fit_stack
from reviewmine.ratings.models.trees import Boosted, Forest


@dataclass(frozen=True)
class Recipe:
    fit: Callable[[Lesson], Fitted]
    about: str
    cost: float
    """Seconds of one core for a fit to a million characters, with words and vectors at hand."""
    overhead: float = 0.02
    """Seconds for a fit to no rows at all."""
    embeds: bool = False
    is_network: bool = False

    def seconds(self, characters: float) -> float:
        return self.overhead + self.cost * characters / 1e6


def _piped(lesson: Lesson, features: Features, head: Callable[..., Head], *knobs: Any) -> Piped:
    return Piped(features, head(features(lesson.rows), lesson, *knobs))


def _surface(lesson: Lesson) -> Fitted:
    return _piped(lesson, Surface(), heads.scaled_logistic, 1)


def _logistic(lesson: Lesson, penalty: float = 0.3) -> Fitted:
    return _piped(lesson, tfidf(lesson.rows), heads.logistic, penalty)


def _bayes(lesson: Lesson, smoothing: float = 0.1) -> Fitted:
    return _piped(lesson, tfidf(lesson.rows), heads.naive_bayes, smoothing)


def _forest(lesson: Lesson) -> Fitted:
    return _piped(lesson, tfidf(lesson.rows, most=8000), Forest.fit)


def _xgboost(lesson: Lesson) -> Fitted:
    return _piped(lesson, tfidf(lesson.rows, most=2400), Boosted.fit)


def _svd(lesson: Lesson) -> Fitted:
    features = Projected.fit(tfidf(lesson.rows, most=20_000), lesson.rows, 300, lesson.seed)
    return _piped(lesson, features, heads.logistic, 0.2)


def _embedding(lesson: Lesson) -> Fitted:
    some = lesson[lesson.rows.affordable]
    return _piped(some, Embedded.fit(some.rows), heads.logistic, 0.5)


def _word_network(lesson: Lesson, kind: str) -> Fitted:
    from reviewmine.ratings.models.networks import WordNetwork

    return WordNetwork.fit(lesson, kind)


def _transformer(lesson: Lesson) -> Fitted:
    from reviewmine.ratings.models.transformer import FineTuned

    return FineTuned.fit(lesson)


_LOGISTIC, _BAYES = "TF-IDF with logistic regression", "TF-IDF with naive Bayes"
_CNN, _LSTM = (partial(_word_network, kind=kind) for kind in ("cnn", "lstm"))
RECIPES = {
    "surface": Recipe(_surface, "counts of words, ! and ? with logistic regression", 0.02),
    "logistic": Recipe(_logistic, _LOGISTIC, 0.3),
    "logistic alpha=1": Recipe(partial(_logistic, penalty=1), _LOGISTIC, 0.3),
    "logistic alpha=0.1": Recipe(partial(_logistic, penalty=0.1), _LOGISTIC, 0.35),
    "bayes": Recipe(_bayes, _BAYES, 0.1),
    "bayes alpha=0.02": Recipe(partial(_bayes, smoothing=0.02), _BAYES, 0.1),
    "forest": Recipe(_forest, "TF-IDF with a random forest", 4, 0.3),
    "xgboost": Recipe(_xgboost, "TF-IDF with XGBoost", 0.7, 1.5),
    "svd": Recipe(_svd, "TF-IDF, truncated SVD and logistic regression", 0.6, 0.3),
    "cnn": Recipe(_CNN, "a convolutional network", 8, 3, is_network=True),
    "lstm": Recipe(_LSTM, "an LSTM that reads both ways", 10, 5, is_network=True),
    "transformer": Recipe(_transformer, "a fine-tuned transformer", 900, 10, is_network=True),
    "bert": Recipe(_transformer, "a fine-tuned BERT", 3500, 30, is_network=True),
    "embedding": Recipe(_embedding, "sentence vectors with a linear head", 0.15, embeds=True),
    "stack": Recipe(fit_stack, "a stack of models of the title and the text", 0.8, 0.3),
    "blend": Recipe(fit_blend, "the stack with sentence vectors", 1, 0.3, embeds=True),
}


def history(fitted: Fitted) -> np.ndarray | None:
    """Return a network's errors as it trained."""
    return getattr(fitted, "history", None)
