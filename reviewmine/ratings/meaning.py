"""Vectors of whole reviews, from the encoders that the main job uses."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cached_property
from typing import Any

import numpy as np

from reviewmine.encoders import Embedder, TransformerEncoder
from reviewmine.errors import ModelError
from reviewmine.progress import Progress


class Meaning:
    """Embeds each passage once. `encoder` is a model's name or folder, or an `Encoder`."""

    def __init__(
        self, encoder: Any, device: str | None, precision: str, progress: Progress
    ) -> None:
        self._own = None
        if isinstance(encoder, str):
            self._own = TransformerEncoder(encoder, device, precision, progress.announce)
        self.name = self._own.name if self._own else None
        self.device, self.progress = device, progress
        self._embed = Embedder(_Steady(self._own) if self._own else encoder)

    @property
    def precision(self) -> str:
        """The arithmetic in use."""
        return self._own.precision if self._own else "auto"

    def __call__(self, passages: list[str]) -> np.ndarray:
        with naming_the_option():
            return self._embed(passages, self.progress.advance if len(passages) > 1000 else None)

    def forget(self) -> None:
        """Free the vectors so far."""
        self._embed.known.clear()


def prefix(name: str) -> str:
    """Return what a model was trained to find before each text."""
    return "query: " if "e5-" in name.rpartition("/")[2] else ""


@contextmanager
def naming_the_option() -> Iterator[None]:
    """The encoders' messages speak of `--model`, which here is `--encoder`."""
    try:
        yield
    except ModelError as error:
        raise ModelError(str(error).replace("--model", "--encoder")) from error


class _Steady:
    """Keeps a review's vector free of its neighbours in the file.

    Int8 takes its scales from the whole batch. A review is long enough to run as fast alone, so
    in int8 each core takes one at a time.
    """

    def __init__(self, encoder: TransformerEncoder) -> None:
        self._encoder = encoder

    @cached_property
    def _cores(self) -> int:
        import torch

        cores = torch.get_num_threads()
        torch.set_num_threads(1)  # The int8 session keeps the number that it was made with.
        try:
            self._encoder.encode(["Ready"])
        finally:
            torch.set_num_threads(cores)
        return cores

    def encode(self, texts: list[str]) -> np.ndarray:
        cores, encoder = self._cores, self._encoder
        texts = [prefix(encoder.name) + text for text in texts]
        if encoder.precision != "int8":
            return encoder.encode(texts)
        with ThreadPoolExecutor(cores) as pool:
            return np.vstack(list(pool.map(encoder.encode, ([text] for text in texts))))
