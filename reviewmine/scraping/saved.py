"""Pages that were saved from a browser, as a table of reviews."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from reviewmine.errors import InputError
from reviewmine.reviews import Reviews
from reviewmine.reviews.raw import NoReviews
from reviewmine.reviews.web_pages import WebPage
from reviewmine.reviews.wording import counted
from reviewmine.scraping import tabling
from reviewmine.scraping.errors import MarkupError
from reviewmine.scraping.page import STAR_FILTERS, Kind, Page, Review
from reviewmine.scraping.parsing import parse_page

_SAVE_AGAIN = "Open the reviews in a browser, and save the page once they show."
_REMEDIES = {
    Kind.EMPTY: "Save a page that shows some.",
    Kind.FOREIGN: "Save a product's page on Amazon, or export reviews as CSV, JSON or Excel.",
}


class NoReviewsOnPage(NoReviews):
    def __init__(self, name: str, kind: Kind) -> None:
        super().__init__(f"{name} {kind.value}. {_REMEDIES.get(kind, _SAVE_AGAIN)}")
        self.reason = f"which {kind.value}"


def read_page(saved: WebPage) -> Page:
    """Return a page that has reviews."""
    try:
        page = parse_page(saved.html)
    except MarkupError as error:
        raise InputError(
            f"{saved.name} {error}. Scroll to the reviews on the desktop site, and save it as a "
            '"complete" page. If they do show in the file, Amazon has changed its markup: look '
            "for a newer reviewmine."
        ) from None
    if not page.reviews:
        raise NoReviewsOnPage(saved.name, page.kind)
    return page


def saved_reviews(pages: Sequence[Page], by: str | None) -> Reviews:
    """Join pages, each review once. Lists that were filtered by stars are weighted as a scrape is.

    Other pages are not drawn by stars, so their weights stay 1.
    """
    first: dict[str, tuple[str, Review]] = {}
    sorts: dict[str, list[str]] = defaultdict(list)
    by_product: dict[str, list[Page]] = defaultdict(list)
    for page in pages:
        by_product[page.asin].append(page)
        for review in page.reviews:
            first.setdefault(review.id, (page.asin, review))
            sorts[review.id].append(page.sort)
    part = tabling.tabled("the saved pages", list(first.values()), by)
    table = part.table
    table["sort"] = pd.array([tabling.joined_sorts(sorts[id]) for id in first], dtype="str")
    notes = [f"Took {counted(len(table), 'review')} from {counted(len(pages), 'Amazon page')}."]
    if repeats := sum(len(page.reviews) for page in pages) - len(table):
        notes.append(f"Left out {counted(repeats, 'repeat')} of a review on another page.")
    if any(page.kind is Kind.PRODUCT for page in pages):
        notes.append("The reviews on a product's own page are Amazon's pick, not a fair sample.")
    for asin, rows in table.groupby("product", sort=False).groups.items():
        of_product = _weigh(table, rows, by_product[asin])
        notes += [note if len(by_product) == 1 else f"{asin}: {note}" for note in of_product]
    return replace(part, notes=[*notes, *part.notes])


def _weigh(table: pd.DataFrame, rows: pd.Index, pages: list[Page]) -> list[str]:
    """Fill in `capped` and `weight` for one product's rows."""
    filtered = [(level, page) for page in pages if (level := _level(page))]
    if not filtered:
        return []
    stars = table["stars"][rows]
    counts = stars.value_counts()
    # Under a further filter, such as verified purchases, the count is only the least there are.
    written = {
        level: page.written
        for level, page in sorted(filtered, key=lambda found: found[1].written or 0)
        if page.written and (not page.is_narrowed or page.written > counts.get(level, 0))
    }
    table.loc[rows, "capped"] = tabling.capped(stars, written)
    histogram = next((page.histogram for page in pages if page.histogram), None)
    if len(counts) == 1:
        return [f"These are only the reviews at {tabling.levels_named([filtered[0][0]])}."]
    if histogram is None:
        return ["The pages show no histogram to weigh their star levels by. Pass --star-mix."]
    table.loc[rows, "weight"] = tabling.weights(stars, histogram)
    return [tabling.weighing_note(stars, histogram)]


def _level(page: Page) -> int | None:
    """Return the star level that a list is filtered by, if it is."""
    level, *others = {review.stars for review in page.reviews}
    was_set_later = page.says_filtered and not page.is_narrowed
    return (
        level if not others and (page.star_filter == STAR_FILTERS[level] or was_set_later) else None
    )
