"""A table: the cells of a grid or a frame between its header and its totals."""

import dataclasses
import itertools
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from mvbench.arrays import Array
from mvbench.data.layout import names
from mvbench.data.layout.header import Header, find_header, numeric_columns
from mvbench.data.options import FileOptions
from mvbench.data.parts import Contents, Labels, Name, Role
from mvbench.data.readers.base import Frame, Grid
from mvbench.data.values import COMMENT, MISSING, decimal_mark, is_padded, number, text, texts
from mvbench.data.wording import some
from mvbench.errors import InputError, fold

if TYPE_CHECKING:
    import pandas as pd

INDEX = -1
"""The position of a DataFrame's index among a table's columns."""
NEARLY_ALL = 0.9  # IDs may have a few repeats or gaps, so that these are reported and not clustered


@dataclass(eq=False)
class DataTable:
    source: Grid | Frame
    cells: "pd.DataFrame"
    """Indexed by the file's row numbers, from 1, and by column positions, from 0."""
    headings: dict[int, str]
    """Empty if there is no header."""
    empty: Array
    """Marks the rows of empty cells, which may be decoration or absent samples."""
    decimal: str | None = None
    found: Contents = field(default_factory=Contents)

    @property
    def where(self) -> str:
        return self.source.where

    def heading(self, column: int) -> str:
        return self.headings.get(column, "")

    def name(self, column: int) -> Name:
        """Return what an option calls a column."""
        return self.heading(column) or ("index" if column == INDEX else column + 1)

    def place(self, column: int, row: int | None = None) -> str:
        return f"{self.where}{f', row {row}' if row else ''}, column {some([self.name(column)])}"

    def find(self, name: str | None) -> int | None:
        """Return the column with this heading, or else with this number from 1."""
        if not name:
            return None
        for same in (str, fold):
            for column, heading in self.headings.items():
                if same(heading) == same(name):
                    return column
        return int(name) - 1 if name.isdecimal() and int(name) - 1 in self.cells.columns else None

    def texts(self, column: int, limit: int | None = None) -> list[str]:
        return texts(self.cells[column].iloc[:limit])

    def labels(self, column: int, ids: Sequence[str] | None) -> Labels:
        codes, distinct = self.cells[column].factorize(use_na_sentinel=False)
        return Labels(self.place(column), texts(distinct), codes, ids)

    def assign(self, columns: Collection[int], role: Role, remark: str = "") -> None:
        self.found.assign(self.where, "column", [self.name(j) for j in columns], role, remark)

    def without(
        self, rows: list[int], called: Sequence[Name], remark: str, role: Role = Role.LEFT_OUT
    ) -> "DataTable":
        """Return the table without the rows at these positions. They get a role, so that none vanishes unnamed."""
        if not rows:
            return self
        self.found.assign(self.where, "row", called, role, remark)
        cells = self.cells.drop(index=self.cells.index[rows])
        return dataclasses.replace(self, cells=cells, empty=np.delete(self.empty, rows))

    def without_empty_rows(self) -> "DataTable":
        rows = np.flatnonzero(self.empty).tolist()
        return self.without(rows, self.cells.index[rows].tolist(), "empty")


def find_table(source: Grid | Frame, options: FileOptions, known: Collection[str] | None = None) -> DataTable:
    """Return the table in a source. ``known`` is as for `find_header`."""
    if isinstance(source, Frame):
        return _without_footer(from_frame(source))
    table = _without_footer(_from_grid(source, options, known))
    cells, first = table.cells, table.cells.iloc[0]
    if blank := [j for j in first.index[first.isna()] if cells[j].isna().all()]:
        table.assign([j for j in blank if table.heading(j)], Role.LEFT_OUT, "empty")
        table.cells = cells.drop(columns=blank)
        table.headings = {j: heading for j, heading in table.headings.items() if j not in blank}
    if table.cells.empty:
        raise InputError(f"{table.where} has no rows of data")
    if table.headings and (last := table.cells.columns[-1]) not in table.headings:
        place = f"{table.where}, row {cells[last].first_valid_index()}"
        raise InputError(f"{place} has more cells than the header has names; check its separators")
    return table


def _without_footer(table: DataTable) -> DataTable:
    below: dict[int, str] = {}
    top = len(table.cells)
    for i in np.flatnonzero(~table.empty)[:0:-1]:
        cells = list(filter(None, texts(table.cells.iloc[i])))
        first = cells[0] if cells else ""
        alone = len(cells) == 1 < table.cells.shape[1] and number(first) is None
        is_remark = alone and (first.count(" ") > 1 or ": " in first)
        is_comment = first.startswith(COMMENT) and all(number(cell) is None for cell in cells)
        recurs = first in table.texts(
            table.cells.columns[0], min(i, names.GLANCE)
        )  # as a class "average" does
        if is_remark or is_comment or (names.is_total(first) and not recurs):
            top = i
        elif not names.is_statistic(first):  # these count only below a total or a mean
            break
        below[i] = first
    rows = sorted(i for i in below if i >= top)
    return table.without(rows, [below[i] for i in rows], "below the table")


def from_frame(source: Frame) -> DataTable:
    """Return a DataFrame as a table whose first column is its index."""
    frame = source.frame
    cells = frame.set_axis(range(frame.shape[1]), axis=1).set_axis(range(1, len(frame) + 1))
    cells.insert(0, INDEX, texts(frame.index.to_flat_index()), allow_duplicates=True)
    headings = {INDEX: text(frame.index.name)} | dict(enumerate(map(text, frame.columns)))
    return DataTable(source, cells, headings, np.zeros(len(frame), dtype=bool))


def _from_grid(grid: Grid, options: FileOptions, known: Collection[str] | None) -> DataTable:
    header, found = find_header(grid, options.header, known), Contents()
    found.assign(grid.where, "row", header.skipped, Role.LEFT_OUT, "above the table")
    if header.names:
        guessed = options.header is None and len(numeric_columns([header.names])) > len(header.names) / 2
        remark = "if it holds data, give --header 0" if guessed else ""
        found.assign(grid.where, "row", [header.row], Role.HEADER, remark)
    numeric = numeric_columns(header.body)
    decimal = options.decimal or _decimal(grid, header, numeric, found)
    width = max(len(header.names or ()), *map(len, header.body))
    as_text = _text_columns(header, set(numeric), options)
    cells, empty = grid.body(header.start, width, as_text, decimal or ".")
    return DataTable(grid, cells, dict(enumerate(header.names or ())), empty, decimal, found)


def _decimal(grid: Grid, header: Header, numeric: list[int], found: Contents) -> str | None:
    """Return the decimal mark, or None if the first rows do not show it."""
    typed = grid.head[header.start :]
    mark, doubtful = decimal_mark(row[j] for row in typed for j in numeric[: names.GLANCE] if j < len(row))
    if mark or not doubtful:
        return mark
    if grid.separator == ";":
        found.assign(grid.where, "cell", [doubtful], Role.DECIMAL, "--decimal sets the mark")
    elif "," in doubtful:
        raise doubtful_comma(grid.where, doubtful)
    return "," if "," in doubtful else "."


def doubtful_comma(where: str, cell: str) -> InputError:
    return InputError(
        f"{where}: {some([cell])} could have a decimal comma or not; give --decimal , or --decimal ."
    )


def _text_columns(header: Header, numeric: set[int], options: FileOptions) -> set[int]:
    """Return the columns to keep as typed: words, and numbers that may be classes or IDs such as 007."""
    asked = {fold(name) for name in (options.id, options.labels) if name}
    headings, as_text = dict(enumerate(header.names or ())), set()
    for j, cells in enumerate(itertools.zip_longest(*header.body, fillvalue="")):
        name = headings.get(j, str(j + 1))
        named = {fold(name), str(j + 1)} & asked or names.names_classes(name) or names.may_be_id(name)
        words = j not in numeric and None in map(number, cells)
        whole = all(cell.isdecimal() or cell in MISSING for cell in cells)
        distinct = whole and len(set(cells)) >= NEARLY_ALL * len(cells)
        if named or words or (distinct and (j == 0 or any(map(is_padded, cells)))):
            as_text.add(j)
    return as_text
