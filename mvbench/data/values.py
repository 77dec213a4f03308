"""What a cell holds: a number, a gap or text."""

import math
import numbers
import re
import unicodedata
from collections.abc import Iterable
from decimal import Decimal
from typing import Any

import numpy as np

NO_LABEL = frozenset(["", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NAN", "<NA>", "null", "NULL", "?"])
MISSING = NO_LABEL | {"None", "na", "-nan", "-", "--", "–", "—", "."}
COMMENT = ("#", "!")  # the second opens the remarks in GEO's files

_WORDS = {"true": 1.0, "false": 0.0, "inf": math.inf, "+inf": math.inf, "-inf": -math.inf}
_TYPOGRAPHY = str.maketrans({"\u2212": "-", "\u00a0": " ", "\u202f": " ", "\u2019": "'"})
_NUMBER = {
    mark: re.compile(
        rf"[+-]?(?=[{mark}]?\d)(\d*|[1-9]\d{{0,2}}([{group} ']\d{{3}})+)([{mark}]\d*)?([eE][+-]?\d+)?( ?%)?",
        re.ASCII,
    )
    for mark, group in (".,", ",.")
}
_PLAIN = {mark: str.maketrans(mark, ".", group + " '%") for mark, group in (".,", ",.")}
_LONGEST_UNIT = 5  # as in "12 mg/dl"
_ENOUGH_VOTES = 20  # cells that prove a decimal mark


def number(cell: Any, decimal: str | None = None) -> float | None:
    """Return a cell's number, NaN if it is missing, or None if it is text. By default either mark will do."""
    if not isinstance(cell, str):
        return math.nan if cell is None else float(cell) if isinstance(cell, numbers.Real | Decimal) else None
    if cell.isascii() and cell.isdecimal():
        return float(cell)
    cell = cell.strip()
    if cell in MISSING:
        return math.nan
    if not cell.isascii():
        cell = cell.translate(_TYPOGRAPHY)
    for mark in decimal or ".,":
        if _NUMBER[mark].fullmatch(cell):
            return float(cell.translate(_PLAIN[mark]) or "nan") / (100 if cell.endswith("%") else 1)
    return _WORDS.get(cell.lower())


def is_decorated(cell: str) -> bool:
    """The cell is a number, perhaps with something around it, such as $5.20, (3) or 12 kg."""
    digits, _, unit = cell.strip("$€£¥()<>~ -").partition(" ")
    value = number(digits)
    return value is not None and value == value and len(unit) <= _LONGEST_UNIT


def is_padded(cell: str) -> bool:
    """The cell is a whole number with leading zeros, such as 007."""
    return cell.isdecimal() and cell.startswith("0") and cell != "0"


def decimal_mark(cells: Iterable[Any]) -> tuple[str | None, str | None]:
    """Return the mark that most cells prove, if any, and one cell such as 1,234 that reads either way."""
    votes, doubtful = {".": 0, ",": 0}, None
    for cell in cells:
        if isinstance(cell, str) and ("," in cell or "." in cell) and cell.strip() not in MISSING:
            marks = [mark for mark in votes if number(cell, mark) is not None]
            if len(marks) == 1:
                votes[marks[0]] += 1
                if votes[marks[0]] == _ENOUGH_VOTES:
                    break
            elif marks and (doubtful is None or ("," in cell and "," not in doubtful)):
                doubtful = cell.strip()
    return (max(votes, key=votes.__getitem__) if any(votes.values()) else None), doubtful


def text(cell: Any) -> str:
    """Return a cell as text: as typed if it was typed, 7 for 7.0, and "" for a gap."""
    if isinstance(cell, str):
        return cell.strip()
    if isinstance(cell, bytes):
        return cell.decode("utf-8").strip()
    if isinstance(cell, float):
        return "" if math.isnan(cell) else str(int(cell)) if cell.is_integer() else str(cell)
    return "" if cell is None else str(cell)


def texts(values: Any) -> list[str]:
    """Return the cells of an array, a Series or an Index as text, with one spelling for each accent."""
    cells = values.tolist() if values.ndim == 1 else values.ravel().tolist()
    if isinstance(values.dtype, np.dtype) and values.dtype.kind in "iu":
        return [f"{cell}" for cell in cells]
    try:
        joined = "".join(cells)  # the usual case, and much the faster
    except TypeError:
        gaps = values.isna().tolist() if hasattr(values, "isna") else [False] * len(cells)
        cells = ["" if gap else text(cell) for cell, gap in zip(cells, gaps)]
        joined = "".join(cells)
    if joined.isascii() and not any(space in joined for space in " \t\r\n"):
        return cells
    return [unicodedata.normalize("NFC", cell.strip()) for cell in cells]
