"""A server on 127.0.0.1 that behaves as Amazon's review lists are reported to."""

import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import invented_pages as pages

LEVELS = {"five_star": 5, "four_star": 4, "three_star": 3, "two_star": 2, "one_star": 1}
AJAX = "/portal/customer-reviews/ajax/reviews/get/"
SECRETS = {
    "at-main": "Atza|secret-access",
    "sess-at-main": '"secret/sess="',
    "x-main": "secret-x",
    "ubid-main": "secret-ubid",
    "session-id": "secret-session",
    "session-token": "secret+token==",
}


@dataclass
class Answer:
    body: str | bytes = ""
    status: int = 200
    headers: dict = field(default_factory=dict)


@dataclass
class Seen:
    method: str
    path: str
    fields: dict
    headers: dict

    @property
    def place(self):
        """The star level, sort order and page that were asked for."""
        get = self.fields.get
        return LEVELS.get(get("filterByStar")), get("sortBy"), int(get("pageNumber", 0))


class MockAmazon:
    """`interfere(request)` may give an `Answer` in place of the usual one, or change `fields`."""

    def __init__(self):
        self.reviews, self.requests = [], []
        self.style, self.ajax_url, self.histogram = "link", AJAX, pages.bars(pages.HISTOGRAM)
        self.shows_count, self.token_age = True, 0
        self.interfere = lambda request: None
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.mock = self
        self._server.handle_error = lambda *_: None  # A client that hangs up is part of some tests.
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def close(self):
        self._server.shutdown()
        self._server.server_close()

    def stock(self, *counts):
        """Have this many reviews at each level, five stars first."""
        levels = zip(LEVELS.values(), counts, strict=True)
        self.reviews = [review for level in levels for review in pages.reviews_at(*level)]

    def at(self, number, answer):
        """Give this answer to the request with this number, counted from 1."""
        self.interfere = lambda request: answer if len(self.requests) == number else None

    def listed(self, stars, sort):
        matching = [review for review in self.reviews if stars in (None, review.stars)]
        order = (lambda r: r.day) if sort == "recent" else (lambda r: r.votes)
        return sorted(matching, key=order, reverse=True)

    def answer(self, request):
        self.requests.append(request)
        return self.interfere(request) or self.usual(request)

    def usual(self, request):
        if "secret-access" not in request.headers.get("Cookie", ""):
            return Answer(status=302, headers={"Location": "/ap/signin?return_to=x"})
        if request.method == "POST":
            return self._more(request)
        if f"/product-reviews/{pages.ASIN}" not in request.path:
            return Answer(pages.NOT_FOUND, 404)
        stars, sort, number = request.place
        items, below = self._batch(stars, sort, 1 if self.style == "button" else number)
        count = f"{len(self.listed(stars, sort)):,} matching customer reviews"
        return Answer(
            pages.page(
                items or ['<div class="no-reviews-section">Sorry, no reviews match.</div>'],
                top=self.histogram,
                count=self.shows_count and count,
                below=below,
                filterByStar=request.fields.get("filterByStar", ""),
                reviewsAjaxUrl=self.ajax_url,
            )
        )

    def _token(self, stars, sort, number):
        return f"{stars}.{sort}.{number}.{self.token_age}"

    def _batch(self, stars, sort, number):
        shown = self.listed(stars, sort)[:100]
        items = [pages.classic(review) for review in shown[number * 10 - 10 : number * 10]]
        if len(shown) <= number * 10:
            return items, ""
        if self.style == "button":
            return items, pages.more_button(number + 1, self._token(stars, sort, number + 1))
        # As on real pages, the link leaves the sort order out, and may hold the session's id.
        level = next((name for name in LEVELS if LEVELS[name] == stars), "")
        path = f"/kettle/product-reviews/{pages.ASIN}/ref=paging/{SECRETS['session-id']}"
        return items, pages.next_link(f"{path}?filterByStar={level}&pageNumber={number + 1}")

    def _more(self, request):
        expected = {"asin": pages.ASIN, "nextPageToken": self._token(*request.place)}
        expected |= {"shouldAppend": "true", "pageSize": "10", "filterByKeyword": ""}
        if (
            request.path != AJAX
            or request.headers.get("anti-csrftoken-a2z") != pages.CSRF_TOKEN
            or request.headers.get("X-Requested-With") != "XMLHttpRequest"
            or not expected.items() <= request.fields.items()
        ):
            return Answer(status=403)
        items, button = self._batch(*request.place)
        commands = [["script", "go()"], ["loaded"], ["update", "#cm_cr-pagination_bar", button]]
        commands += [["append", "#cm_cr-review_list", item] for item in items]
        return Answer("\n&&&\n".join(["", *map(json.dumps, commands), "not json", ""]))


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        address = urlsplit(self.path)
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        fields = dict(parse_qsl(sent or address.query, keep_blank_values=True))
        request = Seen(self.command, address.path, fields, dict(self.headers))
        answer = self.server.mock.answer(request)
        body = answer.body.encode() if isinstance(answer.body, str) else answer.body
        self.send_response(answer.status)
        for name, value in ({"Content-Length": len(body)} | answer.headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    do_POST = do_GET

    def log_message(self, *_):
        pass
