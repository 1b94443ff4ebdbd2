"""Convert a model to 8-bit ONNX, for processors without bfloat16, and keep it in the cache.

Plain dynamic quantisation ruins mpnet (cosine 0.85), because a few activations are a hundred
times the rest. Two rescalings that change nothing in exact arithmetic bring it above 0.99:
the feed-forward outputs are scaled token by token, and the other layers channel by channel.
"""

import copy
import hashlib
import logging
import os
import tempfile
import warnings
from collections.abc import Callable
from pathlib import Path

import numpy as np
import onnxruntime
import torch
from platformdirs import user_cache_path
from sentence_transformers import SentenceTransformer

from reviewmine.encoders.base import Vectors, unit
from reviewmine.errors import ModelError

MIN_COSINE = 0.985
_RECIPE = 1  # Part of the cached file's name: raise it when the conversion changes.

_CALIBRATION = [
    "Great",
    "I love it.",
    "The battery died after two weeks, and nobody answered my emails!",
    "setup took 45 minutes because the app kept losing the wi-fi",
    "Comfortable, light and well made; worth every penny at $29.99",
    "We stayed three nights in May and the staff could not have been kinder.",
    "DO NOT BUY",
    "It runs a size small, so order up if you want to wear thick socks with it in the winter.",
    "Would not recommend :(",
    "Die Lieferung war schnell, aber der Ton ist zu leise.",
    "The plot drags in the middle although the ending makes up for it",
    "No issues so far with my phone, tablet or camera.",
]
_CHECK = [
    "Terrible value",
    "The zip broke on the first trip.",
    "Support sent a replacement within a week, no questions asked, and it has worked ever since.",
    "tastes a bit too sweet for me",
    "I bought this for my father's birthday.",
    "Bright screen, but the speakers are tinny!",
]


def quantised(
    model: SentenceTransformer, announce: Callable[[str], None]
) -> Callable[[list[str]], Vectors]:
    """Return the model's forward pass in int8, converting it on first use.

    Raises `ModelError` if the model cannot be converted, or its vectors would stray.
    """
    cache = Path(os.environ.get("REVIEWMINE_CACHE") or user_cache_path("reviewmine")).expanduser()
    path = cache / f"{_fingerprint(model)}-int8-{_RECIPE}.onnx"
    try:
        if not path.exists():
            announce(f"Converting the model for this processor, into {cache}. This happens once.")
            _convert(model, path)
        session = onnxruntime.InferenceSession(path, _options(), ["CPUExecutionProvider"])
    except Exception as error:  # Any architecture may come here, and exporters raise anything.
        cause = str(error).partition("\n")[0].rstrip(".")
        raise ModelError(
            f"The int8 model {path} could not be made or loaded ({cause}). Delete it if it "
            "exists, set REVIEWMINE_CACHE to a folder you may write to, or pass --precision fp32."
        ) from error

    def forward(texts: list[str]) -> Vectors:
        tokens = model.tokenizer(texts, padding=True, return_tensors="np")
        return session.run(None, {put.name: tokens[put.name] for put in session.get_inputs()})[0]

    exact = model.encode(_CHECK, show_progress_bar=False)
    cosine = float(np.mean(np.sum(unit(forward(_CHECK)) * unit(exact), axis=1)))
    if not cosine >= MIN_COSINE:
        raise ModelError(
            f"In int8 this model's vectors have a cosine of only {cosine:.3f} to the exact ones. "
            "Pass --precision fp32."
        )
    return forward


def _options() -> onnxruntime.SessionOptions:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = torch.get_num_threads()
    return options


def _fingerprint(model: SentenceTransformer) -> str:
    """Name the model by its structure and a sample of each weight, so a retrained one differs."""
    digest = hashlib.blake2b(repr(model).encode(), digest_size=8)
    for weights in model.parameters():
        digest.update(weights.detach().flatten()[:64].float().numpy().tobytes())
    return digest.hexdigest()


class _Rescaled(torch.nn.Module):
    """A linear layer whose input is brought to an even range before it is quantised."""

    def __init__(self, layer: torch.nn.Linear, peaks: torch.Tensor) -> None:
        super().__init__()
        self.by_token = layer.in_features > layer.out_features
        scale = (peaks / peaks.median()).clamp(min=1).sqrt()
        weight = layer.weight.detach() if self.by_token else layer.weight.detach() * scale
        self.weight = torch.nn.Buffer(weight.T.contiguous())
        self.shrink = torch.nn.Buffer(1 / scale)
        self.bias = layer.bias

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        if self.by_token:
            peak = inputs.abs().amax(-1, keepdim=True) + 1e-6
            outputs = (inputs / peak) @ self.weight * peak
        else:
            outputs = (inputs * self.shrink) @ self.weight
        return outputs if self.bias is None else outputs + self.bias


class _Pooled(torch.nn.Module):
    """The whole model, pooling included, with plain tensors in and out."""

    def __init__(self, model: SentenceTransformer) -> None:
        super().__init__()
        self.model = model

    def forward(self, ids: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        return self.model({"input_ids": ids, "attention_mask": mask})["sentence_embedding"]


def _rescaled(model: SentenceTransformer) -> SentenceTransformer:
    model = copy.deepcopy(model).float()
    peaks: dict[torch.nn.Module, torch.Tensor] = {}

    def record(layer: torch.nn.Module, inputs: tuple[torch.Tensor, ...]) -> None:
        peaks[layer] = inputs[0].abs().flatten(0, -2).amax(0)

    layers = {n: m for n, m in model.named_modules() if isinstance(m, torch.nn.Linear)}
    for layer in layers.values():
        layer.register_forward_pre_hook(record)
    with torch.no_grad():
        _Pooled(model).eval()(*_tensors(model))
    for name, layer in layers.items():
        if layer in peaks:
            model.set_submodule(name, _Rescaled(layer, peaks[layer]))
    return model


def _tensors(model: SentenceTransformer) -> tuple[torch.Tensor, torch.Tensor]:
    tokens = model.tokenizer(_CALIBRATION, padding=True, return_tensors="pt")
    return tokens["input_ids"], tokens["attention_mask"]


def _convert(model: SentenceTransformer, path: Path) -> None:
    """Work in a private folder and rename, so a kill or a second process leaves no broken file."""
    from onnxruntime.quantization import quantize_dynamic

    names = ["input_ids", "attention_mask"]
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent) as folder, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        exact, small = Path(folder, "fp32.onnx"), Path(folder, "int8.onnx")
        torch.onnx.export(
            _Pooled(_rescaled(model)).eval(),
            _tensors(model),
            str(exact),
            input_names=names,
            dynamic_axes={name: {0: "batch", 1: "tokens"} for name in names},
            dynamo=False,
        )
        # The quantiser gives advice through the root logger, and would add a handler to it.
        silence = logging.NullHandler()
        logging.root.addHandler(silence)
        try:
            # Seven-bit weights cannot overflow AVX2's 16-bit sums.
            quantize_dynamic(
                exact, small, op_types_to_quantize=["MatMul"], per_channel=True, reduce_range=True
            )
        finally:
            logging.root.removeHandler(silence)
        small.replace(path)
