"""Politeness, walls, and going on after a stop."""

import gzip
import subprocess
import sys
import threading

import invented_pages as pages
import pandas as pd
import pytest
from mock_amazon import Answer

import reviewmine
from reviewmine.cli import main
from reviewmine.errors import SettingsError
from reviewmine.scraping.errors import ScrapeError
from reviewmine.settings import ScrapeSettings

WALLS = {
    "captcha": (Answer(pages.CAPTCHA), "captcha"),
    "captcha with 503": (Answer(pages.CAPTCHA, 503), "captcha"),
    "challenge": (Answer(pages.CHALLENGE), "challenge"),
    "empty challenge": (Answer("", 202), "challenge"),
    "sign-in page": (Answer(pages.SIGN_IN), "Sign in to www.amazon.com"),
    "verification": (Answer("", 302, {"Location": "/ap/cvf/request?x=1"}), "Sign in"),
    "refusal": (Answer("", 403), "HTTP 403"),
    "blank": (Answer(""), "Cannot read"),
    "new markup": (Answer(pages.page(['<li data-hook="opinion">Fine</li>'])), "Cannot read"),
}


@pytest.mark.parametrize("style", ["link", "button"])
@pytest.mark.parametrize("wall", WALLS)
def test_a_wall_stops_it_at_once_and_keeps_what_it_has(wall, style, amazon, scrape, out):
    amazon.style = style
    amazon.at(3, WALLS[wall][0])
    with pytest.raises(ScrapeError, match=rf"{WALLS[wall][1]}.*same command.*keeps the 20 reviews"):
        scrape()
    assert len(amazon.requests) == 3
    assert reviewmine.convert(out)["capped"].tolist() == [True] * 20


@pytest.mark.parametrize("style", ["link", "button"])
@pytest.mark.parametrize(("stop", "most"), [(1, None), (3, None), (6, None), (4, 44)])
def test_the_same_call_resumes_to_the_same_reviews(stop, most, style, amazon, scrape, out):
    amazon.style = style
    whole = scrape(max_reviews=most).set_index("review_id")
    needed = len(amazon.requests)
    out.unlink()
    amazon.at(needed + stop, Answer(pages.CAPTCHA))
    with pytest.raises(ScrapeError):
        scrape(max_reviews=most)
    resumed = scrape(max_reviews=most).set_index("review_id")
    pd.testing.assert_frame_equal(resumed, whole, check_like=True)
    # Only the stopped request and one list's first page are fetched twice.
    assert most or len(amazon.requests) <= 2 * needed + 2


def test_a_bookmark_that_has_gone_stale_starts_its_list_again(amazon, scrape):
    amazon.style = "button"
    amazon.at(3, Answer(pages.CAPTCHA))
    with pytest.raises(ScrapeError):
        scrape()
    amazon.token_age += 1
    assert len(scrape()) == 50


def test_a_killed_command_loses_nothing(amazon, command, out):
    def kill(request):
        if len(amazon.requests) == 5:
            process.kill()

    amazon.interfere = kill
    process = subprocess.Popen([sys.executable, "-m", "reviewmine", *command])
    assert process.wait() != 0
    assert len(reviewmine.convert(out)) == 35
    out.with_name(".reviews.csv.123.part").touch()
    assert main(command) == 0
    assert len(reviewmine.convert(out)) == 50 and len(list(out.parent.iterdir())) == 2


def test_a_wall_on_the_first_page_exits_non_zero_and_writes_nothing(amazon, command, out, capsys):
    amazon.at(1, Answer(pages.CAPTCHA))
    assert main(command) == 1
    assert "captcha" in capsys.readouterr().err and not list(out.parent.iterdir())


def test_an_unknown_product_is_named_as_such(scrape):
    with pytest.raises(ScrapeError, match=r"not found.*ASIN"):
        scrape("B0UNKNOWN1")


def test_it_pauses_between_requests_by_default(amazon, scrape, clock):
    scrape()
    assert clock.waits == [0] + [0.5] * (len(amazon.requests) - 1)
    assert ScrapeSettings().pause == 2  # On the real site.
    with pytest.raises(SettingsError, match="--base-url"):
        ScrapeSettings(pause=0)


@pytest.mark.parametrize("busy", [Answer("", 429), Answer("", 503), Answer(pages.SORRY)])
def test_it_backs_off_ever_longer_and_then_gives_up(busy, amazon, scrape, clock):
    amazon.interfere = lambda request: busy
    with pytest.raises(ScrapeError, match="fewer requests"):
        scrape(pause=2)
    assert clock.waits == [0, 5, 10, 20, 40]


def test_retry_after_is_obeyed_or_else_reported(amazon, scrape, clock):
    amazon.at(2, Answer("", 429, {"Retry-After": "90"}))
    assert len(scrape(pause=2)) == 50 and clock.waits[:4] == [0, 2, 90, 2]
    amazon.at(len(amazon.requests) + 1, Answer("", 503, {"Retry-After": "3600"}))
    with pytest.raises(ScrapeError, match="60 minutes"):
        scrape()


def test_a_broken_off_page_is_fetched_again(amazon, scrape):
    amazon.at(2, Answer(pages.page([]), headers={"Content-Length": 10**6}))
    assert len(scrape()) == 50


def test_a_silent_server_times_out(amazon, scrape):
    is_over = threading.Event()
    amazon.interfere = lambda request: is_over.wait() and None
    with pytest.raises(ScrapeError, match=r"did not answer within 0\.05 s"):
        scrape(timeout=0.05)
    is_over.set()


def test_a_page_is_limited_by_its_unpacked_size(amazon, scrape, monkeypatch):
    monkeypatch.setattr("reviewmine.scraping.fetching.MAX_PAGE_BYTES", 2**20)
    amazon.at(1, Answer(gzip.compress(bytes(2**21)), headers={"Content-Encoding": "gzip"}))
    with pytest.raises(ScrapeError, match="limit of 1 MiB"):
        scrape()


def test_redirects_on_the_site_are_followed_but_not_for_ever(amazon, scrape):
    moved = f"/-/en/product-reviews/{pages.ASIN}?filterByStar=three_star&pageNumber=1"
    amazon.at(1, Answer("", 301, {"Location": amazon.url + moved}))
    assert len(scrape(stars=3)) == 3
    amazon.interfere = lambda request: Answer("", 302, {"Location": moved})
    with pytest.raises(ScrapeError, match="in a circle"):
        scrape()
