"""Texts to vectors: the protocol, the models that reviewmine knows, and their back ends."""

from reviewmine.encoders.base import (
    DEFAULT_MODEL,
    FAST_MODEL,
    MULTILINGUAL_MODEL,
    Embedder,
    Encoder,
    Vectors,
    text_key,
    unit,
)
from reviewmine.encoders.transformer import TransformerEncoder

__all__ = [
    "DEFAULT_MODEL",
    "FAST_MODEL",
    "MULTILINGUAL_MODEL",
    "Embedder",
    "Encoder",
    "TransformerEncoder",
    "Vectors",
    "text_key",
    "unit",
]
