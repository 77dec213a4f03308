"""The outline of an experiment that has run: which stored runs make up each cell, and what captions state.

It is kept in the store as JSON, so that tables can be rebuilt without the data, the methods or their versions.
A new field needs a default, or older stores stop opening.
"""

from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel

from mvbench.experiment.results.records import Status


class DatasetInfo(BaseModel):
    name: str
    title: str
    variant: str = ""
    checksum: str = ""
    n_samples: int | None = None
    n_classes: int | None = None
    dims: list[int] = []
    view_names: list[str] = []
    n_imputed: int = 0
    n_dropped: int = 0
    n_incomplete: int = 0
    """The samples that lack a whole view."""
    generated: bool = False
    """Each run has a draw of its own."""
    parameters: list[dict[str, Any]] = []
    """A generator's settings, as the rows of a small table."""
    unavailable: str = ""
    """Why the dataset could not be had; its cells are then "not run"."""
    postponed: bool = False
    """It was left for later, and its cells are "not run"."""


class RowInfo(BaseModel):
    label: str
    method: str
    """The registry's name, a plug-in's ``file.py:Name``, or "" for labels read from a file and quoted scores."""
    latex: str = ""
    """The user's LaTeX for the label."""
    quoted: bool = False
    """Its scores were printed elsewhere. It has no runs, and is not ranked."""
    select: str = "default"
    ranked: bool = True
    """If false, the row takes no part in bolding, ranks or tests."""
    params_from: str | None = None
    reconstruction: bool = False
    default_used_labels: bool = False
    seeded: bool = False
    """Each run solves again; otherwise runs differ only in k-means, if at all."""
    incomplete: bool = False
    """It uses samples that lack views as they are. For any other row they are filled in."""
    note: str = ""
    """What the method says of itself."""
    config_note: str = ""


@dataclass(slots=True)  # there may be a million, and a model is several times slower to make
class RunRef:
    key: str
    """The record's ID."""
    truth: str
    """The checksum of the dataset whose labels score it."""
    seed: int


class Trial(BaseModel):
    """One point of a search."""

    point: dict[str, Any]
    run: RunRef


class Perturbed(BaseModel):
    kind: str
    level: float
    runs: list[RunRef]


class Cell(BaseModel):
    """One row on one dataset. Without runs or a failure, it is "not run"."""

    dataset: str
    label: str
    params: dict[str, Any] = {}
    """Every parameter that the final runs used."""
    chosen: dict[str, Any] = {}
    """Those that selection chose, here or for the row named by ``params_from``."""
    by_dataset: dict[str, Any] = {}
    """Those that ``params_by_dataset`` set, here or for that row."""
    select: str = "default"
    """The rule that made the choice; "default" if there was nothing to choose from."""
    n_points: int = 0
    """The grid points that the search compared, not counting the view."""
    best_view: bool = False
    """The view was chosen with the labels."""
    runs: list[RunRef] = []
    search: list[Trial] = []
    """Empty if a tuned file gave the winner."""
    lock: str = ""
    """The fingerprint of a search that ended without failures."""
    lock_used: dict[str, str] = {}
    """The files and packages of a plug-in that the search used."""
    perturbed: list[Perturbed] = []
    timing: RunRef | None = None
    failure: str = ""
    """Why it has no score, where no run of its own says so."""
    outcome: Status = "failed"
    """What it shows in that case."""
    quoted: dict[str, list[float]] | None = None
    """In a quoted row: the mean of any metric, followed by its standard deviation if that was given."""


class TableStyle(BaseModel):
    """How scores are printed, in tables and figures alike."""

    percent: bool = False
    std: bool = True
    digits: int = 3


class Outline(BaseModel):
    name: str
    """That of its folder."""
    work: str = ""
    """Tells it from other work that would have the same name."""
    title: str = ""
    note: str = ""
    metrics: list[str]
    nmi: str = "arithmetic"
    figures: list[str | dict[str, Any]] = []
    layout: str = "methods"
    table: TableStyle = TableStyle()
    focus: str = ""
    """The label of the row that tests compare with each other one, and that figures about one method show."""
    runs: int
    resample: float | None = None
    datasets: list[DatasetInfo]
    rows: list[RowInfo]
    cells: list[Cell]
    manifest: dict[str, Any] = {}
    """The resolved config, versions, data checksums and hardware."""
