"""What a page says, once it is read. It holds nothing of the reviewers or of the account."""

from dataclasses import dataclass, field
from enum import Enum

STAR_FILTERS = {5: "five_star", 4: "four_star", 3: "three_star", 2: "two_star", 1: "one_star"}
SORTS = ("helpful", "recent")

Histogram = dict[int, int]
"""The percentage of a product's ratings at each number of stars."""


class Kind(Enum):
    """The kinds of page. Each value is a clause that can follow the page's name."""

    LIST = "is a list of reviews"
    PRODUCT = "is a product's page"
    EMPTY = "says that there are no reviews"
    CAPTCHA = "is Amazon's check for robots (a captcha or a challenge)"
    SIGN_IN = "is Amazon's sign-in page"
    NOT_FOUND = "is Amazon's page for an address that was not found"
    THROTTLED = "is Amazon's page for an error or too many requests"
    FOREIGN = "is a web page, but not one of Amazon's with reviews"


@dataclass(frozen=True)
class Review:
    id: str
    stars: int
    date_line: str
    """As the page words it: `Reviewed in Italy on 16 July 2022`."""
    title: str
    text: str
    variant: str
    verified: bool
    helpful: int


@dataclass(frozen=True)
class Page:
    kind: Kind
    reviews: tuple[Review, ...] = ()
    asin: str = ""
    histogram: Histogram | None = None
    ratings: int | None = None
    written: int | None = None
    """How many written reviews pass the filters in force."""
    star_filter: str = ""
    is_narrowed: bool = False
    """Whether it was loaded with a filter other than by stars."""
    says_filtered: bool = False
    """Whether it shows a filter. In a browser, that may have been set after it was loaded."""
    sort: str = ""
    next_link: str = field(default="", repr=False)
    more_fields: dict[str, str] | None = field(default=None, repr=False)
    """What the show-more button posts."""
    more_url: str = field(default="", repr=False)
    more_token: str = field(default="", repr=False)

    @property
    def has_next(self) -> bool:
        return bool(self.next_link or self.more_fields)
