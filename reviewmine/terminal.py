"""Progress and results in a terminal. Reviewers' text is never read as markup or as escapes."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from rich.console import Console
from rich.progress import BarColumn, TaskProgressColumn, TextColumn, TimeElapsedColumn
from rich.progress import Progress as Bars
from rich.text import Text

from reviewmine.process import Outlet
from reviewmine.progress import Progress

if TYPE_CHECKING:
    from reviewmine.pipeline.explaining import Explanation
    from reviewmine.pipeline.result import Result
    from reviewmine.pipeline.searching import Found
    from reviewmine.report.answer import Answer

_BRIEF, _CLOSEST = 5, 10
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def plain(text: str) -> str:
    """Remove the characters that a terminal would obey instead of showing."""
    return _CONTROLS.sub("", text)


def _console(stderr: bool = False) -> Console:
    stream = sys.stderr if stderr else sys.stdout
    file: Any = stream and Outlet(stream, is_result=not stderr)
    return Console(
        file=file, stderr=stderr, markup=False, emoji=False, highlight=False, soft_wrap=True
    )


def say(line: str, stderr: bool = False) -> None:
    """Print a line of plain text."""
    _console(stderr).print(plain(line))


class TerminalProgress(Progress):
    """Shows stages and notes on standard error: as bars on a terminal, else as lines."""

    def __init__(self) -> None:
        super().__init__()
        self._console = _console(stderr=True)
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
        try:
            with self._bars, super().stage(name):
                yield
        finally:
            self._bars.remove_task(task)
        self.note(f"{name}: {self.seconds[name]:.1f} s")

    def advance(self, done: int, total: int) -> None:
        for task in self._bars.task_ids[-1:]:
            self._bars.update(task, completed=done, total=total)

    def note(self, message: str) -> None:
        self._console.print(plain(message))

    def announce(self, message: str) -> None:
        self.note(message)


def show_result(result: Result) -> None:
    """Print the top strengths and weaknesses on standard output."""
    from reviewmine.report import phrasing
    from reviewmine.report.answer import Answer

    console, overview = _console(), result.findings.overview
    console.print(phrasing.scope(overview))
    for caveat in phrasing.caveats(overview, result.run["language"]):
        console.print(caveat, style="dim")
    answer = Answer.of(result.findings)
    _show_ranking(console, answer, "Strengths", "praise", "blue")
    _show_ranking(console, answer, "Weaknesses", "complaint", "dark_orange3")
    if len(result.strengths) + len(result.weaknesses) < min(3, len(result.topics)):
        console.print("\nMost discussed", style="bold")
        for topic in result.topics.nlargest(phrasing.SHOWN, "reviews").to_dict("records"):
            console.print(plain(f"  {topic['label']}, in {phrasing.mentions(topic)}"))
    if result.topics.empty:
        console.print(f"\n{phrasing.NO_TOPICS}")
    for title, lines in answer.briefs(_BRIEF, phrasing.clipped).items():
        console.print(f"\n{title}", style="bold")
        console.print(plain("\n".join(f"  {line}" for line in lines)))
    if result.folder:
        console.print(plain(f"\nReport: {result.folder / 'report.html'}"))


def _show_ranking(console: Console, answer: Answer, title: str, side: str, colour: str) -> None:
    from reviewmine.report import phrasing

    console.print(f"\n{title}", style=f"bold {colour}")
    rows, count = (
        (answer.strengths, side) if side == "praise" else (answer.weaknesses, "complaints")
    )
    if not rows:
        console.print(f"  {phrasing.NONE_ESTABLISHED}")
    for rank, topic in enumerate(rows[: phrasing.SHOWN], start=1):
        label = Text(plain(topic["label"]), style="bold")
        console.print(Text.assemble(f"{rank:3}. ", label, ": ", phrasing.standing(topic, count)))
        for row in answer.specifics.get((topic["topic_id"], side), []):
            console.print(
                plain(f"     - {phrasing.clipped(row['statement'])} ({row['reviews']:,})")
            )
        console.print(plain(f'     "{" ".join(topic["quote"].split())}"'), style="italic")
    if rows[phrasing.SHOWN :]:
        console.print(plain(f"     {phrasing.the_rest(rows)}"), style="dim")


def show_found(found: Found, out: str | None) -> None:
    """Print how many reviews say a text, and the closest of their sentences."""
    from reviewmine.report import phrasing
    from reviewmine.reviews.wording import counted

    console, said = _console(), f'Reviews that say "{phrasing.clipped(found.text, 80)}"'
    if not found.reviews:
        console.print(plain(f"{said}: none"))
        return
    console.print(plain(f"{said}: {found.reviews:,} ({phrasing.percent(found.share)})"))
    if found.stars > 0:
        rest = f", against {found.other_stars:.2f} for the rest" * (found.other_stars > 0)
        console.print(f"{found.stars:.2f} stars on average{rest}")
    console.print(f"{found.praise:,} praise, {found.complaints:,} complain\n")
    for row in found.sentences.head(_CLOSEST).itertuples():
        source = phrasing.source(row.stars, row.date)
        console.print(plain(f'  "{phrasing.clipped(row.text)}"' + f" ({source})" * bool(source)))
    if out:
        console.print(plain(f"\nWrote {counted(len(found.sentences), 'sentence')} to {out}"))
    elif (more := len(found.sentences) - _CLOSEST) > 0:
        console.print(f"  And {more:,} more, which -o FILE writes.", style="dim")


def show_explanation(explanation: Explanation) -> None:
    """Print a text's topics, and a row for each word with its part in the likeliest ones."""
    console = _console()
    console.print(f"Polarity: {explanation.polarity:+.2f} ({explanation.side})")
    console.print("\nTopics", style="bold")
    for topic in explanation.topics[explanation.topics["probability"] >= 0.005].itertuples():
        id = f" ({topic.topic_id})" if topic.topic_id else ""
        console.print(plain(f"  {topic.probability:4.0%}  {topic.label}{id}"))
    words = explanation.words
    width = max(map(len, words.index)) + 2
    console.print("\nEach word's part", style="bold")
    console.print(plain(" " * width + "".join(f"  {id:>6}" for id in words.columns)))
    for word, parts in words.iterrows():
        cells = (f"  {part:>{max(6, len(id))}.2f}" for id, part in parts.items())
        console.print(plain(f"  {word}".ljust(width) + "".join(cells)))
