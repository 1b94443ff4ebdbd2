"""A trained model: rating reviews with it, saving it and loading it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from reviewmine.errors import InputError, ModelError
from reviewmine.inputs import source_paths
from reviewmine.progress import Progress
from reviewmine.ratings.disagreement import agreement
from reviewmine.ratings.models.recipes import RECIPES
from reviewmine.ratings.parts import load_parts
from reviewmine.ratings.predictor import Predictor
from reviewmine.ratings.reading import Source, read
from reviewmine.ratings.remembered import Remembered
from reviewmine.ratings.settings import PredictSettings
from reviewmine.ratings.tasks import CLASSES, labels
from reviewmine.reviews import write_csv
from reviewmine.reviews.csv_file import check_csv_target
from reviewmine.reviews.wording import counted
from reviewmine.store.model_folder import ModelFolder

FORMAT = 1
_MANY_TO_EMBED = 20_000


def model_folder(path: str | PathLike[str]) -> ModelFolder:
    return ModelFolder(path, "ratings", FORMAT)


@dataclass(frozen=True, eq=False)
class RatingModel:
    """What `train` and `load` return."""

    about: dict[str, Any] = field(repr=False)
    """The settings, counts and figures, as `model.json` holds them."""
    folder: Path | None
    _predictor: Predictor = field(repr=False)
    _remembered: Remembered = field(repr=False)
    _encoder: Any = field(repr=False)

    @property
    def name(self) -> str:
        """The model that was chosen."""
        return self.about["model"]

    @property
    def classes(self) -> Sequence[str]:
        return CLASSES[self.about["task"]]

    @property
    def scores(self) -> pd.DataFrame:
        """Each measure on the test rows, for the `model` and for the `baseline`."""
        return pd.DataFrame(self.about["test"], dtype=float)

    @property
    def class_scores(self) -> pd.DataFrame:
        """Each class's precision, recall, F1 and areas on the test rows."""
        return pd.DataFrame(self.about["classes"], index=pd.Index(self.classes), dtype=float)

    @property
    def leaderboard(self) -> pd.DataFrame:
        """Each model's figures in cross-validation, the best first."""
        return pd.DataFrame(self.about["leaderboard"])

    def predict(
        self,
        source: Any,
        out: str | PathLike[str] | None = None,
        *,
        config: str | PathLike[str] | None = None,
        progress: Progress | None = None,
        **settings: Any,
    ) -> pd.DataFrame:
        """Return a row for each review of `source`, and write it to the CSV file `out` if given."""
        resolved, progress = PredictSettings.resolve(config, **settings), progress or Progress()
        target = None if out is None else Path(out).expanduser()
        if target:
            own = model_folder(self.folder).files() if self.folder else []
            check_csv_target(target, [*source_paths(source), *own])
        found = read(source, resolved, self.about["features"], progress)
        if not found.is_readable.any():
            raise InputError("No review has a text to predict from. Check --text-column.")
        inputs = found.inputs[found.is_readable]
        with progress.stage("Predicting"):
            is_seen, probabilities = self._remembered.look_up(inputs)
            is_new = np.isnan(probabilities[:, 0])
            if RECIPES[self.name].embeds and is_new.sum() > _MANY_TO_EMBED:
                progress.announce(
                    f"Embedding {is_new.sum():,} reviews takes long without a GPU. A model "
                    "trained with --model stack needs no embedding."
                )
            probabilities = probabilities.astype(float)
            probabilities[is_new] = self._predictor.probabilities(
                inputs[is_new], self._encoder, resolved.device, resolved.precision, progress
            )
        for rows, what in (
            (is_seen & ~is_new, "Each gets the answer of a fit that had not seen it."),
            (is_seen & is_new, "It has learnt their stars, and will miss some disagreements."),
        ):
            if rows.any():
                count = counted(rows.sum(), "review")
                progress.note(f"The model was trained on {count} of these. {what}")
        table = self._table(found, probabilities, is_seen)
        if target:
            write_csv(table, target)
        return table

    def _table(self, found: Source, probabilities: np.ndarray, is_seen: np.ndarray) -> pd.DataFrame:
        task, reviews = self.about["task"], found.reviews.reset_index(drop=True)
        chosen = self._predictor.calibration.choose(probabilities)
        stars = reviews["stars"].to_numpy(float)[found.is_readable]
        given, is_rated = labels(np.nan_to_num(stars, nan=3), task), ~np.isnan(stars)
        chance, is_flagged = agreement(probabilities, chosen, given, np.array(self.about["shares"]))
        names = pd.array(self.classes, dtype="str").astype("Int64" if task == "stars" else "str")
        rated = pd.DataFrame(
            {
                "predicted": names.take(chosen),
                **{
                    f"p_{c}": p.round(6) for c, p in zip(self.classes, probabilities.T, strict=True)
                },
                "given": names.take(np.where(is_rated, given, -1), allow_fill=True),
                "agreement": np.where(is_rated, chance.round(6), np.nan),
                "disagrees": pd.arrays.BooleanArray(is_flagged, ~is_rated),
                "trained_on": pd.array(is_seen, dtype="boolean"),
            },
            index=np.flatnonzero(found.is_readable),
        )
        why_not = reviews["skipped"].replace("", "no text").mask(found.is_readable, "")
        rest = reviews[["stars", "title", "text"]].assign(skipped=why_not)
        return reviews[["review_id"]].join([rated, rest]).set_axis(found.reviews.index)


def load(folder: str | PathLike[str], encoder: Any = None) -> RatingModel:
    """Load the model that `train` saved. One trained with an `encoder` object needs it again."""
    stored = model_folder(folder)
    with stored.loading() as about:
        predictor, remembered = load_parts(stored.path)
        encoder = about["encoder"] if encoder is None else encoder
        if encoder is None and RECIPES[about["model"]].embeds:
            raise ModelError(
                f"The model in {stored.path} was trained with an encoder object, which is not "
                "saved. Pass it again in Python: reviewmine.ratings.load(folder, encoder=...)."
            )
        return RatingModel(about, stored.path, predictor, remembered, encoder)
