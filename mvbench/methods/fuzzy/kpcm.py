"""Kernel possibilistic c-means, with centres v in the input space and a Gaussian kernel K: minimise

    J = sum_ij u_ij^m 2 (1 - K(x_j, v_i)) + sum_i eta_i sum_j (1 - u_ij)^m.

The start and the fixed eta come from FCM. An iteration costs O(n c d), and needs no n x n kernel matrix.
"""

from dataclasses import dataclass

from mvbench.arrays import Array
from mvbench.methods.base import Info
from mvbench.methods.fuzzy._base import KernelCMeans
from mvbench.methods.fuzzy._points import Points
from mvbench.methods.fuzzy._solver import Objective


@dataclass(repr=False, eq=False, kw_only=True)
class KPCM(KernelCMeans):
    """Kernel possibilistic c-means: PCM in which distant samples barely pull on a centre.

    Attributes
    ----------
    eta_ : ndarray of shape (n_clusters,)
        The dissimilarity at which membership of each cluster is one half.

    References
    ----------
    As in Lin, Qi, Chen and Fan, "An improved kernel maximum center interval possibilistic C-means clustering
    algorithm", 2018 (in Chinese).
    """

    info = Info(label="KPCM", source="as in Lin, Qi, Chen and Fan, 2018", default_used_labels=True)

    def _objective(self, points: Points, V: Array) -> Objective:
        return self._possibilistic(points, V, self._kernel(points))
