"""Polite requests to one site, which alone gets the cookies."""

import logging
import threading
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urljoin, urlsplit

import requests
import urllib3
from requests.adapters import HTTPAdapter

from reviewmine.reviews.limits import MAX_PAGE_BYTES
from reviewmine.scraping.cookies import Cookie
from reviewmine.scraping.errors import BadReply, ScrapeError
from reviewmine.settings import ScrapeSettings

_REDIRECTS = {301, 302, 303, 307, 308}


@dataclass(frozen=True)
class Request:
    """A GET, or the POST of a form. Amazon's addresses can hold the session's id."""

    path: str = field(repr=False)
    form: Mapping[str, str] | None = field(default=None, repr=False)
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)


@dataclass(frozen=True)
class Reply:
    status: int
    text: str = field(repr=False)
    location: str = field(repr=False)
    """Where it redirects to, if it does."""
    retry_after: str


class NoReply(ScrapeError):
    """The connection failed or timed out."""


class Fetcher:
    """Sends one request at a time, with a pause between them, and follows no redirect itself."""

    def __init__(self, host: str, cookies: Iterable[Cookie], settings: ScrapeSettings) -> None:
        self._own = f"https://{host}"
        self._origin = settings.base_url or self._own
        self.name = urlsplit(self._origin).netloc
        self._cookies = {(cookie.name, cookie.path): cookie for cookie in cookies}
        self._settings, self._ready_at = settings, 0.0
        self._session = _Session()
        self._session.mount(self._origin, _UnprintedAdapter())
        self._session.headers["User-Agent"] = settings.user_agent
        self._session.trust_env = not settings.base_url  # A proxy would see plain HTTP's cookies.

    def close(self) -> None:
        self._session.close()

    def path_of(self, link: str, on: str = "/") -> str:
        """Return the path and query of a link that stands `on` a page, if it stays on the site.

        Only these are ever taken from a link, so no spelling of one can reach another host.
        """
        try:
            parts = urlsplit(urljoin(self._origin + on, link.strip()))
            origin = f"{parts.scheme}://{parts.netloc}".lower().removesuffix(":443")
        except ValueError:
            origin = ""
        if origin not in (self._origin, self._own, self._own.replace("//www.", "//")):
            raise BadReply(
                f"{self.name} pointed to another site, port or scheme, where your cookies are "
                "never sent. Check in a browser that the link opens the product on this "
                "marketplace, and that no network portal is in the way."
            )
        return "/" + parts.path.lstrip("/") + (parts.query and f"?{parts.query}")

    def wait(self, seconds: float) -> None:
        """Hold the next request back for at least this long."""
        self._ready_at = max(self._ready_at, time.monotonic() + seconds)

    def send(self, request: Request) -> Reply:
        time.sleep(max(0.0, self._ready_at - time.monotonic()))
        try:
            with _unlogged():
                return self._exchange(request)
        except (OSError, ValueError, urllib3.exceptions.HTTPError) as error:
            cause = _cause(error, self._settings.timeout)
        finally:
            self._session.cookies.clear()
            self.wait(self._settings.pause)
        # Raised out here, it has no chain back to the library's error, which holds the request.
        raise NoReply(f"{self.name} {cause}.")

    def _exchange(self, request: Request) -> Reply:
        timeout = self._settings.timeout
        sent = [c for c in self._cookies.values() if request.path.startswith(c.path)]
        cookies = {"Cookie": "; ".join(f"{c.name}={c.value}" for c in sent)} if sent else {}
        with self._session.request(
            "GET" if request.form is None else "POST",
            self._origin + request.path,
            data=request.form,
            headers={**request.headers, **cookies},
            timeout=timeout,
            stream=True,
        ) as response:
            for new in response.cookies:  # Amazon renews its session token as it goes.
                if (cookie := Cookie(new.name, new.value or "", path=new.path)).is_sendable:
                    self._cookies[cookie.name, cookie.path] = cookie
            content, deadline = bytearray(), time.monotonic() + timeout
            while chunk := response.raw.read1(2**16, decode_content=True):
                content += chunk
                if time.monotonic() > deadline:
                    raise TimeoutError
                if len(content) > MAX_PAGE_BYTES:
                    raise ScrapeError(
                        f"{self.name} sent a page over the limit of {MAX_PAGE_BYTES >> 20} MiB. "
                        "Check in a browser that the link opens the product."
                    )
        is_redirect = response.status_code in _REDIRECTS
        return Reply(
            response.status_code,
            content.decode(errors="replace"),
            response.headers.get("Location", "") if is_redirect else "",
            response.headers.get("Retry-After", ""),
        )


def _cause(error: Exception, timeout: float) -> str:
    if isinstance(error, requests.Timeout | TimeoutError | urllib3.exceptions.TimeoutError):
        return f"did not answer within {timeout:g} s (--timeout)"
    if isinstance(error, requests.exceptions.SSLError):
        return "could not be reached securely: its certificate was not accepted"
    return "could not be reached, or broke off the connection"


class _Session(requests.Session):
    def get_redirect_target(self, resp: requests.Response) -> None:
        """Leave every redirect to the caller."""


class _UnprintedAdapter(HTTPAdapter):
    """Ignores `http.client`'s debug level, at which it prints every header."""

    def get_connection_with_tls_context(self, *args: Any, **kwargs: Any) -> Any:
        pool: Any = super().get_connection_with_tls_context(*args, **kwargs)
        usual = type(pool).ConnectionCls
        pool.ConnectionCls = type(usual.__name__, (usual,), {"debuglevel": 0})
        return pool


@contextmanager
def _unlogged() -> Iterator[None]:
    """Drop what the libraries log in this thread: addresses, and headers that they cannot parse."""
    thread = threading.get_ident()
    names = ("urllib3.connection", "urllib3.connectionpool", "http.cookiejar")

    def is_of_another_thread(_: logging.LogRecord) -> bool:
        return threading.get_ident() != thread

    for name in names:
        logging.getLogger(name).addFilter(is_of_another_thread)
    try:
        yield
    finally:
        for name in names:
            logging.getLogger(name).removeFilter(is_of_another_thread)
