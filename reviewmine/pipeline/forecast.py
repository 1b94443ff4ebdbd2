"""Tell the user early how long a long embedding will take, and what would shorten it."""

import time
from collections.abc import Callable

from reviewmine.progress import Progress

_LONG = 120  # Seconds.
_TRIAL = 5  # Seconds of work from which the pace is taken.


class Forecast:
    """Passes on the progress of an embedding, and announces its length once, if it is long."""

    def __init__(
        self, progress: Progress, can_be_faster: bool, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._progress, self._can_be_faster, self._clock = progress, can_be_faster, clock
        self._first: tuple[float, int] | None = None
        self._is_made = False

    def __call__(self, done: int, total: int) -> None:
        """Hear that `done` characters of the `total` are embedded."""
        self._progress.advance(done, total)
        now = self._clock()
        started, done_then = self._first = self._first or (now, done)  # Loading is not counted.
        if self._is_made or now - started < _TRIAL:
            return
        self._is_made, left = True, (total - done) * (now - started) / (done - done_then)
        if left >= _LONG:
            fast = "--fast is about five times as quick, and " * self._can_be_faster
            self._progress.announce(
                f"Embedding will take about {left / 60:,.0f} more minutes. To shorten it, stop "
                f"with Ctrl-C: {fast}--sample N takes time in proportion to N."
            )
