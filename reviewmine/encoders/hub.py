"""Load a sentence-transformers model from disk, and download it only when it is not there."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from reviewmine.errors import ModelError

if TYPE_CHECKING:
    from sentence_transformers import SentenceTransformer

# The libraries read these when they are imported.
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

_PATIENCE = 15  # Seconds for which a silent network is waited for.
_LONGEST_WAIT = 86_400  # The hub's client overflows on a timeout of weeks, as set to mean "never".


def full_name(model: str) -> str:
    """Spell a model one way: a folder by its absolute path, a hub model with its publisher."""
    if _is_folder(model):
        return str(Path(model).expanduser().resolve())
    return model if "/" in model else f"sentence-transformers/{model}"


def check_obtainable(name: str) -> None:
    """Refuse a model that is neither on disk nor on the hub, without importing its libraries."""
    if _is_folder(name):
        if not Path(name).is_dir():
            raise ModelError(f"There is no folder {name}. Check --model.")
        return
    from huggingface_hub import try_to_load_from_cache

    cache = os.environ.get("SENTENCE_TRANSFORMERS_HOME")
    with _downloading(name):
        if not any(try_to_load_from_cache(name, f, cache) for f in ("modules.json", "config.json")):
            _size(name)


def load_model(name: str, announce: Callable[[str], None]) -> SentenceTransformer:
    """Return the model on the CPU. The network is touched only if it is not on disk."""
    from sentence_transformers import SentenceTransformer

    check_obtainable(name)
    with _no_loading_bar():
        try:
            return SentenceTransformer(name, device="cpu", local_files_only=True)
        except Exception as error:  # A missing or partial copy fails in many ways.
            if _is_folder(name):
                raise ModelError(
                    f"{name} does not hold a sentence-transformers model ({_cause(error)}). "
                    "Pass --model a folder written by SentenceTransformer.save()."
                ) from error
        with _downloading(name):
            announce(f"Downloading {name} from Hugging Face ({_size(name)}). This happens once.")
            return SentenceTransformer(name, device="cpu")


def _is_folder(model: str) -> bool:
    """Whether `model` names a folder, be it one that is missing."""
    return model.startswith((".", "~")) or Path(model).is_absolute() or Path(model).is_dir()


@contextmanager
def _downloading(name: str) -> Iterator[None]:
    from huggingface_hub import constants

    constants.HF_HUB_ETAG_TIMEOUT = min(constants.HF_HUB_ETAG_TIMEOUT, _LONGEST_WAIT)
    try:
        yield
    except Exception as error:
        raise ModelError(
            f"The model {name} is not on this machine and could not be downloaded "
            f"({_cause(error)}). Check its name and connect to the network for the first run, "
            "or pass --model a folder that holds it."
        ) from error


@contextmanager
def _no_loading_bar() -> Iterator[None]:
    """Hide transformers' bar for loading weights, and leave the hub's bars for downloads."""
    from transformers.utils import logging

    earlier = logging.set_tqdm_hook(lambda _, args, kwargs: logging.EmptyTqdm(*args, **kwargs))
    try:
        yield
    finally:
        logging.set_tqdm_hook(earlier)


def _size(name: str) -> str:
    """Ask the hub for the size of the weights. With no network this fails at once."""
    from huggingface_hub import get_hf_file_metadata, hf_hub_url
    from huggingface_hub.errors import EntryNotFoundError

    try:
        size = get_hf_file_metadata(hf_hub_url(name, "model.safetensors"), timeout=_PATIENCE).size
    except EntryNotFoundError:
        size = None
    return f"{size / 1e6:,.0f} MB" if size else "size unknown"


def _cause(error: Exception) -> str:
    return str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__
