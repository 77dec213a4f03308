"""Excel workbooks. A formula gives its last saved value."""

import zipfile
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from mvbench.arrays import Array
from mvbench.data.matrices import ensure_room
from mvbench.data.options import FileOptions
from mvbench.data.readers.base import HEAD_ROWS, Grid, Source, library, origin
from mvbench.data.values import text
from mvbench.errors import InputError

BYTES_PER_CELL = 64  # a Python object, and its place in a row, a frame and the final matrix
BYTES_PER_XML_BYTE = 3


def read_xlsx(path: Path, options: FileOptions) -> list[Source]:
    """Return every sheet that is not empty. The only visible one goes by the name of the file."""
    openpyxl = library("openpyxl", path)
    with zipfile.ZipFile(path) as archive:
        ensure_room(BYTES_PER_XML_BYTE * sum(member.file_size for member in archive.infolist()), str(path))
    with path.open("rb") as file:
        book = openpyxl.load_workbook(file, read_only=True, data_only=True)
        sheets = {sheet: rows for sheet in book.worksheets if (rows := _rows(sheet, path))}
    visible = [sheet for sheet in sheets if sheet.sheet_state == "visible"]
    if not visible:
        raise InputError(f"{path} is empty")
    grids: list[Source] = []
    for sheet in sorted(sheets, key=lambda sheet: sheet not in visible):
        head, body = sheets[sheet][: (options.header or 0) + HEAD_ROWS], partial(_body, sheets[sheet])
        grid = Grid(**origin(path), head=head, body=body, hidden=sheet not in visible)
        if visible != [sheet] or sheet.title in (options.views or ()):
            grid = replace(grid, name=sheet.title, where=f"{path}, sheet '{sheet.title}'", sheet=True)
        grids.append(grid)
    return grids


def _rows(sheet: Any, path: Path) -> list[list[Any]]:
    """Return a sheet's rows, all as long as the longest, without the empty ones at the end."""
    sheet.reset_dimensions()  # some programs state them wrongly
    rows = []
    width = last = 0
    for row in sheet.iter_rows(values_only=True):
        used = next((j for j in range(len(row), 0, -1) if text(row[j - 1])), 0)
        rows.append(list(row[:used]))
        if used:
            width, last = max(width, used), len(rows)
    ensure_room(BYTES_PER_CELL * width * last, f"{path}, sheet '{sheet.title}',")
    return [row + [None] * (width - len(row)) for row in rows[:last]]


def _body(rows: list[list[Any]], skip: int, *_: Any) -> tuple[pd.DataFrame, Array]:
    cells = pd.DataFrame(rows[skip:], index=range(skip + 1, len(rows) + 1))
    return cells, cells.isna().to_numpy().all(axis=1)
