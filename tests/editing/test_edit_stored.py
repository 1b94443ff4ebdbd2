"""A run outlasts its folder's place, and the release that wrote it."""

import json
import shutil
import zipfile

import pandas as pd
import pytest
from folders import STORED, contents, table, topics_saying
from invented import WordEncoder, invented_reviews

import reviewmine
from reviewmine.errors import OutputError
from reviewmine.store import FORMAT


def change_state(folder, change):
    path = folder / "reviewmine.state"
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    described = json.loads(members["state.json"])
    change(described)
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in (members | {"state.json": json.dumps(described)}).items():
            archive.writestr(name, content)


def test_a_folder_of_format_1_relabels_and_takes_new_reviews(tmp_path):
    """`format-1/` is what users have on disk, so never make it again: add one for a new format.

    It was written by `analyze(invented_reviews(), model=WordEncoder(), catalogue=False,
    sentiment="textblob")`, with " Love it." added to every fifteenth review. Its topics.toml then
    got one edit of each kind, and was applied with `relabel`. The figures, the report,
    reviews.csv and subtopics.csv were left out.
    """
    folder = shutil.copytree(STORED, tmp_path / "out")
    reviewmine.relabel(folder)
    for name, columns in {
        "sentences": ["review_id", "text", "topic_id", "subtopic_id", "polarity"],
        "topics": ["topic_id", "label", "reviews", "praise", "complaints"],
    }.items():
        now, then = (table(each, name).sort_values(columns) for each in (folder, STORED))
        assert now[columns].values.tolist() == then[columns].values.tolist()
    month = invented_reviews(20, seed=1, prefix="N")
    result = reviewmine.analyze(month, folder, model=WordEncoder())
    assert topics_saying(result, "lid|length") == {"cord-length"}
    assert topics_saying(result, "plug") == {"plugs"}
    assert contents(folder)["topics.toml"] == contents(STORED)["topics.toml"]


def test_a_run_from_before_a_setting_existed_opens(out, unedited):
    change_state(out, lambda described: described["about"]["settings"].pop("keybert"))
    pd.testing.assert_frame_equal(reviewmine.relabel(out).topics, unedited.topics)


def test_a_zipped_and_moved_folder_relabels(out, tmp_path):
    before = contents(out)
    assert not any(str(tmp_path.parent).encode() in content for content in before.values())
    shutil.rmtree(out / ".reviewmine")  # Some programs leave hidden files out.
    archive = shutil.make_archive(str(tmp_path / "run"), "zip", out)
    shutil.rmtree(out)
    shutil.unpack_archive(archive, elsewhere := tmp_path / "else where" / "é")
    reviewmine.relabel(elsewhere)
    assert contents(elsewhere) == before


@pytest.mark.parametrize("where", ["run.json", "reviewmine.state"])
def test_a_newer_format_is_refused_even_with_replace(out, offline, where):
    if where == "run.json":
        (out / where).write_text(json.dumps({"format": FORMAT + 1, "reviewmine": "9.0"}))
    else:
        change_state(out, lambda described: described.update(format=FORMAT + 1))
    before = contents(out)
    for command in (
        reviewmine.load,
        reviewmine.relabel,
        lambda folder: reviewmine.analyze(invented_reviews(), folder, replace=True, **offline),
    ):
        with pytest.raises(OutputError, match=f"format version {FORMAT + 1}.*Upgrade reviewmine"):
            command(out)
    assert contents(out) == before


def test_a_damaged_run_is_refused_until_it_is_replaced(out, offline):
    state = out / "reviewmine.state"
    state.write_bytes(state.read_bytes()[:5000])
    with pytest.raises(OutputError, match=r"cannot be read.*--replace"):
        reviewmine.relabel(out)
    reviewmine.analyze(invented_reviews(60), out, replace=True, **offline)
    assert len(reviewmine.load(out).reviews) == 60


def test_a_folder_with_no_run_is_refused_and_not_made(tmp_path):
    with pytest.raises(OutputError, match="holds no run"):
        reviewmine.relabel(tmp_path / "typo")
    assert not (tmp_path / "typo").exists()
