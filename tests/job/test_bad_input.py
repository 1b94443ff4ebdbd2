"""Each bad input gets a result, or a message; earlier results stay whole either way."""

import errno
import itertools
import shutil

import pandas as pd
import pytest
from invented import WordEncoder, invented_reviews

import reviewmine
from reviewmine.cli import main
from reviewmine.errors import InputError, OutputError, SettingsError
from reviewmine.progress import Progress
from reviewmine.terminal import show_result


def files(folder):
    found = (path for path in folder.rglob("*") if path.is_file() and path.name != "lock")
    return {path.relative_to(folder): path.read_bytes() for path in found}


@pytest.fixture
def earlier(written, tmp_path):
    """A copy of a finished run, which the test must leave as it was."""
    yield shutil.copytree(written, tmp_path / "out")
    assert files(tmp_path / "out") == files(written)


def lines(texts):
    return "text\n" + "".join(f"{text}\n" for text in texts)


def mixed(words):
    return lines(" ".join(some) for some in itertools.permutations(words.split(), 3))


BAD_FILES = {
    "empty": ("", "no rows"),
    "header only": ("text,stars\n", "no rows"),
    "no text column": ("a,b\n1,2\n3,4\n", "--text-column"),
    "one review": (lines(["The lid broke. The cord is short."]), "At least 10.*have 2"),
    "all the same": (lines(["The lid broke."] * 50), "At least 10.*have 1"),
    "stop words": (mixed("the and of it is"), "more than stop words.*have 0"),
    "emoji": (mixed("😀 😡 👍 👎 🔥"), "At least 10.*have 0"),
    "marks": (mixed("... !! ?"), "text"),
}


@pytest.mark.parametrize("case", BAD_FILES)
def test_a_file_with_too_little_gets_its_cause(case, offline, earlier, tmp_path):
    content, message = BAD_FILES[case]
    (tmp_path / "bad.csv").write_text(content, encoding="utf-8")
    for out in (earlier, tmp_path / "new"):
        with pytest.raises(InputError, match=message):
            reviewmine.analyze(tmp_path / "bad.csv", out, replace=True, **offline)
    assert not (tmp_path / "new").exists()


def test_the_command_prints_the_cause_and_fails(tmp_path, capsys):
    assert main(["analyze", str(tmp_path / "gone.csv"), "-o", str(tmp_path / "out")]) == 1
    shown = capsys.readouterr()
    assert shown.out == ""
    assert shown.err.startswith(f"Error: Cannot read {tmp_path / 'gone.csv'}")


def test_ten_reviews_get_a_result_with_a_warning(offline, capsys):
    found = reviewmine.analyze(invented_reviews(10), **offline)
    show_result(found)
    assert "so few reviews" in capsys.readouterr().out
    assert found.topics["gain"].isna().all()
    assert len(found.topics) >= 1


def test_one_giant_sentence_gets_a_result(offline):
    text = " ".join(invented_reviews()["text"]).replace(".", "").lower()
    found = reviewmine.analyze(pd.DataFrame({"text": [text]}), **offline)
    assert " ".join(found.sentences["text"]) == text


def test_a_run_with_no_topics_still_has_its_report(offline, tmp_path, capsys):
    found = reviewmine.analyze(
        invented_reviews(), tmp_path, hdbscan={"min_cluster_size": 999}, **offline
    )
    show_result(found)
    assert "No topics were found" in capsys.readouterr().out
    assert "No topics were found" in (tmp_path / "report.html").read_text("utf-8")
    assert pd.read_csv(tmp_path / "topics.csv").empty
    assert found.review_topics.shape == (150, 0)


def test_a_language_with_no_word_splitter_gets_a_result_that_says_so(offline, tmp_path, capsys):
    parts = itertools.product(
        ["电池", "屏幕", "快递", "客服"], ["很好", "太差", "一般", "不错"], "啊呢吧"
    )
    reviews = pd.DataFrame({"text": ["{}，{}，{}。真的，就是这样。".format(*p) for p in parts]})
    settings = offline | {"sentiment": lambda texts: [0.5] * len(texts)}
    found = reviewmine.analyze(reviews, tmp_path, **settings)
    show_result(found)
    assert len(found.sentences) == 2 * len(reviews)
    assert "keywords are rough" in capsys.readouterr().out
    assert "keywords are rough" in (tmp_path / "report.html").read_text("utf-8")


def test_textblob_on_another_language_is_refused_before_embedding(offline):
    reviews = pd.DataFrame({"text": [f"Der Deckel ist nach {n} Tagen kaputt." for n in range(40)]})
    encoder = WordEncoder()
    with pytest.raises(SettingsError, match="only English"):
        reviewmine.analyze(reviews, **offline | {"model": encoder})
    assert not encoder.seen


@pytest.mark.parametrize(
    ("out", "message"),
    [(".", "no run"), ("report.html", "is a file"), ("report.html/out", "Cannot write")],
)
def test_an_unusable_folder_is_refused_and_left_alone(out, message, offline, tmp_path):
    (tmp_path / "report.html").write_text("mine")
    with pytest.raises(OutputError, match=message):
        reviewmine.analyze(invented_reviews(), tmp_path / out, **offline)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [
        ("report.html", "mine")
    ]


class FailingAt(Progress):
    def __init__(self, stage, error):
        super().__init__()
        self._stage, self._error = stage, error

    def stage(self, name):
        if name == self._stage:
            raise self._error
        return super().stage(name)


@pytest.mark.parametrize("stage", ["Embedding", "Ranking topics", "Drawing figures"])
def test_an_interrupted_run_leaves_the_earlier_one(stage, offline, earlier):
    progress = FailingAt(stage, KeyboardInterrupt())
    with pytest.raises(KeyboardInterrupt):
        reviewmine.analyze(
            invented_reviews(60), earlier, replace=True, progress=progress, **offline
        )


def test_a_full_disk_leaves_the_earlier_run(offline, earlier):
    progress = FailingAt("Writing the report", OSError(errno.ENOSPC, "No space left"))
    with pytest.raises(OutputError, match="No space left"):
        reviewmine.analyze(
            invented_reviews(60), earlier, replace=True, progress=progress, **offline
        )
