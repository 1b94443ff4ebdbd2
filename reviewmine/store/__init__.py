"""The output folder: its saved state, its lock, and changes to it that are whole or absent."""

from reviewmine.store.folder import LABELS, RUN, Folder
from reviewmine.store.state import FORMAT, State

__all__ = ["FORMAT", "LABELS", "RUN", "Folder", "State"]
