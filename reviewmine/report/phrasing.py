"""How findings are put into words, the same in the terminal and on the page."""

import re
from collections.abc import Mapping, Sequence
from datetime import date, timedelta
from math import isnan
from typing import Any

from reviewmine.reviews.wording import counted

NONE_ESTABLISHED = "None that this many reviews can establish."
NO_TOPICS = "No topics were found: too few sentences share a subject. More reviews would help."
_ROUGH_WORDS = (
    "There is no stop list or word splitter for the language of these reviews, so labels and "
    "keywords are rough.",
    "Judge each topic by its quotes, and rename it in topics.toml.",
)
_SAMPLE_BY_STARS = (
    "There are about as many reviews at each star level, so this looks like a sample drawn by "
    "stars. Its mean rating, shares and stars gained and lost describe the sample, not all "
    "customers.",
    "Give the product's real mix, five stars first, as in --star-mix 54,13,8,6,19.",
)
_WEIGHTED = (
    "Shares, stars and verdicts are weighted to the product's real mix of ratings. Counts of "
    "reviews are not."
)
_NO_STARS = "There are no stars, so topics are ranked by the reviews that take each side."
_FLAT_STARS = (
    "The ratings are too few or too alike to say what each topic gains or loses in stars, so "
    "topics are ranked by the reviews that take each side."
)
STARS_MEAN = (
    "Stars say how much of the mean rating goes with a topic's praise or complaints, with a 95% "
    "interval. A mixed topic divides its customers, and can be on both lists."
)
SHOWN = 8
"""How many strengths, and how many weaknesses, are given with their figures and a quote."""
_FEW = 30
_CONTROLS = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")


def scope(overview: Mapping[str, Any]) -> str:
    """Say what was analysed."""
    parts = [counted(overview["mined"], "review")]
    if overview["first_date"]:
        parts.append(period(overview["first_date"], overview["last_date"]))
    if overview["mean_stars"] is not None:
        parts.append(f"{overview['mean_stars']:.2f} stars on average")
    return (
        f"{', '.join(parts)}. Of {counted(overview['sentences'], 'sentence')}, "
        f"{overview['in_topics'] / overview['sentences']:.0%} fall in "
        f"{counted(overview['topics'], 'topic')} and "
        f"{overview['general'] / overview['sentences']:.0%} judge the product as a whole."
    )


def cautions(overview: Mapping[str, Any], language: str) -> list[tuple[str, str]]:
    """Say what a reader must know before trusting the figures, each with its remedy or ""."""
    products, is_rated = overview["products"], overview["mean_stars"] is not None
    cases = [
        (overview["sample_by_stars"], _SAMPLE_BY_STARS),
        (overview["weighted"], (_WEIGHTED, "")),
        (products > 1, (f"This pools {products:,} products.", "--product picks one.")),
        (overview["mined"] < _FEW, ("With so few reviews, the topics are only a rough guide.", "")),
        (not overview["uses_stars"], (_FLAT_STARS if is_rated else _NO_STARS, "")),
        (language == "other", _ROUGH_WORDS),
    ]
    return [caution for applies, caution in cases if applies]


def caveats(overview: Mapping[str, Any], language: str) -> list[str]:
    """Give each of the cautions as one paragraph."""
    return [" ".join(caution).strip() for caution in cautions(overview, language)]


def stars(value: float, decimals: int | None = None) -> str:
    """Write a small number of stars, with more `decimals` if it would round to nothing."""
    decimals = decimals or _decimals(value)
    if round(value, decimals) == 0:
        decimals = max(decimals, _decimals(value))
    return f"{value:.{decimals}f}" if value else "0"


def _decimals(value: float) -> int:
    return 2 if value >= 0.0995 else 3 if value >= 0.001 else 4


def interval(topic: Mapping[str, Any], name: str, decimals: int | None = None) -> str:
    """Give the interval of a topic's `gain` or `loss`."""
    low, high = (topic[f"{name}_{end}"] for end in ("low", "high"))
    decimals = decimals or _decimals(topic[name] or high)
    return f"{stars(low, decimals)} to {stars(high, decimals)}{'' if low > 0 else ', uncertain'}"


def effect(topic: Mapping[str, Any], side: str, decimals: int | None = None) -> str:
    """Say what a topic's `praise` gains or its `complaints` lose; nothing if there are no stars."""
    name, verb = ("gain", "gained") if side == "praise" else ("loss", "lost")
    if isnan(topic[name]):
        return ""
    return f"{stars(topic[name], decimals)} stars {verb} ({interval(topic, name, decimals)})"


def voices(topic: Mapping[str, Any], side: str) -> str:
    """Say how many reviews take a side on a topic, and how many the other."""
    sides = [f"{topic['praise']:,} praise", f"{topic['complaints']:,} complain"]
    return ", ".join(sides if side == "praise" else reversed(sides))


def standing(topic: Mapping[str, Any], side: str, decimals: int | None = None) -> str:
    """Say why a topic is among the strengths (`praise`) or the weaknesses (`complaints`)."""
    mixed = "mixed" if topic["verdict"] == "mixed" else ""
    share = f"in {percent(topic['share'])} of reviews"
    return "; ".join(
        filter(None, [effect(topic, side, decimals), voices(topic, side), share, mixed])
    )


def the_rest(topics: Sequence[Mapping[str, Any]], shown: int = SHOWN) -> str:
    """Name the ranked topics past those that are shown."""
    return f"Then: {', '.join(topic['label'] for topic in topics[shown:])}."


def mentions(topic: Mapping[str, Any]) -> str:
    """Say how many reviews speak of a topic, and on which side."""
    reviews = counted(topic["reviews"], "review")
    return f"{reviews} ({percent(topic['share'])}): {voices(topic, 'praise')}"


def percent(share: float) -> str:
    """Write a share, with a decimal if it is small."""
    if not share >= 0.0005:
        return "–" if isnan(share) else "under 0.1%" if share else "0%"
    return f"{share:.{0 if share >= 0.095 else 1}%}"


def day(iso: str, unit: str = "day") -> str:
    """Write a date as people do, whatever the locale, and only as finely as its `unit`."""
    when = date.fromisoformat(iso)
    if unit == "year":
        return str(when.year)
    month = f"{_MONTHS[when.month - 1]} {when.year}"
    return f"{when.day} {month}" if unit in ("day", "week") else month


def day_before(iso: str) -> str:
    """Return the ISO date of the previous day."""
    return (max(date.fromisoformat(iso), date(1, 1, 2)) - timedelta(days=1)).isoformat()


def when(change: Mapping[str, Any], unit: str) -> str:
    """Say when a change began and, if it did, when it ended."""
    start = "the week of " * (unit == "week") + day(change["since"], unit)
    return (
        f"from {start} until {day(change['until'], unit)}" if change["until"] else f"since {start}"
    )


def period(first: str, last: str) -> str:
    """Write a span of dates: in days if it is short, else in months."""
    unit = "day" if (date.fromisoformat(last) - date.fromisoformat(first)).days < 120 else "month"
    return " to ".join(dict.fromkeys([day(first, unit), day(last, unit)]))


def source(rating: float, iso: str, product: str = "") -> str:
    """Give the stars, the date and the product of a review, as far as it has them."""
    rated = f"{round(rating, 1):g}★" if rating > 0 else ""
    return ", ".join(filter(None, [rated, iso and day(iso), clipped(product, 60)]))


def setting(value: Any) -> str:
    """Write the recorded value of a setting."""
    if isinstance(value, dict):
        return ", ".join(f"{name} {setting(each)}" for name, each in value.items())
    if isinstance(value, list):
        return ", ".join(map(setting, value))
    if isinstance(value, bool):
        return "yes" if value else "no"
    return f"{value:g}" if isinstance(value, float) else str(value)


def without_controls(text: str) -> str:
    """Remove the characters that are not shown, or that reverse the text after them."""
    return _CONTROLS.sub("", text)


def clipped(text: str, limit: int = 220) -> str:
    """Put text on one line of at most `limit` characters."""
    line = " ".join(text[: 4 * limit].split())
    return line if len(line) <= limit else line[: limit - 1].rstrip() + "…"
