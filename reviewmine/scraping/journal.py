"""What a scrape knows besides its reviews: the product's ratings, and how far it has come."""

import json
from dataclasses import asdict, dataclass, field
from typing import Any, Self

from reviewmine.scraping.page import SORTS, STAR_FILTERS, Histogram

_FORMAT = 1


@dataclass
class Trail:
    """How far one list has been read."""

    ids: list[str] = field(default_factory=list)
    bookmark: dict[str, str] = field(default_factory=dict)
    has_ended: bool = False
    fault: str = ""
    """Why it ended too soon, if it did."""


@dataclass
class Journal:
    asin: str
    marketplace: str
    histogram: Histogram | None = None
    ratings: int | None = None
    written: dict[int, int | None] = field(default_factory=dict)
    """For each star level that was opened, how many written reviews it has, if that is known."""
    scope: str = ""
    """The options of the unfinished walk that `trails` belong to."""
    trails: dict[str, Trail] = field(default_factory=dict)

    def trail(self, stars: int, sort: str) -> Trail:
        return self.trails.setdefault(f"{stars} {sort}", Trail())

    def taken(self, stars: int) -> set[str]:
        """Return the reviews that the walk has had from a star level's lists."""
        return {id for sort in SORTS for id in self.trail(stars, sort).ids}

    def to_json(self) -> str:
        return json.dumps({"format": _FORMAT} | asdict(self), indent=1) + "\n"

    @classmethod
    def from_json(cls, data: bytes) -> Self | None:
        """Read a journal. A damaged one is no loss, as another walk finds it all out again."""
        try:
            saved = json.loads(data)
            if saved["format"] != _FORMAT:
                return None
            histogram = saved["histogram"]
            return cls(
                str(saved["asin"]),
                str(saved["marketplace"]),
                histogram and {stars: int(histogram[str(stars)]) for stars in STAR_FILTERS},
                _count(saved["ratings"]),
                {int(stars): _count(count) for stars, count in saved["written"].items()},
                saved["scope"],
                {name: _trail(**trail) for name, trail in saved["trails"].items()},
            )
        except ValueError, TypeError, LookupError, AttributeError, ArithmeticError:
            return None


def _count(value: Any) -> int | None:
    return None if value is None else int(value)


def _trail(ids: Any, bookmark: Any, has_ended: Any, fault: Any) -> Trail:
    return Trail(list(map(str, ids)), dict(bookmark), bool(has_ended), str(fault))
