"""A dataset in memory."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from mvbench.arrays import Array, Matrix, row_blocks
from mvbench.data.parts import Part
from mvbench.data.wording import some
from mvbench.text import counted


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Dataset:
    """Views of the same n samples, with whatever else is known about them."""

    name: str
    """From the catalog, or made from the names of the files."""
    views: list[Matrix]
    """Finite arrays or CSR matrices, with samples in rows. They are float64, but a float32 array stays so."""
    labels: Array | None = None
    """(n,) classes, numbered from 0."""
    class_names: tuple[str, ...] = ()
    """The name of each class."""
    ids: tuple[str, ...] | None = None
    """(n,) IDs, if the input has any."""
    view_names: tuple[str, ...] = ()
    """(m,) names of files, sheets, variables or modalities."""
    feature_names: tuple[tuple[str, ...] | None, ...] = ()
    """For each view, its features' names or None."""
    present: Array | None = None
    """(n, m) booleans, if some samples lack whole views; their rows hold zeros there."""
    scored: Array | None = None
    """(n,) booleans, if some samples are clustered but have no class; their label is -1."""
    n_imputed: int = 0
    """The samples in which a missing value was filled in."""
    n_dropped: int = 0
    """The samples that were left out for their missing values."""
    files: tuple[Path, ...] = ()
    """The user's files that were read, of views and of classes."""
    centers: Array | None = None
    """(c, d) true centres of a generated set."""
    title: str = ""
    """The name that tables print."""
    variant: str = ""
    """What tells this set from others of the same name; captions state it."""
    notes: tuple[str, ...] = ()
    """What loading did that the user should hear about, such as samples dropped."""
    roles: tuple[Part, ...] = ()
    """What each row, column, sheet and variable of the input was taken for."""
    index: Any = None
    """The pandas index of the first DataFrame or AnnData that was passed, with one entry for each sample."""

    @property
    def n_samples(self) -> int:
        """The number of rows of every view."""
        return int(self.views[0].shape[0])

    @property
    def n_clusters(self) -> int | None:
        """The number of classes, if there are labels."""
        return None if self.labels is None else len(np.unique(self.labels[self.labels >= 0]))

    @cached_property
    def absent(self) -> float:
        """The share of the views' rows that are absent."""
        return 0.0 if self.present is None else 1 - float(self.present.mean())

    @cached_property
    def checksum(self) -> str:
        """SHA-256 of the numbers: the views, the labels and which samples each view has."""
        digest = hashlib.sha256()
        items: list[Matrix] = [*self.views, self.labels, self.present]
        for item in items:
            if item is None:
                continue
            digest.update(repr(item.shape).encode())
            parts = [item]
            if sparse.issparse(item):
                parts = [item.data, item.indices, item.indptr]
            for part in parts:
                for rows in row_blocks(len(part), part[:1].size):
                    digest.update(np.ascontiguousarray(part[rows], dtype=np.float64).data)
        return digest.hexdigest()

    def __repr__(self) -> str:
        dims = [view.shape[1] for view in self.views]
        return f"Dataset({self.name!r}, {self.n_samples} samples, features {dims}, {self.n_clusters} classes)"


def preview(dataset: Dataset) -> list[str]:
    """Describe each view in a line, so that a wrong axis is seen at once.

    Returns
    -------
    list of str
        For each view its name, its shape, and the first few IDs and feature names.

    Examples
    --------
    >>> preview(Dataset(name="toy", views=[np.eye(2)], ids=("a", "b"), view_names=("rna",)))
    ["rna: 2 samples ('a', 'b') x 2 features (no names)"]
    """
    lines = []
    for v, X in enumerate(dataset.views):
        name = dataset.view_names[v] if dataset.view_names else f"view {v + 1}"
        rows = range(X.shape[0]) if dataset.present is None else np.flatnonzero(dataset.present[:, v])
        ids = some([dataset.ids[i] for i in rows[:4]]) if dataset.ids else "no IDs"
        features = some(dataset.feature_names[v] or ()) if dataset.feature_names else ""
        lines.append(
            f"{name}: {counted(len(rows), 'sample')} ({ids}) x "
            f"{counted(X.shape[1], 'feature')} ({features or 'no names'})"
        )
    return lines
