"""The parts of a document. Their text is plain, and each format escapes it as it writes."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Literal


@dataclass(frozen=True)
class TableEntry:
    """One cell of a table."""

    text: str
    style: Literal["", "best", "second"] = ""
    marks: str = ""
    """Letters that the table's notes explain."""
    link: str = ""
    """A path relative to the page, which only HTML shows."""


@dataclass(frozen=True)
class Table:
    title: str
    header: Sequence[TableEntry | str]
    rows: Sequence[Sequence[TableEntry | str]]
    notes: Sequence[str] = ()
    left: int = 1
    """How many columns hold names or prose. The rest hold numbers."""
    name: str = ""
    """Tells it from the experiment's other tables, in a LaTeX label and in a file's name."""
    groups: Sequence[str] = ()
    """If columns are grouped, the title over each of them; "" for none."""
    rules: Sequence[int] = ()
    """The rows that have a rule above them."""
    latex: Mapping[str, str] = field(default_factory=dict)
    """The user's LaTeX for each row's label, or "". It alone is not escaped."""

    def group_of(self, column: int) -> str:
        return self.groups[column] if self.groups else ""

    def cells(self, row: Sequence[TableEntry]) -> list[tuple[int, TableEntry, int]]:
        """Return the column, entry and span of a row's cells. Words that fill a whole group are one cell."""
        cells, start = [], 0
        for title, span in self.spans or [("", len(row))]:
            first, *others = entries = row[start : start + span]
            if title and first.text[:1].isalpha() and all(entry == first for entry in others):
                cells.append((start, first, span))
            else:
                cells += [(start + k, entry, 1) for k, entry in enumerate(entries)]
            start += span
        return cells

    @property
    def spans(self) -> list[tuple[str, int]]:
        """Each group's title, and its number of columns."""
        return [(title, len(list(columns))) for title, columns in groupby(self.groups)]

    @property
    def entries(self) -> list[list[TableEntry]]:
        """The header, then the rows."""
        lines = [self.header, *self.rows]
        return [
            [item if isinstance(item, TableEntry) else TableEntry(item) for item in line] for line in lines
        ]


@dataclass(frozen=True)
class Heading:
    text: str
    level: int = 2


@dataclass(frozen=True)
class Paragraph:
    text: str


@dataclass(frozen=True)
class Details:
    """Preformatted text, such as a traceback, folded away under a summary."""

    summary: str
    text: str


@dataclass(frozen=True)
class Picture:
    name: str
    caption: str
    png: bytes
    pdf: bytes
    width: int
    """In CSS pixels."""


Prose = Table | Heading | Paragraph
"""What every format can show."""
Block = Prose | Details | Picture
"""What a page can show."""
Files = dict[str, str | bytes]
"""The content of files, by their paths within an output folder."""


def picture_files(blocks: Iterable[Block]) -> Files:
    """Return the PNG and the PDF of each picture."""
    pictures = [block for block in blocks if isinstance(block, Picture)]
    return {
        f"figures/{p.name}.{suffix}": data
        for p in pictures
        for suffix, data in (("png", p.png), ("pdf", p.pdf))
    }
