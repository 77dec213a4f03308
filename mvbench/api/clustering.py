"""`cluster`: from a user's files to labels and a report."""

import re
import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import pandas as pd

from mvbench.api.console import to_stderr
from mvbench.data import load_dataset
from mvbench.errors import InputError
from mvbench.experiment.memory import check_fits
from mvbench.experiment.plugins import Signature, resolve
from mvbench.files import folder_name, write_atomically
from mvbench.methods.auto.estimator import Auto, survey
from mvbench.methods.auto.number import weigh_numbers
from mvbench.methods.base import Clusterer
from mvbench.numerics.device import check_name
from mvbench.numerics.views import Views
from mvbench.report import escaping
from mvbench.report.clustering import Findings, label_frame, summary, verdict, view_names, write_report


@dataclass(frozen=True, eq=False, repr=False)
class Clustering:
    """The result of `cluster`."""

    labels: pd.DataFrame
    """``id``, ``cluster``, and ``confidence`` or memberships where the method has them, in the input's order."""
    folder: Path
    summary: str
    model: Clusterer
    """The fitted method."""

    def __repr__(self) -> str:
        return self.summary


def cluster(
    files: Any,
    *,
    clusters: int | Literal["auto"] = "auto",
    method: str = "auto",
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
        Whatever `load_dataset` takes: files, arrays, DataFrames or a name from the catalog.
    clusters : int or "auto"
        With "auto", the number is estimated as the method ``auto`` does it, whichever method then runs.
    method, params
        A built-in method or ``my_method.py:Mine``, and its parameters.
    name : str, optional
        By default, made from the names of the files.
    notify : callable
        Takes each line of progress.
    **file_options
        As for `load_dataset`. Labels are used for scores only. A method that can use samples which lack whole
        views keeps them, unless ``missing`` says otherwise.
    """
    name = None if name is None else folder_name(name)
    label, model = _build(method, dict(params or {}), clusters, seed, device, notify)
    if model.info.incomplete:
        file_options.setdefault("missing", "keep")
    data = load_dataset(files, data_dir=data_dir, **file_options)
    folder = Path(out).expanduser() / (name or _default_name(data.name))
    for note in data.notes:
        notify(escaping.plain(note))
    views = Views.of(data.views, data.present)
    dims = [X.shape[1] for X in views]
    check_fits(model, data.n_samples, dims)

    is_auto = isinstance(model, Auto)
    surveyed = survey(views.scaled(model.scaling) if is_auto else views)
    scalings = list(surveyed.scalings) if is_auto else [str(model.scaling)] * len(views)
    for view, d, scaling in zip(view_names(data), dims, scalings):
        notify(f"{escaping.plain(view)}: {data.n_samples:,} samples x {d:,} features; scaling: {scaling}")
    evidence = None
    if clusters == "auto" and not is_auto:
        evidence = weigh_numbers(surveyed.data)
        if not evidence.stable:
            raise InputError(f"{label} needs a number of clusters. {verdict(evidence)}")
        model.n_clusters = evidence.ranking[0]
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        model.fit(views)
    flaws = list(dict.fromkeys(str(warning.message) for warning in caught))
    for flaw in flaws:
        notify(f"warning: {flaw}")

    evidence = model.evidence_ if is_auto else evidence
    found = Findings(
        data=data,
        model=model,
        method=label,
        survey=surveyed,
        scalings=scalings,
        evidence=evidence,
        warnings=flaws,
    )
    labels = label_frame(found)
    write_atomically(folder / "labels.csv", escaping.csv(labels))
    write_report(found, folder)
    lines = [*summary(found), f"Labels: {folder / 'labels.csv'}", f"Report: {folder / 'report.html'}"]
    return Clustering(labels, folder, "\n".join(lines), model)


def _build(
    method: str,
    params: dict[str, Any],
    clusters: int | str,
    seed: int,
    device: str,
    notify: Callable[[str], None],
) -> tuple[str, Clusterer]:
    """Return the method's label and the method, so that a bad setting is refused before any file is read."""
    for key, option in (("n_clusters", "--clusters"), ("random_state", "--seed")):
        if key in params:
            raise InputError(f"give {key} as {option}, not as a parameter")
    reference = resolve(method)
    signature = Signature(reference)
    check_name(device)
    if "device" in signature.defaults:
        params.setdefault("device", device)
    elif device != "cpu":
        notify(f"{signature.info.label} has no use for --device, and runs on the CPU")
    if clusters != "auto":
        params["n_clusters"] = clusters
    params = signature.complete(signature.check(params))
    return signature.info.label, reference.build(params | Auto.check_params({"random_state": seed}))


def _default_name(dataset: str) -> str:
    return re.sub(r"[^\w+.-]", "_", dataset)[:48].strip(".") or "clusters"
