"""The options of `ratings train` and `ratings predict`."""

import math
from dataclasses import dataclass, fields
from typing import Any

from reviewmine.errors import SettingsError
from reviewmine.settings import ReadSettings, Settings, encoder, one_of, option

NETWORKS = ("cnn", "lstm", "transformer", "bert")
MODELS = (
    *("auto", "surface", "logistic", "bayes", "forest", "xgboost", "svd"),
    *NETWORKS,
    *("embedding", "stack", "blend"),
)
ENCODER = "intfloat/e5-small-v2"
BERT = "google-bert/bert-base-uncased"
MINUTES = 7.0


def _choice(default: str | None, choices: str, help: str) -> Any:
    return option(default, one_of(*choices.split("|")), help, choices)


def _as_in_analyze(name: str) -> Any:
    setting = next(setting for setting in fields(Settings) if setting.name == name)
    return option(setting.default, **setting.metadata)


def _minutes(value: Any) -> float:
    try:
        if not isinstance(value, bool) and 0 < float(value) < math.inf:
            return float(value)
    except TypeError, ValueError:
        pass
    raise ValueError("a number above 0")


def _columns(value: Any) -> tuple[str, ...]:
    parts = value.split(",") if isinstance(value, str) else value
    if not isinstance(parts, list | tuple) or not all(isinstance(part, str) for part in parts):
        raise ValueError("a list of column names")
    return tuple(dict.fromkeys(part.strip() for part in parts if part.strip()))


@dataclass(frozen=True)
class PredictSettings(ReadSettings):
    """Which reviews to rate, and on what to run the encoder."""

    device: str | None = _as_in_analyze("device")
    precision: str = _as_in_analyze("precision")


@dataclass(frozen=True)
class TrainSettings(PredictSettings):
    """What to predict, and with which model."""

    task: str = _choice("stars", "stars|three|binary", "the classes (default: stars)")
    model: str = option("auto", one_of(*MODELS), f"one of {', '.join(MODELS)}", "NAME")
    minutes: float | None = option(
        None, _minutes, f"the time for auto (default: {MINUTES:g}), or for training a network", "N"
    )
    features: tuple[str, ...] = option(
        (), _columns, "columns that stack and blend may read besides title and text", "NAME,NAME"
    )
    imbalance: str = _choice(
        "none", "none|weights|oversample|smote", "how to make up for rare classes in fitting"
    )
    metric: str = _choice(
        None,
        "accuracy|macro-f1",
        "what the predicted class aims at (default: accuracy for stars, else macro-f1)",
    )
    normalise: str = _choice("none", "none|stem|lemma", "reduce English words to a base form")
    encoder: Any = option(
        None, encoder, f"the pretrained model, by name or folder (default: {ENCODER})", "NAME"
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        is_plain = self.task == "stars" and self.imbalance == "none"
        defaults = {
            "metric": "accuracy" if is_plain else "macro-f1",
            "encoder": BERT if self.model == "bert" else ENCODER,
            "minutes": MINUTES if self.model == "auto" else None,
        }
        for name, default in defaults.items():
            if getattr(self, name) is None:
                object.__setattr__(self, name, default)
        if self.features and self.model not in ("auto", "stack", "blend"):
            raise SettingsError(
                f"--model {self.model} reads the title and text alone. "
                "For --features, take stack, blend or auto."
            )
        if self.imbalance == "smote" and self.model in NETWORKS:
            raise SettingsError(
                f"SMOTE mixes rows of numbers, and --model {self.model} reads words. "
                "Take --imbalance weights or oversample."
            )
        if self.model in ("transformer", "bert") and not isinstance(self.encoder, str):
            raise SettingsError("Fine-tuning needs the encoder's name or folder, not an object.")
