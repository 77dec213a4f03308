"""How much room a table takes, and its division into panels that fit a page.

Lengths are points at the smallest size that a table is set in, 7 pt Computer Modern. Widths are estimates from
above: most other fonts are narrower.
"""

import functools
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from mvbench.report.render import escaping
from mvbench.report.render.blocks import Table, TableEntry

SIZE = 7
COLUMN_GAP = 6
TWO_COLUMNS = 505
"""What fits across the two columns of a journal's page."""
SCREEN = 540
"""The most that fits a window of 1,280 pixels in the widest usual font, or about 130 columns of a terminal."""
_WIDEST_CELL, _WIDEST_HEADING = 135, 75
"""Longer text is broken into lines. Two such cells and a score still fit a page of one column."""
_BOLD, _RAISED = 1.15, 0.85
_EMS = {
    char: width
    for chars, width in {
        "il.,:;'!|[]": 0.33,
        " -fj": 0.39,
        "Irst()": 0.46,
        "0123456789acegoz–": 0.57,
        'bdhknpquvxyJS/_?$*{}\\^~`"': 0.64,
        "MW—": 1.15,
    }.items()
    for char in chars
}
_OTHER_EMS = 0.92


@functools.lru_cache(4096)
def text_width(text: str) -> float:
    shown = "".join(map(escaping.printable, text))
    return SIZE * sum(_EMS.get(char, _OTHER_EMS) for char in shown)


def marks_width(entry: TableEntry) -> float:
    return _RAISED * text_width(entry.marks)


def broken(text: str, width: float) -> list[str]:
    """Return text in lines of some width, broken after spaces, hyphens and underscores where it has any."""
    lines = [""]
    for word in re.findall(r"[^ _-]*[ _-]?", text):
        for piece in [word] if text_width(word) <= width else word:
            if lines[-1] and text_width((lines[-1] + piece).rstrip()) > width:
                lines.append("")
            lines[-1] += piece
    return [line.strip() for line in lines]


def lines_of(table: Table, entry: TableEntry, *, is_heading: bool = False) -> list[str]:
    """Return the lines of a cell. The user's own LaTeX is never broken."""
    width = _WIDEST_HEADING if is_heading else _WIDEST_CELL
    return (
        [entry.text]
        if table.latex.get(entry.text) or text_width(entry.text) <= width
        else broken(entry.text, width)
    )


def _entry_width(table: Table, entry: TableEntry, is_heading: bool) -> float:
    if source := table.latex.get(entry.text):  # a command is taken to print one wide symbol
        return text_width(re.sub(r"[${}^_]", "", re.sub(r"\\[a-zA-Z]+", "M", source)))
    widest = max(map(text_width, lines_of(table, entry, is_heading=is_heading)))
    return widest * (_BOLD if entry.style == "best" else 1)


def _column_widths(table: Table) -> list[float]:
    """Return the width of each column. A cell that runs across a group is narrower than the group."""
    widths, (header, *rows) = [], table.entries
    bodies: list[list[TableEntry]] = [[] for _ in header]
    for row in rows:
        for column, entry, span in table.cells(row):
            bodies[column] += [entry] * (span == 1)
    for heading, body in zip(header, bodies):
        text = max((_entry_width(table, entry, False) for entry in body), default=0)
        text = max(text, _entry_width(table, heading, True) + marks_width(heading))
        widths.append(text + max(map(marks_width, body), default=0) + COLUMN_GAP)
    return widths


def _width(table: Table, widths: Sequence[float], columns: Sequence[int]) -> float:
    """Return the width of some columns, each group of which is given the room of a heading."""
    total = 0.0
    for title, group in groupby(columns, table.group_of):
        members = [widths[k] for k in group]
        least = _WIDEST_HEADING if len(members) > 1 and title else min(text_width(title), _WIDEST_HEADING)
        total += max(sum(members), least + COLUMN_GAP)
    return total


def group_lines(table: Table) -> list[tuple[list[str], int]]:
    """Return the lines of each title over a group of columns, and the number of its columns."""
    widths, titles, start = _column_widths(table), [], 0
    for title, span in table.spans:
        room = max(sum(widths[start : start + span]) - COLUMN_GAP, _WIDEST_HEADING)
        titles.append((broken(title, room), span))
        start += span
    return titles


def width(table: Table) -> float:
    return _width(table, _column_widths(table), range(len(table.header)))


def _parts(
    units: Sequence[Sequence[int]], size: Callable[[list[int]], float], room: float
) -> list[list[int]]:
    """Join neighbouring units into the fewest parts that fit, as even as they can be."""

    def filled(limit: float) -> list[list[int]]:
        parts: list[list[int]] = []
        for unit in units:
            if parts and size([*parts[-1], *unit]) <= limit:
                parts[-1] += unit
            else:
                parts.append(list(unit))
        return parts

    best = filled(room)
    while len(best) > 1:  # lower the limit until it would take another part
        largest = max(map(size, best))
        if len(tighter := filled(largest - 1)) > len(best) or max(map(size, tighter)) >= largest:
            break
        best = tighter
    return best


def split_columns(table: Table, room: float) -> list[Table]:
    """Return panels no wider than ``room``, each with the columns of names. A group stays whole if it can."""
    widths, names = _column_widths(table), list(range(table.left))

    def size(columns: Sequence[int]) -> float:
        return _width(table, widths, [*names, *columns])

    units: list[list[int]] = []
    for title, members in groupby(range(table.left, len(widths)), table.group_of):
        group = list(members)
        units += [group] if title and size(group) <= room else [[k] for k in group]
    return [_with_columns(table, [*names, *part]) for part in _parts(units, size, room)] or [table]


def _with_columns(table: Table, columns: Sequence[int]) -> Table:
    header, *rows = [[line[k] for k in columns] for line in (table.header, *table.rows)]
    return replace(table, header=header, rows=rows, groups=[table.groups[k] for k in columns if table.groups])


LINE = 8.5
"""From one baseline to the next."""
_RULE = 6
"""A booktabs rule, with the space around it."""


def _heights(table: Table) -> tuple[float, list[float]]:
    """Return the height of the header with the table's own rules, and that of each row."""
    header, *rows = table.entries
    head = LINE * max(len(lines_of(table, entry, is_heading=True)) for entry in header) + 3 * _RULE
    if table.groups:
        head += LINE * max(len(lines) for lines, _ in group_lines(table)) + _RULE
    return head, [
        LINE * max(len(lines_of(table, entry)) for entry in row) + _RULE * (k in table.rules)
        for k, row in enumerate(rows)
    ]


def height(table: Table) -> float:
    head, rows = _heights(table)
    return head + sum(rows)


def split_rows(table: Table, room: float) -> list[Table]:
    """Return panels no higher than ``room``, each with the header. A table with rules is only cut at them."""
    (head, heights), n = _heights(table), len(table.rows)
    units = [range(*ends) for ends in pairwise([0, *table.rules, n] if table.rules else range(n + 1))]
    return [
        replace(
            table,
            rows=[table.rows[k] for k in part],
            rules=[k - part[0] for k in part[1:] if k in table.rules],
        )
        for part in _parts(units, lambda rows: head + sum(heights[k] for k in rows), room)
    ] or [table]
