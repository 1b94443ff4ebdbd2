"""An output folder. Every change is drafted aside, committed by one rename, then moved in.

A command that finds a committed change finishes moving it in; one that finds a draft removes it.
"""

import json
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from os import PathLike
from pathlib import Path
from typing import Any, Self

from filelock import FileLock, Timeout

from reviewmine.errors import LabelsError, OutputError
from reviewmine.files import replacing, writing
from reviewmine.store.state import NewerFormat, State, check_format
from reviewmine.topic_labels import Edits, read

STATE = "reviewmine.state"
LABELS = "topics.toml"
RUN = "run.json"
BY_PRODUCT = "topics_by_product.csv"

_WORK = ".reviewmine"
_LABELS_BEFORE = "topics.before"  # In a change: the file that its topics.toml was made from.
_LABELS_REPLACED = "topics.replaced"  # Or the file that its topics.toml starts over from.
_FIGURES = "figures"
_DRAWN = f"{_WORK}/figures.txt"  # Our figures and optional tables, which may be removed.
_TABLES = {"reviews.csv", "sentences.csv", "topics.csv", "subtopics.csv", BY_PRODUCT, RUN}
_OURS = {*_TABLES, "report.html", "summary.md", _FIGURES, LABELS}


class Folder:
    """The folder of one run."""

    def __init__(self, path: str | PathLike[str]) -> None:
        self.path = Path(path).expanduser().absolute()
        self._work = self.path / _WORK
        self._draft, self._ready = self._work / "draft", self._work / "ready"

    def holds_run(self) -> bool:
        """Whether a run was committed here."""
        with writing(self.path):
            return self._ready.is_dir() or (self.path / STATE).is_file() or self._has_run_file()

    def _has_run_file(self) -> bool:
        return "reviewmine" in self._run_file()

    def _run_file(self) -> dict[str, Any]:
        with suppress(OSError, ValueError, TypeError):
            return dict(json.loads((self.path / RUN).read_bytes()))
        return {}

    def require_run(self) -> None:
        """Refuse a folder that holds no run."""
        if not self.holds_run():
            raise OutputError(
                f"{self.path} holds no run: it has no file {STATE}. Name a folder that "
                "`reviewmine analyze INPUT -o DIR` wrote."
            )

    def check_usable(self, inputs: Iterable[Path], labels: str | None) -> None:
        """Refuse a folder where writing a run would overwrite something that is not ours."""
        with writing(self.path):
            if self.path.exists() and not self.path.is_dir():
                raise OutputError(f"{self.path} is a file. Give -o a folder.")
            for path in inputs:
                if path.name in _TABLES and path.parent == self.path.resolve():
                    raise OutputError(
                        f"{path} is an input, and would be overwritten. Copy it elsewhere first, "
                        "or choose another -o."
                    )
            taken = {name for name in _OURS if os.path.lexists(self.path / name)}
            if labels and Path(labels).expanduser().resolve() == (self.path / LABELS).resolve():
                taken.discard(LABELS)
            if taken and not self.holds_run():
                remedy = f", or apply it with --labels {self.path / LABELS}" * (taken == {LABELS})
                raise OutputError(
                    f"{self.path} holds no run of reviewmine, and its {min(taken)} would be "
                    f"overwritten. Give -o another folder{remedy}."
                )

    def check_not_ours(self, path: Path) -> None:
        """Refuse to let another output take the place of one of the run's files."""
        if path.name in {*_OURS, STATE} and path.parent.resolve() == self.path.resolve():
            raise OutputError(f"{path} belongs to the run. Give -o another name.")

    @contextmanager
    def locked(self) -> Iterator[Self]:
        """Keep other commands out, and finish what an interrupted one left."""
        check_format(self._run_file().get("format"), self.path)
        is_new = not self.path.exists()
        lock = FileLock(self._work / "lock", timeout=0)
        with writing(self.path):
            self._work.mkdir(parents=True, exist_ok=True)
            try:
                lock.acquire()
            except Timeout:
                raise OutputError(
                    f"Another reviewmine command is working in {self.path}. Wait until it ends."
                ) from None
        try:
            with writing(self.path):
                shutil.rmtree(self._draft, ignore_errors=True)
                self._move_in()
            yield self
        finally:
            if not self.holds_run():
                shutil.rmtree(self._work, ignore_errors=True)
            lock.release()
            if is_new:
                with suppress(OSError):
                    self.path.rmdir()  # Succeeds only if nothing was written.

    def needs_finishing(self) -> bool:
        """Whether a command was interrupted while moving its files in."""
        return self._ready.is_dir()

    def state(self, unless_damaged: bool = False) -> State | None:
        """Return the saved run, if there is one."""
        check_format(self._run_file().get("format"), self.path)
        try:
            return State.read(self.path / STATE) if self.holds_run() else None
        except OutputError as error:
            if unless_damaged and not isinstance(error, NewerFormat):
                return None
            raise

    def edits(self) -> Edits | None:
        """Return what topics.toml says, if there is one."""
        path = self.path / LABELS
        try:
            return read(path) if path.exists() else None
        except OSError as error:
            raise LabelsError(f"Cannot read {path}: {error.strerror}. Check the file.") from error

    def _labels_content(self) -> bytes | None:
        with writing(self.path / LABELS):
            return (self.path / LABELS).read_bytes() if (self.path / LABELS).exists() else None

    @contextmanager
    def changing(self) -> Iterator[Path]:
        """Yield an empty folder, whose files replace ours together when the block succeeds."""
        with writing(self.path):
            self._draft.mkdir()
            try:
                yield self._draft
                self._list_optional()
                for file in filter(Path.is_file, self._draft.rglob("*")):
                    with file.open("rb+") as opened:
                        os.fsync(opened.fileno())
                self._draft.rename(self._ready)
            finally:
                shutil.rmtree(self._draft, ignore_errors=True)
            self._move_in()

    def draft_state(self, state: State) -> None:
        """Within `changing`, replace the saved run."""
        state.write(self._draft / STATE)

    def draft_labels(self, text: str, made_from: Edits | None) -> None:
        """Within `changing`, replace topics.toml, unless the user saves it in the meantime."""
        before = made_from.text if made_from else ""
        if text != before:
            (self._draft / LABELS).write_bytes(text.encode())
            (self._draft / _LABELS_BEFORE).write_bytes(before.encode())

    def draft_fresh_labels(self, text: str) -> Path | None:
        """Within `changing`, start topics.toml over. Returns where the earlier one is kept."""
        (self._draft / LABELS).write_bytes(text.encode())
        earlier = self._labels_content()
        (self._draft / _LABELS_REPLACED).write_bytes(earlier or b"")
        if earlier is None or earlier == text.encode():
            return None
        copy = self._free_backup()
        (self._draft / copy.name).write_bytes(earlier)
        return copy

    def _free_backup(self) -> Path:
        names = (self.path / f"topics.{number}.toml.bak" for number in count(1))
        return next(name for name in names if not name.exists())

    def _list_optional(self) -> None:
        names = sorted(file.name for file in _optional(self._draft))
        (self._draft / _WORK).mkdir()
        (self._draft / _DRAWN).write_text("\n".join(names), encoding="utf-8")

    def _move_in(self) -> None:
        """Move a committed change in. Run again after a kill, it goes on where it stopped."""
        if not self._ready.is_dir():
            return
        self._remove_stale()
        marks = {self._ready / name for name in (LABELS, _LABELS_BEFORE, _LABELS_REPLACED, RUN)}
        for file in sorted(set(filter(Path.is_file, self._ready.rglob("*"))) - marks):
            target = self.path / file.relative_to(self._ready)
            target.parent.mkdir(exist_ok=True)
            file.replace(target)
        self._move_labels_in()
        if (self._ready / RUN).exists():
            (self._ready / RUN).replace(self.path / RUN)
        shutil.rmtree(self._ready)

    def _remove_stale(self) -> None:
        lists = self.path / _DRAWN, self._ready / _DRAWN
        if all(map(Path.exists, lists)):
            old, new = (set(each.read_text("utf-8", "replace").split("\n")) for each in lists)
            for file in _optional(self.path):
                if file.name in old - new:
                    file.unlink()

    def _move_labels_in(self) -> None:
        labels, target = self._ready / LABELS, self.path / LABELS
        if not labels.exists():
            return
        now, replaced = self._labels_content() or b"", self._ready / _LABELS_REPLACED
        if replaced.exists():
            if now and now != replaced.read_bytes():  # Saved since its copy was drafted.
                shutil.copyfile(target, self._free_backup())
            labels.replace(target)
        elif now != (self._ready / _LABELS_BEFORE).read_bytes():
            labels.unlink()
        elif target.is_symlink():  # It may lead into a team's repository, on another disk.
            with replacing(target.resolve()) as draft:
                shutil.copyfile(labels, draft)
            labels.unlink()
        else:
            labels.replace(target)


def _optional(folder: Path) -> list[Path]:
    """The files that one run may write and the next not."""
    return [*folder.glob(f"{_FIGURES}/*"), *folder.glob(BY_PRODUCT)]
