"""The product's ratings as a page shows them: their shares by stars, and their number."""

import re

from reviewmine.scraping import selectors
from reviewmine.scraping.markup import Markup, numbers, words
from reviewmine.scraping.page import STAR_FILTERS, Histogram

_WIDTH = re.compile(r"(?<![\w-])width\s*:\s*(\d{1,3}(?:\.\d+)?)\s*%")


def read_histogram(markup: Markup) -> Histogram | None:
    """Return the histogram, which is all zeros for a product that nobody has rated."""
    for read in (_from_bars, _from_links):
        histogram = read(markup)
        total = sum(histogram.values())
        if histogram and (total == 0 or 90 <= total <= 110):  # Each share is rounded.
            return {stars: histogram.get(stars, 0) for stars in STAR_FILTERS}
    return None


def read_ratings(markup: Markup) -> int | None:
    """Return the number of ratings, written or not."""
    totals = [words(part) for part in markup.parts(selectors.RATINGS, 1)]
    found = numbers(totals[0] if totals else markup.value(selectors.BEFORE_HISTOGRAM))
    return found[0] if len(found) == 1 else None


def _from_bars(markup: Markup) -> Histogram:
    for table in markup.parts(selectors.HISTOGRAMS):
        widths = [_WIDTH.search(str(bar.get("style"))) for bar in table.select(selectors.BARS)]
        shares = [round(float(width[1])) if width else 0 for width in widths]
        if len(shares) == len(STAR_FILTERS) and any(widths):
            return dict(zip(STAR_FILTERS, shares, strict=True))
    return {}


def _from_links(markup: Markup) -> Histogram:
    """A label has two numbers, in the order of its language. The link tells which is the stars."""
    histogram: Histogram = {}
    for link in markup.parts(selectors.HISTOGRAM_LINKS, 30):
        found = numbers(str(link.get("aria-label")))
        stars = re.search(selectors.STARS_IN_LINK, str(link.get("href")))
        if stars and len(found) == 2 and int(stars[1]) in found:
            histogram.setdefault(int(stars[1]), sum(found) - int(stars[1]))
    return histogram
