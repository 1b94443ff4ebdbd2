"""One list of reviews, page after page, by its next link or by its show-more button."""

import re
from collections.abc import Iterator
from urllib.parse import parse_qsl, urlencode

from reviewmine.scraping.errors import BadReply
from reviewmine.scraping.fetching import Request
from reviewmine.scraping.page import STAR_FILTERS, Page
from reviewmine.scraping.site import Site

Bookmark = dict[str, str]
"""What tells one page of a list from another. Unlike a whole link, it is safe to store."""

_PLACE = ("pageNumber", "nextPageToken")
_UNUSED_FILTERS = ("formatType", "mediaType", "filterByAge", "filterByLanguage", "filterByKeyword")


class Listing:
    """A product's reviews at one star level, in one sort order."""

    def __init__(self, site: Site, asin: str, stars: int, sort: str) -> None:
        self._site, self._asin = site, asin
        self._filters = {
            "filterByStar": STAR_FILTERS[stars],
            "reviewerType": "all_reviews",
            "sortBy": sort,
        }
        self._path = f"/product-reviews/{asin}/?{urlencode(self._filters)}&pageNumber=1"
        self._posts = 0

    def pages(self, bookmark: Bookmark) -> Iterator[Page]:
        """Fetch each page when it is asked for, from the bookmark on if that still works.

        The first is always fetched, for it has the token that the button's requests need.
        """
        first = self._site.get(Request(self._path))
        page = (bookmark and first.has_next and self._jump(first, bookmark)) or first
        yield page
        while page.has_next:
            page = self._site.get(self._after(page, first, {}))
            yield page

    def _jump(self, first: Page, bookmark: Bookmark) -> Page | None:
        try:
            page = self._site.get(self._after(first, first, bookmark))
        except BadReply:
            return None
        return page if {r.id for r in page.reviews} - {r.id for r in first.reviews} else None

    def _after(self, page: Page, first: Page, bookmark: Bookmark) -> Request:
        fetcher = self._site.fetcher
        if not page.more_fields:
            path, _, query = fetcher.path_of(page.next_link, self._path).partition("?")
            # A link may leave out a filter, or the sort order.
            return Request(f"{path}?{urlencode(dict(parse_qsl(query)) | self._filters | bookmark)}")
        if not (
            first.more_url and bookmark_after(page) and re.fullmatch("[!-~]+", first.more_token)
        ):
            raise BadReply(
                f"Cannot read how to ask {fetcher.name} for more reviews. "
                "Amazon may have changed its markup: look for a newer reviewmine."
            )
        self._posts += 1
        form = dict.fromkeys(_UNUSED_FILTERS, "") | page.more_fields | self._filters | bookmark
        form |= {"asin": first.asin or self._asin, "pageSize": "10"}
        return Request(
            fetcher.path_of(first.more_url, self._path),
            form | {"scope": f"reviewsAjax{self._posts}"},
            {
                "anti-csrftoken-a2z": first.more_token,
                "X-Requested-With": "XMLHttpRequest",
                "Content-Type": "application/x-www-form-urlencoded;charset=UTF-8",
            },
        )


def bookmark_after(page: Page) -> Bookmark:
    """Return the bookmark of the page that follows this one."""
    query = page.next_link.partition("#")[0].partition("?")[2]
    fields = page.more_fields or dict(parse_qsl(query))
    return {name: fields[name] for name in _PLACE if name in fields}
