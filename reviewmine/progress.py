"""How the library tells its caller what is going on, without knowing of any terminal."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager

log = logging.getLogger("reviewmine")


class Progress:
    """Times the stages of a job and logs them and its notes. Subclass it to show them."""

    def __init__(self) -> None:
        self.seconds: dict[str, float] = {}

    @contextmanager
    def stage(self, name: str) -> Iterator[None]:
        """Time a stage of the job."""
        log.info("%s", name)
        start = time.perf_counter()
        yield
        self.seconds[name] = round(time.perf_counter() - start, 2)

    def advance(self, done: int, total: int) -> None:
        """Report how far the current stage has come."""

    def note(self, message: str) -> None:
        """Tell the user something about their data."""
        log.info("%s", message)

    def announce(self, message: str) -> None:
        """Tell the user of a long wait. Unlike a note, it shows when logging is not set up."""
        log.warning("%s", message)
