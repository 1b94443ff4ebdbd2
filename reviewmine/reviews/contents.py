"""What a column seems to hold, judged from a sample of its cells."""

import math
import re
from collections.abc import Callable
from functools import cached_property

import numpy as np
import pandas as pd

from reviewmine.reviews.dates import is_date
from reviewmine.reviews.fields import MISSING, read_verified
from reviewmine.reviews.stars import is_thumb, read_rating

_SAMPLE = 200
_UNSPACED = re.compile(r"[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]")
_CODE = re.compile(r"https?://\S+|[\w.+-]+@[\w.-]+|(?=\D*\d)[!-~]+|[\d\s.,:/-]+")
_REPLY = re.compile(
    r"^dear \w|\bthank(s| you).{0,20} for (your|taking|sharing|the (review|feedback))|"
    r"\bwe('re|’re| are) .{0,10}(sorry|glad)|sorry to hear|dank für (ihr|dein)|merci pour votre|"
    r"gracias por [st]u|grazie per (la|il) [st]u",
    re.I,
)
_STAR_WORDS = re.compile(r"star|stern|toile|stell|estrella|bubble|[星★⭐]", re.I)


class Column:
    """A raw column, with a sample of its filled cells from all along it."""

    def __init__(self, name: str, cells: pd.Series) -> None:
        self.name, self.cells = name, cells
        rows = np.flatnonzero(cells != "")
        self.filled = len(rows) / len(cells)
        # Drawn at random, as even steps could fall in step with a pattern in the rows.
        rows = np.random.default_rng(0).choice(rows, min(len(rows), _SAMPLE), replace=False)
        self._drawn = [cell[:2000] for cell in cells.iloc[rows].tolist()]
        self.sample = [cell for cell in self._drawn if not MISSING.fullmatch(cell)]

    def mostly(self, test: Callable[[str], object], share: float = 0.5) -> bool:
        """Tell whether there are cells, and at least this share of them pass the test."""
        passed = sum(bool(test(cell)) for cell in self.sample)
        return passed > 0 and passed >= share * len(self.sample)

    @cached_property
    def words(self) -> float:
        """The mean number of words in a filled cell."""
        counts = [len(c.split()) + len(_UNSPACED.findall(c)) / 2 for c in self.sample]
        return sum(counts) / max(len(counts), 1)

    @cached_property
    def variety(self) -> float:
        """The share of cells that repeat no other."""
        return len(set(self.sample)) / max(len(self.sample), 1)

    @cached_property
    def amount(self) -> float:
        """How much different writing the column holds for each row."""
        return self.words * self.variety * self.filled

    @cached_property
    def is_writing(self) -> bool:
        """Whether it holds words, and not numbers, dates, links, codes or yes and no."""
        return not self.mostly(_is_not_writing, 0.7)

    @cached_property
    def is_numbers_or_links(self) -> bool:
        return self.mostly(lambda cell: re.fullmatch(r"[\d.,]+|https?://\S+", cell), 0.9)

    @cached_property
    def is_prose(self) -> bool:
        """Whether it holds writing that could be reviews, judged with no help from its name."""
        varied = self.variety > 0.5 or len(set(self.sample)) >= 5
        return (
            self.words >= 2.5
            and varied
            and self.is_writing
            and not (self.is_names or self.is_replies)
        )

    @cached_property
    def is_replies(self) -> bool:
        """Whether it reads like a seller's answers."""
        return self.mostly(_REPLY.search)

    @cached_property
    def is_names(self) -> bool:
        """Whether it holds the names of people or places."""
        return self.mostly(lambda c: c.istitle() and c.count(" ") < 4 and c[-1] not in "!?", 0.6)

    @cached_property
    def is_ratings(self) -> bool:
        return self.mostly(lambda cell: abs(read_rating(cell).value) <= 100 or is_thumb(cell))

    @cached_property
    def is_whole_stars(self) -> bool:
        return self.mostly(lambda c: len(c) < 4 and read_rating(c).value in (1, 2, 3, 4, 5), 0.95)

    @cached_property
    def is_spelt_stars(self) -> bool:
        """Whether the cells say that they are ratings, as `4 out of 5 stars` does."""
        return self.mostly(_spells_stars, 0.9)

    @cached_property
    def is_dates(self) -> bool:
        return self.mostly(lambda cell: len(cell) < 100 and is_date(cell))


def _spells_stars(cell: str) -> bool:
    value, out_of = read_rating(cell) if len(cell) < 30 else (math.nan, math.nan)
    return value > 0 and (out_of in (5, 10) or bool(_STAR_WORDS.search(cell)))


def _is_not_writing(cell: str) -> bool:
    if "\n" in cell and all(map(_CODE.fullmatch, cell.split()[:10])):
        return True
    if len(cell) > 80:
        return cell.startswith(("http", "{", "[{")) and " " not in cell[:40].replace(": ", "")
    return bool(
        _CODE.fullmatch(cell)
        or is_thumb(cell)
        or read_verified(cell) is not None
        or (cell.count(" ") < 4 and is_date(cell))
        or _spells_stars(cell)
    )
