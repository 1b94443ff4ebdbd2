"""The settings that a run is made with: recorded, and taken over when reviews are added."""

import json
from collections.abc import Mapping
from dataclasses import fields
from datetime import date
from pathlib import Path
from typing import Any

from reviewmine.encoders.hub import full_name
from reviewmine.errors import SettingsError
from reviewmine.reviews.names import squash
from reviewmine.settings import STAGE_METHODS, Settings

_SHAPING = ("model", "fast", "precision", "topics", "seed", "stop_words", "catalogue")
_SHAPING_TOPICS = (*_SHAPING, *STAGE_METHODS)
OBJECT = "Python object "


def record(settings: Settings) -> dict[str, Any]:
    """Return the settings as JSON. An object from Python is recorded by its class."""
    values = {setting.name: getattr(settings, setting.name) for setting in fields(settings)}
    if isinstance(settings.model, str):
        values["model"] = full_name(settings.model)
    values["labels"] = settings.labels and Path(settings.labels).name
    return {name: _recorded(value) for name, value in values.items()}


def _recorded(value: Any) -> Any:
    if isinstance(value, date):
        return value.isoformat()
    try:
        return json.loads(json.dumps(dict(value) if isinstance(value, Mapping) else value))
    except TypeError, ValueError:
        return OBJECT + getattr(value, "__name__", type(value).__name__)


def is_object(recorded: Any) -> bool:
    """Whether a recorded setting stands for an object, which cannot be had back."""
    return isinstance(recorded, str) and recorded.startswith(OBJECT)


def _recorded_in(about: Mapping[str, Any]) -> dict[str, Any]:
    """A run from an earlier release had the default of each setting that has been added since."""
    return record(Settings()) | about["settings"]


def recall(about: Mapping[str, Any], given: Mapping[str, Any], refit: bool = False) -> Settings:
    """Return the `given` settings over those of the run that `about` describes.

    Those that shape topics may change only in a refit, which takes over none of them.
    """
    recorded, asked, given = _recorded_in(about), record(Settings(**given)), dict(given)
    if not refit and asked["model"] == about["model"]["name"] != recorded["model"]:
        del given["model"]  # It names the model that the run chose.
    shaping = () if refit else _SHAPING_TOPICS
    for name in shaping:
        if name in given and asked[name] != recorded[name]:
            was = "the default" if recorded[name] is None else repr(recorded[name])
            raise SettingsError(
                f"The topics in this folder were found with {name} set to {was}, not "
                f"{asked[name]!r}. Add --refit to find them afresh, keeping your labels, "
                "or leave the setting out."
            )
    kept = ["sentiment", "star_mix", "by", "focus", "split_at", *shaping]
    taken = {name: recorded[name] for name in kept if not is_object(recorded[name])}
    if "by" in given and is_another_by(about, asked["by"]):
        del taken["focus"]  # It named one of the earlier groups.
    return Settings(**taken | given)


def is_another_by(about: Mapping[str, Any], by: str | None) -> bool:
    """Whether `by` names another column than the run was compared by."""
    return squash(by or "") != squash(_recorded_in(about)["by"] or "")


def unrepeated(about: Mapping[str, Any], given: Mapping[str, Any]) -> str:
    """Name the settings that shaped a run's topics and are not among the `given` ones."""
    recorded, defaults = _recorded_in(about), record(Settings())
    names = [name for name in _SHAPING_TOPICS if name not in given]
    return ", ".join(name for name in names if recorded[name] != defaults[name])
