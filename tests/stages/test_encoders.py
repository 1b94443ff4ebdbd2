"""The encoders. Most of these tests use a real model, which is downloaded if it is missing."""

import numpy as np
import pandas as pd
import pytest
import torch
from invented import WordEncoder

from reviewmine.encoders import FAST_MODEL, Embedder, TransformerEncoder, unit
from reviewmine.errors import ModelError, SettingsError


@pytest.fixture(scope="module")
def texts(request):
    example = request.config.rootpath / "examples" / "invented-espresso-machine.csv"
    return pd.read_csv(example)["text"].dropna().str[:120].head(48).tolist()


@pytest.fixture(scope="module")
def exact():
    return TransformerEncoder(FAST_MODEL, "cpu", "fp32")


def cosines(first, second):
    return (unit(first) * unit(second)).sum(axis=1)


def test_batches_keep_the_order_and_the_vectors_of_sentence_transformers(exact, texts):
    from sentence_transformers import SentenceTransformer

    ours = exact.encode(texts)
    stock = SentenceTransformer(FAST_MODEL, device="cpu", local_files_only=True).encode(texts)
    assert cosines(ours, stock).min() > 0.9999


@pytest.mark.parametrize("precision", ["bf16", "int8"])
def test_fast_arithmetic_stays_near_the_exact_vectors(
    precision, exact, texts, tmp_path, monkeypatch
):
    monkeypatch.setenv("REVIEWMINE_CACHE", str(tmp_path))
    said = []
    first, again = (
        TransformerEncoder(FAST_MODEL, "cpu", precision, said.append).encode(texts) for _ in "12"
    )
    assert 0.985 <= cosines(first, exact.encode(texts)).mean() < 0.9999999
    assert (first == again).all()
    conversions = [line for line in said if "Converting" in line]
    assert len(conversions) == len(list(tmp_path.iterdir())) == (precision == "int8")


def test_int8_gives_way_to_fp32_unless_it_was_asked_for(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("REVIEWMINE_CACHE", str(tmp_path / "file"))
    monkeypatch.setattr("torch.cpu.get_capabilities", dict)
    encoder = TransformerEncoder(FAST_MODEL, "cpu")
    assert encoder.encode(["Fine."]).shape == (1, 384)
    assert encoder.precision == "fp32"
    with pytest.raises(ModelError, match="REVIEWMINE_CACHE"):
        TransformerEncoder(FAST_MODEL, "cpu", "int8").encode(["Fine."])


def test_a_text_longer_than_the_window_is_not_cut(exact):
    start, ends = "The parcel came on time. " * 60, ["The battery died. ", "The soup was cold. "]
    whole = exact.encode([start + end * 60 for end in ends])
    likeness = unit(whole) @ unit(exact.encode(ends)).T
    assert likeness[0, 0] > likeness[1, 0] + 0.1
    assert likeness[1, 1] > likeness[0, 1] + 0.1


@pytest.mark.parametrize("device", ["abacus", "cuda:99", "cpu:x"])
def test_a_missing_device_is_refused(device):
    with pytest.raises(SettingsError, match="no device"):
        TransformerEncoder(FAST_MODEL, device).encode(["Fine."])


def test_a_folder_that_is_missing_or_holds_no_model_is_refused(tmp_path):
    with pytest.raises(ModelError, match="does not hold"):
        TransformerEncoder(str(tmp_path)).encode(["Fine."])
    with pytest.raises(ModelError, match="no folder"):
        TransformerEncoder(str(tmp_path / "gone")).encode(["Fine."])


def test_the_embedder_remembers():
    encoder = WordEncoder()
    embed = Embedder(encoder)
    first, second = embed(["lid", "cord", "lid"]), embed(["spout", "cord"])
    assert sorted(encoder.seen) == ["cord", "lid", "spout"]
    assert (first[0] == first[2]).all()
    assert (first[1] == second[1]).all()
    assert np.linalg.norm(first, axis=1) == pytest.approx(1, abs=1e-3)


@pytest.mark.parametrize("rows", [[[1, 2]], [1, 2], [[1], [1, 2]], [[np.nan], [1]], None])
def test_an_encoder_that_gives_no_vectors_is_refused(rows):
    encoder = WordEncoder()
    encoder.encode = lambda texts: rows
    with pytest.raises(ModelError, match="for each text"):
        Embedder(encoder)(["lid", "cord"])


def short_of_memory(encoder, most):
    """Make an encoder's device fail on more than `most` texts at once."""
    forward = encoder._forward

    def limited(texts):
        if len(texts) > most:
            raise torch.OutOfMemoryError
        return forward(texts)

    encoder._forward = limited
    return encoder


def test_batches_shrink_when_the_device_runs_out_of_memory(texts):
    encoder = TransformerEncoder(FAST_MODEL, "cpu", "fp32")
    whole = encoder.encode(texts)
    assert short_of_memory(encoder, 2).encode(texts) == pytest.approx(whole, abs=1e-4)
    with pytest.raises(ModelError, match="too little free memory"):
        short_of_memory(encoder, 0).encode(texts)
