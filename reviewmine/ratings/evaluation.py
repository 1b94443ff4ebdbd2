"""All that training found out, for the report and for `model.json`."""

import json
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from reviewmine.ratings.diagnostics import Curve
from reviewmine.ratings.measures import Measures, commonest, measure
from reviewmine.ratings.models.lesson import Lesson
from reviewmine.ratings.models.recipes import RECIPES
from reviewmine.ratings.search import Choice
from reviewmine.ratings.settings import TrainSettings
from reviewmine.ratings.tasks import CLASSES, worded

_FEW = 30
_KEPT = ("task", "metric", "features", "imbalance", "normalise", "minutes", "seed")


@dataclass(frozen=True)
class Evaluation:
    settings: TrainSettings
    training: Lesson
    test: Lesson
    choice: Choice
    probabilities: np.ndarray
    """Of the test rows."""
    curve: Curve
    telling: list[list[str]]

    @property
    def names(self) -> list[str]:
        return [worded(name) for name in CLASSES[self.settings.task]]

    @cached_property
    def model(self) -> Measures:
        chosen = self.choice.calibration.choose(self.probabilities)
        return measure(self.test.labels, self.probabilities, chosen)

    @cached_property
    def baseline(self) -> Measures:
        return measure(self.test.labels, *commonest(self.training, len(self.test)))

    @property
    def encoder(self) -> str | None:
        """The name of the pretrained model that was used, if any."""
        name = self.choice.name
        is_used = RECIPES[name].embeds or name in ("transformer", "bert")
        return self.test.rows.corpus.meaning.name if is_used else None

    @property
    def caveats(self) -> list[str]:
        """What a reader must know before trusting the figures."""
        found, counts = [], self.model.classes["reviews"]
        if self.model.overall["log_loss"] >= 0.98 * self.baseline.overall["log_loss"]:
            found.append("The model does hardly better than guessing. It needs more reviews.")
        taught = np.bincount(self.training.labels, minlength=self.training.classes) > 0
        if unseen := [name for name, met in zip(self.names, taught, strict=True) if not met]:
            found.append(f"No training review has {' or '.join(unseen)}, so it is never predicted.")
        if rare := [self.names[label] for label in np.flatnonzero((counts < _FEW) & taught)]:
            found.append(
                f"The figures are rough for classes with under {_FEW} test reviews: "
                f"{', '.join(rare)}."
            )
        if self.settings.features and self.choice.name in ("stack", "blend"):
            found.append(
                f"The model also reads {', '.join(self.settings.features)}. If reviewers fill "
                "that in along with their stars, the figures flatter it."
            )
        elif self.settings.features:
            found.append("No model that reads --features won, so those columns are not used.")
        return found

    def about(self) -> dict[str, Any]:
        """Return the facts as JSON holds them."""
        measures = {"model": self.model.overall, "baseline": self.baseline.overall}
        corpus = self.test.rows.corpus
        facts = {name: getattr(self.settings, name) for name in _KEPT} | {
            "model": self.choice.name,
            "encoder": self.encoder,
            "reviews": {
                "training": len(self.training),
                "test": len(self.test),
                "compared": self.choice.compared,
                "embedded": int(corpus.affordable.sum()) * RECIPES[self.choice.name].embeds,
            },
            "shares": commonest(self.training, 1)[0][0].tolist(),
            "test": _plain(pd.DataFrame(measures), "columns"),
            "classes": _plain(self.model.classes, "records"),
            "confusion": self.model.confusion.tolist(),
            "leaderboard": _plain(self.choice.leaderboard, "records"),
            "caveats": self.caveats,
        }
        return facts | {
            "features": [*self.settings.features] * (self.choice.name in ("stack", "blend"))
        }


def _plain(table: pd.DataFrame, orient: Any) -> Any:
    return json.loads(table.to_json(orient=orient, double_precision=4))
