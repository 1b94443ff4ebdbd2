"""The one table of reviews: a source becomes raw columns, and those are given their roles."""

from reviewmine.reviews.csv_file import write_csv
from reviewmine.reviews.identity import DUPLICATE
from reviewmine.reviews.table import COLUMNS, Reviews
from reviewmine.reviews.titles import minable_title

__all__ = ["COLUMNS", "DUPLICATE", "Reviews", "minable_title", "write_csv"]
