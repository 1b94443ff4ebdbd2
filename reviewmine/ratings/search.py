"""Cross-validate the models that fit the budget, and fit and calibrate the best."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from reviewmine.errors import ModelError
from reviewmine.progress import Progress
from reviewmine.ratings.budget import COUNTING, Budget
from reviewmine.ratings.calibration import Calibration, calibrate
from reviewmine.ratings.leaderboard import leaderboard
from reviewmine.ratings.models.lesson import Fitted, Lesson
from reviewmine.ratings.models.recipes import RECIPES, Recipe
from reviewmine.ratings.rows import Rows
from reviewmine.ratings.settings import ENCODER, TrainSettings
from reviewmine.ratings.splits import held_out

# A quick model first, so that there is one. Then those that most often win.
CANDIDATES = (
    *("logistic", "surface", "bayes", "stack", "blend", "embedding", "logistic alpha=0.1"),
    *(
        "logistic alpha=1",
        "bayes alpha=0.02",
        "svd",
        "transformer",
        "xgboost",
        "forest",
        "cnn",
        "lstm",
    ),
)
_FEWEST_ROWS = {"transformer": 1000, "cnn": 5000, "lstm": 5000}
_FEWEST_EMBEDDED = 1000
_MANY_ROWS = 5000
_LAST_FITS = 2.9  # On the training rows, for the learning curve, and again with the test rows.
_REPORT_SECONDS, _LOADING_SECONDS = 3, 15
_NO_TIME = "no time"


@dataclass(frozen=True)
class Trial:
    """A model's scores for rows that it was not fitted on. They are NaN for rows left out."""

    scores: np.ndarray
    seconds: float
    first: Fitted
    """The fit to all but fold 0."""


@dataclass(frozen=True)
class Choice:
    name: str
    fitted: Fitted
    calibration: Calibration
    leaderboard: pd.DataFrame
    compared: int
    """On how many rows the leaderboard was measured."""
    folds: np.ndarray
    first: Fitted
    held_out: np.ndarray
    """Each row's probabilities from the best model that was not fitted on it, or NaN."""


class Search:
    """`test` rows are never looked at here, but time is set aside to predict them."""

    def __init__(
        self,
        lesson: Lesson,
        test: Rows,
        settings: TrainSettings,
        budget: Budget,
        progress: Progress,
    ) -> None:
        self._lesson, self._test, self._settings = lesson, test, settings
        self._budget, self._progress = budget, progress
        self._is_auto = settings.model == "auto"
        self._characters = int(lesson.rows.corpus.characters[lesson.rows.index].sum())
        self._trials: dict[str, Trial] = {}
        self._passed_over: dict[str, str] = {}
        self._last_fits = 0.0
        self._is_one_fit = not self._is_auto and RECIPES[settings.model].is_network
        if self._is_one_fit:  # A network is too slow to fit again for each fold.
            is_aside = held_out(lesson.rows.groups, lesson.labels, 8, 2000, lesson.seed)
            self._folds, self._count = 1 - is_aside, 1
        else:
            self._count = 3 if len(lesson) >= _MANY_ROWS else 5
            self._folds = lesson.folds(self._count)

    def choose(self) -> Choice:
        lesson, metric = self._lesson, self._settings.metric
        if self._is_auto:
            self._count_words()
        for name in CANDIDATES if self._is_auto else [self._settings.model]:
            if why_not := self._try(name):
                self._passed_over[name] = why_not
        scores = {name: trial.scores for name, trial in self._trials.items()}
        seconds = {name: trial.seconds for name, trial in self._trials.items()}
        board, compared = leaderboard(lesson, scores, seconds, self._passed_over, metric)
        ranked = [name for name in board["model"] if name in scores]
        probabilities = np.full((len(lesson), lesson.classes), np.nan)
        calibrations = []
        for name in ranked:
            known = ~np.isnan(scores[name][:, 0])
            calibrations.append(calibrate(scores[name][known], lesson.labels[known], metric))
            wanted = known & np.isnan(probabilities[:, 0])
            probabilities[wanted] = calibrations[-1].probabilities(scores[name][wanted])
            if known.all():
                break
        best = ranked[0]
        fitted = first = self._trials[best].first
        if not self._is_one_fit:
            with self._progress.stage(f"Fitting {best}"):
                fitted = RECIPES[best].fit(replace(lesson, seconds=self._time_for(1)))
        return Choice(
            best, fitted, calibrations[0], board, compared, self._folds, first, probabilities
        )

    def _count_words(self) -> None:
        corpus, start = self._lesson.rows.corpus, self._budget.spent
        with self._progress.stage("Counting words"):
            _ = corpus.counts
        self._budget.observe(COUNTING * corpus.characters.sum() / 1e6, self._budget.spent - start)

    def _try(self, name: str) -> str:
        """Validate a model, or say why not."""
        recipe, must = RECIPES[name], not self._trials
        if not must and (why_not := self._objection(name)):
            return why_not
        try:
            if recipe.embeds and not self._embed(recipe, must):
                return _NO_TIME
            with self._progress.stage(f"Validating {name}"):
                return self._validate(name, must)
        except ModelError as error:
            if must or (recipe.embeds and self._settings.encoder != ENCODER):
                raise
            self._progress.announce(f"Going on without {name}. {error}")
            return "not available"

    def _objection(self, name: str) -> str:
        recipe, settings = RECIPES[name], self._settings
        if len(self._lesson) < _FEWEST_ROWS.get(name, 0):
            return "too few rows"
        if recipe.is_network and settings.imbalance == "smote":
            return "no SMOTE"
        if name in ("embedding", "transformer") and "blend" in self._passed_over:
            return self._passed_over["blend"]
        if name == "transformer" and not isinstance(settings.encoder, str):
            return "not available"
        is_loaded = "blend" in self._trials or not (recipe.embeds or recipe.is_network)
        spare = self._budget.left - (0 if is_loaded else _LOADING_SECONDS * self._budget.pace)
        return "" if spare > 0 and spare > self._needs(recipe) else _NO_TIME

    def _fit_seconds(self, recipe: Recipe) -> float:
        seconds = recipe.seconds(self._characters) * self._budget.pace
        if recipe.is_network:
            from reviewmine.ratings.models.descent import speed

            return seconds / speed(self._settings.device)
        return seconds

    def _needs(self, recipe: Recipe) -> float:
        """The time to validate a model, and then to finish with it or with a slower one."""
        fit = self._fit_seconds(recipe)
        is_known = recipe is RECIPES["blend"] and "stack" in self._trials  # Its stacks are kept.
        validation = fit * max(1, self._count - 1) * (0.3 if is_known else 1)
        last = max(self._last_fits, fit * (1 if recipe.is_network else _LAST_FITS))
        return validation + last + _REPORT_SECONDS * self._budget.pace

    def _time_for(self, fits: int) -> float:
        """The time for each of a network's fits to come. The rest is for its predictions."""
        return max(1, 0.8 * self._budget.left / fits)

    def _embed(self, recipe: Recipe, must: bool) -> bool:
        """Embed the test rows, and as many training rows as leave time for the rest."""
        if "blend" in self._trials:
            return True
        rows, test = self._lesson.rows, self._test
        shuffled = np.random.default_rng(self._lesson.seed).permutation(rows.index)
        order = Rows(rows.corpus, np.concatenate([test.index, shuffled]))
        needed = len(test) + min(len(rows), _FEWEST_EMBEDDED)
        reserve = 1.15 * self._needs(recipe)
        with self._progress.stage("Embedding"):
            done = self._budget.embed(order, needed, reserve, must)
        if needed <= done < len(order):
            rows.corpus.affordable[order.index[done:]] = False
            self._progress.note(
                f"There was time to embed {done - len(test):,} of the {len(rows):,} training "
                "reviews. More --minutes would take more of them."
            )
        return done >= needed

    def _validate(self, name: str, must: bool) -> str:
        lesson, recipe, budget = self._lesson, RECIPES[name], self._budget
        scores, fits = np.full((len(lesson), lesson.classes), np.nan), []
        start, count = budget.spent, self._count
        for fold in range(count):
            inside = self._folds == fold
            asked = inside & lesson.rows.affordable if recipe.embeds else inside
            time = self._time_for(count - fold + (not self._is_one_fit))
            fitted = recipe.fit(replace(lesson[~inside], seconds=time))
            fits += [fitted] * (fold == 0)
            if asked.any():
                scores[asked] = fitted.scores(lesson.rows[asked])
            each = (budget.spent - start) / (fold + 1)
            last = each * count / max(1, count - 1) * (1 if recipe.is_network else _LAST_FITS)
            last = max(last, self._last_fits)
            is_late = each * (count - fold - 1) + last > budget.left
            # A network keeps to its time, and vectors that are paid for are worth a few seconds.
            if is_late and not (must or recipe.is_network or name == "blend"):
                return _NO_TIME
        taken = budget.spent - start
        if not (recipe.embeds or recipe.is_network):
            budget.observe(recipe.seconds(self._characters) * (count - 1), taken)
        self._last_fits = last
        self._trials[name] = Trial(scores, taken, fits[0])
        return ""
