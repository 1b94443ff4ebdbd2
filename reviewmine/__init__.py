"""Turn a product's reviews into its strengths and weaknesses."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from reviewmine.errors import ReviewmineError

if TYPE_CHECKING:
    from reviewmine.collecting.job import scrape
    from reviewmine.conversion import convert
    from reviewmine.pipeline.analysis import analyze
    from reviewmine.pipeline.result import Result, load, relabel

__version__ = "0.1.0"
__all__ = ["Result", "ReviewmineError", "analyze", "convert", "load", "relabel", "scrape"]

_HOMES = {
    "Result": "pipeline.result",
    "analyze": "pipeline.analysis",
    "convert": "conversion",
    "load": "pipeline.result",
    "relabel": "pipeline.result",
    "scrape": "collecting.job",
}


def __getattr__(name: str) -> Any:
    """Import a job on first use, so that importing the package loads no large library."""
    if name == "recommend":
        return import_module("reviewmine.recommend")
    if name not in _HOMES:
        raise AttributeError(f"module 'reviewmine' has no attribute {name!r}")
    return getattr(import_module(f"reviewmine.{_HOMES[name]}"), name)
