"""Every model behind the interface of scikit-learn."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_consistent_length, check_is_fitted, column_or_1d

from reviewmine.errors import InputError
from reviewmine.progress import Progress
from reviewmine.ratings.budget import Budget
from reviewmine.ratings.lessons import prepare
from reviewmine.ratings.predictor import Predictor
from reviewmine.ratings.reading import model_inputs
from reviewmine.ratings.search import Search
from reviewmine.ratings.settings import TrainSettings
from reviewmine.ratings.tasks import whole_stars
from reviewmine.reviews.frames import is_frame


class RatingClassifier(ClassifierMixin, BaseEstimator):
    """A calibrated classifier of texts. Its parameters are the settings of `ratings train`.

    `X` is a list of texts, or a data frame with `text`, perhaps `title`, and any `features`.
    """

    def __init__(
        self,
        model: str = "auto",
        *,
        minutes: float | None = None,
        features: Sequence[str] = (),
        imbalance: str = "none",
        metric: str | None = None,
        normalise: str = "none",
        encoder: Any = None,
        device: str | None = None,
        precision: str = "auto",
        seed: int = 0,
    ) -> None:
        self.model, self.minutes, self.features = model, minutes, features
        self.imbalance, self.metric, self.normalise = imbalance, metric, normalise
        self.encoder, self.device, self.precision, self.seed = encoder, device, precision, seed

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags

    def fit(self, X: Any, y: Any, stars: Any = None) -> Self:
        """Fit to classes `y`. If those are coarse, a stack learns more from the `stars` too."""
        settings, progress = TrainSettings(**self.get_params(deep=False)), Progress()
        budget, inputs, y = Budget(settings.minutes), _inputs(X, settings), column_or_1d(y)
        check_consistent_length(inputs, y, stars)
        check_classification_targets(y)
        classes, labels = np.unique(y, return_inverse=True)
        grades = labels if stars is None else whole_stars(np.asarray(stars, float))
        lesson = prepare(inputs, labels, grades, [*map(str, classes)], settings, budget, progress)
        choice = Search(lesson, lesson.rows[:0], settings, budget, progress).choose()
        self.classes_, self.model_, self.leaderboard_ = classes, choice.name, choice.leaderboard
        precision = lesson.rows.corpus.meaning.precision
        self._predictor = Predictor(choice.fitted, choice.calibration, self.normalise, precision)
        self._settings = settings
        return self

    def predict_proba(self, X: Any) -> np.ndarray:
        """Return calibrated probabilities, in the order of `classes_`."""
        check_is_fitted(self)
        settings = self._settings
        return self._predictor.probabilities(
            _inputs(X, settings), settings.encoder, settings.device, settings.precision, Progress()
        )

    def predict(self, X: Any) -> np.ndarray:
        """Return the likeliest classes or, for the metric `macro-f1`, lean toward rare ones."""
        probabilities = self.predict_proba(X)
        return self.classes_[self._predictor.calibration.choose(probabilities)]


def _inputs(X: Any, settings: TrainSettings) -> pd.DataFrame:
    if is_frame(X):
        columns = {str(name): pd.Series(X[name].to_list(), dtype=object) for name in X.columns}
    else:
        texts = np.asarray(X, dtype=object)
        texts = texts[:, 0] if texts.shape[1:] == (1,) else texts
        columns = {"text": pd.Series(texts)} if texts.ndim == 1 else {}
    if missing := [name for name in ("text", *settings.features) if name not in columns]:
        raise InputError(f"X must be a list of texts, or a frame with the column {missing[0]!r}.")
    titles = columns.get("title", pd.Series([""] * len(columns["text"])))
    return model_inputs(titles, columns["text"], {n: columns[n] for n in settings.features})
