"""The command as a process: its imports, signals and streams."""

import ctypes
import os
import signal
import sys
import time

import pytest

import reviewmine
from reviewmine.cli import main

MODEL_LIBRARIES = {"torch", "transformers", "sentence_transformers", "bertopic", "umap", "numba"}
LARGE = MODEL_LIBRARIES | {"numpy", "pandas", "matplotlib", "nltk", "sklearn", "rich"}


def imported(process):
    lines = process.stderr.splitlines()
    return {line.rpartition("|")[2].strip() for line in lines if line.startswith("import time")}


@pytest.mark.parametrize(
    "arguments",
    [
        ("-c", "import reviewmine"),
        ("-m", "reviewmine", "--help"),
        ("-m", "reviewmine", "analyze", "-h"),
    ],
)
def test_importing_and_help_load_no_large_library(python, arguments):
    process = python("-X", "importtime", *arguments)
    assert process.returncode == 0
    assert "reviewmine" in imported(process)
    assert not imported(process) & LARGE


def test_no_network_and_no_model_fails_before_loading_libraries(python, no_hub, reviews_csv):
    out, empty = reviews_csv.with_name("out"), reviews_csv.with_name("hub")
    process = python(
        *("-X", "importtime", "-m", "reviewmine", "analyze", reviews_csv, "-o", out),
        HF_ENDPOINT=no_hub,
        HF_HOME=empty,
        HF_HUB_CACHE=empty,
        SENTENCE_TRANSFORMERS_HOME=empty,
    )
    assert process.returncode == 1
    assert "all-mpnet-base-v2 is not on this machine and could not be downloaded" in process.stderr
    assert "Traceback" not in process.stderr
    assert not imported(process) & MODEL_LIBRARIES
    assert not out.exists()


def test_telemetry_is_off_before_the_libraries_that_send_it_are_imported(python, monkeypatch):
    names = ["HF_HUB_DISABLE_TELEMETRY", "ORT_DISABLE_TELEMETRY"]
    for name in names:
        monkeypatch.delenv(name, raising=False)
    script = f"import os, reviewmine.encoders; print(*map(os.getenv, {names}))"
    process = python("-X", "importtime", "-c", script)
    assert process.stdout == "1 1\n"
    assert not imported(process) & {"huggingface_hub", "onnxruntime"}


def ctrl_c():
    signal.raise_signal(signal.SIGINT)


def ctrl_c_in_an_import():
    try:
        ctrl_c()
    except KeyboardInterrupt:
        raise ImportError("initialization failed") from None


def ctrl_c_in_a_callback():
    ctypes.CFUNCTYPE(None)(ctrl_c)()
    for _ in range(3000):
        time.sleep(0.01)
    pytest.fail("The job carried on.")


@pytest.mark.parametrize("job", [ctrl_c, ctrl_c_in_an_import, ctrl_c_in_a_callback])
def test_ctrl_c_stops_quietly_wherever_it_lands(job, monkeypatch, capsys, request):
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)  # Off in background jobs.
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, earlier))
    monkeypatch.setattr(sys, "unraisablehook", sys.__unraisablehook__)
    monkeypatch.setattr(reviewmine, "analyze", lambda *_, **__: job())
    assert main(["analyze", "reviews.csv", "-o", "out"]) == 130
    assert capsys.readouterr().err.startswith("Interrupted.")


def test_the_job_is_done_though_nobody_reads_its_output(python, reviews_csv):
    reader, writer = os.pipe()
    os.close(reader)
    out = reviews_csv.with_name("out.csv")
    command = ("-m", "reviewmine", "convert", reviews_csv, "-o", out)
    process = python(*command, stdout=writer, stderr=writer)
    os.close(writer)
    assert process.returncode == 0
    assert out.exists()


def test_a_terminal_that_is_not_utf8(python, reviews_csv):
    out = reviews_csv.with_name("评论.csv")
    process = python(
        "-m", "reviewmine", "convert", reviews_csv, "-o", out, PYTHONIOENCODING="ascii"
    )
    assert process.returncode == 0
    assert process.stdout.endswith("??.csv\n")
