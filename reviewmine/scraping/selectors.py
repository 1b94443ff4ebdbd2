"""Where things are in Amazon's markup. When that changes, this is the file to change.

XPath finds the parts of a page that matter. CSS and `data-hook` names find things inside them.
"""

from reviewmine.scraping.page import Kind


def _has_class(*names: str) -> str:
    padded = "concat(' ', normalize-space(@class), ' ')"
    return " or ".join(f"(contains(@class, '{n}') and contains({padded}, ' {n} '))" for n in names)


def _with(attribute: str, *values: str) -> str:
    """This takes half the time of `//*[@attribute=...]`, and `id()` takes none."""
    return f"//@{attribute}[{' or '.join(f'. = {value!r}' for value in values)}]/.."


# Reviews.
HOOK = "data-hook"
HOOKED = ".//*[@data-hook]"
REVIEWS = _with(HOOK, "review")
_COPY = _has_class("view-point-review", "a-popover-preload", "a-popover-modal")
IN_A_COPY = f"ancestor-or-self::*[{_COPY}]"
COPIES_INSIDE = f"descendant::*[{_COPY}]"
"""Copies are the top positive and critical boxes, and the popovers beside a review's images."""

# Inside a review: the hooks of each field, the best first.
STARS = ("review-star-rating", "cmps-review-star-rating")
TITLE = ("review-title", "reviewTitle")
TEXT = ("reviewRichContentContainer", "review-body", "reviewText")
DATE = ("review-date",)
VARIANT = ("format-strip", "format-strip-linkless")
VERIFIED = ("avp-badge", "avp-badge-linkless")
VOTES = ("helpful-vote-statement",)
FIELDS: tuple[tuple[str, ...], ...] = (STARS, TITLE, TEXT, DATE, VARIANT, VERIFIED, VOTES)

STAR_CLASS = r"a-star-(?:[a-z]+-)?([1-5])"
SEPARATOR_CLASS = "a-icon-text-separator"
NOISE_TAGS = {"script", "style", "noscript", "template", "video"}
NOISE_CLASSES = {
    *("a-icon-alt", "video-block", "a-expander-header", "cr-translated-review-content"),
    *("a-teaser-describedby-collapsed", "a-teaser-describedby-expanded", "a-cardui-footer"),
}

# Around the reviews.
STATE = "id('cr-state-object')/@data-state"
ASIN_INPUT = "id('ASIN')/@value"
PRODUCT_LINK = f"{_with(HOOK, 'product-link')}/@href"
LIST_ID = "cm_cr-review_list"
LIST = f"id('{LIST_ID}')"
FILTER_IN_FORCE = "id('filter-info-section')//*[@data-hook='cr-filter-info-text']"
WRITTEN = _with(HOOK, "cr-filter-info-review-rating-count", "cr-filter-info-review-count")
SORT_OPTIONS = "id('sort-order-dropdown')/option"
SORT_SHOWN = (
    "id('sort-order-dropdown')/following-sibling::*/descendant-or-self::*"
    f"[{_has_class('a-dropdown-prompt')}]"
)

# The histogram: bars from five stars to one, or else links that spell out their share.
HISTOGRAMS = _with("id", "histogramTable")
BARS = ".a-meter-bar"
HISTOGRAM_LINKS = "/descendant::a[@aria-label][contains(@href, 'acr_dp_hist_')]"
STARS_IN_LINK = r"acr_dp_hist_([1-5])"
RATINGS = _with(HOOK, "total-review-count")
BEFORE_HISTOGRAM = f"({HISTOGRAM_LINKS})[1]/preceding::text()[normalize-space()][1]"

# Paging.
NEXT_LINK = f"id('cm_cr-pagination_bar')//li[{_has_class('a-last')}]//a/@href"
MORE_BUTTON = _with(HOOK, "show-more-button")
BUTTON_FIELDS = "data-reviews-state-param"
BUTTON_TAG = "data-reftag"
WORDS = "//text()[normalize-space()][not(ancestor::h3)]"
"""Any text but a heading such as "From other countries"."""

# Pages that have no reviews.
CAPTCHA = (
    "//form[contains(@action, 'validateCaptcha')] | //title[normalize-space()='Robot Check'] | "
    "//*[@id='challenge-container'] | //meta[contains(@content, 'bm-verify')]"
)
SIGN_IN = (
    "//form[@name='signIn' or contains(@action, '/ap/cvf')] | "
    "//input[@id='ap_email_login' or @id='ap_email']"
)
WALL_PATHS = {
    Kind.SIGN_IN: r"/(?:ap/(?:signin|cvf|mfa|challenge)|ax/claim)\b",
    Kind.CAPTCHA: r"/errors/validateCaptcha",
}
NO_REVIEWS = f"//*[@class][{_has_class('no-reviews-section')}]"
THROTTLED = "//a[contains(@href, 'cs_503')] | //title[contains(., 'Sorry! Something went wrong')]"
NOT_FOUND = (
    "//a[contains(@href, 'cs_404') or contains(@href, '/dogsofamazon')] | "
    "//title[normalize-space()='Page Not Found']"
)
