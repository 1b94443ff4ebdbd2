"""Tuning, blending, measuring and refitting, each on its own rows."""

from dataclasses import dataclass, field

from reviewmine.progress import Progress
from reviewmine.recommend.blend import predicting, ranking
from reviewmine.recommend.evaluation import Evaluation, evaluate
from reviewmine.recommend.fitting import Plan, Tuning, fit_parts, tune_parts
from reviewmine.recommend.model import Model
from reviewmine.recommend.parts import Parts
from reviewmine.recommend.ratings import Ratings
from reviewmine.recommend.splitting import hold_out

_FOLDED_UP_TO = 200_000  # Ratings. More give the blend enough to learn from in one fold.
# The weights of further, random folds. Few users of the latest rows have earlier ones to learn
# tastes from, so a split by time gets one too.
_MORE_FOLDS = {"random": (1.0, 1.0), "time": (0.5,)}


def learn(
    ratings: Ratings, plan: Plan, split: str, progress: Progress
) -> tuple[Model, Evaluation, Tuning]:
    """Return the model of all the ratings, and how the same recipe did without a fifth of them."""
    known, test = hold_out(ratings, split, plan.seed)
    lessons = _Lessons(plan)
    with progress.stage("Tuning"):
        fitted, validation = hold_out(known, split, plan.seed + 1)
        parts, tuning = tune_parts(fitted, validation, plan)
        lessons.add(parts, validation, 1)
        lessons.add_random(known, tuning, _MORE_FOLDS[split])
    with progress.stage("Measuring on held-out ratings"):
        parts = fit_parts(known, plan, tuning)
        evaluation = evaluate(lessons.model(parts), test, split, plan.seed, progress.advance)
    with progress.stage("Fitting to all ratings"):
        lessons.add(parts, test, 1)
        del parts
        if split == "time":  # To keep the mix that was measured.
            lessons.add_random(ratings, tuning, _MORE_FOLDS[split])
        return lessons.model(fit_parts(ratings, plan, tuning)), evaluation, tuning


@dataclass
class _Lessons:
    """What the single models said of rows that they had not seen, and what those rows held."""

    plan: Plan
    choices: list[ranking.Choices] = field(default_factory=list)
    errors: list[predicting.Errors] = field(default_factory=list)

    def add(self, parts: Parts, held: Ratings, weight: float) -> None:
        if "blend" in self.plan.models:
            self.choices.append(ranking.choices(parts, held, weight, self.plan.seed))
            self.errors.append(predicting.errors(parts, held, weight, self.plan.seed))

    def add_random(self, ratings: Ratings, tuning: Tuning, weights: tuple[float, ...]) -> None:
        if "blend" in self.plan.models and len(ratings) <= _FOLDED_UP_TO:
            for fold, weight in enumerate(weights, 2):
                fitted, held = hold_out(ratings, "random", self.plan.seed + fold)
                self.add(fit_parts(fitted, self.plan, tuning), held, weight)

    def model(self, parts: Parts) -> Model:
        if not self.choices:
            return Model(parts)
        ranker = ranking.fit_ranking(self.choices, self.plan.seed)
        return Model(parts, ranker, predicting.fit_predicting(self.errors, self.plan.seed))
