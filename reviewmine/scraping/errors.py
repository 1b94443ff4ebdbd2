"""Why a scrape stops. No message holds a cookie, or anything that the server sent."""

from reviewmine.errors import InputError, ReviewmineError


class ScrapeError(ReviewmineError):
    """The site did not give the reviews that it was asked for."""


class BadReply(ScrapeError):
    """This request was turned down, or its answer cannot be read. Another may still work."""


class CookieError(InputError):
    """The cookies cannot be read, or will not sign in."""


class MarkupError(InputError):
    """A page cannot be read. The message is a clause that follows the page's name."""
