"""Build a stage from its setting: nothing, a table of parameters, or a ready object."""

import inspect
import pkgutil
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from reviewmine.errors import ReviewmineError, SettingsError
from reviewmine.settings import STAGE_METHODS, Settings, check_names


def build(settings: Settings, name: str, default: Callable[..., Any], **defaults: Any) -> Any:
    """Return the stage `name`. A table's `class` key names a class to use in place of ours."""
    given = getattr(settings, name)
    if given is not None and not isinstance(given, Mapping):
        return given
    parameters = dict(given or {})
    if "class" in parameters:
        default = named_class(name, parameters.pop("class"))
        seeded = "random_state" in inspect.signature(default).parameters
        defaults = {"random_state": settings.seed} if seeded else {}
    if "ngram_range" in parameters and isinstance(parameters["ngram_range"], list):
        parameters["ngram_range"] = tuple(parameters["ngram_range"])
    # HDBSCAN hands the parameters that it does not know to its metric, which ignores them.
    check_names(f"{name} parameter", parameters, inspect.signature(default).parameters)
    with blaming(settings, name):
        return default(**(defaults | parameters))


@contextmanager
def blaming(settings: Settings, *names: str) -> Iterator[None]:
    """Run stages quietly, and lay a failure to the user's settings for them, if there are any."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            yield
    except ReviewmineError:
        raise
    except Exception as error:
        changed = [name for name in names if getattr(settings, name) is not None]
        if not changed:
            raise
        raise SettingsError(
            f"The settings for {' or '.join(changed)} do not work on these reviews: {error}. "
            "Correct or remove them."
        ) from error


def named_class(name: str, path: Any) -> type:
    """Import the class that a table names for the stage `name`."""
    try:
        found = pkgutil.resolve_name(str(path))
    except (ImportError, AttributeError, ValueError) as error:
        raise SettingsError(
            f"The {name} class {path!r} cannot be imported: {error}. "
            'Give its full name, such as "sklearn.decomposition.PCA".'
        ) from error
    if not (isinstance(found, type) and hasattr(found, STAGE_METHODS[name])):
        raise SettingsError(f"{path} is not a class with a {STAGE_METHODS[name]}() method.")
    return found
