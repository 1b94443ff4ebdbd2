"""The libraries of the `ratings` extra."""

from importlib import import_module
from types import ModuleType

from reviewmine.errors import ModelError


def extra(name: str) -> ModuleType:
    """Import a library, or say how to get it."""
    try:
        return import_module(name)
    except ImportError as error:
        raise ModelError(
            f"This needs {name}, which is not installed. In a clone of reviewmine, run: "
            "pip install '.[ratings]'"
        ) from error
