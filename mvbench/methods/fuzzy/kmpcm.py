"""KMPCM: kernel possibilistic c-means that also pushes the centres apart. With a Gaussian kernel K, minimise

    J = sum_ij u_ij^m 2 (1 - K(x_j, v_i)) + sum_i eta_i sum_j (1 - u_ij)^m
        - 2 lambda / (c - 1) sum_i sum_(k != i) (1 - K(v_i, v_k)).

The start and the fixed eta come from FCM. An iteration costs O(n c d + c^2 d).

Departures (docs/kmpcm.md lists the errata): the updates are derived from J, as the printed ones do not
minimise it; the centres take a damped step with the fixed points of eq. 7, whose denominator can vanish; and
lambda grows with n by default, as the paper's 1/n has no visible effect.
"""

from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal

from pydantic import ValidationError, ValidatorFunctionWrapHandler, WrapValidator

from mvbench.arrays import Array
from mvbench.methods.base import Info, NonNegative
from mvbench.methods.fuzzy._base import KernelCMeans
from mvbench.methods.fuzzy._points import Points
from mvbench.methods.fuzzy._solver import Objective


def _one_message(value: Any, check: ValidatorFunctionWrapHandler) -> Any:
    try:
        return check(value)
    except ValidationError:
        raise ValueError("it must be a number of at least 0, 'auto' or 'paper'") from None


@dataclass(repr=False, eq=False, kw_only=True)
class KMPCM(KernelCMeans):
    """Kernel possibilistic c-means with a penalty that keeps the centres from merging.

    Parameters
    ----------
    penalty : float, "auto" or "paper"
        lambda, the weight of the distances between centres. "auto" is n (c - 1) / (2 c), and "paper" is 1/n.
        At 0 the method is KPCM.

    Attributes
    ----------
    eta_ : ndarray of shape (n_clusters,)
        The dissimilarity at which membership of each cluster is one half.
    penalty_ : float
        The lambda that was used.
    """

    info = Info(label="KMPCM", source="Lin, Qi, Chen and Fan, 2018", default_used_labels=True)

    penalty: Annotated[NonNegative | Literal["auto", "paper"], WrapValidator(_one_message)] = "auto"

    def _objective(self, points: Points, V: Array) -> Objective:
        n, c = points.X.shape[0], self.n_clusters
        rules = {"auto": n * (c - 1) / (2 * c), "paper": 1 / n}
        self.penalty_ = rules[self.penalty] if isinstance(self.penalty, str) else self.penalty
        return replace(self._possibilistic(points, V, self._kernel(points)), beta=2 * self.penalty_ / (c - 1))
