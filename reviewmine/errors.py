"""Faults that the user can put right. Each message names the cause and the remedy."""

import re

_PASSWORD = re.compile(r"(mongo[\w+]*:/+[^\s:/\[]*:)\S*@", re.I)


def without_password(message: str) -> str:
    """Hide the password of a MongoDB address, which may have been given in any argument's place."""
    return _PASSWORD.sub(r"\1***@", message)


class ReviewmineError(Exception):
    """Base of every error that the command line prints without a traceback."""

    def __init__(self, message: str) -> None:
        super().__init__(without_password(message))


class InputError(ReviewmineError):
    """The reviews cannot be read, or there is too little in them to analyse."""


class SettingsError(ReviewmineError):
    """An option or a configuration file is wrong."""


class OutputError(ReviewmineError):
    """An output file or folder cannot be written or opened."""


class ModelError(ReviewmineError):
    """A model cannot be downloaded, converted or loaded."""


class LabelsError(ReviewmineError):
    """A `topics.toml` holds a mistake."""
