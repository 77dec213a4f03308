"""What `layout` hands to `assemble`: views, classes, and the role of every part of the input."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Literal

import numpy as np

from mvbench.arrays import Array, Matrix
from mvbench.data.wording import some
from mvbench.text import counted

NAMES_IN_A_NOTE = 6
CHOOSE_VIEWS = "--views chooses the views"
Name = str | int
"""The name of a row or a column or, if it has none, its number from 1."""


class Role(StrEnum):
    VIEWS = "views"
    SAMPLES = "samples"
    FEATURES = "features"
    HEADER = "column names"
    IDS = "IDs"
    CLASSES = "classes"
    PRESENCE = "presence"
    VIEW_NAMES = "view names"
    SPLITS = "splits"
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

    @property
    def subject(self) -> str:
        listed = some(self.names, NAMES_IN_A_NOTE)
        return (
            f"{self.kind} {listed}"
            if len(self.names) == 1
            else f"{counted(len(self.names), self.kind)} ({listed})"
        )

    def __str__(self) -> str:
        deed = (
            f"left out {self.subject}"
            if self.role is Role.LEFT_OUT
            else f"read {self.subject} as {self.role}"
        )
        return f"{self.where}: {deed}; {self.remark}".removesuffix("; ")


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
    ends: tuple[int, ...] = (-1, 0)
    """The features that stand where a column of classes would."""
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

    @property
    def feature_labels(self) -> Sequence[Name]:
        """What messages call each feature."""
        return self.columns or self.features or range(1, self.shape[1] + 1)


@dataclass(frozen=True, eq=False)
class Labels:
    """Classes or clusters as text. Sample i has ``names[codes[i]]``, which is "" if it has none."""

    where: str
    names: Sequence[str]
    codes: Array
    ids: Sequence[str] | None = None

    @classmethod
    def of(cls, where: str, values: Sequence[str], ids: Sequence[str] | None = None) -> "Labels":
        seen: dict[str, int] = {}
        codes = np.array([seen.setdefault(value, len(seen)) for value in values], dtype=int)
        return cls(where, list(seen), codes, ids)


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

    def assign_each(self, where: str, kind: str, roles: Sequence[tuple[Name, Role, str]]) -> None:
        """Take a name, a role and a remark for each, and put those together that have the same."""
        for same in dict.fromkeys(item[1:] for item in roles):
            self.assign(where, kind, [item[0] for item in roles if item[1:] == same], *same)

    def extend(self, other: "Contents") -> None:
        self.views += other.views
        self.labels += other.labels
        self.parts += other.parts
