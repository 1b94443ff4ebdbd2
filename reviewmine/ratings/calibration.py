"""From a model's scores to probabilities that can be taken at their word, and on to a class."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax

from reviewmine.ratings.parts import part

_LEANS = np.exp(np.linspace(-3, 3, 61))


@part
class Calibration:
    """A temperature and an offset for each class. The offsets also undo any balancing."""

    scale: float
    offsets: np.ndarray
    lean: np.ndarray
    """What each class's probability is multiplied by when the class is chosen."""

    def probabilities(self, scores: np.ndarray) -> np.ndarray:
        return softmax(self.scale * scores.astype(float) + self.offsets, axis=1)

    def choose(self, probabilities: np.ndarray) -> np.ndarray:
        return (probabilities * self.lean).argmax(axis=1)


def calibrate(scores: np.ndarray, labels: np.ndarray, metric: str) -> Calibration:
    """Fit to the scores of rows that the model was not fitted on."""
    scores, classes = scores.astype(float), scores.shape[1]
    truth = np.eye(classes)[labels]
    # With few rows, a weak prior keeps the scores nearly as they are.
    stiffness = np.array([1.0, *[0.1] * classes])

    def loss(knobs: np.ndarray) -> tuple[float, np.ndarray]:
        scaled = np.exp(knobs[0]) * scores
        logs = log_softmax(scaled + knobs[1:], axis=1)
        misses = np.exp(logs) - truth
        slope = np.array([(misses * scaled).sum(), *misses.sum(axis=0)]) + stiffness * knobs
        return (stiffness @ knobs**2 / 2 - (logs * truth).sum()) / len(truth), slope / len(truth)

    bounds = [(-8, 4), *[(None, None)] * classes]
    knobs = minimize(loss, np.zeros(classes + 1), jac=True, method="L-BFGS-B", bounds=bounds).x
    plain = Calibration(float(np.exp(knobs[0])), knobs[1:], np.ones(classes))
    if metric == "accuracy":
        return plain
    return Calibration(plain.scale, plain.offsets, _lean(plain.probabilities(scores)))


def _lean(probabilities: np.ndarray) -> np.ndarray:
    """Raise the macro F1 that the probabilities promise, which is steadier than the labels' own."""
    probabilities = probabilities[:: len(probabilities) // 10_000 + 1]
    classes, expected = probabilities.shape[1], probabilities.sum(axis=0)

    def promised(lean: np.ndarray) -> float:
        chosen = (probabilities * lean).argmax(axis=1)
        right = np.bincount(chosen, probabilities[np.arange(len(chosen)), chosen], classes)
        return float((right / (np.bincount(chosen, minlength=classes) + expected + 1e-9)).sum())

    lean, gentlest_first = np.ones(classes), _LEANS[np.argsort(np.abs(np.log(_LEANS)))]
    for label in [*np.argsort(expected)[:-1]] * (1 if classes == 2 else 2):
        tried = [np.where(np.arange(classes) == label, value, lean) for value in gentlest_first]
        lean = max(tried, key=promised)
    return lean
