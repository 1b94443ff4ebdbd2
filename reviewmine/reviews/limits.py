"""Bounds on the input, each well above real use. docs/inputs.md states them."""

MAX_REVIEW_CHARS = 100_000
MAX_CELL_CHARS = 10_000_000
MAX_JSON_DEPTH = 50
MAX_COLUMNS = 2_000
MAX_UNPACKED_BYTES = 2**30
MAX_ARCHIVE_DEPTH = 3
MAX_PAGE_BYTES = 50 * 2**20
MAX_HELD_BYTES = 32 * 2**20
"""Past this much input, JSON Lines are streamed if an option drops rows."""
MAX_LINE_BYTES = 64 * 2**20
