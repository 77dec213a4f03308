"""What `layout` hands to `assemble`: views, classes, and the role of every part of the input."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Literal

from mvbench.arrays import Array, Matrix
from mvbench.data.wording import counted, some

NAMES_IN_A_NOTE = 6
Name = str | int
"""The name of a row or a column or, if it has none, its number from 1."""


class Role(StrEnum):
    VIEWS = "views"
    SAMPLES = "samples"
    FEATURES = "features"
    HEADER = "column names"
    IDS = "IDs"
    CLASSES = "classes"
    PRESENCE = "the samples that each view has"
    VIEW_NAMES = "the names of the views"
    SPLITS = "parts of one set"
    DECIMAL = "a decimal number"
    LEFT_OUT = "left out"


@dataclass(frozen=True)
class Part:
    """Rows, columns, sheets or variables of one source that have the same role."""

    where: str
    kind: str
    names: Sequence[Name]
    role: Role
    remark: str = ""
    """The reason for a guess, and the option that overrides it."""

    @property
    def is_note(self) -> bool:
        """The user must hear of all that is left out, and of every guess."""
        return self.role is Role.LEFT_OUT or bool(self.remark)

    def __str__(self) -> str:
        listed = some(self.names, NAMES_IN_A_NOTE)
        many = f"{counted(len(self.names), self.kind)} ({listed})"
        what = f"{self.kind} {listed}" if len(self.names) == 1 else many
        deed = f"left out {what}" if self.role is Role.LEFT_OUT else f"read {what} as {self.role}"
        return f"{self.where}: {deed}" + (f"; {self.remark}" if self.remark else "")


@dataclass(frozen=True, kw_only=True, eq=False)
class View:
    """One matrix, with NaN where a value is missing. Until it is oriented, its samples may be the columns."""

    name: str
    where: str
    """What messages call it."""
    values: Matrix
    samples_in: Literal["rows", "usually rows", "either"] = "usually rows"
    """What the format says of the orientation."""
    ids: Sequence[str] | None = None
    numbered: bool = False
    """The IDs only count the rows, as pandas and R do for a table that has none."""
    features: Sequence[str] | None = None
    row_headings: Sequence[str] = ()
    """The headings of the columns that name the rows."""
    rows: Array | None = None
    """The number of each row in its file."""
    columns: Sequence[Name] | None = None
    """What an option calls each feature of a table."""
    handle: str | None = None
    """What ``--labels`` would call the whole view: its file, sheet or variable."""
    absent: Array | None = None
    """Marks the samples that the file declares absent."""
    index: Any = None
    """The caller's pandas index."""

    @property
    def shape(self) -> tuple[int, int]:
        """The lengths of the two axes that can hold samples: in a stack of images, the first and the last."""
        return self.values.shape[0], self.values.shape[-1]


@dataclass(frozen=True, eq=False)
class Labels:
    """Classes or clusters as text, with "" for a sample that has none."""

    where: str
    values: Sequence[str]
    ids: Sequence[str] | None = None


@dataclass
class Contents:
    """What one or more sources hold, in their order."""

    views: list[View] = field(default_factory=list)
    labels: list[Labels] = field(default_factory=list)
    parts: list[Part] = field(default_factory=list)

    def assign(self, where: str, kind: str, names: Sequence[Name], role: Role, remark: str = "") -> None:
        """Give a role to some rows, columns, sheets or variables, if there are any."""
        if len(names):
            self.parts.append(Part(where, kind, names, role, remark))

    def extend(self, other: "Contents") -> None:
        self.views += other.views
        self.labels += other.labels
        self.parts += other.parts
