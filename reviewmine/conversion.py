"""The `convert` job: any export of reviews to a reviews.csv."""

from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from reviewmine.inputs import read_reviews, source_paths
from reviewmine.progress import Progress
from reviewmine.reviews import write_csv
from reviewmine.reviews.csv_file import check_csv_target
from reviewmine.settings import ReadSettings


def convert(
    source: Any,
    out: str | PathLike[str] | None = None,
    *,
    config: str | PathLike[str] | None = None,
    progress: Progress | None = None,
    **settings: Any,
) -> pd.DataFrame:
    """Return the reviews of `source` as one table, and write it to the CSV file `out` if given.

    `source` is a path, a MongoDB address, a list of those or a data frame. `settings` are those of
    `ReadSettings`, and override the TOML file `config`. No model is loaded.
    """
    resolved = ReadSettings.resolve(config, **settings)
    target = None if out is None else Path(out).expanduser()
    if target:
        check_csv_target(target, source_paths(source))
    reviews = read_reviews(source, resolved)
    progress = progress or Progress()
    for note in reviews.notes:
        progress.note(note)
    if target:
        write_csv(reviews.table, target)
    return reviews.table
