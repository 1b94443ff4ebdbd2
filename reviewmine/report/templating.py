"""The templates and assets from which pages are made."""

from functools import cache
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from reviewmine.report import phrasing
from reviewmine.reviews.wording import counted

_LONGEST_TEXT = 600


@cache
def templates() -> Environment:
    """Return the templates, which escape all that they print."""
    environment = Environment(
        loader=PackageLoader("reviewmine.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=_as_text,
    )
    environment.globals["phrasing"] = phrasing
    environment.filters |= {
        "clipped": phrasing.clipped,
        "counted": counted,
        "from": lambda key, table: table[key],
        "number": "{:,}".format,
        "part_of": lambda part, whole: f"{part / (whole or 1):.1%}",
    }
    return environment


def _as_text(value: Any) -> Any:
    """Whatever a template prints is of bounded length, and cannot turn the text around it."""
    is_plain = isinstance(value, str) and not isinstance(value, Markup)
    return phrasing.without_controls(value[:_LONGEST_TEXT]) if is_plain else value


def asset(name: str) -> str:
    """Return a style sheet or a script."""
    return files("reviewmine.report").joinpath("templates", name).read_text(encoding="utf-8")
