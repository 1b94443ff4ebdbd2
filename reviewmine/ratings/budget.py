"""The time that training may take, and what fits in it."""

import math
import time

import numpy as np

from reviewmine.ratings.rows import Rows

clock = time.monotonic

COUNTING = 0.2
"""Seconds of one core to split and count a million characters."""
_FEWEST_ROWS = 2000
_MOST_CHARACTERS = 60e6  # Their terms take about 3 GB.
_CHARACTERS_A_SECOND = 250e3  # Leaves time to validate and fit a TF-IDF model twice over.
_FIRST_CHUNK = 16
_CHUNK_SECONDS = 3


class Budget:
    """Counts down wall-clock time, and learns how fast this machine is running now."""

    def __init__(self, minutes: float | None) -> None:
        self.seconds = math.inf if minutes is None else 60 * minutes
        self._start = clock()
        self._expected = self._taken = 1.0

    @property
    def spent(self) -> float:
        return clock() - self._start

    @property
    def left(self) -> float:
        return self.seconds - self.spent

    @property
    def pace(self) -> float:
        """The seconds that work has taken here for each second that its recipe states."""
        return self._taken / self._expected

    def observe(self, expected: float, taken: float) -> None:
        self._expected += expected
        self._taken += taken

    def readable(self, characters: np.ndarray, seed: int) -> np.ndarray:
        """Return all the rows, or a random sample if there is no time to learn from all."""
        most = min(_MOST_CHARACTERS, self.seconds * _CHARACTERS_A_SECOND)
        order = np.random.default_rng(seed).permutation(len(characters))
        count = np.searchsorted(characters[order].cumsum(), most, side="right")
        return np.sort(order[: max(count, _FEWEST_ROWS)])

    def embed(self, rows: Rows, needed: int, reserve: float, must: bool) -> int:
        """Embed rows in order until only `reserve` seconds are left, and return how many.

        If the first `needed` are out of reach, stop as soon as that shows, unless they `must` be.
        """
        rows[:1].vectors()  # Loading the model says nothing of its speed.
        start, done, size = self.spent, 1, _FIRST_CHUNK
        while done < len(rows):
            rows[done : done + size].vectors()
            done = min(done + size, len(rows))
            each = max((self.spent - start) / (done - 1), 1e-6)
            reach = int(min(len(rows), done + max(0, self.left - reserve) / each))
            if reach < needed and not must:
                break
            goal = max(reach, needed)
            rows.corpus.meaning.progress.advance(done, goal)
            if not (size := min(goal - done, max(_FIRST_CHUNK, int(_CHUNK_SECONDS / each)))):
                break
        return done
