"""Getting a page from a marketplace: redirects, backing off, and stopping at a wall."""

import re
from contextlib import closing
from dataclasses import replace

from urllib3 import Retry
from urllib3.exceptions import InvalidHeader

from reviewmine.errors import InputError
from reviewmine.progress import Progress
from reviewmine.scraping import selectors
from reviewmine.scraping.errors import BadReply, MarkupError, ScrapeError
from reviewmine.scraping.fetching import Fetcher, NoReply, Reply, Request
from reviewmine.scraping.page import Kind, Page
from reviewmine.scraping.parsing import parse_page, parse_reply
from reviewmine.settings import ScrapeSettings

_BUSY = {429, 500, 502, 503, 504}
_CHALLENGED = 202
_RETRIES_IF_BUSY, _RETRIES_IF_SILENT = 4, 2
_LONGEST_WAIT = 300
_MOST_REDIRECTS = 5


class _Busy(ScrapeError):
    def __init__(self, message: str, asked: float) -> None:
        super().__init__(message)
        self.asked = asked


class Site:
    """One marketplace, as a source of pages that have reviews or say that there are none."""

    def __init__(
        self, marketplace: str, fetcher: Fetcher, settings: ScrapeSettings, progress: Progress
    ) -> None:
        self.fetcher, self._marketplace, self._progress = fetcher, marketplace, progress
        self._first_wait = max(2.5 * settings.pause, 0.5)

    def get(self, request: Request) -> Page:
        """Try again after ever longer waits if the site is busy, but never if it is a wall."""
        retries = 0
        while True:
            wait = self._first_wait * 2**retries
            try:
                return self._read(request, self._follow(request))
            except _Busy as busy:
                if busy.asked > _LONGEST_WAIT:
                    asked = f"It asks for a break of {busy.asked / 60:,.0f} minutes."
                    raise ScrapeError(f"{busy} {asked} Wait that long.") from None
                if retries >= _RETRIES_IF_BUSY:
                    raise ScrapeError(f"{busy} Wait an hour, and pass a longer --pause.") from None
                trouble, wait = str(busy), max(wait, busy.asked)
            except NoReply as silence:
                if retries >= _RETRIES_IF_SILENT:
                    raise ScrapeError(f"{silence} Check your connection.") from None
                trouble = str(silence)
            self._progress.announce(f"{trouble} Trying again in {wait:.3g} s.")
            self.fetcher.wait(wait)
            retries += 1

    def product_of(self, review_path: str) -> str:
        """Return the ASIN of the product that a review is of."""
        if asin := self.get(Request(review_path)).asin:
            return asin
        raise ScrapeError(
            "Cannot tell which product that review is of. Pass the product's link, or its ASIN."
        )

    def _follow(self, request: Request) -> Reply:
        for _ in range(_MOST_REDIRECTS + 1):
            reply = self.fetcher.send(request)
            if not reply.location:
                return reply
            for kind, path in selectors.WALL_PATHS.items():
                if re.search(path, reply.location.partition("?")[0]):
                    raise self._wall(kind)
            path = self.fetcher.path_of(reply.location, request.path)
            request = replace(request, path=path) if reply.status > 303 else Request(path)
        raise BadReply(f"{self.fetcher.name} redirects in a circle. Export the cookies again.")

    def _read(self, request: Request, reply: Reply) -> Page:
        name, fault = self.fetcher.name, ""
        try:
            page = (parse_page if request.form is None else parse_reply)(reply.text)
        except MarkupError as error:
            page, fault = Page(Kind.FOREIGN), str(error)
        if page.kind in (Kind.CAPTCHA, Kind.SIGN_IN):
            raise self._wall(page.kind)
        if reply.status == _CHALLENGED and not page.reviews:
            raise self._wall(Kind.CAPTCHA)
        if reply.status in _BUSY or page.kind is Kind.THROTTLED:
            message = f"{name} is busy, or wants fewer requests (HTTP {reply.status})."
            raise _Busy(message, _seconds(reply.retry_after))
        if reply.status == 404 or page.kind is Kind.NOT_FOUND:
            raise BadReply(
                f"The page was not found on {name}. Check the ASIN, and that the product is sold "
                f"on {self._marketplace}; for another marketplace, pass the product's link."
            )
        if reply.status >= 300:
            raise BadReply(
                f"{name} refused the request (HTTP {reply.status}). Check in a browser that you "
                "are signed in and can see the reviews, and export the cookies again."
            )
        if page.kind is Kind.FOREIGN:
            raise BadReply(
                f"Cannot read the answer from {name}: it {fault or 'is no page of reviews'}. "
                "Amazon may have changed its markup: look for a newer reviewmine."
            )
        return page

    def _wall(self, kind: Kind) -> ScrapeError:
        home = f"www.{self._marketplace}"
        if kind is Kind.SIGN_IN:
            return ScrapeError(
                f"Amazon showed its sign-in page, so it does not accept these cookies. Sign in to "
                f"{home} in a browser, and export the cookies again."
            )
        return ScrapeError(
            "Amazon showed a captcha or a challenge, which reviewmine does not solve. Open "
            f"{home} in your browser and pass the check there, export the cookies again, and "
            "wait a while. Or save the review pages from the browser, and analyze those."
        )


def expand(host: str, path: str, settings: ScrapeSettings) -> str:
    """Ask, with no cookies, where a short link leads."""
    with closing(Fetcher(host, [], settings)) as fetcher:
        try:
            location = fetcher.send(Request("/" + path.lstrip("/"))).location
        except NoReply:
            location = ""
    if not location:
        raise InputError(
            f"Cannot tell where this short link on {host} leads. Open it in a browser, and pass "
            "the full address that it shows, or the ASIN."
        )
    return location


def _seconds(retry_after: str) -> float:
    try:
        return Retry().parse_retry_after(retry_after)
    except InvalidHeader, ValueError, OverflowError:
        return 0
