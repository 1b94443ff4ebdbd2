"""A fitted and calibrated model, with all that it needs to read new reviews."""

from typing import Any

import numpy as np
import pandas as pd

from reviewmine.progress import Progress
from reviewmine.ratings.calibration import Calibration
from reviewmine.ratings.meaning import Meaning
from reviewmine.ratings.models.lesson import Fitted
from reviewmine.ratings.parts import part
from reviewmine.ratings.rows import Corpus

_AT_ONCE = 3e6  # Characters, so that memory does not grow with the input.


@part
class Predictor:
    fitted: Fitted
    calibration: Calibration
    normalise: str
    precision: str
    """The encoder's arithmetic in training."""

    def probabilities(
        self,
        inputs: pd.DataFrame,
        encoder: Any,
        device: str | None,
        precision: str,
        progress: Progress,
    ) -> np.ndarray:
        """Return each class's probability for each row of `model_inputs`."""
        if precision == "auto" and device in (None, "cpu") and self.precision in ("int8", "fp32"):
            precision, device = self.precision, "cpu" if self.precision == "int8" else device
        meaning = Meaning(encoder, device, precision, progress)
        blocks = Corpus(inputs, self.normalise, meaning).characters.cumsum() // _AT_ONCE
        found = [np.zeros((0, len(self.calibration.offsets)))]
        for _, block in inputs.groupby(blocks):
            scores = self.fitted.scores(Corpus(block, self.normalise, meaning).rows)
            found.append(self.calibration.probabilities(scores))
            meaning.forget()
            progress.advance(sum(map(len, found)), len(inputs))
        return np.vstack(found)
