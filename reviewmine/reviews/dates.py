"""Dates, as ISO strings. Nothing is guessed: no year is supplied, and no order assumed."""

import re
from collections.abc import Iterable
from datetime import date, timedelta
from typing import NamedTuple

import pandas as pd

from reviewmine.errors import InputError
from reviewmine.reviews.names import folded
from reviewmine.reviews.wording import counted, quoted

# English, German, French, Italian, Spanish, Portuguese, Dutch, Swedish, Polish and Turkish,
# without accents.
_MONTH_NAMES = (
    "january jan januar janner janvier janv gennaio gen enero ene janeiro januari stycznia ocak",
    "february feb februar fevrier fevr fev febbraio febrero fevereiro februari lutego subat",
    "march mar marz maerz mrz mars marzo marco maart mrt marca mart",
    "april apr avril avr aprile abril abr kwietnia nisan",
    "may mai maggio mag mayo maio mei maj maja mayıs",
    "june jun juni juin giugno giu junio junho czerwca haziran",
    "july jul juli juillet juil luglio lug julio julho lipca temmuz",
    "august aug aout agosto ago augustus augusti sierpnia agustos",
    "september sep sept septembre settembre set septiembre setiembre setembro wrzesnia eylul",
    "october oct oktober okt octobre ottobre ott octubre outubro pazdziernika ekim",
    "november nov novembre noviembre novembro listopada kasım",
    "december dec dezember dez decembre dicembre dic diciembre dezembro grudnia aralık",
)
_MONTHS = {name: n for n, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}
_MONTH = rf"(?<![a-z])(?P<month>{'|'.join(_MONTHS)})(?![a-z])"
_DAY = r"(?<![\d:])(?P<day>\d\d?)(?:st|nd|rd|th|er|o|°)?"
_YEAR = r"(?P<year>(?:19|20)\d\d)(?!\d)"
_ANY_YEAR = r"'?(?P<year>(?:19|20)?\d\d)(?![\d:]|\.\d\d| ?[ap]m)"
_GAP = r"[ ,./-]*(?:(?:de|del|of) )?"
_CLOCK = r"(?:\d\d:\d\d:\d\d (?:[a-z]+ |[-+]\d{4} )?)?"

_ISO = re.compile(r"((?:19|20)\d\d)-(\d\d)-(\d\d)(?!\d)", re.ASCII)
_NUMBER = re.compile(r"(?:/date\()?(\d+(?:[.,]\d+)?(?:e\+?\d\d?)?)(?:\)/)?", re.ASCII)
_ROUNDED_BY_SPREADSHEET = re.compile(r"\d[.,]\d\dE\+\d\d")  # Off by up to two months.
_THREE_NUMBERS = re.compile(
    r"(?<![\d:./-])(\d\d?)([./-]) ?(\d\d?)\2 ?((?:19|20)?\d\d)(?![\d/]|\.\d)", re.ASCII
)
_SHORT_MONTH = re.compile(r"([^\W\d]{3,4})-(\d\d)")
_FORMS = [
    re.compile(form, re.ASCII)
    for form in (
        rf"(?<!\d){_YEAR} ?[-/.年년] ?(?P<month>\d\d?) ?[-/.月월] ?(?P<day>\d\d?)(?!\d)",
        rf"^(?P<month>\d\d?) (?P<day>\d\d?), {_YEAR}",
        rf"^{_YEAR}[ -]{_MONTH}[ -]{_DAY}(?!\d)",
        rf"{_MONTH}{_GAP}{_DAY}[ ,./-]+{_CLOCK}{_YEAR}",
        rf"{_DAY}{_GAP}{_MONTH}{_GAP}{_ANY_YEAR}",
        rf"{_MONTH}{_GAP}{_DAY}, {_ANY_YEAR}",
        rf"{_MONTH}{_GAP}{_YEAR}",
        rf"^{_YEAR}(?:[-/]| ?年 ?)(?P<month>\d\d?)(?:$|月)",
        rf"^(?P<month>\d\d?)[-/.]{_YEAR}$",
    )
]


class _Readings(NamedTuple):
    """What a value means in a day-first and in a month-first column. Most mean one thing."""

    day_first: str
    month_first: str


def is_date(value: str) -> bool:
    return any(_read(value))


def parse_dates(
    values: pd.Series, day_first: bool = False, month_first: bool = False
) -> tuple[pd.Series, list[str]]:
    """Return a column's dates, empty where there is none, and notes on how they were read."""
    codes, uniques = values.factorize()
    distinct: list[str] = uniques.tolist()
    read = {value: _read(value) for value in distinct}
    notes = []
    if _is_year_first(distinct):
        read |= {value: _read("20" + value) for value in distinct if _THREE_NUMBERS.match(value)}
        notes.append("Dates were read as year, month, day.")
    if _is_month_and_year(distinct):
        read = {value: _read(value.replace("-", " 20")) for value in distinct}
        notes.append("Dates were read as month and year.")
    if differing := {value: r for value, r in read.items() if r.day_first != r.month_first}:
        day_first = _is_day_first(str(values.name), differing, day_first, month_first)
        notes.append(f"Dates were read with the {'day' if day_first else 'month'} first.")
    days = [
        (r.day_first or r.month_first) if day_first else (r.month_first or r.day_first)
        for r in read.values()
    ]
    dates = pd.Series(pd.array(days, dtype="str").take(codes), index=values.index)
    if len(lost := values[(dates == "") & (values != "")]):
        notes.append(
            f"Left {counted(len(lost), 'date')} empty that did not name a month and a year, "
            f"such as {quoted(lost.iloc[0])}."
        )
    return dates, notes


def _is_day_first(column: str, read: dict[str, _Readings], day: bool, month: bool) -> bool:
    """Decide the order for the whole column, from the dates that can be read only one way."""
    by_day = next((value for value, r in read.items() if not r.month_first), None)
    by_month = next((value for value, r in read.items() if not r.day_first), None)
    about = f"The column {quoted(column)} has"
    if day or month:
        agrees, against = (by_day, by_month) if day else (by_month, by_day)
        if against and not agrees:
            raise InputError(
                f"{about} the date {quoted(against)}, which cannot have the "
                f"{'day' if day else 'month'} first. Leave out --{'day' if day else 'month'}-first."
            )
        return day
    if bool(by_day) != bool(by_month):
        return bool(by_day)
    unsure = next((value for value, r in read.items() if all(r)), None)
    if unsure is None:
        return True
    mixed = f", and both {quoted(by_day)} and {quoted(by_month)}" if by_day and by_month else ""
    raise InputError(
        f"{about} dates such as {quoted(unsure)}{mixed}, so it does not show whether the day or "
        "the month comes first. Pass --day-first or --month-first."
    )


def _is_year_first(values: Iterable[str]) -> bool:
    """Tell `24/01/31` by the years in the future that it would give if the year came last."""
    now = date.today().year % 100
    matches = filter(None, map(_THREE_NUMBERS.match, values))
    ends = [(int(match[1]), int(match[4])) for match in matches]
    possible = all(10 <= first <= now and last <= 31 for first, last in ends)
    return possible and any(last > now for _, last in ends)


def _is_month_and_year(values: Iterable[str]) -> bool:
    """Tell a spreadsheet's `Mar-24` from 24 March: few past years, each with several months."""
    matches = [_SHORT_MONTH.fullmatch(value) for value in values if value]
    years = {int(match[2]) for match in matches if match}
    is_past = max(years, default=100) <= date.today().year % 100
    return all(matches) and is_past and len(years) <= min(12, len(matches) / 3)


def _read(value: str) -> _Readings:
    if match := _ISO.match(value):
        day = _iso(*match.groups())
        return _Readings(day, day)
    text = " ".join(folded(value[:200]).split())
    if _ROUNDED_BY_SPREADSHEET.fullmatch(value):
        day = ""
    elif match := _NUMBER.fullmatch(text):
        day = _from_number(float(match[1].replace(",", ".")))
    elif match := _THREE_NUMBERS.search(text):
        first, _, second, year = match.groups()
        return _Readings(_iso(year, second, first), _iso(year, first, second))
    elif match := next(filter(None, (form.search(text) for form in _FORMS)), None):
        month = _MONTHS.get(match["month"], match["month"])
        day = _iso(match["year"], month, match.groupdict().get("day", 1))
    else:
        day = ""
    return _Readings(day, day)


def _from_number(number: float) -> str:
    """Read a spreadsheet's serial, `20240131`, or Unix time in UTC in any of its usual units."""
    if 30_000 <= number < 60_000:
        return (date(1899, 12, 30) + timedelta(days=int(number))).isoformat()
    if 19e6 <= number < 21e6 or 19e12 <= number < 21e12:
        digits = str(int(number))
        return _iso(digits[:4], digits[4:6], digits[6:8])
    for unit in (1, 1e3, 1e6, 1e9):
        if 4e8 <= number / unit < 4e9:
            return (date(1970, 1, 1) + timedelta(days=number / unit // 86_400)).isoformat()
    return ""


def _iso(year: str, month: str | int, day: str | int) -> str:
    century = 0 if len(year) == 4 else 2000 if int(year) < 69 else 1900
    try:
        return date(century + int(year), int(month), int(day)).isoformat()
    except ValueError:
        return ""
