"""From a page, or from the answer to the show-more button, to a `Page`."""

import json
import re
from dataclasses import replace
from typing import Any

from reviewmine.scraping import selectors
from reviewmine.scraping.errors import MarkupError
from reviewmine.scraping.histogram import read_histogram, read_ratings
from reviewmine.scraping.links import asin_in
from reviewmine.scraping.markup import Fields, Markup, lines, numbers, words
from reviewmine.scraping.page import SORTS, Kind, Page, Review

_OBSTACLES = {
    Kind.CAPTCHA: selectors.CAPTCHA,
    Kind.SIGN_IN: selectors.SIGN_IN,
    Kind.THROTTLED: selectors.THROTTLED,
    Kind.NOT_FOUND: selectors.NOT_FOUND,
}
_NARROWING = ("reviewerType", "formatType", "mediaType", "filterByKeyword", "filterByLanguage")
_COMMAND = re.compile(r'(?:\A|&&&)\s*+(?=\[\s*+")')
_MOST_BROKEN_COMMANDS = 100
# A field, and how many reviews must all lack it to show that its markup has changed.
_EXPECTED = (
    ("text", selectors.TEXT, 1),
    ("date", selectors.DATE, 1),
    ("title", selectors.TITLE, 5),
)


def parse_page(html: str) -> Page:
    """Read a page of any kind. One that should have reviews, and shows none, is an error."""
    markup = Markup(html)
    state = _strings(markup.value(selectors.STATE))
    asin = state.get("asin") or markup.value(selectors.ASIN_INPUT)
    asin = asin or asin_in(markup.value(selectors.PRODUCT_LINK))
    histogram = read_histogram(markup)
    is_unrated = histogram is not None and not any(histogram.values())
    page = Page(
        Kind.LIST if markup.has(selectors.LIST) else Kind.PRODUCT,
        asin=asin if re.fullmatch("[A-Z0-9]{10}", asin) else "",
        histogram=None if is_unrated else histogram,
        ratings=read_ratings(markup),
        written=_written(markup),
        is_narrowed=any(state.get(name, "")[:4] not in ("", "all_") for name in _NARROWING),
        star_filter=state.get("filterByStar", ""),
        sort=_sort(markup),
        next_link=markup.value(selectors.NEXT_LINK),
        more_fields=_button(markup),
        more_url=state.get("reviewsAjaxUrl", ""),
        more_token=state.get("reviewsCsrfToken", ""),
        says_filtered=markup.has(selectors.FILTER_IN_FORCE),
        reviews=_reviews(markup),
    )
    if page.reviews:
        return page
    if is_unrated or page.written == 0 or markup.has(selectors.NO_REVIEWS):
        return replace(page, kind=Kind.EMPTY)
    if obstacle := next((kind for kind, sign in _OBSTACLES.items() if markup.has(sign)), None):
        return Page(obstacle)
    if state or asin or histogram or page.kind is Kind.LIST:
        raise MarkupError("is Amazon's, but has no reviews in any markup that is known")
    return Page(Kind.FOREIGN)


def parse_reply(reply: str) -> Page:
    """Read the JSON commands that answer the show-more button, or a page sent in their place."""
    commands = _commands(reply)
    if not commands:
        return parse_page(reply)
    appending = [c[2:3] for c in commands if c[:2] == ["append", f"#{selectors.LIST_ID}"]]
    added, whole = _markup_of(appending), _markup_of([c for c in commands if c[0] != "script"])
    reviews = _reviews(added)
    button = _button(whole)  # It is not known which command carries it, or where.
    has_words = added.has(selectors.WORDS) and not whole.has(selectors.NO_REVIEWS)
    if not reviews and (button or has_words or whole.has(selectors.REVIEWS)):
        raise MarkupError("has no reviews in any markup that is known")
    return Page(Kind.LIST if reviews else Kind.EMPTY, reviews, more_fields=button)


def _markup_of(commands: list[list[Any]]) -> Markup:
    items = (item for command in commands for item in command)
    return Markup("".join(item for item in items if isinstance(item, str)))


def _commands(reply: str) -> list[list[Any]]:
    """Decode each in turn, for a split at `&&&` would break a review that contains it."""
    commands: list[list[Any]] = []
    decoder, position, broken = json.JSONDecoder(strict=False), 0, 0
    while start := _COMMAND.search(reply, position):
        try:
            command, position = decoder.raw_decode(reply, start.end())
            commands.append(command)
        except ValueError, RecursionError:
            position, broken = start.end() + 1, broken + 1
            if broken > _MOST_BROKEN_COMMANDS or reply.startswith('["append"', start.end()):
                raise MarkupError("is cut short or broken") from None
    return commands


def _reviews(markup: Markup) -> tuple[Review, ...]:
    found = markup.take_reviews()
    for name, hooks, least in _EXPECTED:
        if len(found) >= least and not any(hooks in fields for _, fields in found):
            raise MarkupError(f"has reviews whose {name} is in no markup that is known")
    reviews: dict[str, Review] = {}
    for id, fields in found:
        reviews.setdefault(id, _review(id, fields))
    return tuple(reviews.values())


def _review(id: str, fields: Fields) -> Review:
    def text(hooks: tuple[str, ...], separator: str = " ") -> str:
        return separator.join(lines(fields[hooks])) if hooks in fields else ""

    classes = (
        fields[selectors.STARS].get_attribute_list("class") if selectors.STARS in fields else []
    )
    stars = [found[1] for name in classes if (found := re.fullmatch(selectors.STAR_CLASS, name))]
    if not (id and stars):
        raise MarkupError(f"has a review whose {'stars' if id else 'id'} cannot be found")
    votes = text(selectors.VOTES)
    return Review(
        id=id,
        stars=int(stars[0]),
        date_line=text(selectors.DATE),
        title=text(selectors.TITLE),
        text=text(selectors.TEXT, "\n"),
        variant=text(selectors.VARIANT, ", "),
        verified=selectors.VERIFIED in fields,
        helpful=[*numbers(votes), 1][0] if votes else 0,  # One person is spelt out.
    )


def _written(markup: Markup) -> int | None:
    """The last number, as in `658 total ratings, 148 with reviews`."""
    found = [n for part in markup.parts(selectors.WRITTEN, 1) for n in numbers(words(part))]
    return found[-1] if found else None


def _sort(markup: Markup) -> str:
    """Go by the words on the dropdown, which a browser updates as it does not the options."""
    shown = [words(part) for part in markup.parts(selectors.SORT_SHOWN, 1)]
    options = markup.parts(selectors.SORT_OPTIONS) if shown else []
    chosen = [option.get("value") for option in options if words(option) == shown[0]]
    return next((sort for sort in SORTS if sort in chosen), "")


def _button(markup: Markup) -> dict[str, str] | None:
    for button in markup.parts(selectors.MORE_BUTTON, 1):
        fields = _strings(str(button.get(selectors.BUTTON_FIELDS)))
        return fields | {"reftag": str(button.get(selectors.BUTTON_TAG, ""))}
    return None


def _strings(attribute: str) -> dict[str, str]:
    """Read a JSON object's values as a form would send them."""
    try:
        found = json.loads(attribute)
    except ValueError, RecursionError:
        return {}
    return {
        name: value if isinstance(value, str) else json.dumps(value)
        for name, value in (found.items() if isinstance(found, dict) else ())
        if isinstance(value, str | int)
    }
