"""Progress and results in a terminal. Reviewers' text is never read as markup or as escapes."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, TaskProgressColumn, TextColumn, TimeElapsedColumn
from rich.progress import Progress as Bars

from reviewmine.progress import Progress

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def plain(text: str) -> str:
    """Remove the characters that a terminal would obey instead of showing."""
    return _CONTROLS.sub("", text)


class TerminalProgress(Progress):
    """Shows stages and notes on standard error: as bars on a terminal, else as lines."""

    def __init__(self) -> None:
        super().__init__()
        self._console = Console(stderr=True, markup=False, emoji=False, highlight=False)
        self._bars = Bars(
            TextColumn("{task.description}"),
            BarColumn(),
            TaskProgressColumn(),
            TimeElapsedColumn(),
            console=self._console,
            transient=True,
            disable=not self._console.is_terminal,
            refresh_per_second=4,
        )

    @contextmanager
    def stage(self, name: str) -> Iterator[None]:
        task = self._bars.add_task(name, total=None)
        with self._bars, super().stage(name):
            yield
        self._bars.remove_task(task)
        self.note(f"{name}: {self.seconds[name]:.1f} s")

    def advance(self, done: int, total: int) -> None:
        for task in self._bars.task_ids[-1:]:
            self._bars.update(task, completed=done, total=total)

    def note(self, message: str) -> None:
        self._console.print(plain(message), soft_wrap=True)

    def announce(self, message: str) -> None:
        self.note(message)
