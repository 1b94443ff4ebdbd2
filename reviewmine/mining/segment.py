"""Split a text into sentences and clauses, as character offsets into it."""

import re
from collections.abc import Iterable, Iterator
from typing import Protocol

from nltk.tokenize.punkt import PunktParameters, PunktSentenceTokenizer

Span = tuple[int, int]

MAX_CHARS = 350
"""Longer sentences are split, so that each piece fits an encoder's window and has one subject."""

_ABBREVIATIONS = (
    "mr mrs ms dr prof vs e.g i.e eg ie approx appx esp incl a.k.a u.s u.k "
    "z.b bzw ca ggf inkl evtl d.h u.a bzgl"
)
_NUMBER_FOLLOWS = re.compile(r"\b(?:nos?|nr|rs|vol|ver|fig|ch|pg|pp|gen|art)\.$", re.I)
_MAY_END = re.compile(
    r"\b(?:etc|usw|min|mins|max|sec|hrs?|oz|lbs?|ft|sq|yrs?|mos?|ave|st|inc|co|ltd|dept|[ap]\.m"
    r"|jan|feb|apr|aug|sept?|oct|nov|dec|\d ?in)\.$",
    re.I,
)

# What each of these matches lies between two sentences, where Punkt sees no boundary.
_BREAKS = re.compile(
    r"""
      (?P<keep>\b(?:https?://|www\.)\S+ | \.\w{1,30}@\w[\w.-]*\w  # addresses, and *emphasis*
        | (?<!\*)\*{1,3}\w(?:[^*\n]{0,80}[^*\s])?\*+(?!\w))
    | ^[ \t]*(?:[-+>–—]+(?!\d)|\(?\d{1,2}(?:\)|\.(?!\d))|\*+(?!\d))  # a marker that starts a line
    | [\r\n\u2028\u2029•●▪◦►➤✓✔✅❌]\ufe0f?
    | (?:(?<=[.!?:])|(?<=[.!?:]\ ))(?:-+|\*+)(?=\ ?[A-Z])     # a list whose line breaks were lost
    | (?<=[^\d\s][.:)-])\d[.)](?=\ ?[A-Z]) | (?<=[a-z]{4})(?P<glued>\d)[.)](?=\ ?[A-Z])
    | (?<=[.!?]\ )\d[.)](?=\ ?[A-Z]) | (?<=[.!?:]\ )\(?\d\)
    | (?<=[。！？।؟۔])(?![。！？」』）”])
    | (?<=[a-zß-ÿ\d)%"][.!?])(?=[A-ZÀ-Þ](?:[a-zß-ÿ'’ ]))      # well.Battery
    | (?<=[a-z]{3}[.!?])(?=[A-Z]{2,}\ [A-Z]{2})                # costly.NOT HAPPY
    | (?<=[A-Z]{2}[.!?])(?=[A-Z](?:[a-z]|\ [a-z]))
    | (?<=[a-z]{3}\.)(?=[a-z]{2})(?!(?:com?|net|org|edu|gov|de|io|exe|pdf|jpe?g|txt|zip|js)\b)
    | (?<=[!?]{2})(?=[^\W\d])
    | (?<=\.\.)(?=[^\W\d]|\ [A-Z]) | (?<=…)(?=\ ?[A-Z])
    """,
    re.M | re.X,
)

# A contrast starts a clause ("nothing but" is none), and so does "and" with a subject of its own.
_CLAUSE = re.compile(
    r"""
      (?<=;)\s
    | (?<!\bnothing)(?<!\banything)(?<!\beverything)(?<!\ball)(?<!\bhelp)(?<!\bchoice)(?<!\blast)
      (?:\s|(?<=,))(?=(?:but(?!\ also)|although|whereas|aber|jedoch|allerdings|mais|pero)\b)
    | (?<=,)\s?(?=(?:however|though|yet|except|unfortunately|leider)\b,?\ \w)
    | \s(?=(?:and|so)\ (?:i|it|its|they|we|you|he|she|the|this|my|there|that)\b)
    | (?<=,)\s(?=(?:and|so|plus)\ )
    | \s(?=[-–—]+\s)
    """,
    re.I | re.X,
)
_CONCESSION = re.compile(r"(?:although|though|even though|while|despite)\b[^,]{8,},", re.I)
_UNBROKEN = re.compile(r"(?<!\S)\S{1000}")  # Punkt takes quadratic time over this.
_WORD = re.compile(r"\w[\w'’-]*")


class Splitter(Protocol):
    """Anything with the `span_tokenize` of NLTK's tokenizers."""

    def span_tokenize(self, text: str) -> Iterable[Span]: ...


class SentenceSplitter:
    """NLTK's Punkt, with no downloaded data, and with rules for the way reviews are typed."""

    def __init__(
        self, abbreviations: Iterable[str] = (), clauses: bool = True, max_chars: int = MAX_CHARS
    ) -> None:
        if not 20 <= max_chars <= MAX_CHARS:
            raise ValueError(f"max_chars must be from 20 to {MAX_CHARS}")
        if isinstance(abbreviations, str) or not isinstance(clauses, bool):
            raise ValueError("abbreviations must be a list of words, and clauses true or false")
        parameters = PunktParameters()
        parameters.abbrev_types = {
            word.lower().rstrip(".") for word in (*_ABBREVIATIONS.split(), *abbreviations)
        }
        self._punkt = PunktSentenceTokenizer(parameters)
        self._clauses = clauses
        self._max_chars = max_chars

    def span_tokenize(self, text: str) -> Iterator[Span]:
        """Yield the start and end of each sentence or clause, without surrounding space."""
        for block in _blocks(text):
            for sentence in self._sentences(text, *block):
                for clause in _clauses(text, *sentence) if self._clauses else [sentence]:
                    for start, end in _pieces(text, *clause, self._max_chars):
                        piece = text[start:end]
                        if piece.strip(" \t\xa0.,;:!?-–—*_=~()\"'"):
                            yield end - len(piece.lstrip()), start + len(piece.rstrip())

    def _sentences(self, text: str, start: int, end: int) -> list[Span]:
        if _UNBROKEN.search(text[start:end]):
            return [(start, end)]
        spans: list[Span] = []
        for first, last in self._punkt.span_tokenize(text[start:end]):
            # Punkt takes the last mark of "Great!!!" for a sentence.
            is_mark = not text[start + first : start + last].strip(".!?")
            if spans and (is_mark or _runs_on(text, start + first)):
                spans[-1] = (spans[-1][0], start + last)
            else:
                spans.append((start + first, start + last))
        return spans


def _blocks(text: str) -> Iterator[Span]:
    start = 0
    for match in _BREAKS.finditer(text):
        if match["keep"] or (match[0][:1].isdigit() and _runs_on(text, match.start())):
            continue
        if match["glued"] and not _is_numbering(text, match.start()):
            continue
        yield start, match.start()
        start = match.end()
    yield start, len(text)


def _is_numbering(text: str, digit: int) -> bool:
    """Whether a digit at the end of a word goes on with a list, unlike that of "iphone6."."""
    before = f"{int(text[digit]) - 1}{text[digit + 1]}"
    return before in text[max(0, digit - MAX_CHARS) : digit]


def _runs_on(text: str, following: int) -> bool:
    """Whether the full stop just before `following` only ends an abbreviation."""
    tail, first = text[max(0, following - 12) : following].rstrip(), text[following]
    if first.isdigit() and _NUMBER_FOLLOWS.search(tail):
        return True
    return not first.isupper() and _MAY_END.search(tail) is not None


def _clauses(text: str, start: int, end: int) -> Iterator[Span]:
    cuts = [match.start() for match in _CLAUSE.finditer(text, start, end)]
    if concession := _CONCESSION.match(text, start, end):
        cuts = sorted([*cuts, concession.end()])
    for cut in cuts:
        before = _WORD.findall(text, max(start, cut - 80), cut)
        after = _WORD.findall(text, cut, min(end, cut + 80))
        if len(before) >= 2 and len(after) >= 3:
            yield start, cut
            start = cut
    yield start, end


def _pieces(text: str, start: int, end: int, limit: int) -> Iterator[Span]:
    """Cut an overlong span into even pieces: at a comma if there is one, else between words."""
    while end - start > limit:
        reach = min(limit, (end - start) * 2 // 3)
        places = (text.rfind(mark, start + reach // 2, start + reach) for mark in ",、， ")
        cut = next((place + 1 for place in places if place >= 0), start + reach)
        yield start, cut
        start = cut
    yield start, end
