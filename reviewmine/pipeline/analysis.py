"""The `analyze` job: a first run, reviews added to a run, a refit, or a fit to shared labels."""

from contextlib import nullcontext
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from reviewmine import topic_labels
from reviewmine.encoders import text_key
from reviewmine.errors import LabelsError
from reviewmine.inputs import read_reviews, source_paths
from reviewmine.insights.sampling import mix_weights
from reviewmine.pipeline import carrying_over, exports, slow_half
from reviewmine.pipeline.carrying_over import Carry
from reviewmine.pipeline.fast_half import Edited, entries
from reviewmine.pipeline.models import Models
from reviewmine.pipeline.pooling import pool
from reviewmine.pipeline.questions import checked, with_segments
from reviewmine.pipeline.remembering import is_another_by, recall, unrepeated
from reviewmine.pipeline.result import Result
from reviewmine.progress import Progress
from reviewmine.settings import Settings
from reviewmine.store import LABELS, Folder, State
from reviewmine.topic_labels import Edits


def analyze(
    source: Any,
    out: str | PathLike[str] | None = None,
    *,
    config: str | PathLike[str] | None = None,
    progress: Progress | None = None,
    **settings: Any,
) -> Result:
    """Find the strengths and weaknesses in reviews, and write them to the folder `out` if given.

    `source` is a path, a list of paths, or a pandas or Polars frame. `settings` are those of
    `Settings`, and override the TOML file `config`. If `out` holds a run, the reviews are added
    to it. Raises `ReviewmineError` for a fault in the input or the settings.
    """
    given = Settings.gather(config, **settings)
    asked, progress = Settings(**given), progress or Progress()
    folder = None if out is None else Folder(out)
    if folder:
        folder.check_usable(source_paths(source), asked.labels)
    with folder.locked() if folder else nullcontext():
        saved = folder.state(unless_damaged=asked.replace) if folder else None
        if folder is None or saved is None or asked.replace:
            return _start(_Job(source, folder, asked, progress), saved)
        recalled = recall(saved.about, given, asked.refit)
        return _continue(_Job(source, folder, recalled, progress, saved), folder, saved, given)


def _start(job: _Job, replaced: State | None) -> Result:
    """A first run, or one that starts the folder over."""
    shared = _shared_labels(job.settings)
    if shared:
        return _follow(job, shared, None, replaced)
    return job.finish(job.mine(Carry(), replaced), None, seen=set(), starts_file=True)


def _continue(job: _Job, folder: Folder, previous: State, given: dict[str, Any]) -> Result:
    """Add reviews to the folder's run, keeping its topics unless told otherwise."""
    if job.settings.refit and (settings := unrepeated(previous.about, given)):
        job.progress.note(f"Back at their defaults, as they were not given again: {settings}.")
    shared = _shared_labels(job.settings)
    if shared and not _is_followed(shared, folder, previous):
        return _follow(job, shared, previous, previous)

    edits = folder.edits() or Edits({})
    topic_labels.resolve(edits, previous.topics.parents())  # Refuses a mistake before the wait.
    if job.settings.refit:
        carry = carrying_over.from_run(previous, edits)
        state = carrying_over.with_earlier_subtopics(job.mine(carry, previous), previous, carry)
        state = _remembering(state, previous.about.get("labels"))
    else:
        carry = carrying_over.waiting(previous, edits)
        state = slow_half.extend(previous, job.reviews, job.settings, job.progress, carry)
    lost = set(state.topics.retired) - set(previous.topics.retired)
    # The file is read again, since the user may have saved it in the meantime.
    return job.finish(state, folder.edits(), set(previous.topics.parents()), lost=lost)


def _follow(job: _Job, shared: Edits, previous: State | None, lender: State | None) -> Result:
    """Find the topics of a file from elsewhere, which then becomes the folder's own."""
    topic_labels.resolve(shared, dict.fromkeys(shared.ids(), ""))
    carry = carrying_over.from_file(shared, previous)
    state = _remembering(job.mine(carry, lender), text_key(shared.text))
    if previous:
        state = carrying_over.with_earlier_subtopics(state, previous, carry)
    seen = set(previous.topics.parents()) if previous else set()
    return job.finish(state, shared, seen, lost=set(state.topics.retired), starts_file=True)


class _Job:
    """What the cases share. Making one reads the reviews, and pools them with the `previous`."""

    def __init__(
        self,
        source: Any,
        folder: Folder | None,
        settings: Settings,
        progress: Progress,
        previous: State | None = None,
    ) -> None:
        self.folder, self.progress = folder, progress
        with progress.stage("Reading reviews"):
            self.reviews, self.ids = _reviews(source, settings, previous, progress)
        self.settings = checked(settings, self.reviews)
        if settings.star_mix:  # Refuses a mix now, not a minute later.
            mix_weights(self.reviews["stars"], settings.star_mix)

    def mine(self, carry: Carry, lender: State | None) -> State:
        """Find topics afresh."""
        return slow_half.mine(self.reviews, self.settings, self.progress, carry, lender)

    def finish(
        self,
        state: State,
        edits: Edits | None,
        seen: set[str],
        lost: set[str] | None = None,
        starts_file: bool = False,
    ) -> Result:
        """Apply the edits, tell the user of topics that are not `seen` or are `lost`, and write."""
        folder, progress = self.folder, self.progress
        with progress.stage("Ranking topics"):
            edited = Edited(state, edits or Edits({}), Models.saved(state, self.settings, progress))
            findings = edited.findings()
            edited.note_lost(findings, lost or set(), progress)
            edited.note_surprises(findings, progress)
            listed = entries(findings)
            unlisted = [it for it in listed if not (edits and it.id in edits.ids())]
            new = [it for it in unlisted if it.id not in seen]
            if edits is None:
                text = topic_labels.first_file(listed)
            elif starts_file:
                text = topic_labels.appended(topic_labels.without_figures(edits.text), unlisted)
            else:  # A table that the user deleted stays deleted.
                text = topic_labels.appended(edits.text, new)
            for it in new if seen or edits else []:
                progress.note(f"New topic: {it.label} ({it.id}), in {it.reviews:,} reviews.")
        if folder:
            with folder.changing() as draft:
                folder.draft_state(replace(state, vectors=edited.models.vectors()))
                copy = folder.draft_fresh_labels(text) if starts_file else None
                if not starts_file:
                    folder.draft_labels(text, made_from=edits)
                exports.write(draft, state, findings, progress)
            if copy:
                progress.note(f"The earlier {LABELS} is kept as {copy}.")
        return Result(edited, findings, text, folder, self.settings, self.ids)


def _reviews(
    source: Any, settings: Settings, previous: State | None, progress: Progress
) -> tuple[pd.DataFrame, pd.Series]:
    """Return all the reviews to analyse, and the id of each row of `source`."""
    read = read_reviews(source, settings, settings.by)
    for note in read.notes:
        progress.note(note)
    if previous is None:
        reviews, ids, is_new = read.table.reset_index(drop=True), read.table["review_id"], True
    else:
        is_new = is_another_by(previous.about, settings.by)
        stored = previous.reviews.assign(segment="") if is_new else previous.reviews
        pooled = pool(stored, read.table, settings.add)
        progress.note(pooled.note)
        reviews, ids = pooled.reviews, pooled.ids
    return with_segments(reviews, read, settings.by, is_new, progress), ids


def _shared_labels(settings: Settings) -> Edits | None:
    if settings.labels is None:
        return None
    path = Path(settings.labels).expanduser()
    try:
        return topic_labels.read(path)
    except OSError as error:
        raise LabelsError(f"Cannot read {path}: {error.strerror}. Check --labels.") from error


def _is_followed(shared: Edits, folder: Folder, previous: State) -> bool:
    """Whether `--labels` names the folder's own file, or one that the run was fitted to."""
    is_own = Path(shared.name).resolve() == (folder.path / LABELS).resolve()
    return is_own or text_key(shared.text) == previous.about.get("labels")


def _remembering(state: State, labels_key: str | None) -> State:
    return replace(state, about=state.about | {"labels": labels_key})
