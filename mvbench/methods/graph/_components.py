"""What the methods that learn a graph with c connected components have in common."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mvbench.arrays import Array
from mvbench.errors import InputError
from mvbench.methods.graph._base import GraphClusterer
from mvbench.numerics.neighbors import Metric, nearest
from mvbench.numerics.scaling import row_norms
from mvbench.numerics.views import Views


def ranked_after_first(view: Views, k: int, metric: Metric) -> tuple[Array, Array]:
    """Return `nearest`, except that the copy of an earlier sample lists itself in place of that sample.

    The programs of GMC and MCGC skip the first-ranked sample where they mean to skip the sample itself.
    """
    indices, distances = nearest(view, k, metric)
    own, indices = np.arange(len(indices)), indices.copy()
    copies = (row_norms(view[0] - view[0][indices[:, 0]]) == 0) & (indices[:, 0] < own)
    indices[copies, 0] = own[copies]
    return indices, distances


@dataclass(repr=False, eq=False, kw_only=True)
class ComponentClusterer(GraphClusterer):
    """Base of GMC, MCGC and MVCTM, whose clusters are the components of a graph learned from neighbours."""

    metric: Metric = "correlation"

    def check_shape(self, n_samples: int, dims: Sequence[int]) -> None:
        super().check_shape(n_samples, dims)
        if 2 * self.n_clusters > n_samples:
            raise InputError(
                f"{self.info.label} links every sample to another, so {n_samples} samples make at most "
                f"{n_samples // 2} clusters, not {self.n_clusters}; ask for fewer"
            )
