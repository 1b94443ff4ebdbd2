"""Typed tables: pandas and Polars frames, and Parquet files."""

from typing import Any

import pandas as pd
import pyarrow as pa

from reviewmine.errors import InputError
from reviewmine.reviews.limits import MAX_UNPACKED_BYTES
from reviewmine.reviews.raw import RawTable, cell_text, string_frame
from reviewmine.reviews.records import read_records


def is_frame(source: Any) -> bool:
    """Tell whether `source` is a pandas frame, or any frame that Arrow can read."""
    return hasattr(source, "__arrow_c_stream__") and hasattr(source, "columns")


def read_frame(frame: Any, name: str = "the data frame") -> RawTable:
    """Write a frame's values as strings. The frame itself is left as it is."""
    if not isinstance(frame, pd.DataFrame):
        frame = pa.table(frame).to_pandas(integer_object_nulls=True)
    names: list[str] = []
    columns: list[Any] = []
    for label, column in frame.items():
        title = ".".join(map(str, label)) if isinstance(label, tuple) else str(label)
        if isinstance(column.dtype, pd.StringDtype):
            parts = {title: column.fillna("").array}
        elif column.dtype == object and any(isinstance(value, dict) for value in column):
            parts = dict(read_records(name, [{title: value} for value in column]).cells.items())
        else:
            parts = {title: [cell_text(value) for value in column.tolist()]}
        names += parts
        columns += parts.values()
    has_header = not pd.api.types.is_integer_dtype(frame.columns)
    return RawTable(name, string_frame(names, columns), has_header)


def read_parquet(name: str, data: bytes) -> RawTable:
    import pyarrow.parquet as pq

    try:
        file = pq.ParquetFile(pa.BufferReader(data))
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        if sum(group.total_byte_size for group in groups) > MAX_UNPACKED_BYTES:
            raise InputError(
                f"{name} unpacks to more than the limit of {MAX_UNPACKED_BYTES / 2**30:g} GiB. "
                "Split it into smaller files."
            )
        table = file.read()
        table.validate(full=True)
        # Without pandas' metadata, a saved index is read as the column that it is.
        return read_frame(table.replace_schema_metadata(), name)
    except (pa.ArrowException, OSError, ValueError) as error:
        raise InputError(f"Cannot read {name} as Parquet: {error}. Export it again.") from error
