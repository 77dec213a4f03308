"""Python objects in a config: each becomes plain keys, and a method or a dataset gets a name that finds it again."""

import dataclasses
import os
from collections.abc import Mapping
from typing import Any

import numpy as np

from mvbench import methods
from mvbench.data import Dataset, FileOptions, check_views, load_dataset
from mvbench.errors import InputError
from mvbench.experiment.plan.datasets import DatasetLoader
from mvbench.experiment.plan.methods import Resolver
from mvbench.experiment.plan.plan import located
from mvbench.numerics.views import zero_absent
from mvbench.plugins import objects
from mvbench.plugins.adapter import SUPPLIED, parameters


def plain_keys(keys: Mapping[str, Any], resolve: Resolver, loader: DatasetLoader) -> dict[str, Any]:
    """Return a config's keys as a YAML file would have them."""
    keys = dict(keys)
    if not _is_text(rows := keys.get("methods")):
        with located("methods"):
            keys["methods"] = [_row(entry, resolve) for entry in _entries(rows)]
    if not _is_text(datasets := keys.get("datasets")):
        with located("datasets"):
            keys["datasets"] = [_dataset(entry, loader) for entry in _entries(datasets)]
    return plain(keys)


def plain(value: Any) -> Any:
    """Return a value with NumPy's numbers and arrays, ranges and paths as numbers, lists and text."""
    if isinstance(value, Mapping):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple | range):
        return [plain(item) for item in value]
    if isinstance(value, np.floating):
        return float(str(value))  # np.float32(0.1) means 0.1
    if getattr(value, "ndim", 0) and hasattr(value, "tolist"):
        return [plain(item) for item in np.asarray(value)]
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    return value.item() if hasattr(value, "item") else value


def _is_text(value: Any) -> bool:
    return value is None or isinstance(value, str | int | float | os.PathLike)


def _entries(value: Any) -> list[Any]:
    is_list = isinstance(value, list | tuple) or (isinstance(value, np.ndarray) and value.ndim == 1)
    return list(value) if is_list else [value]


def named_method(method: Any, resolve: Resolver) -> tuple[str, dict[str, Any]]:
    """Return the name of a method, and any parameters that go with it. mvbench sets those of `SUPPLIED` itself."""
    if _is_text(method):
        return plain(method), {}
    target, given = objects.split(method)
    given = {name: value for name, value in given.items() if name not in SUPPLIED}
    if builtin := methods.name_of(target):
        defaults = parameters(target)
        return builtin, {k: v for k, v in plain(given).items() if k not in defaults or v != defaults[k]}
    return resolve.add(
        target, {k: plain(v) if isinstance(v, np.generic) else v for k, v in given.items()}
    ), {}


def own_clusters(method: Any) -> Any:
    """Return the number of clusters that an estimator was made with, or "auto" if it was left at its default."""
    if _is_text(method):
        return "auto"
    target, given = objects.split(method)
    number = given.get("n_clusters")
    return "auto" if number in (None, parameters(target).get("n_clusters")) else number


def _row(entry: Any, resolve: Resolver) -> Any:
    keys = dict(entry) if isinstance(entry, Mapping) else {"name": entry}
    if _is_text(keys.get("name")):
        return entry
    keys["name"], given = named_method(keys["name"], resolve)
    searched, params = keys.get("grid"), keys.get("params") or {}
    given = {k: v for k, v in given.items() if not (isinstance(searched, Mapping) and k in searched)}
    return keys | ({"params": given | dict(params)} if given and isinstance(params, Mapping) else {})


def _dataset(entry: Any, loader: DatasetLoader) -> Any:
    if _is_text(entry):
        return entry
    keys = dict(entry) if isinstance(entry, Mapping) else {"files": entry}
    if not _is_text(keys.get("name")):
        keys["files"] = keys.pop("name")
    source = keys.get("files")
    if all(map(_is_text, [*_entries(source), keys.get("labels")])):
        return entry
    options = {key: keys.pop(key) for key in FileOptions.model_fields.keys() & keys.keys()}
    if isinstance(source, Dataset):
        data = checked(source, options)
    else:
        data = load_dataset(source, keep_absent=options.get("missing") == "impute", **options)
    return keys | {"name": keys.get("name") or data.name, "files": [loader.add(data)]}


def checked(data: Dataset, file_options: Mapping[str, Any]) -> Dataset:
    """Return a copy of a caller's dataset, which may have been made by hand or changed since it was loaded."""
    if file_options:
        raise InputError(
            f"'{data.name}' is loaded already; give `{next(iter(file_options))}` to load_dataset"
        )
    views, present = check_views(data.views)
    labels = None if data.labels is None else np.asarray(data.labels)
    if labels is not None and (labels.shape != (views[0].shape[0],) or labels.dtype.kind not in "iu"):
        raise InputError(
            f"the labels of '{data.name}' must be one whole number for each sample; "
            "load_dataset(views, labels=...) takes any others"
        )
    if present is None and (present := data.present) is not None:
        views = [zero_absent(X.copy(), has) for X, has in zip(views, present.T)]
    return dataclasses.replace(data, views=views, labels=labels, present=present)
