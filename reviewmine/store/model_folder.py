"""The folder of a trained model: its files, and a manifest that says what they are."""

import json
import os
import shutil
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from reviewmine.errors import ModelError, OutputError
from reviewmine.files import writing

MANIFEST = "model.json"
REPORT = "report.html"


@dataclass(frozen=True)
class Draft:
    """A model that is being written: put its files in `path`, and its facts in `about`."""

    path: Path
    about: dict[str, Any]


class ModelFolder:
    """Holds one model of a `kind`, which is the name of the command that trains it."""

    def __init__(self, path: str | PathLike[str], kind: str, version: int) -> None:
        self.path = Path(path).expanduser()
        self._kind, self._version = kind, version
        self._train = f"`reviewmine {kind} train`"

    def check_usable(self, inputs: Iterable[Path] = ()) -> None:
        """Refuse a place where saving would fail, or replace anything but a model of this kind."""
        with writing(self.path):
            folder = self.path.resolve()
            existing = next(place for place in (folder, *folder.parents) if place.exists())
            if not existing.is_dir():
                raise OutputError(f"{existing} is a file. Give -o a folder.")
            for path in inputs:
                if path.resolve().is_relative_to(folder):
                    raise OutputError(
                        f"{self.path} holds the input {path.name}. Give -o a folder of its own."
                    )
            if Path.cwd().is_relative_to(folder):
                raise OutputError(
                    f"{self.path} holds the working directory. Give -o a folder of its own."
                )
            if not os.access(folder.parent if existing == folder else existing, os.W_OK):
                raise PermissionError("Permission denied")
            if existing == folder and any(folder.iterdir()):
                self._check_replaceable()

    def _check_replaceable(self) -> None:
        manifest = self._manifest()
        if manifest.get("kind") != self._kind:
            raise OutputError(
                f"{self.path} is not empty, and holds no model from {self._train}. "
                "Give -o a new folder."
            )
        self._check_version(manifest)

    @contextmanager
    def saving(self) -> Iterator[Draft]:
        """Yield a draft, which takes the folder's place whole when the block succeeds.

        Files that the user put beside an earlier model are kept.
        """
        self.check_usable()
        folder = self.path.resolve()
        new, old = (
            folder.with_name(f".{folder.name}.{os.getpid()}.{end}") for end in ("new", "old")
        )
        with writing(self.path):
            new.mkdir(parents=True)
            try:
                draft = Draft(new, {})
                yield draft
                self._write_manifest(draft)
                if folder.exists():
                    self._keep_others(new)
                    folder.rename(old)
                new.rename(folder)
            finally:
                if old.exists() and not folder.exists():
                    old.rename(folder)
                for leftover in (new, old):
                    shutil.rmtree(leftover, ignore_errors=True)

    def _write_manifest(self, draft: Draft) -> None:
        files = sorted(filter(Path.is_file, draft.path.rglob("*")))
        manifest = {
            "kind": self._kind,
            "format": self._version,
            "about": draft.about,
            "files": {file.relative_to(draft.path).as_posix(): _checksum(file) for file in files},
        }
        text = json.dumps(manifest, indent=1, default=str)
        (draft.path / MANIFEST).write_text(text + "\n", encoding="utf-8")

    def _keep_others(self, new: Path) -> None:
        ours = {name.partition("/")[0] for name in self._manifest().get("files", ())}
        for entry in self.path.iterdir():
            if entry.name in ours or (new / entry.name).exists():
                continue
            if entry.is_dir() and not entry.is_symlink():
                shutil.copytree(entry, new / entry.name, symlinks=True)
            else:
                shutil.copy2(entry, new / entry.name, follow_symlinks=False)

    def files(self) -> list[Path]:
        """Return the model's own files, which no other output may replace."""
        return [self.path / name for name in (MANIFEST, *self._manifest().get("files", ()))]

    @contextmanager
    def loading(self) -> Iterator[dict[str, Any]]:
        """Check the model and yield its `about`. A fault in the block is reported as damage."""
        if not os.path.lexists(self.path / MANIFEST):
            cause = f"has no {MANIFEST}" if os.path.lexists(self.path) else "does not exist"
            raise ModelError(
                f"There is no model in {self.path}: it {cause}. "
                f"Name a folder that {self._train} wrote."
            )
        try:
            manifest = json.loads((self.path / MANIFEST).read_bytes())
            if manifest["kind"] != self._kind:
                raise ModelError(
                    f"{self.path} holds a model for `reviewmine {manifest['kind']}`. "
                    f"Name a folder that {self._train} wrote."
                )
            self._check_version(manifest)
            for name, checksum in manifest["files"].items():
                is_needed = name != REPORT and not name.startswith("figures/")
                if is_needed and _checksum(self.path / name) != checksum:
                    raise ValueError(f"{name} has changed since it was saved")
            yield manifest["about"]
        except (OSError, ValueError, LookupError, TypeError, AttributeError, EOFError) as error:
            cause = f"it lacks {error}" if isinstance(error, KeyError) else str(error)
            raise ModelError(
                f"The model in {self.path} is damaged ({cause}). Restore it from a copy, "
                f"or run {self._train} again."
            ) from error

    def _manifest(self) -> dict[str, Any]:
        with suppress(OSError, ValueError, TypeError):
            return dict(json.loads((self.path / MANIFEST).read_bytes()))
        return {}

    def _check_version(self, manifest: dict[str, Any]) -> None:
        found = manifest.get("format")
        if isinstance(found, int) and found > self._version:
            raise ModelError(
                f"{self.path} has format version {found}, from a newer reviewmine; this one reads "
                f"up to version {self._version}. Upgrade reviewmine, or choose another folder."
            )


def _checksum(file: Path) -> str:
    checksum = 0
    with file.open("rb") as opened:
        while block := opened.read(1 << 20):
            checksum = zlib.crc32(block, checksum)
    return f"{checksum:08x}"
