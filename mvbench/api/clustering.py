"""`cluster`: from a user's files to labels and a report."""

import contextlib
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

import numpy as np
import pandas as pd

from mvbench.api import fitting, objects, purposes
from mvbench.api.console import to_stderr
from mvbench.api.folders import choosing, index, writing
from mvbench.api.folders.ledger import Ledger
from mvbench.data import Dataset, load_dataset, preview
from mvbench.errors import InputError
from mvbench.experiment.execute import memory
from mvbench.experiment.execute.worker import Worker
from mvbench.experiment.plan.methods import Method, Resolver, those_that_fit
from mvbench.experiment.plan.variants import shuffled_order
from mvbench.files import default_folder_name, folder_name
from mvbench.methods.auto.estimator import Auto, Survey, survey
from mvbench.methods.auto.number import weigh_numbers
from mvbench.numerics.device import check_name
from mvbench.numerics.views import Views
from mvbench.report.cluster.findings import Findings, label_frame, report_files, summary, verdict
from mvbench.report.render import escaping
from mvbench.report.render.blocks import Block, Paragraph
from mvbench.report.render.html import as_fragment
from mvbench.text import plain

_ALWAYS_WRITTEN = ("labels.csv", "markers.csv", "report.html")
_SURVEYED, _SURVEYED_PER_VIEW = 20_000, 1000


@dataclass(frozen=True, eq=False, repr=False)
class Clustering:
    """The result of `cluster`."""

    labels: pd.DataFrame
    """``id``, ``cluster``, and ``confidence`` or memberships where the method has them, in the input's order.
    It has the index of the first DataFrame or AnnData that was passed, so that it can be assigned to one."""
    folder: Path
    """Where labels.csv and report.html are."""
    summary: str
    """What the command prints."""
    model: Any
    """The fitted method or, for a plug-in, an object with its parameters and fitted attributes."""
    _shown: Sequence[Block] = ()

    def __repr__(self) -> str:
        return self.summary

    def _repr_html_(self) -> str:
        return as_fragment([*map(Paragraph, self.summary.splitlines()), *self._shown])


def cluster(
    files: Any,
    *,
    clusters: int | Literal["auto"] = "auto",
    method: Any = "auto",
    params: Mapping[str, Any] | None = None,
    out: str | Path = "results",
    name: str | None = None,
    seed: int = 0,
    data_dir: str | Path | None = None,
    device: str = "cpu",
    notify: Callable[[str], None] = to_stderr,
    **file_options: Any,
) -> Clustering:
    """Cluster one's own views, and write labels.csv, markers.csv and report.html under ``out``/``name``.

    Parameters
    ----------
    files
        Whatever `load_dataset` takes: files, arrays, DataFrames or a name from the catalog. Or a `Dataset`.
    clusters : int or "auto"
        With "auto", the number is estimated as the method ``auto`` does it, whichever method then runs.
    method, params
        A built-in method, ``my_method.py:Mine``, a function, a class or an estimator; and its parameters.
    name : str, optional
        By default, made from the names of the files, with a number if other files have that folder.
    out : path
        The results root.
    seed : int
        For the methods that are random.
    data_dir : path, optional
        Where to look first for a catalogued file.
    device : str
        For the methods that take one.
    notify : callable
        Takes each line of progress.
    **file_options
        As for `load_dataset`. Labels are used for scores only. A method that can use samples which lack whole
        views keeps them, unless ``missing`` says otherwise.

    Returns
    -------
    Clustering
        With ``labels``, a DataFrame of one row per sample; ``folder``; ``summary``; and the fitted ``model``.
    """
    name, root = None if name is None else folder_name(name), Path(out).expanduser()
    with contextlib.closing(Worker({})) as worker:  # it starts only for a plug-in, which may use every core
        resolve = Resolver(worker.call)
        clusters = objects.own_clusters(method) if clusters == "auto" else clusters
        method, given = objects.named_method(method, resolve)
        chosen = resolve(method)
        params = _parameters(
            chosen, given | objects.plain(params or {}), objects.plain(clusters), seed, device, notify
        )
        if isinstance(files, Dataset):
            data = objects.checked(files, file_options)
        else:
            data = load_dataset(files, data_dir=data_dir, keep_absent=chosen.info.incomplete, **file_options)
        purpose = purposes.of_clustering(
            files, data, name or _default_name(data.name), name is not None, root
        )
        writing.check(choosing.choose(root, purpose), _ALWAYS_WRITTEN, data.files)
        for note in [*data.notes, *chosen.remarks(chosen.info.label)]:
            notify(plain(note))
        found = _find(chosen, params, data, worker, notify)

    labels, (written, picture) = label_frame(found), report_files(found)
    outputs = {"labels.csv": escaping.csv(labels), **written}
    folder = choosing.claim(root, purpose)
    about = Ledger(kind="clustering", work=purpose.work[0], title=f"Clusters of {data.name}")
    writing.write(folder, about, outputs, notify, inputs=data.files)
    index.refresh(root, notify)
    lines = [*summary(found), f"Labels: {folder / 'labels.csv'}", f"Report: {folder / 'report.html'}"]
    return Clustering(labels, folder, "\n".join(lines), found.model, [picture])


def _parameters(
    method: Method,
    params: dict[str, Any],
    clusters: int | str,
    seed: int,
    device: str,
    notify: Callable[[str], None],
) -> dict[str, Any]:
    """Return all the method's parameters, so that a bad one is refused before any file is read."""
    for key, option in (("n_clusters", "--clusters"), ("random_state", "--seed")):
        if key in params:
            raise InputError(f"give {key} as {option}, not as a parameter")
    if method.signature.missing:
        raise InputError(f"{method.info.label} cannot run: {method.signature.missing}")
    check_name(device)
    if "device" in method.signature.names:
        params.setdefault("device", device)
    elif device != "cpu":
        notify(f"{method.info.label} has no use for --device, and runs on the CPU")
    if clusters != "auto":
        params["n_clusters"] = clusters
    return method.signature.complete(method.check(params)) | Auto.check_params({"random_state": seed})


def _find(
    method: Method, params: dict[str, Any], data: Dataset, worker: Worker, notify: Callable[[str], None]
) -> Findings:
    """Estimate the number of clusters if it is not given, and fit the method."""
    label, is_auto = method.info.label, method.ref.name == "auto"
    views = Views.of(data.views, data.present, keep_single=True)
    _check_memory(method, params, views, data.absent)
    if is_auto:
        views = views.double()
    surveyed = survey(views.scaled(params["scaling"])) if is_auto else _survey_of_a_sample(views)
    scalings = list(surveyed.scalings) if is_auto else [params["scaling"]] * len(views)
    for line, scaling in zip(preview(data), scalings):
        notify(plain(f"{line}; scaling: {scaling}"))
    evidence = None
    if "n_clusters" not in params and not is_auto:
        evidence = weigh_numbers(surveyed.data)
        if not evidence.stable:
            raise InputError(f"{label} needs a number of clusters. {verdict(evidence)}")
        params = params | {"n_clusters": int(evidence.ranking[0])}
    model, flaws = fitting.fit(method, params, views, worker)
    if data.present is not None and not method.info.incomplete:
        flaws.append(
            f"{label} cannot use samples that lack a view, so it was given that view's mean for them"
        )
    for flaw in flaws:
        notify(plain(f"warning: {flaw}"))
    return Findings(
        data=data,
        model=model,
        method=label,
        params=params,
        survey=surveyed,
        scalings=scalings,
        evidence=model.evidence_ if is_auto else evidence,
        warnings=flaws,
    )


def _survey_of_a_sample(views: Views) -> Survey:
    """Survey as many samples as the report and the estimate of the number look at, and some with each view."""
    if views.n_samples <= _SURVEYED:
        return survey(views.double())
    order, present = shuffled_order(views.n_samples), views.present
    having = [] if present is None else [order[has[order]][:_SURVEYED_PER_VIEW] for has in present.T]
    rows = np.unique(np.concatenate([order[:_SURVEYED], *having]))
    found = survey(Views.of([X[rows] for X in views], None if present is None else present[rows]))
    return replace(found, order=rows[found.order])


def _check_memory(method: Method, params: dict[str, Any], views: Views, absent: float) -> None:
    n, device = views.n_samples, str(params.get("device", "cpu"))
    needed = method.memory_bytes({"n_clusters": min(2, n)} | params, n, views.dims)
    if not memory.is_gpu(device):
        needed += memory.views_bytes(views)  # shuffled
        needed += memory.copies_bytes(views, method.info, params["scaling"], absent)
    free = memory.free_bytes(device) if method.ref.builtin or not memory.is_gpu(device) else None
    if free is not None and (lack := memory.shortage(needed, free, n, device)):
        raise InputError(f"{method.info.label}: {lack}; {those_that_fit(views, free)}")


def _default_name(dataset: str) -> str:
    return default_folder_name(re.sub(r"[^\w+.-]", "_", dataset)[:48].strip(".") or "clusters")
