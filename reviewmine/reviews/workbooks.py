"""Excel and OpenDocument workbooks."""

import io
from collections.abc import Iterator

from reviewmine.errors import InputError
from reviewmine.reviews.grid import read_grid
from reviewmine.reviews.raw import RawTable, cell_text


def read_workbook(name: str, data: bytes) -> Iterator[RawTable]:
    """Yield a table for each visible sheet."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = [
            sheet.name
            for sheet in book.sheets_metadata
            if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
        ]
        if not sheets:
            yield read_grid(name, [])
        for sheet in sheets:
            cells = book.get_sheet_by_name(sheet, load_merged_cells=False)
            rows = (row for row in cells.iter_rows() if row.count("") < len(row))
            label = f"{name} (sheet {sheet})" if len(sheets) > 1 else name
            yield read_grid(label, [list(map(cell_text, row)) for row in rows])
    except CalamineError as error:
        raise InputError(
            f"Cannot read {name} as a workbook: {error}. "
            "Save it again as .xlsx or CSV, with no password."
        ) from error
