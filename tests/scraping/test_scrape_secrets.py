"""Where cookies go, and where neither they nor anybody's name may appear."""

import http.client
import json
import logging
import traceback

import invented_pages as pages
import pytest
from mock_amazon import SECRETS, Answer

from reviewmine import ReviewmineError
from reviewmine.errors import InputError, SettingsError
from reviewmine.scraping.errors import CookieError, ScrapeError
from reviewmine.settings import ScrapeSettings


def told(error):
    """All that a traceback or an error reporter would show, also of suppressed causes."""
    text = ""
    while error:
        text += "".join(traceback.format_exception(error)) + repr(error) + repr(vars(error))
        error = error.__cause__ or error.__context__
    return text


def test_only_the_marketplaces_cookies_are_sent_and_as_they_are(amazon, scrape):
    scrape()
    header = "; ".join(f"{name}={value}" for name, value in SECRETS.items())
    assert {request.headers["Cookie"] for request in amazon.requests} == {header}


def test_a_renewed_cookie_takes_the_place_of_the_old(amazon, scrape):
    renewal = {"Set-Cookie": "session-token=renewed; Path=/"}
    amazon.interfere = lambda request: Answer(amazon.usual(request).body, headers=renewal)
    scrape()
    sent = amazon.requests[1].headers["Cookie"]
    assert "session-token=renewed" in sent and sent.count("session-token") == 1


@pytest.mark.parametrize("way", ["redirect", "next link", "button"])
@pytest.mark.parametrize("form", ["{other}", "//{host}", "{own}@{host}", "{own}\\@{host}", "https"])
def test_nothing_is_sent_to_another_port_or_scheme(way, form, amazon, stranger, scrape):
    host = stranger.url.removeprefix("http://")
    elsewhere = form.format(other=stranger.url, host=host, own=amazon.url)
    elsewhere = amazon.url.replace("http", "https") if form == "https" else elsewhere
    link = f"{elsewhere}/product-reviews/{pages.ASIN}?pageNumber=2"
    if way == "redirect":
        amazon.at(1, Answer("", 307, {"Location": link}))
    elif way == "next link":
        items = map(pages.classic, amazon.reviews[:10])
        amazon.at(1, Answer(pages.page(items, below=pages.next_link(link))))
    else:
        amazon.style, amazon.ajax_url = "button", link
    with pytest.raises(ScrapeError, match="another site, port or scheme"):
        scrape()
    assert not stranger.requests and len(amazon.requests) == 1


def test_a_proxy_does_not_see_plain_http(scrape, stranger, monkeypatch):
    monkeypatch.setenv("http_proxy", stranger.url)
    monkeypatch.setenv("no_proxy", "")
    monkeypatch.setenv("NO_PROXY", "")
    assert len(scrape(stars=3)) == 3 and not stranger.requests


@pytest.mark.parametrize(
    "url",
    ["http://shop.example", "http://127.0.0.1.example", "http://localhost@shop.example", "x"],
)
def test_the_base_url_must_be_on_this_machine(url):
    with pytest.raises(SettingsError, match="on this machine"):
        ScrapeSettings(base_url=url)


def test_a_short_link_is_expanded_without_cookies(amazon, scrape):
    amazon.at(1, Answer("", 301, {"Location": f"https://www.amazon.com/dp/{pages.ASIN}?ref=x"}))
    assert len(scrape("https://amzn.to/3abc", stars=3)) == 3
    assert amazon.requests[0].path == "/3abc" and "Cookie" not in amazon.requests[0].headers
    amazon.at(3, Answer("", 404))
    with pytest.raises(InputError, match="short link"):
        scrape("a.co/d/gone")


@pytest.mark.parametrize("style", ["link", "button"])
def test_no_secret_or_name_is_logged_printed_raised_or_stored(
    style, amazon, scrape, out, notes, caplog, capfd, monkeypatch
):
    def echo(request):
        cookies = request.headers["Cookie"]
        if len(amazon.requests) == 2:
            return Answer(cookies, headers={"Content-Length": 10**6, "broken header": cookies})
        return Answer(cookies, 400) if len(amazon.requests) == 4 else None

    monkeypatch.setattr(http.client.HTTPConnection, "debuglevel", 1)
    caplog.set_level(logging.DEBUG)
    amazon.style, amazon.interfere = style, echo
    with pytest.raises(ScrapeError, match="HTTP 400") as stop:
        scrape()
    seen = told(stop.value) + notes.text + caplog.text + "".join(capfd.readouterr())
    seen += "".join(path.read_text("utf-8") for path in out.parent.iterdir())
    assert "R5X0019" in seen
    private = [*SECRETS.values(), pages.REVIEWER, pages.CUSTOMER_ID, pages.CSRF_TOKEN, "<li"]
    assert not [text for text in private if text in seen]


def test_cookies_in_the_wrong_place_or_in_a_broken_file_are_not_repeated(scrape, cookie_file):
    header = f"at-main={SECRETS['at-main']}; x-main=1"
    cookie_file.write_text(cookie_file.read_text()[:-9])
    pasted = cookie_file.with_name("header.txt")
    pasted.write_text(header)
    for mistake in ({"cookies": header}, {"product": header, "cookies": pasted}, {}):
        with pytest.raises(ReviewmineError) as stop:
            scrape(**mistake)
        assert SECRETS["at-main"] not in told(stop.value)


def test_an_expired_sign_in_is_named_before_any_request(amazon, scrape, cookie_file):
    cookies = json.loads(cookie_file.read_text())
    cookies[0]["expirationDate"] = 1700000000.5
    cookie_file.write_text(json.dumps(cookies[:2]))
    with pytest.raises(CookieError, match=r"expired: at-main \(on 2023-11-14\).*missing: x-main"):
        scrape()
    assert not amazon.requests


def test_a_lesser_cookie_that_expired_is_named_and_not_sent(amazon, scrape, cookie_file, notes):
    cookies = json.loads(cookie_file.read_text())
    cookies[2]["expirationDate"] = 1700000000
    cookie_file.write_text(json.dumps(cookies))
    scrape(stars=3)
    assert "expired: x-main" in notes.text and "x-main" not in amazon.requests[0].headers["Cookie"]


def test_a_header_from_one_marketplace_is_not_sent_to_another(amazon, scrape, cookie_file):
    cookie_file.write_text("at-main=one; session-id=two")
    with pytest.raises(CookieError, match=r"missing: at-acbuk.*those of amazon\.com"):
        scrape(f"https://www.amazon.co.uk/dp/{pages.ASIN}")
    assert not amazon.requests
