"""Nothing is lost to a kill, a full disk or a second command."""

import multiprocessing
import shutil
import signal
from itertools import count

import pytest
from folders import Notes, contents, read_labels, relabelled, write_labels
from invented import invented_reviews

import reviewmine
from reviewmine.errors import OutputError
from reviewmine.store import Folder

harmed = pytest.importorskip("harmed", reason="needs POSIX signals and limits")

EDITS = "# Ours\n[topics.grip]\npromote = true\n"
THEIRS = {"notes.txt": b"Call the supplier", "figures/slide.png": b"Our own picture"}


@pytest.fixture(scope="module")
def processes():
    """Makes processes that start with the libraries imported."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(
        ["pytest", "textblob", "pyarrow.dataset", "pyarrow.parquet"]
        + [f"reviewmine.{it}" for it in ("pipeline.analysis", "report.page", "mining.segment")]
    )
    return context


@pytest.fixture
def used(out):
    """A folder with edits, and with files that the user put there."""
    relabelled(out, EDITS)
    for name, content in THEIRS.items():
        (out / name).write_bytes(content)
    return out


def exit_code(processes, target, *arguments):
    process = processes.Process(target=target, args=arguments)
    process.start()
    process.join()
    return process.exitcode


def settled(folder):
    """The files once the next command has started."""
    with Folder(folder).locked():
        return contents(folder)


@pytest.mark.parametrize("command", [harmed.rename, harmed.add, harmed.start_over])
def test_a_kill_at_any_step_leaves_the_old_run_or_the_new(used, tmp_path, processes, command):
    old, done = contents(used), shutil.copytree(used, tmp_path / "done")
    command(done)
    new, outcomes = contents(done), []
    assert THEIRS.items() <= new.items()
    for step in count(1):
        folder = shutil.copytree(used, tmp_path / str(step))
        if (code := exit_code(processes, harmed.killed, command, folder, step)) == 0:
            break
        assert code == -signal.SIGKILL
        for name, content in contents(folder).items():
            assert name.startswith(".") or content in (old.get(name), new.get(name))
        outcomes.append([old, new].index(settled(folder)))
    assert outcomes == sorted(outcomes)
    assert set(outcomes) == {0, 1}


@pytest.mark.parametrize("command", [harmed.rename, harmed.start_over])
def test_an_edit_saved_after_a_kill_survives(used, processes, command):
    assert exit_code(processes, harmed.killed, command, used, 2) == -signal.SIGKILL
    write_labels(used, text := EDITS + "# Saved later\n")
    reviewmine.relabel(used)
    kept = "topics.toml" if command is harmed.rename else "topics.2.toml.bak"
    assert contents(used)[kept] == text.encode()


@pytest.mark.parametrize(
    ("command", "size"), [(harmed.rename, 10), (harmed.rename, 15_000), (harmed.add, 50_000)]
)
def test_running_out_of_space_is_reported_and_changes_nothing(used, processes, command, size):
    before, errors = contents(used), processes.SimpleQueue()
    assert exit_code(processes, harmed.short_of_space, command, used, size, errors) == 0
    assert not errors.empty()
    assert "free space" in errors.get()
    assert contents(used) == before


def test_a_second_command_is_refused_while_the_first_works(used, offline):
    refused = []

    class Interrupting(Notes):
        def stage(self, name):
            for second in (reviewmine.relabel, harmed.add, harmed.rename):
                with pytest.raises(OutputError, match="Another reviewmine command"):
                    second(used)
            refused.append(name)
            return super().stage(name)

    before = contents(used)
    reviewmine.relabel(used, progress=Interrupting())
    assert "Writing the report" in refused
    assert contents(used) == before


def test_a_linked_file_stays_a_link(out, tmp_path):
    (out / "topics.toml").replace(tmp_path / "team.toml")
    (out / "topics.toml").symlink_to(tmp_path / "team.toml")
    harmed.rename(out)
    assert (out / "topics.toml").is_symlink()
    assert 'label = "Hood"' in (tmp_path / "team.toml").read_text(encoding="utf-8")


def test_a_folder_with_only_a_topics_toml_is_not_overwritten(tmp_path, offline):
    write_labels(tmp_path, EDITS)
    with pytest.raises(OutputError, match="apply it with --labels"):
        reviewmine.analyze(invented_reviews(), tmp_path, **offline)
    assert read_labels(tmp_path) == EDITS
