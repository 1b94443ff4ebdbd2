"""What is asked of an encoder, and a wrapper that embeds each distinct text once."""

import hashlib
from collections.abc import Callable, Sequence
from itertools import batched
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from reviewmine.errors import ModelError

Vectors = NDArray[np.floating[Any]]

DEFAULT_MODEL = "sentence-transformers/all-mpnet-base-v2"
FAST_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

AT_ONCE = 512


class Encoder(Protocol):
    """Anything that turns a list of texts into a row of numbers for each."""

    def encode(self, texts: list[str], /) -> Any: ...


def unit(vectors: Vectors) -> Vectors:
    """Scale vectors to length 1, leaving zero vectors as they are."""
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)


def text_key(text: str) -> str:
    """The key under which a text's vector is stored."""
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=12).hexdigest()


class Embedder:
    """Gives unit vectors for texts, and remembers them.

    Vectors are rounded to half precision at once, so stored ones equal fresh ones.
    """

    def __init__(self, encoder: Encoder) -> None:
        self.encoder = encoder
        self.known: dict[str, Vectors] = {}

    def __call__(
        self, texts: Sequence[str], advance: Callable[[int, int], None] | None = None
    ) -> Vectors:
        """Return a row for each text; `advance` hears how many characters are done, of how many."""
        keys = [text_key(text) for text in texts]
        missing = {
            key: text for key, text in zip(keys, texts, strict=True) if key not in self.known
        }
        order = sorted(missing, key=lambda key: (-len(missing[key]), key))
        done, total = 0, sum(map(len, missing.values()))
        size = getattr(self.encoder, "at_once", AT_ONCE) if order else 1
        for batch in batched(order, size, strict=False):
            self.known.update(zip(batch, self._encode([missing[k] for k in batch]), strict=True))
            done += sum(len(missing[key]) for key in batch)
            if advance:
                advance(done, total)
        return np.array([self.known[key] for key in keys], dtype=np.float32)

    def _encode(self, texts: list[str]) -> Vectors:
        rows = self.encoder.encode(texts)
        try:
            vectors = np.asarray(rows, dtype=np.float32)
        except (TypeError, ValueError) as error:
            raise ModelError(
                f"The encoder must give an array with one row of numbers for each text: {error}"
            ) from error
        if vectors.ndim != 2 or len(vectors) != len(texts) or not np.isfinite(vectors).all():
            raise ModelError(
                f"The encoder must give one row of finite numbers for each text, but gave shape "
                f"{vectors.shape} for {len(texts)} texts, or a value that is not finite. "
                "Try another model, or --precision fp32."
            )
        return unit(vectors).astype(np.float16)
