"""Small pieces of the reader's notes and messages."""

from collections.abc import Iterable


def counted(number: int, noun: str) -> str:
    """Return `1 row` or `1,200 rows`."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def quoted(value: str) -> str:
    """Show a cell or a name in a message, on one line and cut to a readable length."""
    line = " ".join(value[:200].split())
    return f'"{line if len(line) <= 70 else line[:67] + "..."}"'


def listed(values: Iterable[str], most: int = 25) -> str:
    """Quote the first of some values, and count the rest."""
    shown = [quoted(value) for value in values]
    return ", ".join(shown[:most]) + (f" and {len(shown) - most:,} more" if shown[most:] else "")
