"""Which lists of a product to read, how far, and whether they are what was asked for."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

import pandas as pd

from reviewmine.reviews.dates import parse_dates
from reviewmine.scraping.errors import BadReply
from reviewmine.scraping.fetching import Request
from reviewmine.scraping.journal import Journal
from reviewmine.scraping.page import SORTS, STAR_FILTERS, Page, Review
from reviewmine.scraping.paging import Listing, bookmark_after
from reviewmine.scraping.site import Site
from reviewmine.settings import ScrapeSettings

CAP = 100
"""Amazon shows no more of one list."""
_PAGE_SIZE = 10
_MOST_AT_A_LEVEL = CAP * len(SORTS)

_IGNORED_FILTER = "ignored the star filter"
_IGNORED_SORT = "ignored the sort order"
_REPEATED = "repeated a page instead of giving the next"
_CUT_SHORT = "counts more reviews than it gave, and offered no next page"


@dataclass(frozen=True)
class Batch:
    """What one page added. The journal already counts it."""

    reviews: list[Review]
    sort: str


class Walk:
    """One pass over a product's star levels, which goes on from where its journal stands."""

    def __init__(self, site: Site, journal: Journal, settings: ScrapeSettings) -> None:
        self._site, self._journal, self._levels = site, journal, settings.stars
        self._most = settings.max_reviews or _MOST_AT_A_LEVEL * len(settings.stars)

    def batches(self) -> Iterator[Batch]:
        """Share the allowance evenly among the levels, and then what the small ones leave."""
        while self._room and (levels := [s for s in self._levels if self._next_sort(s)]):
            for position, stars in enumerate(levels):
                rest = levels[position:]
                share = -((self._room + sum(map(self._taken, rest))) // -len(rest))
                while self._room and self._taken(stars) < share and self._next_sort(stars):
                    yield from self._read(stars, share)
        if self._journal.histogram is None and self.done:
            with suppress(BadReply):
                self._note_ratings(self._site.get(Request(f"/dp/{self._journal.asin}")))

    @property
    def done(self) -> int:
        return sum(map(self._taken, self._levels))

    @property
    def expected(self) -> int:
        """The most that the whole walk can give, by what is known so far."""
        counts = [self._journal.written.get(stars) for stars in self._levels]
        most = sum(_MOST_AT_A_LEVEL if n is None else min(n, _MOST_AT_A_LEVEL) for n in counts)
        return max(self.done, min(most, self._most))

    def faults(self) -> dict[str, list[int]]:
        """Return each way in which a list went wrong, with the star levels where it did."""
        faults: dict[str, list[int]] = {}
        for stars in self._levels:
            for fault in {self._journal.trail(stars, sort).fault: None for sort in SORTS}:
                if fault:
                    faults.setdefault(fault, []).append(stars)
        return faults

    @property
    def _room(self) -> int:
        return max(0, self._most - self.done)

    def _taken(self, stars: int) -> int:
        return len(self._journal.taken(stars))

    def _next_sort(self, stars: int) -> str | None:
        """The second order is read only where the first left some reviews out."""
        first, second = (self._journal.trail(stars, sort) for sort in SORTS)
        if not first.has_ended:
            return SORTS[0]
        written = self._journal.written.get(stars)
        is_whole = written is not None and len(first.ids) >= written
        return None if second.has_ended or is_whole or first.fault == _IGNORED_FILTER else SORTS[1]

    def _read(self, stars: int, share: int) -> Iterator[Batch]:
        """Read the level's next list until it ends, or the level has its share."""
        journal, sort = self._journal, self._next_sort(stars) or SORTS[0]
        trail = journal.trail(stars, sort)
        seen: set[str] = set()
        for page in Listing(self._site, journal.asin, stars, sort).pages(trail.bookmark):
            ids = [review.id for review in page.reviews]
            fault = self._fault(page, stars, sort, seen)
            if fault == _IGNORED_FILTER:  # Then the page's count is of all levels.
                journal.written[stars] = None
            elif not trail.ids and sort == SORTS[0]:
                journal.written[stars] = page.written
            self._note_ratings(page)
            seen.update(ids)
            wanted = [r for r in page.reviews if r.stars in self._levels and fault != _IGNORED_SORT]
            taken = self._within(wanted, stars, min(share - self._taken(stars), self._room))
            trail.ids = list(dict.fromkeys([*trail.ids, *(review.id for review in taken)]))
            is_whole_page = len(taken) == len(wanted)
            if is_whole_page:
                trail.bookmark = bookmark_after(page)
            is_last = not (ids and page.has_next) or max(len(seen), len(trail.ids)) >= CAP
            if fault or (is_whole_page and is_last):
                self._end(stars, sort, fault, len(ids))
            yield Batch(taken, "" if fault == _IGNORED_FILTER else sort)
            if trail.has_ended or not self._room or self._taken(stars) >= share:
                return

    def _within(self, reviews: list[Review], stars: int, room: int) -> list[Review]:
        """Cut a page where it would overrun the room. Reviews that were had before take none."""
        had = self._journal.taken(stars)
        new = [position for position, review in enumerate(reviews) if review.id not in had]
        return reviews[: new[room]] if len(new) > room else reviews

    def _fault(self, page: Page, stars: int, sort: str, seen: set[str]) -> str:
        ids = [review.id for review in page.reviews]
        strays = sum(review.stars != stars for review in page.reviews)
        # One stray may be a review whose author has just changed its rating.
        if strays > (1 if len(ids) > 2 and page.star_filter in ("", STAR_FILTERS[stars]) else 0):
            return _IGNORED_FILTER
        if ids and seen.issuperset(ids):
            return _REPEATED
        is_as_before = (
            sort != SORTS[0] and ids == self._journal.trail(stars, SORTS[0]).ids[: len(ids)]
        )
        return _IGNORED_SORT if is_as_before and not _is_newest_first(page) else ""

    def _end(self, stars: int, sort: str, fault: str, on_last_page: int) -> None:
        journal = self._journal
        trail, written = journal.trail(stars, sort), journal.written.get(stars)
        count = len(trail.ids)
        # A list that shifts while it is read, or has a short page, ends a little under the cap.
        is_under_cap = count <= CAP - _PAGE_SIZE
        if written is not None:
            # Amazon's count is often a few too high. A list that stops at a full page is not that.
            lacks_pages = is_under_cap and written - count >= (_PAGE_SIZE if count else 1)
            if not fault and lacks_pages and on_last_page in (0, _PAGE_SIZE):
                fault = _CUT_SHORT
            if fault == _REPEATED and count >= written:
                fault = ""
        elif not fault and is_under_cap and sort == SORTS[0] and (on_last_page or not count):
            journal.written[stars] = self._taken(stars)
        trail.has_ended, trail.fault, trail.bookmark = True, fault, {}

    def _note_ratings(self, page: Page) -> None:
        if page.histogram:
            self._journal.histogram, self._journal.ratings = page.histogram, page.ratings


def _is_newest_first(page: Page) -> bool:
    lines = pd.Series([review.date_line for review in page.reviews], dtype="str")
    return parse_dates(lines)[0].is_monotonic_decreasing
