"""Possibilistic c-means: minimise over memberships u in [0, 1] and centres v

    J = sum_ij u_ij^m |x_j - v_i|^2 + sum_i eta_i sum_j (1 - u_ij)^m.

The start and the fixed eta come from FCM. An iteration costs O(n c d). Nothing keeps the centres apart.
"""

from dataclasses import dataclass

from mvbench.arrays import Array
from mvbench.methods.base import Info
from mvbench.methods.fuzzy._base import CMeans
from mvbench.methods.fuzzy._points import Points
from mvbench.methods.fuzzy._solver import Objective


@dataclass(repr=False, eq=False, kw_only=True)
class PCM(CMeans):
    """Possibilistic c-means: a membership says how typical a sample is, whatever the other clusters.

    Attributes
    ----------
    eta_ : ndarray of shape (n_clusters,)
        The dissimilarity at which membership of each cluster is one half.

    References
    ----------
    Krishnapuram and Keller, IEEE Transactions on Fuzzy Systems, 1993.
    """

    info = Info(label="PCM", source="Krishnapuram and Keller, IEEE Trans. Fuzzy Systems 1993")

    def _objective(self, points: Points, V: Array) -> Objective:
        return self._possibilistic(points, V, Objective(self.m))
