"""Stored runs as DataFrames: all that a report is made from."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple, get_args

import numpy as np
import pandas as pd

from mvbench.experiment.results.outline import Cell, Outline, RunRef
from mvbench.experiment.results.records import Record, Status, Truth
from mvbench.metrics import score, score_centers


def score_record(record: Record, truth: Truth, nmi: str = "arithmetic") -> dict[str, float]:
    """Return every metric of a run, on the samples that it clustered and that have a class."""
    if record.labels is None:
        return {}
    kept = (truth.labels >= 0) & (record.labels >= 0)
    scores = score(truth.labels[kept], record.labels[kept], nmi=nmi)  # type: ignore[arg-type]
    if (
        truth.centers is not None
        and record.centers is not None
        and truth.centers.shape == record.centers.shape
    ):
        scores |= score_centers(truth.centers, record.centers)
    return scores


def worst_status(records: Iterable[Record]) -> Status:
    return max({record.status for record in records}, key=get_args(Status).index, default="not run")


def _json(params: dict[str, Any]) -> str:
    return json.dumps(params, sort_keys=True)


class Failure(NamedTuple):
    cell: Cell
    status: Status
    error: str

    @property
    def summary(self) -> str:
        return self.error.strip().splitlines()[-1]


@dataclass
class Results:
    """An experiment's outline with the records and truths that it names.

    In every frame ``dataset`` is a dataset's name and ``method`` a row's label.
    """

    outline: Outline
    records: dict[str, Record]
    truths: dict[str, Truth]
    _scores: dict[tuple, dict[str, float]] = field(default_factory=dict, init=False, repr=False)
    _statuses: dict[int, tuple[list[RunRef], Status]] = field(default_factory=dict, init=False, repr=False)

    def shown_as(self, **changes: Any) -> "Results":
        """Return the same runs under an outline with other values for some fields. Nothing is scored again."""
        other = Results(self.outline.model_copy(update=changes), self.records, self.truths)
        other._scores = self._scores
        return other

    def cell(self, dataset: str, label: str) -> Cell:
        return self._cells[dataset, label]

    @cached_property
    def _cells(self) -> dict[tuple[str, str], Cell]:
        return {(cell.dataset, cell.label): cell for cell in self.outline.cells}

    def status(self, cell: Cell) -> str:
        """Return "ok" if all its runs are, and otherwise why it has no score of its own."""
        if cell.quoted is not None:
            return "quoted"
        if (key := id(cell.runs)) not in self._statuses:  # holding the list keeps its id from another
            self._statuses[key] = cell.runs, worst_status([self.records[run.key] for run in cell.runs])
        return cell.outcome if cell.failure else self._statuses[key][1]

    def scores(self, run: RunRef) -> dict[str, float]:
        """Return all metrics of a run, shown or not; none if it failed."""
        record = self.records[run.key]
        # The store gives runs with the same outcome the same arrays, so they are scored once.
        if (scores := self._scores.get(key := (run.truth, id(record.labels), id(record.centers)))) is None:
            scores = self._scores[key] = score_record(record, self.truths[run.truth], self.outline.nmi)
        return scores

    def _frame(self, rows: list[tuple[Cell, dict[str, Any], RunRef]], columns: list[str]) -> pd.DataFrame:
        table = [
            {"dataset": cell.dataset, "method": cell.label, **extra, "seed": run.seed}
            | {"status": self.records[run.key].status, "seconds": self.records[run.key].seconds}
            | self.scores(run)
            for cell, extra, run in rows
        ]
        names = ["dataset", "method", *columns, "seed", "status", "seconds", *self.outline.metrics]
        return pd.DataFrame(table, columns=names)

    @cached_property
    def runs(self) -> pd.DataFrame:
        """The final runs: dataset, method, params (JSON), seed, status, seconds and a column per metric."""
        params = [(cell, {"params": _json(cell.params)}) for cell in self.outline.cells]
        return self._frame([(cell, extra, run) for cell, extra in params for run in cell.runs], ["params"])

    @cached_property
    def search(self) -> pd.DataFrame:
        """Like `runs`, for the searches; ``point`` is the JSON of the parameters that varied."""
        cells = self.outline.cells
        return self._frame(
            [(c, {"point": _json(t.point)}, t.run) for c in cells for t in c.search], ["point"]
        )

    @cached_property
    def perturbed(self) -> pd.DataFrame:
        """Like `runs`, on perturbed data, with ``kind`` and ``level``. Level 0 is in `runs`."""
        levels = [(c, {"kind": p.kind, "level": p.level}, p) for c in self.outline.cells for p in c.perturbed]
        return self._frame([(c, extra, run) for c, extra, p in levels for run in p.runs], ["kind", "level"])

    @cached_property
    def timing(self) -> pd.DataFrame:
        """Cold, isolated fits: dataset, method, status, seconds, peak_mb."""
        timed = [(cell, self.records[cell.timing.key]) for cell in self.outline.cells if cell.timing]
        rows = [(c.dataset, c.label, r.status, r.seconds, (r.peak_bytes or 0) / 1e6) for c, r in timed]
        return pd.DataFrame(rows, columns=["dataset", "method", "status", "seconds", "peak_mb"])

    @cached_property
    def summary(self) -> pd.DataFrame:
        """Dataset, method, metric, mean, std, runs, params. A cell that is not "ok" has no mean and 0 runs.

        Quoted rows are left out, as nothing of them was measured.
        """
        rows = []
        for cell in (cell for cell in self.outline.cells if cell.quoted is None):
            scores = [self.scores(run) for run in cell.runs] if self.status(cell) == "ok" else []
            for metric in self.outline.metrics:
                values = np.array([run[metric] for run in scores if metric in run])
                mean = values.mean() if len(values) else np.nan
                std = (
                    (values - values[0]).std(ddof=1) if len(values) > 1 else np.nan
                )  # exactly 0 if all agree
                rows.append((cell.dataset, cell.label, metric, mean, std, len(values), _json(cell.params)))
        return pd.DataFrame(rows, columns=["dataset", "method", "metric", "mean", "std", "runs", "params"])

    @cached_property
    def failures(self) -> list[Failure]:
        """Each cell's distinct errors, whether in its final runs, its search or an extra."""
        found = []
        for cell in self.outline.cells:
            records = [self.records[run.key] for run in references(cell)]
            errors = {record.error: record.status for record in records if record.error}
            if cell.failure and (cell.runs or not errors):
                errors[cell.failure] = cell.outcome
            found += [Failure(cell, status, error) for error, status in errors.items()]
        return found


def references(cell: Cell) -> list[RunRef]:
    """Return every run that a cell names."""
    extras = [run for level in cell.perturbed for run in level.runs] + ([cell.timing] if cell.timing else [])
    return [*cell.runs, *(trial.run for trial in cell.search), *extras]
