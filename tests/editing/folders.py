"""Edit a run's folder and look into it, as a user would."""

from pathlib import Path

import pandas as pd

import reviewmine
from reviewmine.progress import Progress
from reviewmine.report import figures

STORED = Path(__file__).parent / "format-1"
# The topics of the stored run, each with its subtopics.
IDS = {
    "cord-length": ["length", "cord-plug"],
    "lid-latch": ["lid-hinge", "lid-latch-is-terrible"],
    "whistle-pitch": ["whistle-volume", "pitch"],
    "spout-filter": ["filter", "spout-angle"],
    "handle-grip": ["grip", "handle-shape"],
}


class Notes(Progress):
    """Collects what the user is told."""

    text = ""

    def note(self, message):
        self.text += message + "\n"


def blank_figures(findings, folder, progress):
    """Takes the place of drawing, which is most of the time that a small run takes."""
    folder.mkdir()
    (folder / "ranking.svg").write_text(", ".join(findings.topics["label"]), encoding="utf-8")
    return {name: figures.Chart(name, name, why_not="Not drawn.") for name in figures.FIGURES}


def write_labels(folder, text):
    (folder / "topics.toml").write_bytes(text.encode())


def read_labels(folder):
    return (folder / "topics.toml").read_bytes().decode()


def relabelled(folder, text, **settings):
    write_labels(folder, text)
    return reviewmine.relabel(folder, **settings)


def table(folder, name):
    return pd.read_csv(folder / f"{name}.csv", keep_default_na=False, encoding="utf-8-sig")


def contents(folder):
    """Every file's bytes, but for run.json, which holds timings, and the hidden working files."""
    return {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file() and path.name != "run.json" and path.parent.name != ".reviewmine"
    }


def topics_saying(result, word):
    """The ids of the topics that hold the sentences with a word."""
    sentences = result.sentences
    return set(sentences["topic_id"][sentences["text"].str.contains(word)])
