"""What explains a model: how its errors fell as it learnt, and which words tell the classes."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import CountVectorizer

from reviewmine.ratings.models.lesson import Lesson
from reviewmine.ratings.models.recipes import RECIPES, history
from reviewmine.ratings.search import Choice
from reviewmine.ratings.texts import tokens

_SAMPLE = 2000
_FEWEST_ROWS = 15
_MOST_READ = 15_000
_SHOWN = 15


@dataclass(frozen=True)
class Curve:
    """Shares of wrong predictions, by the `unit`: epochs, or training reviews."""

    unit: str
    places: np.ndarray
    training: np.ndarray
    validation: np.ndarray


def learning_curve(lesson: Lesson, choice: Choice) -> Curve:
    """Take a network's own record, or fit to an eighth, a quarter and a half of the rows."""
    if (record := history(choice.fitted)) is not None:
        return Curve("epochs", *record.T)
    recipe, points = RECIPES[choice.name], []

    def scorable(some: Lesson) -> Lesson:
        some = some[some.rows.affordable] if recipe.embeds else some
        return some[np.random.default_rng(0).permutation(len(some))[:_SAMPLE]]

    training, validation = lesson[choice.folds != 0], scorable(lesson[choice.folds == 0])
    eighths = training.folds(8)
    for share in (1, 2, 4, 8):
        some = training[eighths < share]
        if share == 8 or len(scorable(some)) >= _FEWEST_ROWS:
            fitted = choice.first if share == 8 else recipe.fit(some)
            errors = [
                np.mean(fitted.scores(asked.rows).argmax(axis=1) != asked.labels)
                for asked in (scorable(some), validation)
            ]
            points.append((len(some), *errors))
    return Curve("training reviews", *np.array(points).T)


def telling_words(lesson: Lesson) -> list[list[str]]:
    """For each class, the words and pairs that are most surely commoner in it than elsewhere."""
    distinct = np.unique(lesson.rows.groups, return_index=True)[1]
    some = lesson[np.random.default_rng(0).permutation(distinct)[:_MOST_READ]]
    said = [_phrases(passage) for passage in some.rows.passages]
    if not any(said):
        return [[] for _ in range(lesson.classes)]
    counter = CountVectorizer(analyzer=list)
    present = counter.fit_transform(said)
    members = np.eye(lesson.classes)[some.labels]
    inside = present.T @ members
    outside = inside.sum(axis=1, keepdims=True) - inside
    # Against the class's words, not its reviews: else all that long reviews say would stand out.
    ratios = np.log((inside + 1) / (inside.sum(axis=0) + 1))
    ratios -= np.log((outside + 1) / (outside.sum(axis=0) + 1))
    sure = ratios - 3 * np.sqrt(1 / (inside + 1) + 1 / (outside + 1))
    names = pd.Index(counter.get_feature_names_out())
    return [
        _distinct(names[np.argsort(-own, kind="stable")[: min(200, (own > 0).sum())]].tolist())
        for own in sure.T
    ]


def _phrases(passage: str) -> set[str]:
    words = [word if word[0].isalnum() else "" for word in tokens(passage)]
    pairs = (f"{a} {b}" for a, b in pairwise(words) if a and b)
    return {*words, *pairs} - {""}


def _distinct(phrases: list[str]) -> list[str]:
    """Show "poor" or "poor quality", whichever tells more, but not both."""
    kept: list[set[str]] = []
    shown = []
    for phrase in phrases:
        words = set(phrase.split())
        if not any(words <= other or other <= words for other in kept):
            kept.append(words)
            shown.append(phrase)
    return shown[:_SHOWN]
