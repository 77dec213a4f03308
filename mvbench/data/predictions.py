"""`read_labels`: clusterings of a dataset that were computed elsewhere."""

import os
from pathlib import Path

import numpy as np

from mvbench.arrays import Array, dense
from mvbench.data.assemble.classes import encode, matched
from mvbench.data.dataset import Dataset
from mvbench.data.layout import names
from mvbench.data.layout.classes import NO_LABELS, Samples, class_vector, label_columns, pick
from mvbench.data.options import FileOptions
from mvbench.data.parts import Labels
from mvbench.data.readers import label_file, read
from mvbench.data.readers.base import Source, Variables
from mvbench.data.values import number, texts
from mvbench.data.wording import pasteable, some
from mvbench.errors import InputError
from mvbench.text import counted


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
    source = read(file, "labels", FileOptions())[0]
    if isinstance(source, Variables):
        variable, columns = _variable_runs(source, asked, dataset.n_samples)
    else:
        variable, columns = None, _table_runs(source, asked, dataset)
    truths = [] if asked else [name for name in columns if names.names_truth(variable or name)]
    runs = {name: _clusters(columns[name], dataset) for name in columns if name not in truths}
    if not runs:
        name = variable or truths[0]
        raise InputError(
            f"{file} holds only true classes; if it is a run, give {pasteable(f'{file}:{name}')}"
        )
    if asked:
        return np.array(list(runs.values()))

    numbered = [name for name in runs if None not in map(number, columns[name].names)]
    words = [name for name in runs if numbered and name not in numbered and not names.names_run(name)]
    perfect = [name for name in runs if (runs[name] == dataset.labels).all()]
    if truths or len(perfect) == len(runs):  # the classes are accounted for, or all the runs are perfect
        perfect = [name for name in perfect if name in words]
    known = [name for name in perfect if name in words or names.names_class_variable(name)]
    doubtful = words + ([] if known else [name for name in perfect if not names.names_run(name)])
    for name in (name for name in doubtful if name not in known):
        cause = "equals the true classes" if name in perfect else "holds words, unlike the others"
        kept = [other for other in runs if other not in known]
        others = ",".join(other for other in kept if other != name)
        remedy = "remove it" if variable else f"give {pasteable(f'{file}:{others}')}"
        everything = pasteable(f"{file}:{variable or ','.join(kept)}")
        raise InputError(
            f"{columns[name].where} {cause}; if it is not a run, {remedy}; if it is, give {everything}"
        )
    return np.array([run for name, run in runs.items() if name not in known])


def _table_runs(source: Source, asked: str | None, dataset: Dataset) -> dict[str, Labels]:
    columns, _ = label_columns(
        source, asked, FileOptions(), Samples([dataset.ids or ()], {dataset.n_samples})
    )
    if asked:
        wanted = [asked] if asked in columns else asked.split(",")
        return {name: columns[pick(columns, name, source.where)] for name in wanted}
    if "cluster" in columns:  # `mvbench cluster` also writes memberships
        return {"cluster": columns["cluster"]}
    first = next(iter(columns.values()))
    if len(columns) == dataset.n_samples != len(first.codes) and first.ids is None:  # a run in each row
        rows = zip(*([column.names[k] for k in column.codes] for column in columns.values()))
        return {f"run {k}": Labels.of(source.where, row) for k, row in enumerate(rows, 1)}
    return columns


def _variable_runs(source: Variables, asked: str | None, n: int) -> tuple[str, dict[str, Labels]]:
    """Return the one variable of clusterings, and its columns or the members of its cell."""
    found, where = {}, source.where
    for name in [pick(source.arrays, asked, where)] if asked else source.arrays:
        value = source.arrays[name]
        if getattr(value, "ndim", 0) == 2 and min(value.shape) > 1:
            value = list(dense(value).T if value.shape[0] == n else dense(value))
        vectors = [class_vector(item) for item in (value if isinstance(value, list) else [value])]
        if vectors and all(vector is not None for vector in vectors):
            runs = enumerate(map(texts, vectors), 1)
            found[name] = {str(k): Labels.of(f"{where}, run {k} of '{name}'", run) for k, run in runs}
    if not found:
        raise InputError(f"{where} {NO_LABELS}")
    if len(found) > 1:
        likely = pasteable(f"{where}:{min(found, key=names.names_class_variable)}")
        raise InputError(f"{where}: the clusterings could be {some(list(found), 6)}; choose as {likely}")
    return found.popitem()


def _clusters(column: Labels, dataset: Dataset) -> Array:
    clusters, _ = encode(matched(column, dataset.ids, dataset.n_samples)[0])
    if lacking := [dataset.ids[i] if dataset.ids else i + 1 for i in np.flatnonzero(clusters < 0).tolist()]:
        raise InputError(
            f"{column.where} has no cluster for {counted(len(lacking), 'sample')} ({some(lacking)})"
        )
    return clusters
