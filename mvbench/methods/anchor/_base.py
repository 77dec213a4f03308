"""What the anchor-graph estimators share."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from mvbench.arrays import Array, Matrix
from mvbench.methods.anchor._rounds import State
from mvbench.methods.anchor._view import View
from mvbench.methods.base import Clusterer, Solution, multiplied_out
from mvbench.numerics.eigen import fix_signs
from mvbench.numerics.moderate import require_moderate_units
from mvbench.numerics.scaling import unit_rows
from mvbench.numerics.svd import thin_svd
from mvbench.numerics.units import Extent
from mvbench.numerics.views import Views

OLDER_PROGRAM = "Follows a readable version of the authors' program from {}; their current one is encrypted."
"""The note of a method whose source is no longer its authors' latest."""
KMEANS_BYTES = 250
"""About what k-means holds for each sample."""


def left_singular_vectors(Z: Array, k: int) -> Array:
    """Return the k leading ones of a tall Z, from its Gram matrix. Those of the singular value 0 are left out."""
    s, Vt = thin_svd(Z, "cpu")
    return Z @ (fix_signs(Vt[:k].T) / s[:k])


@dataclass(repr=False, eq=False, kw_only=True)
class AnchorClusterer(Clusterer):
    """Base of the methods that cluster a graph between the samples and a few anchors.

    Attributes
    ----------
    anchor_graph_ : ndarray of shape (n_samples, n_anchors)
        The weight Z of each sample on each anchor.
    """

    def memory_bytes(self, n_samples: int, dims: Sequence[int]) -> float:
        # For each feature and anchor: the anchor, its sums over the samples, and a polar factor's work.
        per_anchor = self._graphs(len(dims)) * n_samples + 8 * sum(dims)
        return 8 * self._anchors(n_samples) * per_anchor + KMEANS_BYTES * n_samples

    def _graphs(self, n_views: int) -> int:
        """Return how many n x r arrays a fit holds at once."""
        return 4

    def _anchors(self, n_samples: int) -> int:
        """Return the number of anchors r, which is at most the number of samples."""
        return min(multiplied_out(getattr(self, "n_anchors", "1c"), self.n_clusters), n_samples)

    def _prepare(self, views: Views) -> Views:
        views = super()._prepare(views)
        # On a line, every sample is a mixture of the two ends. Unit length has already bent such views.
        return views if self.scaling == "unit" or views.present is not None else views.with_lines_bent()

    def _centers_sparse_views(self) -> bool:
        return True

    def _unscaled(self, views: Views) -> Views:
        return require_moderate_units(views, self.info.label)


@dataclass(repr=False, eq=False, kw_only=True)
class LearnedAnchorClusterer(AnchorClusterer):
    """Base of the methods that learn orthonormal anchors together with the graph.

    Attributes
    ----------
    view_weights_ : ndarray of shape (n_views,)
        The weights a, which sum to 1.
    """

    def _operands(self, views: Views) -> list[View]:
        """Return the scaled views, with what the scaling has left undone."""
        masks = [None] * len(views) if views.present is None else views.present.T
        # The programs' standard deviation has the divisor n - 1.
        factor = np.sqrt(1 - 1 / views.n_samples) if self.scaling == "zscore" else 1.0
        return [View(X, has, self._offset(X, has), factor) for X, has in zip(views, masks)]

    def _offset(self, X: Matrix, present: Array | None) -> Array | None:
        """Return what the scaling would have subtracted from X, had X not been sparse."""
        if not sparse.issparse(X) or self.scaling in ("none", "unit"):
            return None
        X = X if present is None else X[present]
        return X.mean(axis=0) if self.scaling == "zscore" else Extent.of(X).low

    def _embedded(self, state: State, k: int, n_init: int) -> Solution:
        """Keep the graph and the weights, and return k left singular vectors with rows of length 1."""
        self.anchor_graph_, self.view_weights_, trace = state
        return Solution(embedding=unit_rows(left_singular_vectors(state.Z, k)), n_init=n_init, trace=trace)
