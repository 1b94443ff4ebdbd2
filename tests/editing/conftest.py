import shutil

import pytest
from folders import STORED, blank_figures

import reviewmine
from reviewmine.report import figures


@pytest.fixture(autouse=True)
def undrawn(monkeypatch):
    """A test that is about the figures calls `undrawn.undo()`."""
    monkeypatch.setattr(figures, "write_figures", blank_figures)
    return monkeypatch


@pytest.fixture(scope="session")
def unedited(tmp_path_factory):
    """The stored run with no edits. Its ids, unlike a fresh fit's, never change."""
    folder = tmp_path_factory.mktemp("unedited")
    shutil.copy(STORED / "reviewmine.state", folder)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(figures, "write_figures", blank_figures)
        return reviewmine.relabel(folder)


@pytest.fixture
def out(unedited, tmp_path):
    """A copy of that run's folder, for one test to change."""
    return shutil.copytree(unedited.folder, tmp_path / "out")
