"""Commands to run in a process of their own, which is killed or runs out of space."""

import os
import resource
import signal
import sys
from itertools import count
from pathlib import Path

from folders import blank_figures
from invented import WordEncoder, invented_reviews

import reviewmine
from reviewmine.report import figures
from reviewmine.store import Folder

_WATCHED = {"draft", "reviewmine.state", "sentences.csv", "topics.toml", "run.json", "ready"}


def rename(out):
    reviewmine.load(out).rename("lid-latch", "Hood")


def add(out):
    reviewmine.analyze(invented_reviews(10, seed=1, prefix="N"), out, model=WordEncoder())


def start_over(out):
    """What `--replace` does to topics.toml, without the wait for the clustering libraries."""
    with Folder(out).locked() as folder, folder.changing():
        folder.draft_fresh_labels("# Afresh\n")


def killed(command, out, step):
    """Send this process SIGKILL just before it moves or removes the `step`th of `_WATCHED`."""
    steps = count(1)

    def watch(event, arguments):
        is_step = event in ("os.rename", "os.rmdir") and Path(arguments[0]).name in _WATCHED
        if is_step and next(steps) == step:
            os.kill(os.getpid(), signal.SIGKILL)

    figures.write_figures = blank_figures
    sys.addaudithook(watch)
    command(out)


def short_of_space(command, out, size, errors):
    """Let no file grow beyond `size` bytes, and send back the error."""
    figures.write_figures = blank_figures
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))
    try:
        command(out)
    except reviewmine.ReviewmineError as error:
        errors.put(str(error))
