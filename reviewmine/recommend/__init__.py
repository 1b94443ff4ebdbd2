"""From a table of users, items and ratings to suggestions, similar items and predicted ratings."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from reviewmine.recommend.recommender import Recommender, load
    from reviewmine.recommend.training import train

__all__ = ["Recommender", "load", "train"]

_HOMES = {"Recommender": "recommender", "load": "recommender", "train": "training"}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
