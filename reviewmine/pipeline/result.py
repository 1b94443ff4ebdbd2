"""What `analyze` returns, and how a saved run is opened and relabelled."""

from collections.abc import Callable, Iterable
from contextlib import nullcontext
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import pandas as pd

from reviewmine import topic_labels
from reviewmine.encoders import Vectors
from reviewmine.errors import InputError
from reviewmine.insights import Findings
from reviewmine.pipeline import exports
from reviewmine.pipeline.explaining import Explanation, explain
from reviewmine.pipeline.fast_half import Edited, entries
from reviewmine.pipeline.models import Models
from reviewmine.pipeline.remembering import recall
from reviewmine.pipeline.searching import Found, search
from reviewmine.pipeline.splitting import split
from reviewmine.progress import Progress
from reviewmine.settings import Settings
from reviewmine.store import LABELS, Folder, State
from reviewmine.topic_labels import Edits

if TYPE_CHECKING:
    from reviewmine.charts import Chart


class Result:
    """A product's topics, with the tables and vectors behind them. Tables are pandas frames."""

    def __init__(
        self,
        edited: Edited,
        findings: Findings,
        labels: str,
        folder: Folder | None,
        settings: Settings,
        ids: pd.Series | None = None,
    ) -> None:
        self._edited, self.findings, self.labels = edited, findings, labels
        self._folder, self._settings, self._ids = folder, settings, ids

    def __repr__(self) -> str:
        return f"<Result: {len(self.topics)} topics in {len(self.reviews):,} reviews>"

    def _repr_markdown_(self) -> str:
        return self.summary

    @property
    def summary(self) -> str:
        """summary.md, which is also what a notebook displays."""
        from reviewmine.report import summary

        return summary.render(self.findings, self.run)

    @property
    def folder(self) -> Path | None:
        """The output folder, if there is one."""
        return self._folder.path if self._folder else None

    @property
    def topics(self) -> pd.DataFrame:
        """topics.csv."""
        return self.findings.topics

    @property
    def subtopics(self) -> pd.DataFrame:
        """subtopics.csv."""
        return self.findings.subtopics

    @property
    def sentences(self) -> pd.DataFrame:
        """sentences.csv."""
        return self.findings.sentences

    @property
    def reviews(self) -> pd.DataFrame:
        """reviews.csv."""
        return self.findings.reviews

    @property
    def strengths(self) -> pd.DataFrame:
        """The topics that are praised, most stars gained first, each with a `quote`."""
        return self.findings.strengths

    @property
    def weaknesses(self) -> pd.DataFrame:
        """The topics that are criticised, most stars lost first, each with a `quote`."""
        return self.findings.weaknesses

    @property
    def specifics(self) -> pd.DataFrame:
        """The three commonest faults and merits of each topic, as reviewers state them."""
        return self.findings.remarks.specifics

    @property
    def grave(self) -> pd.DataFrame:
        """The reviews that report injury, fire, shock, fraud or lost data, newest first."""
        return self.findings.remarks.grave

    @property
    def requests(self) -> pd.DataFrame:
        """What reviewers ask for or had expected, commonest first."""
        return self.findings.remarks.requests

    @property
    def rivals(self) -> pd.DataFrame:
        """The other products that reviewers name, commonest first, each with a `quote`."""
        return self.findings.remarks.rivals

    @property
    def run(self) -> dict[str, Any]:
        """run.json, without its seconds."""
        return exports.describe(self._edited.state, self.findings)

    @property
    def vectors(self) -> Vectors:
        """A unit vector for each row of `sentences`."""
        return self._edited.sentences.vectors[self._edited.rows]

    @property
    def review_topics(self) -> pd.DataFrame:
        """Each review's mean polarity on each topic, or NaN where it says nothing of it.

        The index is that of the frame that was analysed, so `frame.join(review_topics)` works.
        For any other source it is the row's position.
        """
        ids = self.reviews["review_id"] if self._ids is None else self._ids
        means = self.sentences.groupby(["review_id", "topic_id"])["polarity"].mean().unstack()
        table = means.reindex(index=ids, columns=self.topics["topic_id"].tolist())
        return table.rename_axis(columns=None).set_axis(ids.index)

    def figure(self, name: str) -> Chart:
        """Draw one of the report's figures. A notebook displays it, and it can be saved."""
        from reviewmine.report import figures

        return figures.draw(self.findings, name)

    def rename(self, topic_id: str, label: str) -> Self:
        """Give a topic or subtopic a label, in topics.toml and in every output."""
        return self._edit(lambda text: topic_labels.edited(text, topic_id, label=label))

    def merge(self, topic_id: str, *others: str | Iterable[str]) -> Self:
        """Fold topics or subtopics into `topic_id`, in topics.toml and in every output."""
        ids = [id for each in others for id in ([each] if isinstance(each, str) else each)]
        return self._edit(lambda text: topic_labels.edited(text, topic_id, merge=ids))

    def assign(self, texts: str | Iterable[str]) -> pd.DataFrame:
        """Split new texts and place them in these topics. Nothing is saved.

        Returns rows like `sentences`, unflagged, with each text's position as its `review_id`.
        """
        table = self._split([texts] if isinstance(texts, str) else list(texts))
        if table.empty:
            raise InputError("There is no sentence in these texts. Give at least one.")
        rows, distinct = pd.factorize(table["text"])
        models = self._edited.models
        sentences = models.sentences(distinct.tolist())
        scores, opinions = models.scores(sentences, rows, table["review_id"])
        homes = self._edited.place(opinions)[rows]
        return table.assign(topic_id=homes[:, 0], subtopic_id=homes[:, 1], **scores)

    def explain(self, text: str, figure: str | PathLike[str] | None = None) -> Explanation:
        """Return a text's topic probabilities and each word's part, and draw them in `figure`."""
        path = None if figure is None else Path(figure).expanduser()
        return explain(self._edited, text, path, lambda text: self._split([text])["text"].tolist())

    def find(
        self, text: str, out: str | PathLike[str] | None = None, *, words: bool = False
    ) -> Found:
        """Count the reviews that say `text`, and write their sentences to the CSV file `out`.

        They say it in its words or by meaning. With `words`, only words count and no model loads.
        """
        path = None if out is None else Path(out).expanduser()
        if path and self._folder:
            self._folder.check_not_ours(path)
        return search(self._edited, self.findings, text, path, words)

    def _split(self, texts: list[str]) -> pd.DataFrame:
        reviews = pd.DataFrame({"review_id": range(len(texts)), "title": "", "text": texts})
        reviews["text"] = reviews["text"].astype("str").fillna("")
        return split(reviews, self._settings)

    def _edit(self, change: Callable[[str], str]) -> Self:
        with self._folder.locked() if self._folder else nullcontext():
            if self._folder:
                state, edits = _saved(self._folder)
            else:
                state, edits = self._edited.state, topic_labels.parse(self.labels)
            done = _applied(state, edits, self._folder, self._settings, Progress(), change)
        self._edited, self.findings, self.labels = done._edited, done.findings, done.labels
        return self


def load(folder: str | PathLike[str], **settings: Any) -> Result:
    """Open a saved run, with its topics.toml applied. `settings` may give `model` and `device`."""
    opened = Folder(folder)
    opened.require_run()
    if opened.needs_finishing():
        with opened.locked():
            pass
    state, edits = _saved(opened)
    recalled = recall(state.about, Settings.gather(**settings))
    return _applied(state, edits, opened, recalled, Progress(), change=None)


def relabel(
    folder: str | PathLike[str], *, progress: Progress | None = None, **settings: Any
) -> Result:
    """Apply a folder's topics.toml, and rewrite its tables, figures and report."""
    opened = Folder(folder)
    opened.require_run()
    with opened.locked():
        state, edits = _saved(opened)
        recalled = recall(state.about, Settings.gather(**settings))
        return _applied(state, edits, opened, recalled, progress or Progress(), lambda text: text)


def _saved(folder: Folder) -> tuple[State, Edits | None]:
    folder.require_run()
    state = folder.state()
    assert state is not None
    return state, folder.edits()


def _applied(
    state: State,
    before: Edits | None,
    folder: Folder | None,
    settings: Settings,
    progress: Progress,
    change: Callable[[str], str] | None,
) -> Result:
    """Apply the labels. With a `change` to them, be it none at all, rewrite the folder."""
    name = str(folder.path / LABELS) if folder else LABELS
    with progress.stage("Applying labels"):
        models = Models.saved(state, settings, progress)
        if before:
            text = before.text
        else:
            text = topic_labels.first_file(entries(Edited(state, Edits({}), models).findings()))
        text = change(text) if change else text
        edited = Edited(state, topic_labels.parse(text, name), models)
        findings = edited.findings()
        edited.note_lost(findings, edited.changed(), progress)
        edited.note_surprises(findings, progress)
    if folder and change:
        with folder.changing() as draft:
            if len(models.embed.known) > len(state.vectors[models.name]):
                folder.draft_state(replace(state, vectors=models.vectors()))
            folder.draft_labels(text, made_from=before)
            exports.write(draft, state, findings, progress)
    return Result(edited, findings, text, folder, settings)
