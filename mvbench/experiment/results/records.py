"""What the store keeps: a record of each run, and the truth about each dataset."""

import uuid
from dataclasses import dataclass, field
from typing import Literal

from mvbench.arrays import Array

Status = Literal["ok", "not run", "timed out", "out of memory", "failed"]
"""How a run ended. A cell shows the last of these that any of its runs has."""
Usage = dict[str, str]
"""What a run used: the state of each thing, by ``kind:name``. `mvbench.experiment.usage` has the kinds."""
Embedding = Literal["", "kept", "needed"]
"""Whether a run stores an embedding. It is "kept" for later figures, but only one that is "needed" is worth a fit."""


@dataclass(kw_only=True)
class Record:
    """One run of one method under one seed."""

    id: str = field(default_factory=lambda: uuid.uuid4().hex)
    status: Status = "ok"
    error: str = ""
    """A traceback or another cause, unless it is "ok". Its last line is the summary."""
    limit: float | None = None
    """The seconds or the bytes that were too few."""
    labels: Array | None = None
    """(n,) clusters from 0, in file order; -1 for a sample that a subsample left out."""
    seconds: float = 0.0
    peak_bytes: int | None = None
    """Measured for cold, isolated fits only."""
    warnings: list[str] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)
    """The warnings that tables mark."""
    curves: dict[str, Array] = field(default_factory=dict)
    """One value for each iteration, by what they measure."""
    view_weights: Array | None = None
    centers: Array | None = None
    affinity: Array | None = None
    """At most 400 x 400, samples ordered by class, where a figure asked; empty if the method has none."""
    embedding: Array | None = None
    """At most 1,000 x 50, for t-SNE, in one run of each cell; empty if the method has none."""
    embedding_rows: Array | None = None
    """The place in the file of each of its samples."""
    embedding_source: str = ""
    """The method's attribute that it comes from."""
    used: Usage = field(default_factory=dict)

    def repeated(self, key: str, seconds: float) -> "Record":
        """Return another run with the same outcome. The two share their arrays and lists."""
        other = object.__new__(Record)  # several times as fast as `dataclasses.replace`
        other.__dict__ = vars(self).copy()
        other.id, other.seconds = key, seconds
        return other


@dataclass(kw_only=True)
class Truth:
    """What scoring and figures need of a dataset."""

    labels: Array
    """(n,) classes from 0; -1 for a sample that is not scored."""
    centers: Array | None = None
    points: Array | None = None
    """(n, 2) coordinates where a scatter plot asked: the features if there are two, else principal components."""
    projected: bool = False
    """``points`` are principal components, so centres cannot be drawn among them."""
