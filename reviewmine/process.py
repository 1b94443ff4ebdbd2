"""What a command owes the shell: a clean stop at Ctrl-C, and output to any kind of stream."""

import _thread
import atexit
import io
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, TextIO

from reviewmine.errors import OutputError


@contextmanager
def interruptible() -> Iterator[None]:
    """Let Ctrl-C end the block with a KeyboardInterrupt, whichever library it lands in.

    One that is being imported may raise an ImportError instead, and one that runs a finaliser
    or a callback from C, as numba's compiler does, prints a traceback and carries on.
    """
    is_ours = signal.getsignal(signal.SIGINT) is signal.default_int_handler
    if not is_ours or threading.current_thread() is not threading.main_thread():
        yield
        return
    heard, ended, earlier_hook = threading.Event(), threading.Event(), sys.unraisablehook

    def insist() -> None:
        while not ended.wait(1):
            _thread.interrupt_main()

    def on_signal(*_: Any) -> None:
        if not heard.is_set():
            heard.set()
            threading.Thread(target=insist, daemon=True).start()
        elif ended.is_set() or isinstance(sys.exception(), KeyboardInterrupt):
            return  # The first one is on its way out; let it clean up.
        raise KeyboardInterrupt

    signal.signal(signal.SIGINT, on_signal)
    sys.unraisablehook = lambda fault: None if heard.is_set() else earlier_hook(fault)
    try:
        yield
    except Exception as error:
        if heard.is_set():
            raise KeyboardInterrupt from error
        raise
    finally:
        ended.set()
        sys.unraisablehook = earlier_hook
        signal.signal(signal.SIGINT, signal.default_int_handler)


def leave_quickly(status: list[int]) -> None:
    """End the process with `status[0]`, if set, once the libraries' exit handlers have run.

    Tearing down their objects takes a second or two, and torch's GPU build reports it as a leak.
    """

    def leave() -> None:
        if status:
            for stream in filter(None, (sys.stdout, sys.stderr)):
                with suppress(OSError):
                    stream.flush()
            os._exit(status[0])

    atexit.register(leave)  # Handlers run last to first, so this must come before any import.


def tolerate_encodings() -> None:
    """Show a question mark for a character that the terminal's encoding lacks."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")


class Outlet:
    """A standard stream that may lose its reader, as in `| head`, without ending the job."""

    def __init__(self, stream: TextIO, is_result: bool) -> None:
        self._stream, self._is_result = stream, is_result

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        try:
            self._stream.write(text)
            self._stream.flush()
        except OSError as error:
            # What is left in the buffer would fail again, with a traceback, as Python exits.
            os.dup2(os.open(os.devnull, os.O_WRONLY), self._stream.fileno())
            if self._is_result and not isinstance(error, BrokenPipeError):
                raise OutputError(
                    f"Cannot write to standard output: {error.strerror}. Send it elsewhere."
                ) from error
        return len(text)
