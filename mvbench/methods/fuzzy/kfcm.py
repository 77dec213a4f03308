"""Kernel fuzzy c-means, with centres v in the input space and a Gaussian kernel K: minimise

    J = sum_ij u_ij^m 2 (1 - K(x_j, v_i)),   u >= 0,   sum_i u_ij = 1.

It starts from FCM's centres. An iteration costs O(n c d), and needs no n x n kernel matrix.
"""

from dataclasses import dataclass

from mvbench.arrays import Array
from mvbench.methods.base import Info, Positive
from mvbench.methods.fuzzy._base import KernelCMeans
from mvbench.methods.fuzzy._points import Points
from mvbench.methods.fuzzy._solver import Objective


@dataclass(repr=False, eq=False, kw_only=True)
class KFCM(KernelCMeans):
    """Kernel fuzzy c-means: FCM in which distant samples barely pull on a centre.

    References
    ----------
    As in Lin, Qi, Chen and Fan, "An improved kernel maximum center interval possibilistic C-means clustering
    algorithm", 2018 (in Chinese).
    """

    info = Info(
        label="KFCM",
        source="as in Lin, Qi, Chen and Fan, 2018",
        default_used_labels=True,
    )

    width: Positive = 2.0

    def _objective(self, points: Points, V: Array) -> Objective:
        return self._kernel(points)
