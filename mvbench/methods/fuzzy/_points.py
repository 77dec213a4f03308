"""Samples as the c-means methods hold them: scaled, centred, and in blocks.

Each sample x is lifted to (x, 1, |x|^2). One product with (-2v, |v|^2, 1) then gives its squared distance to
a centre v, and one product with the weights gives both the weighted sums and their totals.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse
from scipy.spatial.distance import cdist

from mvbench.arrays import Array, Matrix
from mvbench.errors import InputError
from mvbench.numerics.neighbors import distance_factors, sq_distances
from mvbench.numerics.scaling import Scaler, Scaling, fit_scalers, row_norms
from mvbench.numerics.span import Span, is_wide
from mvbench.numerics.units import Extent, common_magnitude, divide_columns, extreme_exponents
from mvbench.numerics.views import Views, cached, join

BLOCK = 8192
"""Samples handled together, so that their memberships fit the CPU's cache."""


@dataclass(frozen=True)
class Space:
    """The map from a list of views to the one scaled matrix that is clustered."""

    dims: list[int]
    """The number of features of every view."""
    scalers: dict[int, Scaler]
    """For each view that is used, by its index."""
    scaled_dims: list[int]
    """The number of features of each of those, once scaled."""
    exponent: Array
    """The matrix is divided by 2^exponent. It is 0 but for unscaled views in extreme units."""

    @classmethod
    def fit(cls, views: Views, scaling: Scaling, view: int | None) -> Self:
        used = range(len(views)) if view is None else [view]
        scalers = dict(zip(used, fit_scalers(scaling, {v: views[v] for v in used}, keep_sparse=True)))
        scaled_dims = [scaler.apply(views[v][:1]).shape[1] for v, scaler in scalers.items()]
        largest = common_magnitude({v: Extent.of(views[v]) for v in used}) if scaling == "none" else 1
        return cls(views.dims, scalers, scaled_dims, extreme_exponents(largest))

    def apply(self, views: Views) -> Matrix:
        if views.dims != self.dims:
            raise InputError(
                f"the views have {views.dims} features, but those that were fitted had {self.dims}"
            )
        return divide_columns(
            join([scaler.apply(views[v]) for v, scaler in self.scalers.items()]), self.exponent
        )

    def undo(self, points: Array) -> Array:
        parts = np.split(divide_columns(points, -self.exponent), np.cumsum(self.scaled_dims)[:-1], axis=1)
        return np.hstack([scaler.undo(part) for scaler, part in zip(self.scalers.values(), parts)])


@dataclass(frozen=True)
class Points:
    """Samples measured from their coordinate-wise median, as are all centres inside the solver."""

    X: Matrix
    origin: Array
    scale: float
    """S, the median squared distance to the origin; the mean, if that is zero."""
    blocks: list[Matrix]
    """The lifted samples, in columns."""
    narrow: "tuple[Span, Points] | None" = None
    """For wide data, the span of the samples, and the samples in its coordinates."""

    @classmethod
    def of(cls, X: Matrix) -> Self:
        origin = _median(X)
        X = shift(X, origin)
        norms = row_norms(X) ** 2
        scale = float(np.median(norms) or norms.mean())
        if scale == 0:
            raise InputError("all samples are equal after scaling, so there is nothing to cluster")
        narrow = None
        if is_wide(X):
            span, Z = Span.of(X, np.sqrt(norms))
            narrow = span, cls(Z, np.zeros(Z.shape[1]), scale, _blocks(Z, norms))
        return cls(X, origin, scale, _blocks(X, norms), narrow)


@cached
def prepared(views: Views, scaling: Scaling, view: int | None) -> tuple[Space, Points]:
    """Return the fitted scaling, and the samples under it."""
    space = Space.fit(views, scaling, view)
    return space, Points.of(space.apply(views))


def shift(X: Matrix, origin: Array) -> Matrix:
    """Return X - origin. A median is non-zero only in columns that are half full, so sparse stays sparse."""
    if not sparse.issparse(X):
        return X - origin
    return X - sparse.csr_array(np.ones((X.shape[0], 1))) @ sparse.csr_array(origin[None])


def _lift(X: Matrix, norms: Array) -> Matrix:
    """Return the rows (x, 1, |x|^2)."""
    tail = np.column_stack([np.ones_like(norms), norms])
    return (
        sparse.hstack([X, sparse.csr_array(tail)], format="csr")
        if sparse.issparse(X)
        else np.hstack([X, tail])
    )


def _blocks(X: Matrix, norms: Array) -> list[Matrix]:
    lifted = _lift(X, norms)
    return [_columns(lifted[i : i + BLOCK]) for i in range(0, len(norms), BLOCK)]


def lift_centers(V: Array) -> Array:
    """Return the rows (-2v, |v|^2, 1)."""
    return distance_factors(V)[1]


def distances(V: Array, X: Matrix) -> Array:
    """Return the (c, n) squared distances to report: from direct differences, exact at 0, if X is dense."""
    return sq_distances(V, X) if sparse.issparse(X) else cdist(V, X, "sqeuclidean")


def _median(X: Matrix) -> Array:
    if not sparse.issparse(X):
        return np.median(X, axis=0)
    median = np.zeros(X.shape[1])
    filled = np.flatnonzero(2 * np.bincount(X.indices, minlength=X.shape[1]) >= X.shape[0])
    median[filled] = np.median(X[:, filled].toarray(), axis=0)
    return median


def _columns(rows: Matrix) -> Matrix:
    return rows.T if sparse.issparse(rows) else np.ascontiguousarray(rows.T)
