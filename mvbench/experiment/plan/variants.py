"""The data that one run sees: shuffled, perhaps subsampled or damaged, and never with its labels."""

import functools
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from mvbench.arrays import Array, Matrix, dense
from mvbench.data import Dataset
from mvbench.experiment.plan import masks
from mvbench.experiment.plan.masks import PROTOCOLS
from mvbench.experiment.usage.installed import own_digest
from mvbench.numerics.views import zero_absent

_RECIPE = own_digest(__name__) + own_digest(masks.__name__)
_NOISE_WIDTH = 1000


def shuffled_order(n_samples: int) -> Array:
    """Return the fixed order in which methods see samples. Files are often sorted by class, which ties would leak."""
    return np.random.default_rng(0).permutation(n_samples)


@dataclass(frozen=True)
class DataVariant:
    """A dataset with what is done to it. The same fields give the same arrays, whatever the method."""

    data: Dataset
    draw: int = 0
    fraction: float | None = None
    """The share of the samples that a subsample keeps."""
    kind: str = ""
    """A key of ``perturb``."""
    level: float = 0

    @functools.cached_property
    def key(self) -> str:
        sizes = [X.dtype.itemsize for X in self.data.views]  # the checksum ignores the precision
        return f"{self.data.checksum} {sizes} {self.draw} {self.fraction} {self.kind} {self.level} {_RECIPE}"

    @property
    def _kept(self) -> int:
        return round(self.data.n_samples * (self.fraction or 1))

    @functools.cached_property
    def shape(self) -> tuple[int, list[int]]:
        """The number of samples and the width of each view."""
        dims = [X.shape[1] for X in self.data.views]
        if self.kind == "noise_views":
            dims += [min(int(np.median(dims)), _NOISE_WIDTH)] * int(self.level)
        return self._kept + (round(self.level * self._kept) if self.kind == "outliers" else 0), dims

    @functools.cached_property
    def rows(self) -> Array:
        """Each row's place in the file; places from n on are added outliers."""
        n = self.data.n_samples
        kept = np.sort(np.random.default_rng([1, self.draw]).permutation(n)[: self._kept])
        return np.r_[kept, n + np.arange(self.shape[0] - self._kept)][shuffled_order(self.shape[0])]

    @functools.cached_property
    def present(self) -> Array | None:
        """Which views each row has, if any lacks one."""
        (n, dims), given = self.shape, self.data.present
        if given is None and self.kind not in PROTOCOLS:
            return None
        present = np.ones((n, len(dims)), dtype=bool)
        if given is not None:
            is_own = self.rows < len(given)
            present[is_own, : given.shape[1]] = given[self.rows[is_own]]
        if self.kind in PROTOCOLS:
            present = PROTOCOLS[self.kind](present, self.level, np.random.default_rng([3, self.draw]))
        return None if present.all() else present

    @property
    def absent(self) -> float:
        """Roughly the share of the views' rows that are absent."""
        return max(self.data.absent, self.level * (self.kind in PROTOCOLS))

    def views(self) -> Iterator[Matrix]:
        """Yield the views, one at a time, as each is a copy. Where a row lacks one, it holds zeros."""
        rng = np.random.default_rng([2, self.draw])
        n, dims = self.shape
        has_view = [slice(None)] * len(dims) if self.data.present is None else self.data.present.T
        for v, (X, has) in enumerate(zip(self.data.views, has_view)):
            X = self._damaged(X, has, rng)[self.rows]
            yield X if self.present is None else zero_absent(X, self.present[:, v])
        yield from (rng.normal(size=(n, d)) for d in dims[len(self.data.views) :])

    def _damaged(self, X: Matrix, has: Array | slice, rng: np.random.Generator) -> Matrix:
        """Return a view with its perturbation. ``has`` picks the samples that have the view; the others stay zero."""
        if self.kind == "noise":
            X = dense(X).copy()
            X[has] += self.level * X[has].std(axis=0, dtype=float) * rng.normal(size=X[has].shape)
        elif self.kind == "outliers":
            X, shape = dense(X), (self.shape[0] - self._kept, X.shape[1])
            X = np.vstack([X, rng.uniform(X[has].min(axis=0), X[has].max(axis=0), shape)], dtype=X.dtype)
        return X

    def in_file_order(self, labels: Array) -> Array:
        """Return a run's labels for the file's samples, with -1 for those that it did not see."""
        n = self.data.n_samples
        ordered = np.full(n, -1, dtype=np.int32)
        ordered[self.rows[self.rows < n]] = labels[self.rows < n]
        return ordered
