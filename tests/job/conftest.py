import os
import socket
import subprocess
import sys

import pytest
from invented import invented_reviews

import reviewmine


@pytest.fixture(scope="session")
def written(offline, tmp_path_factory):
    """The folder of a run on the invented reviews. Tests share it, so none may change it."""
    return reviewmine.analyze(invented_reviews(), tmp_path_factory.mktemp("out"), **offline).folder


@pytest.fixture
def reviews_csv(tmp_path):
    invented_reviews().to_csv(tmp_path / "reviews.csv", index=False)
    return tmp_path / "reviews.csv"


@pytest.fixture(scope="session")
def python():
    """Run Python in a process of its own. Keywords in capitals are environment variables."""

    def run(*arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE, **variables):
        command = [sys.executable, *map(str, arguments)]
        env = os.environ | {name: str(value) for name, value in variables.items()}
        return subprocess.run(command, stdout=stdout, stderr=stderr, env=env, encoding="utf-8")

    return run


@pytest.fixture(scope="session")
def no_hub():
    """The address of a hub that refuses every connection: a port of ours, not listened on."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}"
