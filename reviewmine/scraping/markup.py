"""A page's markup, cut into the parts that matter.

A page is megabytes of which little is about reviews. lxml finds those parts in a small share of
the time that BeautifulSoup would take over the whole, and BeautifulSoup reads them.
"""

import re
from collections.abc import Iterable
from typing import Any

from bs4 import BeautifulSoup, NavigableString, PageElement, Tag
from lxml import etree

from reviewmine.scraping import selectors
from reviewmine.scraping.errors import MarkupError

Fields = dict[tuple[str, ...], Tag]
"""The element of each of `selectors.FIELDS` that a review has."""

_BLOCKS = {"br", "p", "div", "li", "tr", "blockquote", "h1", "h2", "h3", "h4", "h5", "h6"}
_NUMBER = re.compile(r"\d+(?:[,.' ]\d{2,3}(?!\d))*")
_MOST_DIGITS = 12


class Markup:
    """One page, to be asked by XPath."""

    def __init__(self, html: str) -> None:
        parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True)
        root = etree.fromstring(html.encode(errors="replace"), parser)
        if parser.error_log.filter_from_fatals() and root is not None:  # The rest was dropped.
            raise MarkupError("is nested too deeply to be read")
        self._root = etree.Element("html") if root is None else root

    def has(self, xpath: str) -> bool:
        return bool(self._root.xpath(xpath))

    def value(self, xpath: str) -> str:
        """Return the first attribute or text that matches, or nothing."""
        return str(self._root.xpath(f"string({xpath})"))

    def parts(self, xpath: str, most: int = 10) -> list[Tag]:
        """Return the first elements that match."""
        return [tag for element in self._root.xpath(xpath)[:most] for tag in _tags([element])[:1]]

    def take_reviews(self) -> list[tuple[str, Fields]]:
        """Take out each review, as its id and the fields that it has itself."""
        reviews = []
        # From the last, so that a review which an unclosed tag has put inside another is gone
        # before the other is searched.
        for review in reversed(self._root.xpath(selectors.REVIEWS)):
            if not review.xpath(selectors.IN_A_COPY):
                reviews.append((review.get("id", "").strip(), _fields(review)))
            review.clear(keep_tail=True)
        return reviews[::-1]


def _fields(review: Any) -> Fields:
    for copy in review.xpath(selectors.COPIES_INSIDE):
        copy.clear(keep_tail=True)
    hooked = {e.get(selectors.HOOK): e for e in reversed(review.xpath(selectors.HOOKED))}
    best = {
        hook: hooks
        for hooks in selectors.FIELDS
        if (hook := next((hook for hook in hooks if hook in hooked), None))
    }
    fields: Fields = {}
    for tag in _tags(hooked[hook] for hook in best):
        if hooks := best.get(str(tag.get(selectors.HOOK))):
            fields.setdefault(hooks, tag)
    return fields


def _tags(elements: Iterable[Any]) -> list[Tag]:
    """Hand elements of lxml's over to BeautifulSoup, and return them and all inside them."""
    html = (etree.tostring(e, method="html", encoding="unicode", with_tail=False) for e in elements)
    soup = BeautifulSoup("<body>" + "".join(html), "lxml")
    return [node for node in (soup.body or soup).descendants if isinstance(node, Tag)]


def lines(part: Tag) -> list[str]:
    """Return an element's text as a browser breaks it, without Amazon's own words inside it."""
    pieces: list[str] = []
    waiting: list[PageElement | None] = list(reversed(part.contents))
    while waiting:
        node = waiting.pop()
        if node is None:
            pieces.append("\0")
        elif isinstance(node, Tag):
            classes = node.get_attribute_list("class")
            if node.name in selectors.NOISE_TAGS or selectors.NOISE_CLASSES.intersection(classes):
                continue
            breaks = [None] if node.name in _BLOCKS or selectors.SEPARATOR_CLASS in classes else []
            waiting += [*breaks, *reversed(node.contents), *breaks]
        elif type(node) is NavigableString:
            pieces.append(node)
    return [" ".join(line.split()) for line in "".join(pieces).split("\0") if line.strip()]


def words(part: Tag) -> str:
    """Return an element's text on one line."""
    return " ".join(lines(part))


def numbers(text: str) -> list[int]:
    """Return the whole numbers in a phrase, however their thousands are set apart."""
    found = (re.sub(r"\D", "", number) for number in _NUMBER.findall(" ".join(text.split())))
    return [int(digits) for digits in found if len(digits) <= _MOST_DIGITS]
