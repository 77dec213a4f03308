"""The datasets that a config names: loaded, described, or noted as unavailable."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from scipy import sparse

from mvbench.data import Dataset, FileOptions, label_file, load_dataset
from mvbench.data import entry as data_entry
from mvbench.errors import DatasetUnavailable, InputError
from mvbench.experiment.config.schema import DatasetSpec
from mvbench.experiment.plan.variants import DataVariant
from mvbench.experiment.results.outline import DatasetInfo
from mvbench.experiment.results.records import Truth
from mvbench.numerics.views import Views

Notify = Callable[[str], None]


@dataclass
class LoadedDataset:
    """One entry of ``datasets``. ``draws`` is empty if it is unavailable or postponed, and grows for a generator."""

    info: DatasetInfo
    n_clusters: int = 0
    draws: dict[int, Dataset] = field(default_factory=dict)
    _variants: dict[tuple, DataVariant] = field(default_factory=dict)

    def variant(
        self, seed: int = 0, fraction: float | None = None, kind: str = "", level: float = 0
    ) -> DataVariant:
        """Return the data for one run. Runs that see the same data get the same object."""
        draw = seed if self.info.generated else 0
        if draw not in self.draws:
            self.draws[draw] = load_dataset(self.info.name, draw=draw)
        key = (draw, seed if fraction or kind else 0, fraction, kind, level)
        if key not in self._variants:
            self._variants[key] = DataVariant(self.draws[draw], *key[1:])
        return self._variants[key]

    def postponed(self) -> "LoadedDataset":
        """Return this entry without its data, so that nothing runs on it."""
        return LoadedDataset(self.info.model_copy(update={"postponed": True}))


class DatasetLoader:
    """Opens datasets, and tries a catalogued one only once however many experiments name it."""

    def __init__(self, data_dir: Path | None, notify: Notify) -> None:
        self.data_dir, self.notify = data_dir, notify
        self._named: dict[tuple, Dataset | DatasetUnavailable] = {}
        self._in_memory: dict[str, Dataset] = {}

    def add(self, data: Dataset) -> str:
        """Take in a dataset, and return what stands for it under ``files``."""
        self._in_memory[place := f"<in memory {data.checksum[:12]}>"] = data
        return place

    def named(self, name: str, views: tuple[str, ...] | None = None) -> Dataset | DatasetUnavailable:
        if (key := (name, views)) not in self._named:
            try:
                self._named[key] = self._announced(load_dataset(name, data_dir=self.data_dir, views=views))
            except DatasetUnavailable as error:
                self._named[key] = error
                self.notify(str(error))
        return self._named[key]

    def _announced(self, data: Dataset) -> Dataset:
        for note in data.notes:
            self.notify(f"{data.name}: {note}")
        return data

    def open(self, spec: DatasetSpec, *, describe_only: bool = False) -> LoadedDataset:
        """Return an entry's data. With ``describe_only``, a catalogued set is described without being read."""
        options = spec.model_dump(include=set(FileOptions.model_fields), exclude_unset=True)
        if spec.files and (held := self._in_memory.get(spec.files[0])):
            title = held.title if held.title and spec.name == held.name else spec.name
            info = DatasetInfo(name=spec.name, title=title)
            return _loaded(info, self._announced(held), spec, needs_labels=not describe_only)
        if (name := catalog_name(spec)) is None:
            if spec.labels and label_file(spec.labels):
                options["labels"] = str(spec.folder / Path(spec.labels).expanduser())
            keep_absent = spec.missing == "impute"  # they are filled for each method that cannot use them
            data = self._announced(load_dataset(files_of(spec), keep_absent=keep_absent, **options))
            name = spec.name if spec.files and spec.name else data.name
            return _loaded(DatasetInfo(name=name, title=name), data, spec, needs_labels=not describe_only)
        entry = data_entry(name)
        info = DatasetInfo(
            name=name,
            title=entry.title,
            variant=entry.variant,
            n_samples=entry.samples,
            n_classes=entry.classes,
            dims=list(entry.dims),
            view_names=list(entry.view_names),
            generated=entry.generated,
            parameters=entry.parameters,
        )
        if describe_only and not spec.views:
            return LoadedDataset(info)
        found = self.named(name, spec.views)
        if isinstance(found, DatasetUnavailable):
            # The full message names local folders, which have no place in a table that is shared.
            info.unavailable = "it is not on disk and could not be downloaded"
            return LoadedDataset(info)
        return _loaded(info, found, spec, needs_labels=True)


def files_of(spec: DatasetSpec) -> list[Path]:
    """Return the user's files that an entry names; none if it is a name from the catalog."""
    names = spec.files or ([spec.name] if Path(spec.name).suffix else [])
    return [spec.folder / Path(name).expanduser() for name in names]


def catalog_name(spec: DatasetSpec) -> str | None:
    """Return the catalog's name for an entry, or None if the entry is the user's own files."""
    if files_of(spec):
        return None
    if given := sorted(spec.model_fields_set & (set(FileOptions.model_fields) - {"views"})):
        raise InputError(f"dataset '{spec.name}': '{given[0]}' is for your own data, listed under `files`")
    return data_entry(spec.name).name


def _loaded(info: DatasetInfo, data: Dataset, spec: DatasetSpec, *, needs_labels: bool) -> LoadedDataset:
    if data.labels is None and needs_labels:
        raise InputError(
            f"dataset '{info.name}' has no true classes to score against; "
            "name them with `labels`, or use `mvbench cluster`"
        )
    info.variant, info.checksum, info.view_names = data.variant, data.checksum, list(data.view_names)
    info.n_samples, info.n_classes, info.dims = (
        data.n_samples,
        data.n_clusters,
        [X.shape[1] for X in data.views],
    )
    info.n_imputed, info.n_dropped = data.n_imputed, data.n_dropped
    info.n_incomplete = 0 if data.present is None else int((~data.present.all(axis=1)).sum())
    return LoadedDataset(info, spec.clusters or data.n_clusters or 0, {0: data})


def truth_of(data: Dataset, *, with_points: bool) -> Truth:
    """Return what the store keeps of a dataset."""
    assert data.labels is not None
    truth = Truth(labels=data.labels, centers=data.centers)
    if with_points:
        truth.projected = sum(X.shape[1] for X in data.views) > 2
        views = Views.of(data.views, data.present).filled()
        points = (views.scaled("unit") if len(views) > 1 and truth.projected else views).joined()[0]
        if truth.projected:
            from sklearn.decomposition import PCA

            points = PCA(2, random_state=0).fit_transform(points)
        points = points.toarray() if sparse.issparse(points) else points
        truth.points = np.pad(points, [(0, 0), (0, 2 - points.shape[1])])
    return truth
