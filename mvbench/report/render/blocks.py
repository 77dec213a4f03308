"""The parts of a document. They hold plain text only; each format escapes it as it writes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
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
