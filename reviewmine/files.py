"""Writing a file so that a reader sees the old one or the new one, never a part."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from reviewmine.errors import OutputError


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Report the operating system's refusals to write at `path` as an `OutputError`."""
    try:
        yield
    except OSError as error:
        raise OutputError(
            f"Cannot write to {path}: {error.strerror or error}. "
            "Choose a place that you may write to and that has free space, "
            "and close any program that holds a file there open."
        ) from error


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a temporary path that takes the place of `path` when the block succeeds."""
    draft = path.with_name(f".{path.name}.{os.getpid()}.part")
    with writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield draft
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
