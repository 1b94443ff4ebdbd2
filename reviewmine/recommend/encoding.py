"""The encoder that reads the items' details."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from reviewmine.encoders import FAST_MODEL, MULTILINGUAL_MODEL, Embedder, TransformerEncoder
from reviewmine.errors import ModelError
from reviewmine.mining.language import main_language
from reviewmine.progress import Progress
from reviewmine.recommend.arrays import Array

MOST_ENCODED = 25_000


def default_encoder(texts: Sequence[str], progress: Progress) -> str:
    """Return a small model for the texts' language, or `none` if they are too many."""
    if len(texts) > MOST_ENCODED:
        progress.note(
            f"With over {MOST_ENCODED:,} described items, details are compared by their words. "
            "To compare them by meaning too, which is slow, pass --encoder all-MiniLM-L6-v2."
        )
        return "none"
    # Brands and model numbers are in no language, so only a known one, or another script, counts.
    language = main_language(texts)
    is_latin = sum(text.isascii() for text in texts) > len(texts) / 2
    return (
        FAST_MODEL if language == "en" or (language == "other" and is_latin) else MULTILINGUAL_MODEL
    )


def encode(texts: Sequence[str], encoder: Any, device: str | None, progress: Progress) -> Array:
    """Return a vector for each text. `encoder` is a model's name, or an object."""
    if isinstance(encoder, str):
        encoder = TransformerEncoder(encoder, device, announce=progress.announce)
    with _our_options():
        return Embedder(encoder)(texts, progress.advance)


@contextmanager
def _our_options() -> Iterator[None]:
    try:
        yield
    except ModelError as error:
        remedy = "Training with --encoder none compares details by their words alone."
        raise ModelError(f"{str(error).replace('--model', '--encoder')} {remedy}") from error
