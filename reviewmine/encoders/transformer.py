"""A sentence-transformers model, run by the fastest arithmetic that the machine has."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from reviewmine.encoders.base import AT_ONCE, Vectors, unit
from reviewmine.encoders.hub import full_name, load_model
from reviewmine.errors import ModelError, SettingsError
from reviewmine.progress import log

if TYPE_CHECKING:
    from sentence_transformers import SentenceTransformer

Forward = Callable[[list[str]], Vectors]

# Tokens in a batch, padding included. On a CPU a small batch stays in the processor's cache.
_CPU_TOKENS = 768
_GPU_TOKENS = 32_768
_GPU_TEXTS = 8192


class TransformerEncoder:
    """Embeds texts in batches of even length. The model is loaded when it is first needed."""

    def __init__(
        self,
        name: str,
        device: str | None = None,
        precision: str = "auto",
        announce: Callable[[str], None] = log.warning,
    ) -> None:
        self.name = full_name(name)
        self.precision = precision
        """As asked for, until the first text is encoded; then the one in use."""
        self._asked_device = device
        self._announce = announce

    @property
    def at_once(self) -> int:
        """How many texts to pass to `encode` at a time."""
        return AT_ONCE if self._device == "cpu" else _GPU_TEXTS

    def encode(self, texts: list[str]) -> Vectors:
        """Return a vector for each text. One that overruns the window is the mean of its parts."""
        forward = self._forward
        lengths = np.array([len(ids) for ids in self._token_ids(texts)])
        fits = lengths <= (self._model.max_seq_length or np.inf)
        rows: dict[int, Vectors] = {}
        waiting = np.flatnonzero(fits)[np.argsort(-lengths[fits], kind="stable")].tolist()
        while waiting:
            batch = waiting[: max(1, self._tokens // max(1, lengths[waiting[0]]))]
            with self._making_room(len(batch)):
                rows.update(zip(batch, forward([texts[i] for i in batch]), strict=True))
                del waiting[: len(batch)]
        for index in np.flatnonzero(~fits).tolist():
            rows[index] = unit(self.encode(_halves(texts[index]))).mean(axis=0)
        return np.array([rows[index] for index in range(len(texts))], dtype=np.float32)

    @contextmanager
    def _making_room(self, texts: int) -> Iterator[None]:
        """If the device runs out of memory for this many texts, halve the batches from now on."""
        import torch

        try:
            yield
        except torch.OutOfMemoryError as error:
            if texts <= 1:
                raise ModelError(
                    f"{self._device} has too little free memory for {self.name}. Close other "
                    "programs that use it, or pass --device cpu."
                ) from error
            self._tokens //= 2

    @cached_property
    def _tokens(self) -> int:
        return _CPU_TOKENS if self._device == "cpu" else _GPU_TOKENS

    def _token_ids(self, texts: list[str]) -> list[list[int]]:
        tokenizer = self._model.tokenizer
        if not callable(tokenizer):  # A static model has a bare tokenizer, and no window.
            return [encoding.ids for encoding in tokenizer.encode_batch(texts)]
        return tokenizer(texts, truncation=False, verbose=False)["input_ids"]

    @cached_property
    def _device(self) -> str:
        return _usable_device(self._asked_device)

    @cached_property
    def _model(self) -> SentenceTransformer:
        return load_model(self.name, self._announce)

    @cached_property
    def _forward(self) -> Forward:
        import torch

        is_our_choice = self.precision == "auto"
        if is_our_choice:
            self.precision = _fastest_precision(self._device)
        if self.precision == "int8" and self._device != "cpu":
            raise SettingsError("--precision int8 runs on the CPU only. Add --device cpu.")
        device, model = self._device, self._model
        if self.precision == "int8":
            from reviewmine.encoders.int8 import quantised

            try:
                return quantised(model, self._announce)
            except ModelError as error:
                if not is_our_choice:
                    raise
                self._announce(f"{error} Using fp32, which is slower.")
                self.precision = "fp32"
        types = {"fp32": torch.float32, "fp16": torch.float16, "bf16": torch.bfloat16}
        if device == "cpu":
            # If numba loaded the system's OpenMP before torch was imported, the fused attention
            # starts threads within threads, and is fifty times as slow.
            for module in model.modules():
                if set_attention := getattr(module, "set_attn_implementation", None):
                    set_attention("eager")
        with self._making_room(0):
            model.to(device, types[self.precision])
        return lambda texts: model.encode(texts, batch_size=len(texts), show_progress_bar=False)


def _usable_device(asked: str | None) -> str:
    import torch

    best = torch.accelerator.current_accelerator(check_available=True)
    offered = ["cpu", best.type] if best else ["cpu"]
    kind, colon, index = (asked or "cpu").partition(":")
    count = 1 if kind == "cpu" else torch.accelerator.device_count()
    if kind not in offered or (colon and index not in map(str, range(count))):
        raise SettingsError(
            f"torch offers no device {asked!r} here, only {' and '.join(offered)}. "
            "Leave --device out, or install a GPU build of torch."
        )
    return "cpu" if asked == "cpu:0" else asked or offered[-1]


def _fastest_precision(device: str) -> str:
    import torch

    if device != "cpu":
        return "fp16" if device.startswith("cuda") else "fp32"
    has = torch.cpu.get_capabilities()
    return "bf16" if has.get("avx512_bf16") or has.get("amx_bf16") else "int8"


def _halves(text: str) -> list[str]:
    middle = len(text) // 2
    space = text.rfind(" ", middle // 2 + 1, middle + 1)
    cut = middle if space < 0 else space
    return [text[:cut], text[cut:]]
