"""How findings are put into words, the same in the terminal and on the page."""

from collections.abc import Mapping, Sequence
from math import isnan
from typing import Any

from reviewmine.reviews.wording import counted

NONE_ESTABLISHED = "None that this many reviews can establish."
NO_TOPICS = "No topics were found: too few sentences share a subject. More reviews would help."
_ROUGH_WORDS = (
    "There is no stop list or word splitter for the language of these reviews, so labels and "
    "keywords are rough. Judge each topic by its quotes, and rename it in topics.toml."
)
STARS_MEAN = (
    "Stars say how much of the mean rating goes with a topic's praise or complaints, with a 95% "
    "interval. A mixed topic divides its customers, and can be on both lists."
)
SHOWN = 8
"""How many strengths, and how many weaknesses, are given with their figures and a quote."""
_FEW = 30


def scope(overview: Mapping[str, Any]) -> str:
    """Say what was analysed."""
    parts = [counted(overview["mined"], "review")]
    if overview["first_date"]:
        parts.append(f"{overview['first_date']} to {overview['last_date']}")
    if overview["mean_stars"] is not None:
        parts.append(f"{overview['mean_stars']:.2f} stars on average")
    return (
        f"{', '.join(parts)}. Of {counted(overview['sentences'], 'sentence')}, "
        f"{overview['in_topics'] / overview['sentences']:.0%} fall in "
        f"{counted(overview['topics'], 'topic')} and "
        f"{overview['general'] / overview['sentences']:.0%} judge the product as a whole."
    )


def caveats(overview: Mapping[str, Any], language: str) -> list[str]:
    """Say what a reader must know before trusting the figures."""
    said = []
    if overview["sample_by_stars"]:
        said.append(
            "The file has about as many reviews at each star level, so it looks like a sample "
            "drawn by stars. The mean rating, the shares and the stars gained and lost describe "
            "this sample, not all customers. Give the product's real mix, five stars first, as "
            "in --star-mix 54,13,8,6,19."
        )
    if overview["weighted"]:
        said.append(
            "Shares, stars and verdicts are weighted to the product's real mix of ratings. "
            "Counts of reviews are not."
        )
    if overview["products"] > 1:
        said.append(f"This pools {overview['products']:,} products. --product picks one.")
    if overview["mined"] < _FEW:
        said.append("With so few reviews, the topics are only a rough guide.")
    if overview["mean_stars"] is None:
        said.append("There are no stars, so topics are ranked by the reviews that take each side.")
    elif not overview["uses_stars"]:
        said.append(
            "The ratings are too few or too alike to say what each topic gains or loses in stars, "
            "so topics are ranked by the reviews that take each side."
        )
    if language == "other":
        said.append(_ROUGH_WORDS)
    return said


def stars(value: float) -> str:
    """Write a small number of stars with two digits that matter."""
    return f"{value:.{2 if value >= 0.0995 else 3 if value >= 0.001 else 4}f}" if value else "0"


def effect(topic: Mapping[str, Any], side: str) -> str:
    """Say what a topic's `praise` gains or its `complaints` lose; nothing if there are no stars."""
    name, verb = ("gain", "gained") if side == "praise" else ("loss", "lost")
    if isnan(topic[name]):
        return ""
    low, high = stars(topic[f"{name}_low"]), stars(topic[f"{name}_high"])
    doubt = "" if topic[f"{name}_low"] > 0 else ", uncertain"
    return f"{stars(topic[name])} stars {verb} ({low} to {high}{doubt})"


def voices(topic: Mapping[str, Any], side: str) -> str:
    """Say how many reviews take a side on a topic, and how many the other."""
    sides = [f"{topic['praise']:,} praise", f"{topic['complaints']:,} complain"]
    return ", ".join(sides if side == "praise" else reversed(sides))


def standing(topic: Mapping[str, Any], side: str) -> str:
    """Say why a topic is among the strengths (`praise`) or the weaknesses (`complaints`)."""
    mixed = "mixed" if topic["verdict"] == "mixed" else ""
    return "; ".join(filter(None, [effect(topic, side), voices(topic, side), mixed]))


def the_rest(topics: Sequence[Mapping[str, Any]]) -> str:
    """Name the ranked topics past those that are shown."""
    return f"Then: {', '.join(topic['label'] for topic in topics[SHOWN:])}."


def mentions(topic: Mapping[str, Any]) -> str:
    """Say how many reviews speak of a topic, and on which side."""
    reviews = counted(topic["reviews"], "review")
    return f"{reviews} ({percent(topic['share'])}): {voices(topic, 'praise')}"


def percent(share: float) -> str:
    """Write a share, with a decimal if it is small."""
    return f"{share:.{0 if share >= 0.095 else 1}%}"
