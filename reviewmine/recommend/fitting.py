"""Fitting the single models, and choosing their parameters on validation rows."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from itertools import islice, product
from typing import Any

import numpy as np

from reviewmine.recommend.arrays import Array, slices
from reviewmine.recommend.measuring import TOP, hits, rmse, some_users
from reviewmine.recommend.models import factors, neighbours, ridge
from reviewmine.recommend.models.baselines import fit_biases
from reviewmine.recommend.models.content import Content
from reviewmine.recommend.models.keywords import fit_keywords
from reviewmine.recommend.models.neural_fitting import neural_epochs
from reviewmine.recommend.parts import Block, Parts
from reviewmine.recommend.ratings import Ratings

_TUNED_UP_TO = 300_000  # Ratings. Beyond it, each model takes its first choice.
_TUNING_CELLS = 30_000_000  # Users times items, for each choice.
_MOST_EPOCHS = 16
_EPOCH_ROWS = 3_000_000  # Over all epochs.
_SHRINKS = (3, 1, 8, 20, 60)
_CHOICES: dict[str, list[tuple[float, ...]]] = {
    "graph": [(0.1,), (0,), (0.3,)],
    "implicit": [(10, 20), (10, 3), (20, 100)],
    "ridge": [(100, 0.25), (100, 0), (20, 0.25), (500, 0.25)],
}

Tuning = dict[str, tuple[float, ...]]
"""The parameters of each model that has any."""


@dataclass(frozen=True)
class Plan:
    """What is the same in every fit of one training."""

    models: frozenset[str]
    content: Content | None
    keywords: list[str]
    is_dated: bool
    seed: int


def fit_parts(ratings: Ratings, plan: Plan, tuning: Tuning) -> Parts:
    """Fit the models with parameters that are already chosen."""
    parts = _untuned(ratings, plan, tuning["biases"])
    fitted = {name: _fit(name, parts, tuning[name], plan.seed) for name in _tuned(plan)}
    return replace(parts, **fitted)


def tune_parts(ratings: Ratings, held: Ratings, plan: Plan) -> tuple[Parts, Tuning]:
    """Fit each model with the parameters that do best on `held`."""
    rows = held.scored

    def error(shrinks: tuple[float, ...]) -> float:
        return rmse(fit_biases(ratings, *shrinks).predict(rows.user, rows.item), rows)

    tuning: Tuning = {"biases": min(product(_SHRINKS, _SHRINKS), key=error)}
    parts = _untuned(ratings, plan, tuning["biases"])
    users = some_users(held, max(200, _TUNING_CELLS // ratings.items), plan.seed)
    for name in _tuned(plan):

        def ndcg(model: Any, name: str = name, parts: Parts = parts) -> float:
            trial = replace(parts, **{name: model})
            blocks = (Block(trial, users[some]) for some in slices(len(users), trial.block))
            items = np.vstack([block.ranked(name, TOP)[0] for block in blocks])
            return float(hits(held, users, items).ndcg.mean())

        if name == "neural":
            epochs, model = _best_epoch(parts, ndcg, plan.seed)
            trust = _trust(model.residuals(rows.user, rows.item), parts.biases.residuals(rows))
            tuning[name], model = (epochs, trust), model.trusted(trust)
        else:
            choices = _CHOICES[name][: None if len(ratings) <= _TUNED_UP_TO else 1]
            trials = ((choice, _fit(name, parts, choice, plan.seed)) for choice in choices)
            tuning[name], model = max(trials, key=lambda trial: ndcg(trial[1]))
        parts = replace(parts, **{name: model})
    return parts, tuning


def _tuned(plan: Plan) -> Iterable[str]:
    return (name for name in ("neural", *_CHOICES) if name in plan.models)


def _best_epoch(parts: Parts, ndcg: Callable[[Any], float], seed: int) -> tuple[int, Any]:
    """Try every second epoch, until one is no better than the last."""
    most = int(np.clip(_EPOCH_ROWS // len(parts.ratings), 2, _MOST_EPOCHS))
    epochs = enumerate(neural_epochs(parts.ratings, parts.residuals, seed), 1)
    best = -1.0
    for epoch, model in islice(epochs, 1, most, 2):
        if (score := ndcg(model)) <= best:
            break
        best, chosen = score, (epoch, model)
    return chosen


def _trust(predicted: Array, actual: Array) -> float:
    """Return the share of the predictions that leaves the least error."""
    return round(float(np.clip(predicted @ actual / (predicted @ predicted + 1e-9), 0, 1)), 2)


def _fit(name: str, parts: Parts, choice: tuple[float, ...], seed: int) -> Any:
    ratings = parts.ratings
    match name:
        case "neural":
            epochs = neural_epochs(ratings, parts.residuals, seed)
            return next(islice(epochs, int(choice[0]) - 1, None)).trusted(choice[1])
        case "graph":
            return neighbours.fit_graph(ratings, choice[0])
        case "implicit":
            return factors.fit_implicit(ratings, choice[0], choice[1], seed)
    return ridge.fit_ridge(ratings, *choice)


def _untuned(ratings: Ratings, plan: Plan, shrinks: tuple[float, ...]) -> Parts:
    parts = Parts(
        ratings, fit_biases(ratings, *shrinks), neighbours.fit_together(ratings), plan.content
    )
    more: dict[str, Any] = {}
    if "keywords" in plan.models and ratings.words is not None:
        more["keywords"] = fit_keywords(ratings, ratings.words, plan.keywords, plan.seed)
    if "blend" in plan.models:
        more["agreement"] = neighbours.fit_agreement(ratings, parts.residuals)
        more["tastes"] = factors.fit_tastes(ratings, parts.residuals, 8, plan.seed)
    if "blend" in plan.models and plan.is_dated:
        more |= {"baskets": neighbours.fit_baskets(ratings), "eras": factors.fit_eras(ratings)}
    return replace(parts, **more)
