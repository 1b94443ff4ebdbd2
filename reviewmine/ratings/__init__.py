"""Predict a review's rating from its text."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from reviewmine.ratings.classifier import RatingClassifier
    from reviewmine.ratings.model import RatingModel, load
    from reviewmine.ratings.training import train

__all__ = ["RatingClassifier", "RatingModel", "load", "train"]

_HOMES = {
    "RatingClassifier": "classifier",
    "RatingModel": "model",
    "load": "model",
    "train": "training",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
