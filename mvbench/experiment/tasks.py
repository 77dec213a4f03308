"""A task, and how a worker carries it out."""

import traceback
import warnings
from collections.abc import Iterable
from dataclasses import dataclass, replace
from time import perf_counter
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning

from mvbench.arrays import Array, Matrix, dense
from mvbench.experiment.external import checked_labels
from mvbench.experiment.plugins import MethodRef
from mvbench.experiment.records import Flag, Record
from mvbench.methods.base import Clusterer, FewerClustersWarning
from mvbench.numerics.views import Views

PICTURE_SIDE = 400


@dataclass(frozen=True)
class Task:
    """One solve, under the first seed, and one rounding for each seed."""

    method: MethodRef
    params: dict[str, Any]
    seeds: tuple[int, ...]
    timeout: float | None = None
    timed: bool = False
    picture_order: Array | None = None
    """If a figure wants the affinity, the order in which to draw the samples. The method never sees it."""

    def failed(self, error: str) -> list[Record]:
        return [Record(status="failed", error=error.rstrip()) for _ in self.seeds]


def execute(task: Task, views: Views) -> list[Record]:
    """Return a record for each seed. Whatever the method raises becomes failed records."""
    try:
        model = task.method.build({**task.params, "random_state": task.seeds[0]})
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            start = perf_counter()
            model.solve(views)
            solve_seconds, of_solve = perf_counter() - start, list(caught)
            common, records = _description(model), []
            for seed in task.seeds:
                caught[:] = of_solve
                start = perf_counter()
                labels = model.assign_labels(seed)
                records.append(
                    replace(
                        common,
                        seconds=solve_seconds + perf_counter() - start,
                        labels=checked_labels(labels, views.n_samples),
                        warnings=list(dict.fromkeys(str(warning.message) for warning in caught)),
                        flags=_flags(caught),
                    )
                )
        if task.picture_order is not None:
            records[0].affinity = picture(getattr(model, "affinity_", None), task.picture_order)
        return records
    except (Exception, SystemExit):
        return task.failed(traceback.format_exc())


def _description(model: Clusterer) -> Record:
    def numbers(name: str) -> Array | None:
        value = getattr(model, name, None)
        return None if value is None else np.asarray(value, dtype=float)

    return Record(
        quantity=model.trace_.quantity,
        history=model.history_,
        view_weights=numbers("view_weights_"),
        centers=numbers("cluster_centers_"),
    )


def _flags(caught: Iterable[warnings.WarningMessage]) -> list[Flag]:
    flags: set[Flag] = set()
    for warning in caught:
        if issubclass(warning.category, ConvergenceWarning):
            flags.add("not converged")
        elif issubclass(warning.category, FewerClustersWarning):
            flags.add("fewer clusters")
        elif str(warning.message).startswith("coincident centres"):
            flags.add("coincident centres")
    return sorted(flags)


def picture(affinity: Matrix | None, order: Array) -> Array:
    """Return an affinity in the given order, averaged over blocks down to `PICTURE_SIDE` a side."""
    if affinity is None:
        return np.zeros((0, 0), dtype=np.float32)
    n = len(order)
    block = np.arange(n) * min(n, PICTURE_SIDE) // n
    mean = sparse.csr_array((1 / np.bincount(block)[block], (block, order)))
    return dense(mean @ (mean @ affinity).T).T.astype(np.float32)
