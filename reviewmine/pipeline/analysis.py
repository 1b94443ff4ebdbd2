"""The `analyze` job."""

from contextlib import nullcontext
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from reviewmine import topic_labels
from reviewmine.encoders import text_key
from reviewmine.errors import LabelsError
from reviewmine.ids import GENERAL_ID
from reviewmine.inputs import read_reviews, source_paths
from reviewmine.insights import Findings
from reviewmine.insights.sampling import mix_weights
from reviewmine.pipeline import exports, slow_half
from reviewmine.pipeline.carrying_over import Carry, from_file, from_run
from reviewmine.pipeline.fast_half import Edited, entries
from reviewmine.pipeline.models import Models
from reviewmine.pipeline.pooling import pool
from reviewmine.pipeline.remembering import recall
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
    asked = Settings(**given)
    folder = None if out is None else Folder(out)
    if folder:
        folder.check_usable(source_paths(source))
    with folder.locked() if folder else nullcontext():
        return _analyze(source, folder, asked, given, progress or Progress())


def _analyze(
    source: Any,
    folder: Folder | None,
    settings: Settings,
    given: dict[str, Any],
    progress: Progress,
) -> Result:
    with progress.stage("Reading reviews"):
        saved = folder.state(unless_damaged=settings.replace) if folder else None
        previous = None if settings.replace else saved
        shared = _shared_labels(settings, folder, previous)
        reviews, ids = _reviews(source, settings, previous, progress)
    refit = settings.refit or shared is not None
    if previous:
        settings = recall(previous.about["settings"], given, refit)
    if settings.star_mix:
        mix_weights(reviews["stars"], settings.star_mix)  # Refuses a mix now, not a minute later.

    def users_file() -> str | None:
        return folder.labels() if folder and previous and shared is None else shared

    edits = _parsed(users_file(), settings, folder, shared)
    if previous and shared is None:
        topic_labels.resolve(edits, previous.topics.parents())
        carry = from_run(previous, edits) if refit else Carry()
    else:
        carry = from_file(edits)
        topic_labels.resolve(edits, dict.fromkeys(edits.ids(), ""))
    if previous and not refit:
        state = slow_half.extend(previous, reviews, settings, progress, edits.ids())
    else:
        state = _with_carried(slow_half.mine(reviews, settings, progress, carry, saved), edits)
    if shared is not None or (previous and refit):
        key = text_key(shared) if shared is not None else previous and previous.about.get("labels")
        state = replace(state, about=state.about | {"labels": key})

    with progress.stage("Ranking topics"):
        before = users_file()  # The user may have saved it since.
        edits = _parsed(before, settings, folder, shared)
        edited = Edited(state, edits, Models.saved(state, settings, progress))
        findings = edited.findings()
        _note_unmatched(carry, state, findings, edited, progress)
        known = edits.ids() | (
            previous.topics.parents().keys() if previous and not shared else set()
        )
        text = _labels_text(before, shared, known, findings, progress)
    if folder:
        with folder.changing() as draft:
            folder.draft_state(replace(state, vectors=edited.models.vectors()))
            if previous and shared is None:
                if text != before:
                    folder.draft_labels(text, made_from=before)
            elif copy := folder.draft_fresh_labels(text):
                progress.note(f"The earlier {LABELS} is kept as {copy}.")
            exports.write(draft, state, findings, progress)
    return Result(edited, findings, text, folder, settings, ids)


def _reviews(
    source: Any, settings: Settings, previous: State | None, progress: Progress
) -> tuple[pd.DataFrame, pd.Series]:
    """Return all the reviews to analyse, and the id of each row of `source`."""
    read = read_reviews(source, settings)
    for note in read.notes:
        progress.note(note)
    if previous is None:
        return read.table.reset_index(drop=True), read.table["review_id"]
    pooled = pool(previous.reviews, read.table, settings.add)
    progress.note(pooled.note)
    return pooled.reviews, pooled.ids


def _shared_labels(settings: Settings, folder: Folder | None, previous: State | None) -> str | None:
    """Return the text of `--labels`, unless the run already follows it."""
    if settings.labels is None:
        return None
    path = Path(settings.labels).expanduser()
    try:
        with path.open("rb") as file:
            text = topic_labels.decode(file.read(topic_labels.MAX_BYTES + 1), str(path))
    except OSError as error:
        raise LabelsError(f"Cannot read {path}: {error.strerror}. Check --labels.") from error
    if folder and previous:
        is_own = path.resolve() == (folder.path / LABELS).resolve()
        if is_own or text_key(text) == previous.about.get("labels"):
            return None
    return text


def _parsed(
    text: str | None, settings: Settings, folder: Folder | None, shared: str | None
) -> Edits:
    name = folder.path / LABELS if folder and shared is None else settings.labels
    return topic_labels.parse(text or "", str(name))


def _with_carried(state: State, edits: Edits) -> State:
    """The user's own topics are defined by their file, and are not among those that were lost."""
    own = {GENERAL_ID, *(id for id, edit in edits.tables.items() if edit.new)}
    retired = [id for id in state.topics.retired if id not in own]
    return replace(state, topics=replace(state.topics, retired=retired))


def _note_unmatched(
    carry: Carry, state: State, findings: Findings, edited: Edited, progress: Progress
) -> None:
    lost = [each.id for each in carry.sought if each.id in state.topics.retired]
    if lost:
        named = ", ".join(f"{id} ({edited.label(id)})" for id in lost)
        progress.note(f"No match was found for: {named}. They stay in {LABELS}, with no sentences.")
    edited.note_empty_topics(findings, progress)


def _labels_text(
    before: str | None, shared: str | None, known: set[str], findings: Findings, progress: Progress
) -> str:
    """Return topics.toml: a new one, or the user's with the topics that they have not seen."""
    if before is None:
        return topic_labels.first_file(entries(findings))
    new = [entry for entry in entries(findings) if entry.id not in known]
    for entry in new:
        progress.note(f"New topic: {entry.label} ({entry.id}), in {entry.reviews:,} reviews.")
    return topic_labels.appended(topic_labels.without_figures(before) if shared else before, new)
