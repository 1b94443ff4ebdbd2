"""Faults that the user can put right. Each message names the cause and the remedy."""


class ReviewmineError(Exception):
    """Base of every error that the command line prints without a traceback."""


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
