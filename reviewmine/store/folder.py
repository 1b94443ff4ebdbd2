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
from typing import Self

from filelock import FileLock, Timeout

from reviewmine.errors import OutputError
from reviewmine.files import replacing, writing
from reviewmine.store.state import NewerFormat, State, check_format
from reviewmine.topic_labels import decode

STATE = "reviewmine.state"
LABELS = "topics.toml"
RUN = "run.json"

_WORK = ".reviewmine"
_LABELS_BEFORE = "topics.before"  # In a change: the file that its topics.toml was made from.
_LITTER = {_WORK, ".DS_Store", "Thumbs.db", "desktop.ini", ".gitkeep", ".gitignore"}


class Folder:
    """The folder of one run."""

    def __init__(self, path: str | PathLike[str]) -> None:
        self.path = Path(path).expanduser().absolute()
        self._work = self.path / _WORK
        self._draft, self._ready = self._work / "draft", self._work / "ready"

    def holds_run(self) -> bool:
        """Whether a run was committed here."""
        with writing(self.path):
            return (self.path / STATE).is_file() or self._ready.is_dir()

    def require_run(self) -> None:
        """Refuse a folder that holds no run."""
        if not self.holds_run():
            raise OutputError(
                f"{self.path} holds no run: it has no file {STATE}. Name a folder that "
                "`reviewmine analyze INPUT -o DIR` wrote."
            )

    def check_usable(self, inputs: Iterable[Path]) -> None:
        """Refuse a folder where writing a run would overwrite something that is not ours."""
        with writing(self.path):
            if self.path.exists() and not self.path.is_dir():
                raise OutputError(f"{self.path} is a file. Give -o a folder.")
            names = {entry.name for entry in self.path.iterdir()} if self.path.exists() else set()
            if (others := names - _LITTER) and not self.holds_run():
                raise OutputError(
                    f"{self.path} holds other files, such as {min(others)}, and no run of "
                    "reviewmine. Give -o a new or empty folder."
                )
            ours = {"reviews.csv", "sentences.csv", "topics.csv", "subtopics.csv", RUN}
            for path in inputs:
                if path.name in ours and path.parent == self.path.resolve():
                    raise OutputError(
                        f"{path} is an input, and would be overwritten. Copy it elsewhere first, "
                        "or choose another -o."
                    )

    @contextmanager
    def locked(self) -> Iterator[Self]:
        """Keep other commands out, and finish what an interrupted one left."""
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
        with suppress(OSError, ValueError, AttributeError):
            check_format(json.loads((self.path / RUN).read_bytes()).get("format"), self.path)
        try:
            return State.read(self.path / STATE) if self.holds_run() else None
        except OutputError as error:
            if unless_damaged and not isinstance(error, NewerFormat):
                return None
            raise

    def labels(self) -> str | None:
        """Return the text of topics.toml, if there is one."""
        content = self._labels_content()
        return None if content is None else decode(content, str(self.path / LABELS))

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

    def draft_labels(self, text: str, made_from: str | None) -> None:
        """Within `changing`, replace topics.toml, unless the user saves it in the meantime."""
        (self._draft / LABELS).write_bytes(text.encode())
        (self._draft / _LABELS_BEFORE).write_bytes((made_from or "").encode())

    def draft_fresh_labels(self, text: str) -> Path | None:
        """Within `changing`, start topics.toml over. Returns where the earlier one is kept."""
        (self._draft / LABELS).write_bytes(text.encode())
        earlier = self._labels_content()
        (self._draft / _LABELS_BEFORE).write_bytes(earlier or b"")
        if earlier is None or earlier == text.encode():
            return None
        names = (self.path / f"topics.{number}.toml.bak" for number in count(1))
        copy = next(name for name in names if not name.exists())
        (self._draft / copy.name).write_bytes(earlier)
        return copy

    def _move_in(self) -> None:
        if not self._ready.is_dir():
            return
        labels, before = self._ready / LABELS, self._ready / _LABELS_BEFORE
        if labels.exists() and (self._labels_content() or b"") != before.read_bytes():
            labels.unlink()
        files = [file for file in self._ready.rglob("*") if file.is_file() and file != before]
        for file in sorted(files, key=lambda f: (f.name == RUN, f.name == LABELS, f)):
            target = self.path / file.relative_to(self._ready)
            target.parent.mkdir(exist_ok=True)
            # A topics.toml may be a link into a team's repository, on another disk.
            if file == labels and target.is_symlink():
                with replacing(target.resolve()) as draft:
                    shutil.copyfile(file, draft)
            else:
                file.replace(target)
        shutil.rmtree(self._ready)
