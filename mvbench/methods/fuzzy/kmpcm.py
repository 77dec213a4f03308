"""KMPCM: kernel possibilistic c-means that also pushes the centres apart. With a Gaussian kernel K, minimise

    J = sum_ij u_ij^m 2 (1 - K(x_j, v_i)) + sum_i eta_i sum_j (1 - u_ij)^m
        - 2 lambda / (c - 1) sum_i sum_(k != i) (1 - K(v_i, v_k)).

The start and the fixed eta come from FCM. An iteration costs O(n c d + c^2 d).

Departures (docs/methods/kmpcm.md lists the errata): the updates are derived from J, as the printed ones do not
minimise it; the centres take a damped step with the fixed points of eq. 7, whose denominator can vanish; and
by default lambda is chosen from the data (see `_penalty`), as the paper's 1/n has no visible effect.
"""

import warnings
from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal

from pydantic import ValidationError, ValidatorFunctionWrapHandler, WrapValidator

from mvbench.arrays import Array
from mvbench.methods.base import ClusteringWarning, Info, NonNegative
from mvbench.methods.fuzzy._base import KernelCMeans
from mvbench.methods.fuzzy._penalty import search
from mvbench.methods.fuzzy._points import Points
from mvbench.methods.fuzzy._solver import Objective, sweep
from mvbench.numerics.trace import Trace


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
        lambda, the weight of the distances between centres. "paper" is 1/n, and at 0 the method is KPCM.
        "auto" starts at n (c - 1) / (2 c), and halves that until no centre is pushed off its samples and the
        clusters are about as well separated as those of the FCM start. If no value comes near that, the
        centres stay at the start, with a warning.

    Attributes
    ----------
    eta_ : ndarray of shape (n_clusters,)
        The dissimilarity at which membership of each cluster is one half.
    penalty_ : float
        The lambda that was used.

    References
    ----------
    Lin, Qi, Chen and Fan, "An improved kernel maximum center interval possibilistic C-means clustering
    algorithm", 2018 (in Chinese).

    Examples
    --------
    >>> import numpy as np
    >>> rng, truth = np.random.default_rng(0), np.arange(90) % 3
    >>> views = [rng.normal(size=(3, d))[truth] + 0.2 * rng.normal(size=(90, d)) for d in (8, 12)]
    >>> model = KMPCM(n_clusters=3, random_state=0).fit(views)
    >>> np.bincount(model.labels_).tolist(), model.cluster_centers_.shape
    ([30, 30, 30], (3, 20))
    """

    info = Info(label="KMPCM", source="Lin, Qi, Chen and Fan, 2018", default_used_labels=True)

    penalty: Annotated[NonNegative | Literal["auto", "paper"], WrapValidator(_one_message)] = "auto"

    def _objective(self, points: Points, V: Array) -> Objective:
        n, c = points.X.shape[0], self.n_clusters
        rules = {"auto": n * (c - 1) / (2 * c), "paper": 1 / n}
        self.penalty_ = rules[self.penalty] if isinstance(self.penalty, str) else self.penalty
        return replace(self._possibilistic(points, V, self._kernel(points)), beta=2 * self.penalty_ / (c - 1))

    def _minimize(self, points: Points, V: Array, objective: Objective) -> tuple[Array, Trace]:
        if self.penalty != "auto":
            return super()._minimize(points, V, objective)
        chosen = search(points, V, objective, max_iter=self.max_iter, tol=self.tol)
        if chosen is None:
            message = (
                "KMPCM stayed at the centres of its FCM start, as every penalty lost some of their clusters; "
                "give a number as the penalty to force a fit"
            )
            warnings.warn(message, ClusteringWarning, stacklevel=5)
            self.penalty_ = 0.0
            return V, Trace(history=[sweep(points, V, replace(objective, beta=0)).J], converged=True)
        self.penalty_ *= chosen.beta / objective.beta
        return chosen.V, chosen.trace
