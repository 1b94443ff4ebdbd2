import shutil

import pytest
from invented_reports import busy_reviews, rendered, with_remarks
from playwright.sync_api import sync_playwright

import reviewmine

_OFFLINE = [
    *("--disable-background-networking", "--disable-component-update", "--disable-sync"),
    *("--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND"),
]


@pytest.fixture(scope="package")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if not path:
        pytest.skip("Chromium is not installed, so the report is not tested in a browser.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=_OFFLINE)


@pytest.fixture
def visit(browser, tmp_path):
    """Open a page. It must log no error and request nothing, whatever the test does with it."""
    faults, pages = [], []

    def opened(html, width=1280, **options):
        path = tmp_path / f"{len(pages)}.html"
        path.write_text(html, encoding="utf-8")
        page = browser.new_page(viewport={"width": width, "height": 800}, **options)
        page.set_default_timeout(20_000)
        page.on("console", lambda message: faults.append(message.text))
        page.on("pageerror", faults.append)
        page.on("request", lambda it: it.url == path.as_uri() or faults.append(it.url))
        page.goto(path.as_uri())
        pages.append(page)
        return page

    yield opened
    for page in pages:
        page.close()
    assert not faults


@pytest.fixture(scope="session")
def busy(offline, tmp_path_factory):
    """A run with something in every section. Tests share it, so none may change it."""
    folder = tmp_path_factory.mktemp("busy")
    return reviewmine.analyze(
        busy_reviews(), folder, focus="Tall", split_at="2025-07-01", **offline
    )


@pytest.fixture(scope="session")
def findings(busy):
    return with_remarks(busy.findings)


@pytest.fixture(scope="session")
def html(busy, findings):
    return rendered(findings, busy.run)
