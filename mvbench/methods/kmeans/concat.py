"""k-means on the scaled views side by side: minimise over partitions

    sum_i |x_i - mean of i's cluster|^2,

by Lloyd's algorithm from greedy k-means++ seeds. A pass costs O(n c d). The views are never joined in memory.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from mvbench.methods.base import Clusterer, Count, Info, Solution
from mvbench.numerics.assignment import working_bytes
from mvbench.numerics.kmeans import kmeans_joined
from mvbench.numerics.views import Views


@dataclass(repr=False, eq=False, kw_only=True)
class KMeansConcat(Clusterer):
    """k-means on the scaled views side by side.

    Parameters
    ----------
    n_init : int
        The number of k-means++ starts, of which the one with the least inertia is kept.

    Attributes
    ----------
    inertia_ : float
        The sum of squared distances from the scaled samples to the means of their clusters.

    References
    ----------
    Lloyd, "Least squares quantization in PCM", IEEE Transactions on Information Theory 1982.
    Arthur and Vassilvitskii, "k-means++: the advantages of careful seeding", SODA 2007.
    """

    info = Info(
        label="k-means", source="Lloyd, 1982; Arthur and Vassilvitskii, SODA 2007", single_precision=True
    )

    n_init: Count = 10

    def memory_bytes(self, n_samples: int, dims: Sequence[int]) -> float:
        return working_bytes(n_samples, dims, self.n_clusters, self.n_init)

    def _centers_sparse_views(self) -> bool:
        return True

    def _unscaled(self, views: Views) -> Views:
        return views.in_ordinary_units(together=True)

    def _solve(self, views: Views) -> Solution:
        run = kmeans_joined(list(views), self.n_clusters, n_init=self.n_init, seed=self.random_state)
        self.inertia_ = max(float(run.inertia), 0)
        return Solution(labels=run.labels)
