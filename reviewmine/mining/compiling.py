"""numba compiles UMAP when it is first imported, which is slow and needs a place to write."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from numba.core import event

from reviewmine.errors import ModelError


class _Announcer(event.Listener):
    def __init__(self, announce: Callable[[str], None]) -> None:
        self._announce, self._has_spoken = announce, False

    def on_start(self, _: event.Event) -> None:
        if not self._has_spoken:
            self._announce("Compiling UMAP for this machine. This takes a minute or two, once.")
        self._has_spoken = True

    def on_end(self, _: event.Event) -> None:
        """Nothing more is to be said."""


@contextmanager
def compiling(announce: Callable[[str], None]) -> Iterator[None]:
    """Import UMAP within this, to tell the user of the wait or of what stops it."""
    try:
        with event.install_listener("numba:compile", _Announcer(announce)):
            yield
    except RuntimeError as error:
        if "cannot cache function" not in str(error):
            raise
        raise ModelError(
            "UMAP has nowhere to keep its compiled code: neither its own folder nor your home "
            "folder can be written to. Set NUMBA_CACHE_DIR to a folder that can."
        ) from error
