"""A task, and how a worker's child carries it out."""

import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from time import perf_counter
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning

from mvbench.arrays import Array, Matrix, dense
from mvbench.experiment.execute import embeddings, memory
from mvbench.experiment.execute.messages import Answer, Fit, Request
from mvbench.experiment.results.records import Embedding, Record, Status
from mvbench.methods.base import Clusterer, ClusteringWarning
from mvbench.numerics.device import namespace, to_device
from mvbench.plugins import adapter, attributes
from mvbench.plugins.loading import load
from mvbench.plugins.reference import MethodRef
from mvbench.plugins.signature import missing_requirements

PICTURE_SIDE = 400
_SMALL_FIT_BYTES = 1e7
"""Below this, asking how much memory is free would take a noticeable share of the fit's time."""


@dataclass(frozen=True)
class Task:
    """One solve, under the first seed, and one assignment of labels for each seed."""

    method: MethodRef
    params: dict[str, Any]
    seeds: tuple[int, ...]
    timeout: float | None = None
    timed: bool = False
    picture_order: Array | None = None
    """If a figure wants the affinity, the order in which to draw the samples. The method never sees it."""
    embedding: Embedding = ""

    @property
    def device(self) -> str:
        """The GPU that it needs, or "cpu"."""
        device = str(self.params.get("device"))
        return device if memory.is_gpu(device) else "cpu"

    def request(self, *, remote: bool = False) -> Request:
        scaling = self.params.get("scaling", "none")
        return Request(execute, self.method, (self,), True, scaling, self.timeout, self.timed, remote)

    def records(self, answer: Answer) -> list[Record]:
        """Return a record for each seed."""
        records = answer.value or self.unfinished(answer.status, answer.error, answer.limit)
        for record in records:
            record.used, record.peak_bytes = answer.used, answer.peak_bytes
        return records

    def unfinished(self, status: Status, error: str, limit: float | None = None) -> list[Record]:
        return [Record(status=status, error=error, limit=limit) for _ in self.seeds]


def execute(method: MethodRef, fit: Fit, task: Task) -> list[Record]:
    """Fit a method, and return a record for each seed."""
    fit.device, n, seed = task.device, fit.views.n_samples, task.seeds[0]
    fit.seed(seed)
    model = adapter.build(load(method), {**task.params, "random_state": seed}, method.attribute)
    if missing := missing_requirements(model.info.requires):
        return task.unfinished("not run", missing)
    if method.builtin and (device := task.params.get("device")):
        # This starts PyTorch and the GPU, which is no part of a fit's time.
        namespace(to_device(np.zeros(1), device))
    needed = model.memory_bytes(n, fit.views.dims)
    is_checked = needed > _SMALL_FIT_BYTES or memory.is_gpu(task.device)
    if is_checked and (lack := memory.shortage(needed, memory.free_bytes(task.device), n, task.device)):
        return task.unfinished("out of memory", lack)
    views = fit.views if model.info.incomplete else fit.views.filled()
    fit.seed(seed)
    fit.start()

    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        start = perf_counter()
        model.solve(views)
        solve_seconds = perf_counter() - start - getattr(model, "untimed_seconds_", 0)
        shown = _shown(model, task, n)
        of_solve, records = list(caught), []
        for seed in task.seeds:
            caught[:] = of_solve
            start = perf_counter()
            labels = adapter.checked_labels(model.assign_labels(seed), n)
            seconds = solve_seconds + perf_counter() - start
            records.append(
                Record(
                    labels=labels,
                    seconds=seconds,
                    warnings=warning_texts(caught),
                    flags=_flags(caught),
                    **shown,
                )
            )
            for large in ("affinity", "embedding", "embedding_source"):
                shown.pop(large, None)  # figures show the first run
    return records


def _shown(model: Clusterer, task: Task, n_samples: int) -> dict[str, Any]:
    """Return the fields of a record that figures draw."""
    wanted = ["history_", "view_weights_", "cluster_centers_"] + ["affinity_"] * (
        task.picture_order is not None
    )
    found = attributes.read(model, wanted, n_samples)
    curves = {name or model.trace_.quantity: curve for name, curve in found.get("history_", {}).items()}
    shown = {
        "curves": curves,
        "view_weights": found.get("view_weights_"),
        "centers": found.get("cluster_centers_"),
    }
    if task.picture_order is not None:
        shown["affinity"] = picture(found.get("affinity_"), task.picture_order)
    if task.embedding:
        shown |= embeddings.kept(
            model, n_samples, task.params["n_clusters"], is_asked=task.embedding == "needed"
        )
    return shown


def warning_texts(caught: Iterable[warnings.WarningMessage]) -> list[str]:
    return list(dict.fromkeys(str(warning.message) for warning in caught))


def _flags(caught: Iterable[warnings.WarningMessage]) -> list[str]:
    kinds = {warning.category for warning in caught}
    flags = {kind.flag for kind in kinds if issubclass(kind, ClusteringWarning) and kind.flag}
    return sorted(flags | {"not converged" for kind in kinds if issubclass(kind, ConvergenceWarning)})


def picture(affinity: Matrix | None, order: Array) -> Array:
    """Return an affinity in the given order, averaged over blocks down to `PICTURE_SIDE` a side."""
    if affinity is None:
        return np.zeros((0, 0), dtype=np.float32)
    n = len(order)
    block = np.arange(n) * min(n, PICTURE_SIDE) // n
    mean = sparse.csr_array((1 / np.bincount(block)[block], (block, order)))
    return dense(mean @ (mean @ affinity).T).T.astype(np.float32)


def fit_once(method: MethodRef, fit: Fit, params: Mapping[str, Any]) -> tuple[dict[str, Any], list[str]]:
    """Fit a plug-in for `cluster`, and return its labels and optional attributes, and its warnings."""
    fit.seed(params["random_state"])
    model = adapter.build(load(method), params, method.attribute)
    fit.seed(params["random_state"])
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        labels = adapter.checked_labels(model.fit(fit.views).labels_, fit.views.n_samples)
        learned = attributes.read(model, attributes.OPTIONAL, len(labels))
    if list(curves := learned.get("history_", {"": np.empty(0)})) in ([""], []):
        learned["history_"] = curves.get("", np.empty(0))
    return learned | {"labels_": labels}, warning_texts(caught)
