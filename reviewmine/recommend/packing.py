"""Records of arrays as one .npz file, which holds no pickle."""

from collections.abc import Iterator, Mapping
from dataclasses import fields, is_dataclass
from pathlib import Path
from types import UnionType
from typing import Any, get_args, get_type_hints

import numpy as np

from reviewmine.recommend.arrays import Array, Sparse

_SPARSE = ("data", "indices", "indptr", "shape")


def pack(record: Any, path: Path) -> None:
    """Write a dataclass of arrays, numbers, lists of words, and other such dataclasses."""
    np.savez(path, allow_pickle=False, **dict(_flattened(record, "")))


def unpack[T](kind: type[T], path: Path) -> T:
    with np.load(path, allow_pickle=False) as arrays:
        return _built(kind, arrays, "")


def _flattened(value: Any, name: str) -> Iterator[tuple[str, Array]]:
    if is_dataclass(value):
        for field in fields(value):
            yield from _flattened(getattr(value, field.name), f"{name}{field.name}.")
    elif isinstance(value, Sparse):
        yield from ((name + part, np.asarray(getattr(value, part))) for part in _SPARSE)
    elif isinstance(value, list):
        yield name, np.frombuffer("".join(f"{word}\n" for word in value).encode(), np.uint8)
    elif value is not None:
        yield name, np.asarray(value)


def _built(kind: Any, arrays: Mapping[str, Array], name: str) -> Any:
    if isinstance(kind, UnionType):
        is_there = any(key.startswith(name) for key in arrays)
        return _built(get_args(kind)[0], arrays, name) if is_there else None
    if isinstance(kind, type) and is_dataclass(kind):
        hints = get_type_hints(kind).items()
        return kind(*(_built(hint, arrays, f"{name}{field}.") for field, hint in hints))
    if kind is Sparse:
        *cells, shape = (arrays[name + part] for part in _SPARSE)
        return Sparse(tuple(cells), shape=tuple(shape))
    if kind == list[str]:
        return arrays[name].tobytes().decode().split("\n")[:-1]
    return arrays[name] if kind is Array else kind(arrays[name])
