"""Load a sentence-transformers model from disk, and download it only when it is not there."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from reviewmine.errors import ModelError

if TYPE_CHECKING:
    from sentence_transformers import SentenceTransformer

# The libraries read these when they are imported.
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")


def full_name(model: str) -> str:
    """Spell a model one way: a folder by its absolute path, a hub model with its publisher."""
    if Path(model).is_dir():
        return str(Path(model).resolve())
    return model if "/" in model else f"sentence-transformers/{model}"


def load_model(name: str, announce: Callable[[str], None]) -> "SentenceTransformer":
    """Return the model on the CPU. The network is touched only if it is not on disk."""
    from sentence_transformers import SentenceTransformer
    from transformers.utils import logging

    logging.disable_progress_bar()
    try:
        return SentenceTransformer(name, device="cpu", local_files_only=True)
    except Exception as error:  # A missing or partial copy fails in many ways.
        if Path(name).is_dir():
            raise ModelError(
                f"{name} does not hold a sentence-transformers model ({_cause(error)}). "
                "Pass --model a folder written by SentenceTransformer.save()."
            ) from error
    try:
        announce(f"Downloading {name} from Hugging Face ({_size(name)}). This happens once.")
        logging.enable_progress_bar()
        return SentenceTransformer(name, device="cpu")
    except Exception as error:
        raise ModelError(
            f"The model {name} is not on this machine and could not be downloaded "
            f"({_cause(error)}). Check its name and connect to the network for the first run, "
            "or pass --model a folder that holds it."
        ) from error


def _size(name: str) -> str:
    """Ask the hub for the size of the weights. With no network this fails at once."""
    from huggingface_hub import get_hf_file_metadata, hf_hub_url
    from huggingface_hub.errors import EntryNotFoundError

    try:
        size = get_hf_file_metadata(hf_hub_url(name, "model.safetensors"), timeout=20).size
    except EntryNotFoundError:
        size = None
    return f"{size / 1e6:,.0f} MB" if size else "size unknown"


def _cause(error: Exception) -> str:
    return str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__
