"""From a table of inputs with their answers to the lesson that the models are fitted on."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from reviewmine.progress import Progress
from reviewmine.ratings.budget import Budget
from reviewmine.ratings.meaning import Meaning
from reviewmine.ratings.models.lesson import Lesson
from reviewmine.ratings.reading import check_enough, feature
from reviewmine.ratings.rows import Corpus
from reviewmine.ratings.settings import TrainSettings


def prepare(
    inputs: pd.DataFrame,
    labels: np.ndarray,
    grades: np.ndarray,
    names: Sequence[str],
    settings: TrainSettings,
    budget: Budget,
    progress: Progress,
) -> Lesson:
    """`auto` gets a sample if its budget could not take all the rows."""
    meaning = Meaning(settings.encoder, settings.device, settings.precision, progress)
    corpus = Corpus(inputs, settings.normalise, meaning)
    if settings.model == "auto":
        taken = budget.readable(corpus.characters, settings.seed)
        if len(taken) < len(inputs):
            progress.note(
                f"Took a random {len(taken):,} of the {len(inputs):,} reviews, to keep within the "
                "time and memory of auto. A named --model takes them all."
            )
            corpus = Corpus(inputs.iloc[taken], settings.normalise, meaning)
            labels, grades = labels[taken], grades[taken]
    check_enough(corpus.groups, labels, names)
    features = tuple(map(feature, settings.features))
    return Lesson(
        corpus.rows, labels, len(names), grades, features, settings.imbalance, settings.seed
    )
