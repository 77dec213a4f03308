"""What makes two experiments, or two clusterings, the same piece of work."""

import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from mvbench.api.folders.choosing import Purpose
from mvbench.data import Dataset
from mvbench.errors import fold
from mvbench.experiment.config.load import bundled_configs, bundled_name, find_config, load_config
from mvbench.experiment.config.schema import Config
from mvbench.experiment.plan.datasets import files_of
from mvbench.experiment.plan.runs import fingerprint
from mvbench.experiment.results import manifest
from mvbench.experiment.usage.state import relative

ConfigSource = str | Path | Mapping[str, Any]


def of_experiment(source: ConfigSource, overrides: Mapping[str, Any], config: Config, root: Path) -> Purpose:
    """A config file is one piece of work however it is edited. Keys without a file are known by their datasets."""
    is_named = "name" in overrides or (isinstance(source, Mapping) and "name" in source)
    keys = manifest.resolved(config)
    purpose = Purpose("experiment", config.name, (), is_named, config=[keys["title"], keys["datasets"]])
    if isinstance(source, Mapping):
        return replace(purpose, work=(fingerprint(_datasets(config, root)),))
    path = find_config(source)
    own = fingerprint(_place(path, root))
    if not (bundled := bundled_name(path)):
        return replace(purpose, work=(own,))
    if (contents := _contents(config, root)) != _contents(load_config(path), root):
        return replace(purpose, work=(fingerprint(bundled, contents),), is_variation=not is_named)
    return replace(purpose, work=(bundled,) if path.samefile(bundled_configs()[bundled]) else (own, bundled))


def of_clustering(source: Any, data: Dataset, name: str, is_named: bool, root: Path) -> Purpose:
    """A clustering is known by the files that it is given or, if it has other input too, by its numbers."""
    items = source if isinstance(source, list | tuple) else [source]
    is_on_disk = all(
        isinstance(item, str | os.PathLike) and Path(item).expanduser().exists() for item in items
    )
    inputs = (
        [_place(Path(item).expanduser(), root) for item in items]
        if is_on_disk
        else Dataset(name="", views=data.views).checksum
    )
    return Purpose("clustering", name, (fingerprint(inputs),), is_named)


def _place(path: Path, root: Path) -> str:
    """Paths are taken from the results root, so that a project keeps its folders when it is moved."""
    return relative(str(path.resolve()), str(root.resolve()))


def _datasets(config: Config, root: Path) -> list[Any]:
    return [
        [_place(file, root) for file in files_of(spec)] or [fold(spec.name), spec.views]
        for spec in config.datasets
    ]


def _contents(config: Config, root: Path) -> list[Any]:
    return [_datasets(config, root), [row.model_dump(mode="json") for row in config.methods]]
