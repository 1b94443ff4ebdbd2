import json

import pytest

from reviewmine.errors import ModelError, OutputError
from reviewmine.store.model_folder import ModelFolder


def saved(path, name="weights.txt", kind="ratings", version=1):
    folder = ModelFolder(path, kind, version)
    with folder.saving() as draft:
        (draft.path / name).write_text("1 2 3")
        (draft.path / "report.html").write_text("<p>")
        draft.about["name"] = name
    return folder


def test_a_new_model_replaces_the_old_and_keeps_the_users_files(tmp_path):
    saved(tmp_path / "m", "old.txt")
    (tmp_path / "m/notes.txt").write_text("mine")
    folder = saved(tmp_path / "m", "new.txt")
    (tmp_path / "m/report.html").unlink()
    with folder.loading() as about:
        assert about == {"name": "new.txt"}
    assert {p.name for p in tmp_path.rglob("*")} == {"m", "model.json", "new.txt", "notes.txt"}


def test_a_failed_save_leaves_the_earlier_model(tmp_path):
    folder = saved(tmp_path / "m")
    with pytest.raises(KeyboardInterrupt), folder.saving() as draft:
        (draft.path / "weights.txt").write_text("half")
        raise KeyboardInterrupt
    assert (tmp_path / "m/weights.txt").read_text() == "1 2 3"
    assert [path.name for path in tmp_path.iterdir()] == ["m"]


def test_nothing_else_is_overwritten(tmp_path):
    folder = saved(tmp_path / "m")
    with pytest.raises(OutputError, match="holds the input"):
        folder.check_usable([tmp_path / "m/reviews.csv"])
    with pytest.raises(OutputError, match="not empty"):
        saved(tmp_path)
    with pytest.raises(OutputError, match="not empty"):
        saved(tmp_path / "m", kind="recommend")
    with pytest.raises(OutputError, match="is a file"):
        saved(tmp_path / "m/weights.txt/m")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("model.json", None, "no model"),
        ("model.json", "{", "damaged"),
        ("model.json", json.dumps({"kind": "ratings", "format": 2}), "newer"),
        ("model.json", json.dumps({"kind": "recommend"}), "reviewmine recommend"),
        ("weights.txt", "1 2 4", "weights.txt has changed"),
        ("weights.txt", None, "damaged"),
    ],
)
def test_a_model_that_cannot_be_loaded_says_why(tmp_path, name, content, message):
    folder = saved(tmp_path / "m")
    (folder.path / name).write_text(content) if content else (folder.path / name).unlink()
    with pytest.raises(ModelError, match=message), folder.loading():
        pass
