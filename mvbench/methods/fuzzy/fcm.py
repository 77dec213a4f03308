"""Fuzzy c-means: minimise over memberships u and centres v

    J = sum_ij u_ij^m |x_j - v_i|^2,   u >= 0,   sum_i u_ij = 1.

An iteration costs O(n c d). Departure: a k-means++ start by default, as random memberships can collapse.
"""

from dataclasses import dataclass

from mvbench.arrays import Array
from mvbench.methods.base import Info
from mvbench.methods.fuzzy._base import CMeans
from mvbench.methods.fuzzy._points import Points
from mvbench.methods.fuzzy._solver import Objective


@dataclass(repr=False, eq=False, kw_only=True)
class FCM(CMeans):
    """Fuzzy c-means: soft clusters, with each sample's memberships summing to 1.

    References
    ----------
    Bezdek, 1981.

    Examples
    --------
    >>> import numpy as np
    >>> model = FCM(n_clusters=2, random_state=0).fit(np.array([[0.0], [1], [10], [11]]))
    >>> np.sort(model.cluster_centers_.ravel()).round(1).tolist()
    [0.5, 10.5]
    """

    info = Info(label="FCM", source="Bezdek, 1981")

    def _objective(self, points: Points, V: Array) -> Objective:
        return Objective(self.m)
