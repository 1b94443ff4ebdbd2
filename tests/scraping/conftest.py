import json
from contextlib import closing

import pytest
from invented_pages import ASIN
from mock_amazon import SECRETS, MockAmazon

import reviewmine
from reviewmine.progress import Progress


class Notes(Progress):
    def __init__(self):
        super().__init__()
        self.text = ""

    def note(self, message):
        self.text += message + "\n"

    announce = note


class Clock:
    """Stands in for the time module, so that waits are counted and not sat through."""

    def __init__(self):
        self.now, self.waits = 0.0, []

    def monotonic(self):
        return self.now

    def sleep(self, seconds):
        self.now += seconds
        self.waits.append(seconds)


@pytest.fixture
def clock(monkeypatch):
    monkeypatch.setattr("reviewmine.scraping.fetching.time", Clock())
    return reviewmine.scraping.fetching.time


@pytest.fixture
def amazon():
    with closing(MockAmazon()) as mock:
        mock.stock(25, 12, 3, 0, 10)
        yield mock


@pytest.fixture
def stranger():
    """A second server, which must never be asked for anything."""
    with closing(MockAmazon()) as mock:
        yield mock


@pytest.fixture
def cookie_file(tmp_path):
    cookies = [{"name": n, "value": v, "domain": ".amazon.com"} for n, v in SECRETS.items()]
    cookies += [
        {"name": "at-acbde", "value": "foreign-secret", "domain": ".amazon.de"},
        {"name": "seller", "value": "foreign-secret", "domain": "sellercentral.amazon.com"},
        {"name": "bank", "value": "foreign-secret", "domain": ".notamazon.com"},
    ]
    (tmp_path / "cookies.json").write_text(json.dumps(cookies))
    return tmp_path / "cookies.json"


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out" / "reviews.csv"


@pytest.fixture
def notes():
    return Notes()


@pytest.fixture
def scrape(amazon, cookie_file, out, notes, clock):
    def run(product=ASIN, **settings):
        usual = {"cookies": cookie_file, "base_url": amazon.url, "progress": notes}
        return reviewmine.scrape(product, out, **usual | settings)

    return run


@pytest.fixture
def command(amazon, cookie_file, out):
    """The arguments of a scrape on the command line."""
    options = ["--cookies", cookie_file, "-o", out, "--base-url", amazon.url, "--pause", 0]
    return ["scrape", ASIN, *map(str, options)]
