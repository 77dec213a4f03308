"""`read_labels`: clusterings of a dataset that were computed elsewhere."""

import os
from pathlib import Path

import numpy as np

from mvbench.arrays import Array, dense
from mvbench.data.assemble.classes import encode, matched
from mvbench.data.cells import texts
from mvbench.data.dataset import Dataset
from mvbench.data.layout import names
from mvbench.data.layout.classes import class_vector, label_columns, pick
from mvbench.data.options import FileOptions
from mvbench.data.parts import Labels
from mvbench.data.readers import label_file, read
from mvbench.data.readers.base import Variables
from mvbench.data.wording import counted, some
from mvbench.errors import InputError


def read_labels(path: str | os.PathLike[str], dataset: Dataset) -> Array:
    """Read clusterings of a dataset from a file with one column per run.

    Parameters
    ----------
    path : str or path
        A table, .npy, .npz or .mat file. ``FILE:NAME`` picks a variable, and ``FILE:A,B`` columns.
    dataset : Dataset
        Rows are matched with its samples by ID if both have IDs.

    Returns
    -------
    ndarray of shape (n_runs, n_samples)
        Clusters, renumbered from 0. A column of true classes is not a run.
    """
    file, asked = label_file(os.fspath(path)) or (Path(path), None)
    source, n = read(file, "labels", FileOptions())[0], dataset.n_samples
    if isinstance(source, Variables):
        variable, columns = _variable_runs(source, asked, n)
    else:
        variable, columns = None, label_columns(source, asked, FileOptions(), [dataset.ids or ()], {n})[0]
        if asked:
            chosen = (
                [asked]
                if asked in columns
                else [pick(columns, name, source.where) for name in asked.split(",")]
            )
            columns = {name: columns[name] for name in chosen}
        elif "cluster" in columns:  # `mvbench cluster` also writes memberships
            columns = {"cluster": columns["cluster"]}
        elif len(columns) == n != len((first := next(iter(columns.values()))).codes) and first.ids is None:
            rows = zip(*([column.names[k] for k in column.codes] for column in columns.values()))
            columns = {f"run {k + 1}": Labels.of(source.where, row) for k, row in enumerate(rows)}
    named_true = [] if asked else [name for name in columns if names.names_truth(variable or name)]
    runs = {name: _clusters(column, dataset) for name, column in columns.items() if name not in named_true}
    perfect = [name for name, run in runs.items() if (run == dataset.labels).all()]
    if not asked and not named_true and 0 < len(perfect) < len(runs):
        named_true = [name for name in perfect if names.names_class_variable(name)]
        if not named_true and (doubtful := [name for name in perfect if not names.names_run(name)]):
            others = ",".join(name for name in runs if name not in doubtful)
            remedy = "remove it" if variable else f"give {file}:{others}"
            raise InputError(
                f"{columns[doubtful[0]].where} equals the true classes; {remedy} if that is what it is, or give "
                f"{file}:{variable or ','.join(runs)} if it is a perfect run"
            )
    if not (kept := [run for name, run in runs.items() if name not in named_true]):
        name = variable or named_true[0]
        raise InputError(f"{file} holds only true classes ('{name}'); if that is a run, give {file}:{name}")
    return np.array(kept)


def _variable_runs(source: Variables, asked: str | None, n: int) -> tuple[str, dict[str, Labels]]:
    """Return the one variable of clusterings, and its columns or the members of its cell."""
    found = {}
    for name in [pick(source.arrays, asked, source.where)] if asked else source.arrays:
        value = source.arrays[name]
        if getattr(value, "ndim", 0) == 2:
            value = list(dense(value).T if value.shape[0] == n else dense(value))
        vectors = [class_vector(item) for item in (value if isinstance(value, list) else [value])]
        runs = [texts(vector) for vector in vectors if vector is not None]
        if runs and len(runs) == len(vectors):
            found[name] = {
                str(k): Labels.of(f"{source.where}, run {k} of '{name}'", r) for k, r in enumerate(runs, 1)
            }
    if not found:
        raise InputError(f"{source.where} holds no labels: they are whole numbers or words, one per sample")
    if len(found) > 1:
        likely = min(found, key=names.names_class_variable)
        raise InputError(
            f"{source.where}: the clusterings could be {some(list(found), 6)}; choose as {source.where}:{likely}"
        )
    return found.popitem()


def _clusters(column: Labels, dataset: Dataset) -> Array:
    clusters, _ = encode(matched(column, dataset.ids, dataset.n_samples)[0])
    if lacking := [dataset.ids[i] if dataset.ids else i + 1 for i in np.flatnonzero(clusters < 0).tolist()]:
        raise InputError(
            f"{column.where} has no cluster for {counted(len(lacking), 'sample')} ({some(lacking)})"
        )
    return clusters
