"""All that the slow half leaves for the fast one, in one zip of JSON, Parquet and plain arrays."""

import io
import json
import zipfile
from collections.abc import Iterator
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from reviewmine.encoders import Vectors
from reviewmine.errors import OutputError
from reviewmine.mining.lens import Lens
from reviewmine.mining.topic_model import Description, Point, TopicModel, Topics

FORMAT = 1


@dataclass(frozen=True)
class State:
    """A run before the user's edits. Those are a mapping laid over it."""

    reviews: pd.DataFrame
    sentences: pd.DataFrame
    topics: Topics
    vectors: dict[str, dict[str, Vectors]]
    """By encoder's name, then by `text_key`: sentences, candidate keywords and examples."""
    about: dict[str, Any]
    """The settings, the models and the notes, as run.json shows them."""

    def write(self, path: Path) -> None:
        """Write the state. The same state always gives the same bytes."""
        arrays = dict(_flattened(self.topics.model, "model"))
        for number, known in enumerate(self.vectors.values()):
            keys = sorted(known)
            arrays[f"vectors/{number}/keys"] = np.array(keys, dtype="S")
            arrays[f"vectors/{number}/values"] = np.array([known[k] for k in keys], np.float16)
        contents = {
            "format": FORMAT,
            "about": self.about,
            "encoders": list(self.vectors),
            "topics": [asdict(topic) for topic in self.topics.topics],
            "subtopics": [asdict(subtopic) for subtopic in self.topics.subtopics],
            "points": [asdict(point) for point in self.topics.points],
            "retired": self.topics.retired,
        }
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr(zipfile.ZipInfo("state.json"), json.dumps(contents, indent=1))
            for name, table in (("reviews", self.reviews), ("sentences", self.sentences)):
                archive.writestr(zipfile.ZipInfo(f"{name}.parquet"), table.to_parquet(index=False))
            for name, array in arrays.items():
                with archive.open(zipfile.ZipInfo(f"{name}.npy"), "w", force_zip64=True) as file:
                    np.save(file, array, allow_pickle=False)

    @classmethod
    def read(cls, path: Path) -> Self:
        """Read a state of this format."""
        try:
            with zipfile.ZipFile(path) as archive:
                contents = json.loads(archive.read("state.json"))
                check_format(contents["format"], path.parent)
                return cls._from(archive, contents)
        except (OSError, ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile) as error:
            raise OutputError(
                f"The saved run {path} cannot be read ({error}). Restore it from a copy, or "
                "analyse the reviews again with --replace, which keeps a copy of topics.toml."
            ) from error

    @classmethod
    def _from(cls, archive: zipfile.ZipFile, contents: dict[str, Any]) -> Self:
        def array(name: str) -> Any:
            with archive.open(f"{name}.npy") as file:
                values = np.load(file, allow_pickle=False)
            return values if values.ndim else values.item()

        def built(kind: type, name: str) -> Any:
            paths = {field: f"{name}/{field.name}" for field in fields(kind)}
            return kind(*(built(Lens, p) if f.type is Lens else array(p) for f, p in paths.items()))

        reviews, sentences = (
            pd.read_parquet(io.BytesIO(archive.read(f"{name}.parquet")))
            for name in ("reviews", "sentences")
        )
        topics, subtopics = (
            [Description(**description) for description in contents[level]]
            for level in ("topics", "subtopics")
        )
        vectors = {}
        for number, encoder in enumerate(contents["encoders"]):
            keys = array(f"vectors/{number}/keys").astype(str).tolist()
            vectors[encoder] = dict(zip(keys, array(f"vectors/{number}/values"), strict=True))
        points = [Point(**point) for point in contents["points"]]
        model = Topics(built(TopicModel, "model"), topics, subtopics, contents["retired"], points)
        return cls(reviews, sentences, model, vectors, contents["about"])


class NewerFormat(OutputError):
    """A folder was written by a later release."""


def check_format(found: Any, folder: Path) -> None:
    """Refuse what a later release wrote."""
    if isinstance(found, int) and found > FORMAT:
        raise NewerFormat(
            f"{folder} has format version {found}, from a newer reviewmine; this one reads up to "
            f"version {FORMAT}. Upgrade reviewmine, or choose another folder."
        )


def _flattened(value: TopicModel | Lens, name: str) -> Iterator[tuple[str, np.ndarray]]:
    for field in fields(value):
        part, path = getattr(value, field.name), f"{name}/{field.name}"
        yield from _flattened(part, path) if isinstance(part, Lens) else [(path, np.asarray(part))]
