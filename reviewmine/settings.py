"""Every option, once, for the command line, a TOML file and Python."""

import difflib
import json
import math
import re
import tomllib
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field, fields
from datetime import date, datetime
from os import PathLike
from pathlib import Path
from typing import Any, Self

from reviewmine.errors import SettingsError

Check = Callable[[Any], Any]


def option(default: Any, check: Check, help: str, metavar: str | None = None) -> Any:
    """Declare a setting. `check` converts a value, or raises ValueError saying what it expects.

    Settings with a `metavar`, and switches, are also command-line options.
    """
    return field(default=default, metadata={"check": check, "help": help, "metavar": metavar})


def text(value: Any) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int | PathLike) or value == "":
        raise ValueError("a name")
    return str(value)


def switch(value: Any) -> bool:
    if not isinstance(value, bool):
        raise ValueError("true or false")
    return value


def whole(least: int, most: float = math.inf) -> Check:
    def check(value: Any) -> int:
        if not (str(value).isdecimal() and least <= int(value) <= most):
            limit = "" if most == math.inf else f" to {most}"
            raise ValueError(f"a whole number from {least}{limit}")
        return int(value)

    return check


def one_of(*choices: str) -> Check:
    def check(value: Any) -> str:
        if value not in choices:
            raise ValueError("one of " + ", ".join(choices))
        return str(value)

    return check


def day(value: Any) -> date:
    try:
        return datetime.fromisoformat(str(value)).date()
    except ValueError:
        raise ValueError("a date such as 2026-03-31") from None


def or_none(check: Check) -> Check:
    """Also take `none`, which undoes a setting that a folder remembers."""
    return lambda value: None if value == "none" else check(value)


def scale(value: Any) -> tuple[float, float]:
    try:
        ends = re.split(r"(?<=\d)\s*[-,]", value) if isinstance(value, str) else value
        worst, best = map(float, ends)
    except TypeError, ValueError:
        worst = best = 0
    if not 0 < abs(best - worst) < math.inf:
        raise ValueError("the worst and the best rating, such as 1-7")
    return worst, best


def mongo_filter(value: Any) -> Any:
    try:
        if isinstance(json.loads(value) if isinstance(value, str) else value, Mapping):
            return value
    except ValueError, RecursionError:
        pass
    raise ValueError("""a JSON object with its keys in double quotes, as {"stars": {"$lt": 3}}""")


@dataclass(frozen=True)
class Options:
    """The base of each job's settings, which checks them and reads them from TOML."""

    def __post_init__(self) -> None:
        for setting in fields(self):
            value = getattr(self, setting.name)
            try:
                value = setting.default if value is None else setting.metadata["check"](value)
            except ValueError as expected:
                raise SettingsError(
                    f"The setting {setting.name} must be {expected}, not {value!r}."
                ) from None
            object.__setattr__(self, setting.name, value)

    @classmethod
    def resolve(cls, config: str | PathLike[str] | None = None, **given: Any) -> Self:
        """Return the defaults, overridden by the TOML file `config`, overridden by `given`."""
        return cls(**cls.gather(config, **given))

    @classmethod
    def gather(cls, config: str | PathLike[str] | None = None, **given: Any) -> dict[str, Any]:
        """Return just the settings that `config` or `given` name."""
        values = _read_config(Path(config).expanduser()) if config else {}
        values |= {name: value for name, value in given.items() if value is not None}
        check_names("setting", values, [setting.name for setting in fields(cls)])
        return values


@dataclass(frozen=True)
class ReadSettings(Options):
    """How to read a table of reviews, and which of its rows to take."""

    text_column: str | None = option(None, text, "the column of review texts", "NAME")
    title_column: str | None = option(None, text, "the column of review titles", "NAME")
    stars_column: str | None = option(None, text, "the column of ratings", "NAME")
    date_column: str | None = option(None, text, "the column of dates", "NAME")
    id_column: str | None = option(None, text, "the column of review ids", "NAME")
    product_column: str | None = option(None, text, "the column that names the product", "NAME")
    user_column: str | None = option(None, text, "the column that names the reviewer", "NAME")
    item_column: str | None = option(None, text, "another name for --product-column", "NAME")
    stars_scale: tuple[float, float] | None = option(
        None, scale, "the worst and the best rating possible (default: recognised)", "1-7"
    )
    encoding: str | None = option(None, text, "the text encoding, such as shift_jis", "NAME")
    day_first: bool = option(False, switch, "read 01/02/2026 as 1 February")
    month_first: bool = option(False, switch, "read 01/02/2026 as 2 January")
    collection: str | None = option(None, text, "the collection of a mongodb:// input", "NAME")
    query: Any = option(None, mongo_filter, "take only these documents of the collection", "JSON")
    product: str | None = option(None, text, "take only this product's reviews", "ID")
    since: date | None = option(None, day, "take only reviews from this day on", "DATE")
    until: date | None = option(None, day, "take only reviews up to this day", "DATE")
    verified_only: bool = option(False, switch, "take only verified purchases")
    min_chars: int = option(0, whole(0), "skip reviews shorter than this", "N")
    sample: int | None = option(None, whole(1), "take a random sample of this many reviews", "N")
    seed: int = option(0, whole(0, 2**32 - 1), "the seed of every random choice", "N")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.day_first and self.month_first:
            raise SettingsError("Pass either --day-first or --month-first, not both.")


def check_names(kind: str, given: Iterable[str], known: Collection[str]) -> None:
    """Refuse a name that is not `known`, and offer the nearest one."""
    for name in sorted(set(given).difference(known)):
        near = difflib.get_close_matches(name, known, n=1, cutoff=0.7)
        remedy = f"Did you mean {near[0]}?" if near else f"There are: {', '.join(known)}."
        raise SettingsError(f"There is no {kind} {name!r}. {remedy}")


def _read_config(path: Path) -> dict[str, Any]:
    try:
        values = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise SettingsError(f"Cannot read {path}: {error.strerror}. Check --config.") from error
    except ValueError as error:
        raise SettingsError(f"{path} is not valid TOML in UTF-8: {error}.") from error
    return {name.replace("-", "_"): value for name, value in values.items()}


def topic_count(value: Any) -> int | str:
    try:
        return value if value == "all" else whole(1)(value)
    except ValueError as expected:
        raise ValueError(f"'all' or {expected}") from None


def star_shares(value: Any) -> tuple[float, ...]:
    try:
        parts: Any = value.replace("%", "").split(",") if isinstance(value, str) else value
        if hasattr(parts, "keys"):  # By stars, as from value_counts(), in any order.
            by_stars = {float(stars): share for stars, share in parts.items()}
            parts = [by_stars.pop(stars, 0) for stars in (5, 4, 3, 2, 1)] + list(by_stars)
        shares = tuple(float(part) for part in parts)
    except TypeError, ValueError:
        shares = ()
    if len(shares) != 5 or min(shares) < 0 or not 0 < sum(shares) < math.inf:
        raise ValueError("five shares or counts, five stars first, such as 54,13,8,6,19")
    return shares


def words(value: Any) -> tuple[str, ...]:
    parts = value.split(",") if isinstance(value, str) else value
    if not isinstance(parts, list | tuple | set) or not all(isinstance(p, str) for p in parts):
        raise ValueError("a list of words")
    return tuple(sorted({part.strip().lower() for part in parts} - {""}))


STAGE_METHODS = {
    "splitter": "span_tokenize",
    "umap": "fit",
    "hdbscan": "fit",
    "vectorizer": "get_feature_names_out",
    "ctfidf": "transform",
    "keybert": "extract_keywords",
}
# KeyBERT's other parameters choose the candidates, which here is the vectorizer's work.
_KEYBERT = ("top_n", "use_mmr", "diversity", "use_maxsum", "nr_candidates", "seed_keywords")


def stage(name: str, help: str) -> Any:
    """Declare a stage, given as a table of parameters or as an object with the stage's method."""
    method = STAGE_METHODS[name]

    def check(value: Any) -> Any:
        if isinstance(value, type) or not (isinstance(value, Mapping) or hasattr(value, method)):
            raise ValueError(f"a table of parameters, or an object with a {method}() method")
        return value

    return option(None, check, help)


def encoder(value: Any) -> Any:
    if isinstance(value, str | PathLike):
        return text(value)
    if not hasattr(value, "encode"):
        raise ValueError("a model's name or folder, or an object with an encode() method")
    return value


def scorer(value: Any) -> Any:
    return value if callable(value) else one_of("head", "textblob")(value)


@dataclass(frozen=True)
class Settings(ReadSettings):
    """The options of the main job."""

    topics: int | str | None = option(
        None, topic_count, "the number of topics, or 'all' for HDBSCAN's own clusters", "N|all"
    )
    star_mix: tuple[float, ...] | None = option(
        None, star_shares, "the product's real mix of ratings, five stars first", "54,13,8,6,19"
    )
    by: str | None = option(
        None, or_none(text), "compare this column's values (default: products, variants)", "COLUMN"
    )
    focus: str | None = option(
        None, or_none(text), "say where this one wins and loses against each rival", "PRODUCT"
    )
    split_at: date | None = option(
        None, or_none(day), "compare the reviews before this day with those from it on", "DATE"
    )
    sentiment: Any = option("head", scorer, "what scores polarity", "head|textblob")
    stop_words: tuple[str, ...] = option(
        (), words, "words to keep out of keywords and labels", "WORD,WORD"
    )
    model: Any = option(None, encoder, "a sentence-transformers model, by name or folder", "NAME")
    fast: bool = option(False, switch, "use a small encoder")
    device: str | None = option(None, text, "a torch device (default: a GPU if any)", "NAME")
    precision: str = option(
        "auto",
        one_of("auto", "fp32", "fp16", "bf16", "int8"),
        "the encoder's arithmetic (default: the fastest that suits the device)",
        "auto|fp32|fp16|bf16|int8",
    )
    labels: str | None = option(None, text, "apply a topics.toml from elsewhere", "FILE")
    refit: bool = option(False, switch, "find the folder's topics afresh, keeping your labels")
    add: bool = option(False, switch, "add the reviews even if they seem to be of another product")
    replace: bool = option(False, switch, "start the folder over, keeping a copy of topics.toml")
    catalogue: bool = option(True, switch, "start from a catalogue of everyday aspects")
    splitter: Any = stage("splitter", "splits texts into sentences")
    umap: Any = stage("umap", "reduces the vectors' dimensions")
    hdbscan: Any = stage("hdbscan", "finds the subtopics")
    vectorizer: Any = stage("vectorizer", "counts phrases")
    ctfidf: Any = stage("ctfidf", "weighs phrases by topic")
    keybert: Any = stage("keybert", "picks keywords by meaning")

    def __post_init__(self) -> None:
        super().__post_init__()
        if isinstance(self.keybert, Mapping):
            check_names("keybert parameter", self.keybert, [*_KEYBERT, "class"])
        if self.add and self.replace:
            raise SettingsError("Pass either --add or --replace, not both.")
        if self.fast and self.model is not None:
            raise SettingsError("--fast chooses a model. Pass either --fast or --model, not both.")


def star_levels(value: Any) -> tuple[int, ...]:
    parts = value if isinstance(value, list | tuple | set | range) else [value]
    levels: set[int] = set()
    for part in ",".join(map(str, parts)).split(","):
        if not re.fullmatch(r"\s*[1-5]\s*(-\s*[1-5]\s*)?", part):
            raise ValueError("star levels from 1 to 5, such as 1,2 or 1-3")
        ends = [int(end) for end in part.split("-")]
        levels.update(range(min(ends), max(ends) + 1))
    return tuple(sorted(levels, reverse=True))


def seconds(least: float) -> Check:
    def check(value: Any) -> float:
        if not (re.fullmatch(r"\d+\.?\d*|\.\d+", str(value)) and least <= float(value) <= 3600):
            raise ValueError(f"a number of seconds from {least:g} to 3600")
        return float(value)

    return check


def header_text(value: Any) -> str:
    if not re.fullmatch("[!-~][ -~]*", str(value)):
        raise ValueError("one line of plain text")
    return str(value)


def loopback_url(value: Any) -> str:
    """The cookies go wherever this points, so it may not leave the machine."""
    origin = str(value).lower().rstrip("/")
    host = r"localhost|127\.0\.0\.\d\d?|\[::1\]"
    if not re.fullmatch(rf"https?://({host})(:\d{{1,5}})?", origin, re.ASCII):
        raise ValueError("a server on this machine, such as http://127.0.0.1:8000")
    return origin


@dataclass(frozen=True)
class ScrapeSettings(Options):
    """Which of a product's reviews to fetch, and how gently."""

    stars: tuple[int, ...] = option(
        (5, 4, 3, 2, 1), star_levels, "fetch only these star levels (default: all)", "1,2"
    )
    max_reviews: int | None = option(
        None, whole(1), "fetch at most this many, shared among the star levels", "N"
    )
    pause: float = option(
        None, seconds(0), "the wait between requests (default: 2; 0.5 with --base-url)", "SECONDS"
    )
    timeout: float = option(30.0, seconds(0.01), "the wait for an answer (default: 30)", "SECONDS")
    user_agent: str = option(
        "Mozilla/5.0 (compatible; reviewmine)", header_text, "the User-Agent header", "TEXT"
    )
    base_url: str | None = option(
        None, loopback_url, "a server on this machine that stands in for the marketplace", "URL"
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.pause is None:
            object.__setattr__(self, "pause", 0.5 if self.base_url else 2.0)
        if self.pause < 1 and not self.base_url:
            raise SettingsError("A --pause under 1 second is only for a test with --base-url.")
