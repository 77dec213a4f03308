"""Load a dataset that the catalog lists."""

import dataclasses
from pathlib import Path

import numpy as np

from mvbench.data.assemble import assemble
from mvbench.data.catalogued.download import Folder, fetch, is_catalogued
from mvbench.data.catalogued.entries import Entry
from mvbench.data.catalogued.generators import generate
from mvbench.data.catalogued.mixture import mixture
from mvbench.data.dataset import Dataset
from mvbench.data.layout import interpret
from mvbench.data.matrices import as_matrix
from mvbench.data.options import FileOptions
from mvbench.data.readers import read
from mvbench.errors import InputError, look_up


def load_entry(item: Entry, data_dir: Folder, draw: int, options: FileOptions, keep_absent: bool) -> Dataset:
    """Return a catalogued dataset, or those of its views that ``options`` names."""
    if item.source == "download":
        own = FileOptions(**options.model_dump(include={"missing"}, exclude_unset=True), **item.options)
        path = fetch(item.name, data_dir)
        found = interpret(read(path, item.name, own), own)
        data = _compared(assemble(item.name, found, own, keep_absent), item, path)
    elif item.source == "any size":
        data = dataclasses.replace(mixture(item.samples, draw), variant=item.variant)
    else:
        data = generate(item.name, draw) if item.generated else _load_installed(item)
        data = dataclasses.replace(data, variant=item.variant)
    # How a benchmark file happens to store its numbers must not decide the precision of a fit.
    views = data.views if item.source == "any size" else [X.astype(float, copy=False) for X in data.views]
    data = dataclasses.replace(data, name=item.name, title=item.title, views=views)
    if not options.views:
        return data
    chosen = [data.view_names.index(look_up("view", name, data.view_names)) for name in options.views]
    names = tuple(data.view_names[v] for v in chosen)
    return dataclasses.replace(
        data,
        views=[data.views[v] for v in chosen],
        view_names=names,
        feature_names=tuple(data.feature_names[v] for v in chosen),
        present=None if data.present is None else data.present[:, chosen],
        variant=f"{data.variant}; only {', '.join(names)}",
    )


def _load_installed(item: Entry) -> Dataset:
    if item.source == "embedded":
        with np.load(fetch(item.name)) as arrays:
            return Dataset(
                name=item.name,
                views=[as_matrix(arrays[name], name) for name in item.view_names],
                labels=arrays["labels"].astype(int),
                class_names=tuple(map(str, np.unique(arrays["labels"]))),
                view_names=item.view_names,
                feature_names=(None,) * len(item.dims),
            )
    from sklearn.datasets import load_breast_cancer, load_iris, load_wine

    bunch = {"iris": load_iris, "wine": load_wine, "wdbc": load_breast_cancer}[item.name]()
    return Dataset(
        name=item.name,
        views=[bunch.data],
        labels=bunch.target,
        class_names=tuple(map(str, bunch.target_names)),
        view_names=(item.name,),
        feature_names=(tuple(map(str, bunch.feature_names)),),
    )


def _compared(data: Dataset, item: Entry, path: Path) -> Dataset:
    """Accept the catalogued file, or a copy with other bytes but the same shape, which is then named as such."""
    data = dataclasses.replace(data, files=(path,))
    dims = tuple(X.shape[1] for X in data.views)
    same_shape = (data.n_samples, data.n_clusters, dims) == (item.samples, item.classes, item.dims)
    if same_shape and item.view_names:
        data = dataclasses.replace(data, view_names=item.view_names)
    if is_catalogued(path, item):
        return dataclasses.replace(
            data, variant=item.variant if same_shape else f"features {list(dims)}", notes=()
        )
    if not same_shape:
        raise InputError(
            f"{path} is not the catalog's {item.name}: it has {data.n_samples} samples, {data.n_clusters or 'no'} "
            f"classes and features {list(dims)}, not {item.samples}, {item.classes} and {list(item.dims)}. Give its "
            "path to use it as a dataset of its own, or move it away to have the catalogued file downloaded"
        )
    note = f"{path} has the shape of {item.name} but not its checksum, so scores may differ from the catalogued file's"
    variant = f"a local copy, not the catalogued file; content {data.checksum[:8]}"
    return dataclasses.replace(data, variant=variant, notes=(*data.notes, note))
