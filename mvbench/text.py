"""Small pieces of the text that people read."""

import unicodedata
from collections.abc import Iterable, Sequence


def counted(count: int, noun: str) -> str:
    """Return "1 sample" or "2,000 samples"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def plain(text: str) -> str:
    """Return text on one line, without control characters."""
    return "".join(char if char.isprintable() else " " for char in text)


def width(text: str) -> int:
    """Return the columns that text takes in a terminal."""
    shown = [char for char in text if not unicodedata.combining(char)]
    return sum(1 + (unicodedata.east_asian_width(char) in "WF") for char in shown)


def aligned(rows: Iterable[Sequence[object]], *, ruled: bool = False) -> list[str]:
    """Return rows as lines with their columns aligned, and with a rule under the first if it is ``ruled``."""
    cells = [[plain(str(cell)) for cell in row] for row in rows]
    widths = [max(map(width, column)) for column in zip(*cells)]
    if ruled:
        cells.insert(1, ["-" * size for size in widths])
    return [
        "  ".join(cell + " " * (size - width(cell)) for cell, size in zip(row, widths)).rstrip()
        for row in cells
    ]
