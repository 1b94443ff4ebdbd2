"""The whole job on real models, which are downloaded if they are missing."""

import json

import pandas as pd
import pytest

import reviewmine
from reviewmine.encoders import FAST_MODEL

WATCHED = """
import sys
def watch(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo", "socket.sendto"):
        print("NETWORK", event, arguments, file=sys.__stderr__)
sys.addaudithook(watch)
from reviewmine.cli import main
sys.exit(main())
"""


@pytest.fixture(scope="module")
def example(request, tmp_path_factory):
    """The start of the bundled example."""
    whole = request.config.rootpath / "examples" / "invented-espresso-machine.csv"
    path = tmp_path_factory.mktemp("example") / "reviews.csv"
    pd.read_csv(whole, nrows=60).to_csv(path, index=False)
    return path


@pytest.fixture(scope="module")
def from_python(example, tmp_path_factory):
    return reviewmine.analyze(example, tmp_path_factory.mktemp("python"), fast=True)


@pytest.fixture(scope="module")
def from_command(from_python, example, python, no_hub, tmp_path_factory):
    """The same run again, with the model now on disk, and with sets in another order."""
    out = tmp_path_factory.mktemp("command")
    arguments = ("analyze", example, "-o", out, "--fast")
    process = python("-c", WATCHED, *arguments, HF_ENDPOINT=no_hub, PYTHONHASHSEED=4321)
    assert process.returncode == 0, process.stderr
    return process, out


def test_the_command_prints_results_apart_from_progress(from_command, from_python):
    process, out = from_command
    strengths, weaknesses = process.stdout.split("Weaknesses")
    assert len(from_python.strengths) + len(from_python.weaknesses) > 0
    assert all(label in strengths for label in from_python.strengths["label"])
    assert all(label in weaknesses for label in from_python.weaknesses["label"])
    assert str(out / "report.html") in weaknesses
    assert "Embedding" in process.stderr
    assert "Embedding" not in process.stdout
    assert "Warning" not in process.stderr


def test_a_model_on_disk_needs_no_network(from_command):
    assert "NETWORK" not in from_command[0].stderr


def test_the_same_input_and_seed_give_the_same_files(from_command, from_python):
    def contents(folder):
        files = {p.relative_to(folder).as_posix(): p for p in folder.rglob("*.*") if p.is_file()}
        run = json.loads(files.pop("run.json").read_text()) | {"seconds": None}
        return run, {name: hash(path.read_bytes()) for name, path in files.items()}

    ours = contents(from_python.folder)
    assert ours == contents(from_command[1])
    assert {"report.html", "topics.toml", "figures/ranking.png"} <= ours[1].keys()


def test_a_model_with_no_heads_borrows_those_of_a_small_one(example, from_python):
    found = reviewmine.analyze(pd.read_csv(example).head(12), model="all-MiniLM-L12-v2")
    model = found.run["model"]
    assert (model["name"], model["heads"]) == (
        "sentence-transformers/all-MiniLM-L12-v2",
        FAST_MODEL,
    )
    count = len(found.sentences)
    same = from_python.sentences.head(count)
    assert (found.sentences["polarity"] - same["polarity"]).abs().mean() < 0.06
    assert (found.vectors * from_python.vectors[:count]).sum(axis=1).mean() < 0.9


def test_textblob_takes_the_place_of_the_head(result, from_python):
    def gap(sentences):
        return (sentences["polarity"] - sentences["textblob_polarity"]).abs().mean()

    assert gap(result.sentences) < 1e-3
    assert gap(from_python.sentences) > 0.2
