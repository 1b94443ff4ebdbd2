"""Fitted models are frozen classes of arrays and plain values, which are saved without pickle."""

import json
from dataclasses import dataclass, fields
from importlib import import_module
from pathlib import Path
from typing import Any, dataclass_transform

import numpy as np

_PARTS: dict[str, type] = {}
_LAYOUT, _ARRAYS = "parts.json", "arrays.npz"
_IMPORTED_LATE = ("networks", "transformer")  # They import torch.


@dataclass_transform(frozen_default=True)
def part[T](kind: type[T]) -> type[T]:
    """Declare a class that may be saved. Its name and its fields are the format."""
    _PARTS[kind.__name__] = dataclass(frozen=True, eq=False)(kind)
    return kind


def save_parts(root: Any, folder: Path) -> None:
    """Write a part and all that it holds."""
    arrays: dict[str, Any] = {}

    def plain(value: Any) -> Any:
        if isinstance(value, np.ndarray):
            arrays[name := str(len(arrays))] = value
            return {"array": name}
        return {
            "part": type(value).__name__,
            "module": type(value).__module__.rpartition(".")[2],
            "fields": [getattr(value, field.name) for field in fields(value)],
        }

    (folder / _LAYOUT).write_text(json.dumps(root, default=plain), encoding="utf-8")
    np.savez(folder / _ARRAYS, allow_pickle=False, **arrays)


def load_parts(folder: Path) -> Any:
    """Read what `save_parts` wrote. Only declared classes are ever built."""
    with np.load(folder / _ARRAYS, allow_pickle=False) as arrays:

        def built(value: dict[str, Any]) -> Any:
            if value.keys() == {"array"}:
                return arrays[value["array"]]
            if value.keys() != {"part", "module", "fields"}:
                return value
            if value["module"] in _IMPORTED_LATE:
                import_module(f"reviewmine.ratings.models.{value['module']}")
            return _PARTS[value["part"]](*value["fields"])

        return json.loads((folder / _LAYOUT).read_bytes(), object_hook=built)
