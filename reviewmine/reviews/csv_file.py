"""Our CSV files, which a spreadsheet can open safely and which read back as they were."""

import codecs
from collections.abc import Iterable
from os import PathLike
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from reviewmine.errors import OutputError
from reviewmine.files import replacing, writing
from reviewmine.reviews.mongodb_address import is_address

# Apostrophes before the sign count too, so that taking one off again is always right.
_FORMULA = r"'*[=+\-@\t\r]"
_OTHER_FORMATS = {".xlsx", ".xls", ".json", ".jsonl", ".parquet", ".tsv", ".gz", ".zip"}


def check_csv_target(out: Path, inputs: Iterable[Path] = ()) -> None:
    """Refuse a path that is an input or no file, or whose name promises another format."""
    with writing(out):
        if out.exists() and any(path.exists() and out.samefile(path) for path in inputs):
            raise OutputError(f"{out} is an input, and is never overwritten. Choose another -o.")
        is_no_file = str(out) == "-" or is_address(out) or (out.exists() and not out.is_file())
    if is_no_file or out.suffix.lower() in _OTHER_FORMATS:
        raise OutputError(f"The result is a CSV file, which {out} is not. Try -o reviews.csv.")


def write_csv(table: pd.DataFrame, path: str | PathLike[str]) -> None:
    """Replace `path` by a table, in UTF-8 with the byte-order mark that Excel needs.

    A text that a spreadsheet would run as a formula gets an apostrophe before it.
    """
    columns = {str(name): _for_spreadsheet(column) for name, column in table.items()}
    with replacing(Path(path)) as draft, draft.open("wb") as file:
        file.write(
            codecs.BOM_UTF8 + table.head(0).to_csv(index=False, lineterminator="\n").encode()
        )
        pyarrow.csv.write_csv(
            pa.table(columns), file, pyarrow.csv.WriteOptions(include_header=False)
        )


def unguard(cells: pd.Series) -> pd.Series:
    """Take off the apostrophes that `write_csv` put on."""
    guarded = cells.str.match("'" + _FORMULA)
    return cells.mask(guarded, cells[guarded].str[1:]) if guarded.any() else cells


def _for_spreadsheet(column: pd.Series) -> pa.Array | pa.ChunkedArray:
    column = column.infer_objects()
    if pd.api.types.is_numeric_dtype(column):
        return pa.array(column, from_pandas=True)
    texts = pa.array(column.astype("str"), from_pandas=True)
    if pc.any(pc.match_substring_regex(texts, "^" + _FORMULA)).as_py():
        texts = pc.replace_substring_regex(texts, f"^({_FORMULA})", r"'\1")
    return pc.if_else(pc.equal(texts, ""), None, texts)
