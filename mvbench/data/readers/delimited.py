"""CSV and its relatives. The first lines decide the separator; pandas reads the body once."""

import csv
import functools
import gzip
import itertools
import re
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import numpy as np
import pandas as pd

from mvbench.arrays import Array
from mvbench.data.matrices import ensure_room
from mvbench.data.options import FileOptions
from mvbench.data.readers.base import HEAD_ROWS, Grid, Source, decoding, origin, suffix
from mvbench.data.values import COMMENT, MISSING, number, text
from mvbench.errors import InputError, fold

FEWEST_HEAD_ROWS, HEAD_CHARACTERS = 16, 5_000  # of long lines, a few are enough
SEPARATOR_LINES, SEPARATOR_CHARACTERS = 12, 2_000  # what the separator is judged by
WIDE = 200  # pandas prepares each spelling of a gap for each column; those it is not told of are understood later
BYTES_PER_CELL = 20  # pandas' columns, the final matrix, and the parser's buffers
# Spaces also occur within words, so they separate only if this share of the cells is then numbers.
NUMBERS_BETWEEN_SPACES = {".csv": 0.6, ".tsv": 0.6, "other": 0.4}
_PLAIN = re.compile(r"0|[1-9]\d*|[^\d+.,-].*")  # a whole number without leading zeros, or a word


def read_text(path: Path, options: FileOptions) -> list[Source]:
    """Read a text file of separated values, gzipped or not."""
    with open_text(path, options.encoding) as file:
        lines = _first_lines(file, options.header or 0)
    separator = _separator(lines, path, options.decimal)
    head = list(_split(lines, separator))
    cells_per_character = sum(map(len, head)) / max(sum(map(len, lines)), 1)
    ensure_room(BYTES_PER_CELL * cells_per_character * _unpacked_size(path), str(path))
    body = _Text(path, options.encoding, separator, lines).body
    return [Grid(**origin(path), head=head, body=body, separator=separator)]


def open_text(path: Path, encoding: str) -> IO[str]:
    encoding = "utf-8-sig" if fold(encoding) == "utf8" else encoding
    if path.suffix.lower() == ".gz":
        return gzip.open(path, "rt", encoding=encoding)
    return path.open(encoding=encoding)


def _unpacked_size(path: Path) -> int:
    """Return a file's size or, if larger, the size that gzip states in its last four bytes."""
    size = path.stat().st_size
    with path.open("rb") as file:
        file.seek(max(size - 4, 0))
        return max(size, int.from_bytes(file.read(), "little")) if path.suffix.lower() == ".gz" else size


def _first_lines(file: IO[str], header: int) -> list[str]:
    """Return enough lines to see the layout: many short ones or a few long ones."""
    lines: list[str] = []
    rows = size = 0
    for line in file:
        if "\0" in line:
            raise UnicodeError
        lines.append(line)
        rows += len(lines) > header and not line.startswith(COMMENT) and bool(line.strip(" \t\n,;"))
        size += len(line)
        if rows >= HEAD_ROWS or (rows >= FEWEST_HEAD_ROWS and size > HEAD_CHARACTERS):
            break
    return lines


def _split(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    if separator == " ":
        lines = (line.replace("\t", " ").strip() for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _separator(lines: list[str], path: Path, decimal: str | None) -> str:
    """Return the separator that splits most of the lower lines, into the largest share of numbers."""
    lines = [line[:SEPARATOR_CHARACTERS] for line in lines if line.strip() and not line.startswith(COMMENT)]
    lower = lines[len(lines) // 2 :][-SEPARATOR_LINES:]
    floor = NUMBERS_BETWEEN_SPACES.get(suffix(path), NUMBERS_BETWEEN_SPACES["other"])
    best, most = "\t", -1.0
    for separator in "\t;|, ":
        rows = [row for row in _split(lower, separator) if len(row) > 1]
        if rows and 2 * len(rows) >= len(lower):
            share = float(np.mean([number(cell) is not None for row in rows for cell in row]))
            if share > most and (separator != " " or share > floor):
                best, most = separator, share
    # Lines such as 71,5 are one column or two. Only a heading with a comma in it shows that they are two.
    if best == "," and decimal != "." and all(number(line, ",") is not None for line in lower):
        headings = [line for line in lines if number(line, ",") is None]
        if headings and "," not in headings[-1] and not decimal:
            raise InputError(
                f"{path}: '{lower[-1].strip()}' could be one number or two; give --decimal , or --decimal ."
            )
        return "\t" if decimal and not (headings and "," in headings[-1]) else best
    return best


def _is_as_typed(column: pd.Series, first: list[str]) -> bool:
    """Tell whether pandas kept a column's words, or read whole numbers that cannot have had leading zeros."""
    if column.dtype.kind != "i":
        return pd.api.types.infer_dtype(column) == "string"
    lengths = set(map(len, first))
    return len(lengths) > 1 or lengths == {len(str(column.min()))}


@dataclass(frozen=True)
class _Text:
    path: Path
    encoding: str
    separator: str
    first_lines: list[str]

    def body(self, skip: int, width: int, as_text: set[int], decimal: str) -> tuple[pd.DataFrame, Array]:
        head = list(_split(self.first_lines, self.separator))
        gaps = MISSING.intersection(itertools.chain([""], *head)) if width > WIDE else MISSING
        parse = functools.partial(
            pd.read_csv,
            self.path,
            encoding=self.encoding,
            sep=r"\s+" if self.separator == " " else self.separator,
            # Skipping spaces slows the parser.
            skipinitialspace=any(f"{self.separator} " in self.separator + line for line in self.first_lines),
            skiprows=skip,
            skip_blank_lines=False,
            header=None,
            names=range(width),
            index_col=False,
            na_values={j: [""] if j in as_text else gaps for j in range(width)},
            keep_default_na=False,
            decimal=decimal,
        )
        # So does forcing a type, so words and plain whole numbers are first left to pandas.
        typed = {j: [row[j] for row in head[skip:] if j < len(row) and row[j]] for j in as_text}
        plain = {j for j in as_text if all(map(_PLAIN.fullmatch, typed[j]))}
        with decoding(self.path, self.encoding), warnings.catch_warnings():
            warnings.simplefilter("ignore", pd.errors.DtypeWarning)  # stray words are reported by place
            try:
                cells = parse(dtype=dict.fromkeys(as_text - plain, object) or None)
                if not all(_is_as_typed(cells[j], typed[j]) for j in plain):
                    cells = parse(dtype=dict.fromkeys(as_text, object))
            except pd.errors.ParserError:
                long = ((i, len(row)) for i, row in self._rows() if i > skip and len(row) > width)
                causes = (f"row {i} has {count} cells, but the rows above have {width}" for i, count in long)
                cause = next(causes, "a quotation mark is not closed")
                raise InputError(f"{self.path}, {cause}; check its quotes and separators") from None
            cells.index += skip + 1
            return self._without_blank_lines(cells)

    def _rows(self) -> Iterator[tuple[int, list[str]]]:
        with open_text(self.path, self.encoding) as file:
            yield from enumerate(_split(file, self.separator), 1)

    def _without_blank_lines(self, cells: pd.DataFrame) -> tuple[pd.DataFrame, Array]:
        """To pandas a blank line, bare separators and a row of NaN are alike, so such rows are read again."""
        gaps = cells
        for j in reversed(cells.columns):
            spaces = j == 0 and gaps[j].dtype.kind == "O" and gaps[j].astype(str).str.isspace()
            if (gaps := gaps[gaps[j].isna() | spaces]).empty:
                return cells, np.zeros(len(cells), dtype=bool)
        empty = {i: row for i, row in self._rows() if i in gaps.index and not any(map(text, row))}
        cells = cells.drop(index=[i for i, row in empty.items() if len(row) < min(2, cells.shape[1])])
        return cells, cells.index.isin(empty)
