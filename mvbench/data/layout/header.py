"""Find the header and the first row of data, below whatever a person typed above them."""

import functools
import itertools
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from statistics import median

import numpy as np

from mvbench.data.layout import names
from mvbench.data.readers.base import Grid
from mvbench.data.values import COMMENT, number, text
from mvbench.data.wording import some
from mvbench.errors import InputError

Row = Sequence[str]
COMPARED_ROWS = 10  # a first row of numbers is compared with this many below it
FAR = 10  # ranges of those rows; a first row that lies further off in every column is unlike them
FEWEST_STEPS = 4  # fewer even steps can be chance
YEARS = (1900, 2100)


@dataclass(frozen=True)
class Header:
    names: list[str] | None
    row: int
    """Its number from 1, or 0 if there is none."""
    skipped: list[str]
    """The first cell of each other row above the data."""
    start: int
    """The number of rows above the data."""
    body: list[Row]
    """The first rows of data that are not empty."""


def find_header(grid: Grid, asked: int | None, known: Collection[str] | None = None) -> Header:
    """Find the header from a grid's first rows, or take the row that ``--header`` has ``asked`` for.

    ``known`` is given for a table of labels, and holds the IDs of the samples. There a doubtful row is data.
    """
    rows = {i: cells for i, row in enumerate(grid.head) if any(cells := [text(cell) for cell in row])}
    if not rows:
        raise InputError(f"{grid.where} is empty")
    plain = [row for row in rows.values() if not row[0].startswith(COMMENT)] or list(rows.values())
    numeric, width = numeric_columns(plain[len(plain) // 2 :]), max(map(len, plain[len(plain) // 2 :]))
    if grid.separator == " ":
        rows = {i: _uncommented(row, width) for i, row in rows.items()}
    if asked and asked - 1 not in rows:
        raise InputError(f"{grid.where}: --header {asked} points at an empty row")
    if asked is not None:
        top, start = (asked - 1 if asked else None), asked
    elif numeric:
        top, start = _above_numbers(rows, numeric, grid.where, known)
    else:
        top, start = _above_words(rows, known or ())
    if top is not None and grid.separator == " " and len(rows[top]) > width:
        if asked or any(map(names.names_classes, rows[top])):
            cause = f"row {top + 1} has {len(rows[top])} names for {width} columns"
            raise InputError(f"{grid.where}, {cause}; put names with spaces in quotes")
        top = None  # a title
    if top is not None and _is_units(rows.get(start, []), numeric):
        start += 1
    body: list[Row] = [row for i, row in rows.items() if i >= start]
    if not body:
        raise InputError(f"{grid.where} has no rows of data")
    skipped = [next(filter(None, row)) for i, row in rows.items() if i < start and i != top]
    if top is None:
        return Header(None, 0, skipped, start, body)
    headings = [rows[top][0].removeprefix("# "), *rows[top][1:]]
    if min(map(len, body)) > len(headings) and any(row[len(headings)] for row in body):
        headings.insert(0, "")  # R gives the row names no heading at all
    return Header(headings, top + 1, skipped, start, body)


def numeric_columns(rows: Sequence[Row]) -> list[int]:
    """Return the columns that hold a number, and no more words than numbers."""
    columns = ([*map(_kind, column)] for column in itertools.zip_longest(*rows, fillvalue=""))
    return [j for j, kinds in enumerate(columns) if kinds.count("number") >= max(kinds.count("word"), 1)]


@functools.lru_cache(4096)
def _kind(cell: str) -> str:
    value = number(cell)
    if value is None:
        return "unmeasured" if names.says_unmeasured(cell) else "word"
    return "gap" if value != value else "number"


def _kinds(row: Row, numeric: list[int]) -> list[str]:
    return [_kind(row[j]) for j in numeric if j < len(row)]


def _uncommented(row: list[str], width: int) -> list[str]:
    """Return a comment with a word for each column as a row of names, as NumPy writes them; any other whole."""
    if not row[0].startswith("#") or (row[0] != "#" and len(row) == width):
        return row
    words = " ".join(row).lstrip("#").replace(",", " ").split()
    return words if len(words) == width and "number" not in map(_kind, words) else [" ".join(row)]


def _is_units(row: Row, numeric: list[int]) -> bool:
    """Tell whether a row gives units: it has no name and no number, but words such as "kg" above the numbers."""
    if not row or "number" in map(_kind, row):
        return False
    words = [row[j] for j in numeric if j < len(row) and (_kind(row[j]) == "word" or row[j] == "-")]
    named = _kind(row[0]) == "word" and 0 not in numeric
    if set(words) == {"-"} and 0 in numeric:  # without a column of IDs, that is a sample without values
        return False
    return bool(words) and (all(word[0] in "[(" for word in words) or (len(words) > 1 and not named))


def _above_words(rows: dict[int, list[str]], known: Collection[str]) -> tuple[int | None, int]:
    """In a table of words alone, a heading is no sample's ID and does not recur below itself."""
    filled = {i: sum(map(bool, row)) for i, row in rows.items()}
    usual = median(filled.values())
    wide = (i for i in rows if filled[i] >= min(2, usual) and not rows[i][0].startswith("# "))
    first = next(wide, max(rows))
    below = [row for i, row in rows.items() if i > first]
    recurs = any(cell and cell == other for row in below for cell, other in zip(rows[first], row))
    if not recurs and not any(cell in known for cell in rows[first]):
        return first, first + 1
    return first - 1 if filled.get(first - 1) == usual - 1 else None, first  # no heading above the IDs


def _above_numbers(
    rows: dict[int, list[str]], numeric: list[int], where: str, known: Collection[str] | None
) -> tuple[int | None, int]:
    """Return the position of the header, if there is one, and of the row after it or after the titles."""
    half = len(numeric) / 2
    first = next((i for i in rows if _kinds(rows[i], numeric).count("number") >= half), max(rows))
    body = [row for i, row in rows.items() if i > first]
    ids = [] if 0 in numeric else [row[0] for row in (rows[first], *body)]
    above = {i: row for i, row in rows.items() if i < first and not _is_sample(row, ids, numeric)}
    words = {i: _kinds(row, numeric).count("word") for i, row in above.items()}

    def rank(i: int) -> tuple:
        """Of two rows of words the first is the header, above its units; but of two comments, the last."""
        is_comment = rows[i][0].startswith(COMMENT)
        return words[i], len(rows[i]) <= len(rows[first]), not is_comment, i if is_comment else -i

    best = max(above, key=rank, default=None)
    if best is not None and words[best] >= half:
        is_title = sum(map(bool, rows[best])) == 1 < len(numeric) and rows[best][0]
        if not is_title or names.may_be_id(rows[best][0]):
            return best, best + 1
    verdict = bool(body) and _numbers_as_header(rows[first], body, numeric)
    if verdict is None and known is None:
        raise InputError(
            f"{where}: row {first + 1} ({some(rows[first], 4)}) could hold column names or data; give "
            f"--header {first + 1} if it holds names, or --header 0 if it holds data"
        )
    if verdict and rows[first][0] not in (known or ()):
        return first, first + 1
    titles = [
        i for i in above if "word" in map(_kind, rows[i]) and "number" not in _kinds(rows[i], [0, *numeric])
    ]
    return None, (titles[-1] + 1 if titles else 0)


def _is_sample(row: Row, ids: list[str], numeric: list[int]) -> bool:
    """Tell whether a row above the first numbers is a sample without any, and not a title or the header."""
    if not ids or not row[0] or row[0].startswith(COMMENT) or len(row) <= numeric[-1]:
        return False
    if "word" in _kinds(row, numeric):
        return "0" in names.template(row[0]) and names.template(row[0]) in map(names.template, ids)
    return any(row[j] for j in numeric) or row[0].count(" ") <= max(name.count(" ") for name in ids)


def _numbers_as_header(row: Row, body: Sequence[Row], numeric: list[int]) -> bool | None:
    """Tell whether a row that is mostly numbers holds the column names; None if that is in doubt."""
    keys = [other[0] for other in body]
    keyed = all(keys) and len(set(keys)) == len(keys) and (0 not in numeric or all(map(str.isdecimal, keys)))
    words = {cell for cell in row if cell.replace("_", "").isalpha()}.difference(*body)
    if any(names.may_be_id(word) or names.names_features(word) for word in words):
        return True
    if any(map(names.names_classes, words - {row[0]} if keyed else words)):
        return True
    if keyed and (not row[0] or len(row) == min(map(len, body)) - 1) and all(row[1:]):
        return True  # the corner above the row names is empty
    if keyed and 0 not in numeric and row[0].isalpha() and not any(map(str.isalpha, keys)):
        return not any((number(cell) or 0) % 1 > 0 for cell in row) or None  # "site" above "a1" and "a2"
    return _is_unlike(row, body, numeric)


def _is_unlike(row: Row, body: Sequence[Row], numeric: list[int]) -> bool | None:
    """Tell whether a row's numbers are names, as 0, 1, 2 and years are; None if they only differ from the rest."""
    numeric = numeric[: names.GLANCE]
    cells = [[number(r[j]) if j < len(r) else None for j in numeric] for r in (row, *body[:COMPARED_ROWS])]
    table = np.nan_to_num(np.array(cells, dtype=float), nan=np.nan, posinf=np.nan, neginf=np.nan)
    values, rest, steps = table[0], table[1:], np.diff(table[:2])
    if len(values) < 2:
        return False
    whole = all(row[j].isdecimal() for j in numeric if j < len(row))
    unlike = whole and np.mean(rest % 1 > 0) > 0.5
    rising = (steps[0] > 0).all()
    counts = values[0] == 0 and (steps[0, :3] == 1).all() and ((steps[0] == 1) | (values[1:] == 0)).all()
    if whole and counts:  # what pandas calls unnamed columns, of one frame or of several side by side
        return True if unlike or len(values) >= FEWEST_STEPS else None
    years = (table > YEARS[0]) & (table < YEARS[1])
    if whole and rising and years[0].all() and not years.all():
        return True
    even = (steps[:, 0] != 0) & np.isclose(steps, steps[:, :1], atol=0).all(axis=1)
    far = len(rest) > 2 and (np.abs(values - rest.mean(axis=0)) > FAR * np.ptp(rest, axis=0)).all()
    doubts = unlike and len(set(values)) == len(values), rising and far
    evenly_spaced = len(values) > FEWEST_STEPS and even[0] and not even[1]
    return None if len(values) > 2 and (any(doubts) or evenly_spaced) else False
