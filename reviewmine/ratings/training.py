"""The `ratings train` job."""

from os import PathLike
from typing import Any

import numpy as np

from reviewmine.errors import InputError
from reviewmine.inputs import source_paths
from reviewmine.progress import Progress
from reviewmine.ratings import tasks
from reviewmine.ratings.budget import Budget
from reviewmine.ratings.diagnostics import learning_curve, telling_words
from reviewmine.ratings.evaluation import Evaluation
from reviewmine.ratings.lessons import prepare
from reviewmine.ratings.model import RatingModel, model_folder
from reviewmine.ratings.models.lesson import Lesson
from reviewmine.ratings.models.recipes import RECIPES
from reviewmine.ratings.parts import save_parts
from reviewmine.ratings.predictor import Predictor
from reviewmine.ratings.reading import feature, read
from reviewmine.ratings.remembered import Remembered
from reviewmine.ratings.report import write_report
from reviewmine.ratings.search import Search
from reviewmine.ratings.settings import TrainSettings
from reviewmine.ratings.splits import held_out
from reviewmine.reviews.wording import counted

_MOST_TESTED = 2500


def train(
    source: Any,
    out: str | PathLike[str] | None = None,
    *,
    config: str | PathLike[str] | None = None,
    progress: Progress | None = None,
    **settings: Any,
) -> RatingModel:
    """Learn to predict ratings from the reviews of `source`, and save the model in `out` if given.

    `source` is a path, a list of paths or a data frame. `settings` are those of `TrainSettings`,
    and override the TOML file `config`.
    """
    resolved, progress = TrainSettings.resolve(config, **settings), progress or Progress()
    budget, folder = Budget(resolved.minutes), None if out is None else model_folder(out)
    if folder:
        folder.check_usable(source_paths(source))
    lesson = _lesson(source, resolved, budget, progress)
    is_test = held_out(lesson.rows.groups, lesson.labels, 5, _MOST_TESTED, lesson.seed)
    training, test = lesson[~is_test], lesson[is_test]
    choice = Search(training, test.rows, resolved, budget, progress).choose()

    with progress.stage("Testing"):
        probabilities = choice.calibration.probabilities(choice.fitted.scores(test.rows))
        curve, telling = learning_curve(training, choice), telling_words(training)
        evaluation = Evaluation(resolved, training, test, choice, probabilities, curve, telling)
    fitted, recipe, corpus = choice.fitted, RECIPES[choice.name], lesson.rows.corpus
    if not recipe.is_network:
        with progress.stage("Fitting to all reviews"):
            fitted = recipe.fit(lesson)

    about = evaluation.about()
    unseen = np.empty((len(lesson), lesson.classes))
    unseen[~is_test], unseen[is_test] = choice.held_out, probabilities
    inputs = corpus.table[["title", "text", *map(feature, about["features"])]]
    remembered = Remembered.of(inputs, unseen)
    predictor = Predictor(fitted, choice.calibration, resolved.normalise, corpus.meaning.precision)
    if folder:
        with progress.stage("Writing"), folder.saving() as draft:
            save_parts([predictor, remembered], draft.path)
            write_report(evaluation, draft.path)
            draft.about.update(about, seconds=round(budget.spent, 1))
    return RatingModel(
        about, folder.path if folder else None, predictor, remembered, resolved.encoder
    )


def _lesson(source: Any, settings: TrainSettings, budget: Budget, progress: Progress) -> Lesson:
    found = read(source, settings, settings.features, progress)
    stars = found.reviews["stars"].to_numpy(float)
    has_text = found.is_readable & (found.reviews["skipped"] == "").to_numpy()
    if np.isnan(stars).all():
        raise InputError(
            "The reviews have no stars to learn from. Name their column with --stars-column, or "
            "train on reviews that have stars and give these to `reviewmine ratings predict`."
        )
    if not (usable := has_text & ~np.isnan(stars)).any():
        raise InputError("No review has both a text and stars. Check --text-column.")
    if unrated := (has_text & ~usable).sum():
        progress.note(f"Left out {counted(unrated, 'review')} with no stars.")
    stars, names = stars[usable], [tasks.worded(name) for name in tasks.CLASSES[settings.task]]
    labels, grades = tasks.labels(stars, settings.task), tasks.whole_stars(stars)
    return prepare(found.inputs[usable], labels, grades, names, settings, budget, progress)
