"""MR-AWMSC (Lin and Chen, 2022) and its two ablations. With samples in columns and graph Laplacians L_v,

    min ||Z||_* + sum_v lambda_d ||D_v||_F^2 + lambda_e ||E_v||_2,1 + tr(Z L_v Z^T),   X_v = X_v (Z + D_v) + E_v,

and the affinity is W = P(Z) + sum_v alpha_v P(D_v), where P(A) = (|A| + |A|^T) / 2. The three methods differ in
the weights alpha only, so they share one solve.

An iteration costs O(n r^2), where r <= n is the total rank of the views; forming W costs O(n^2 r).

The model is rebuilt from the paper's prose. The formula of each weight, the graph, the penalty's growth, the
stopping rule and the default lambdas are our choices: see docs/methods/mrawmsc.md.
"""

from dataclasses import dataclass, replace

import numpy as np

from mvbench.arrays import Array
from mvbench.methods.base import Info, Positive
from mvbench.methods.subspace._manifold import GRID, ManifoldClusterer, Representation, inverse_weights


@dataclass(repr=False, eq=False, kw_only=True)
class MRAWMSC(ManifoldClusterer):
    """Adaptive weighted multi-view subspace clustering guided by manifold regularisation.

    A view weighs the more, the smoother the shared representation Z is on its graph.

    Parameters
    ----------
    weight_exponent : float
        View v has a weight proportional to tr(Z L_v Z^T) to the power of minus this. 0.5 evens them out.

    References
    ----------
    Lin and Chen, "Adaptive weighted multi-view subspace clustering guided by manifold regularisation", 2022 (in
    Chinese).

    Examples
    --------
    >>> import numpy as np
    >>> rng, truth = np.random.default_rng(0), np.arange(90) % 3
    >>> views = [rng.normal(size=(3, d))[truth] + 0.2 * rng.normal(size=(90, d)) for d in (8, 12)]
    >>> model = MRAWMSC(n_clusters=3, random_state=0).fit(views)
    >>> np.bincount(model.labels_).tolist(), model.affinity_.shape
    ([30, 30, 30], (90, 90))
    """

    info = Info(
        label="MR-AWMSC",
        source="Lin and Chen, 2022",
        seeded=False,
        grid=GRID,
        dense_arrays=3,
        reconstruction=True,
        default_used_labels=True,
    )

    weight_exponent: Positive = 1.0

    def _view_weights(self, found: Representation) -> Array:
        return inverse_weights(found.roughness, self.weight_exponent)


@dataclass(repr=False, eq=False, kw_only=True)
class AWMSC(ManifoldClusterer):
    """MR-AWMSC with equal view weights (an ablation).

    References
    ----------
    Lin and Chen, "Adaptive weighted multi-view subspace clustering guided by manifold regularisation", 2022 (in
    Chinese).
    """

    info = replace(MRAWMSC.info, label="AW-MSC")

    def _view_weights(self, found: Representation) -> Array:
        return np.full(len(found.errors), 1 / len(found.errors))


@dataclass(repr=False, eq=False, kw_only=True)
class SLMSC(ManifoldClusterer):
    """MR-AWMSC with view weights inverse to the self-representation error (an ablation).

    References
    ----------
    Lin and Chen, "Adaptive weighted multi-view subspace clustering guided by manifold regularisation", 2022 (in
    Chinese).
    """

    info = replace(MRAWMSC.info, label="SL-MSC")

    def _view_weights(self, found: Representation) -> Array:
        return inverse_weights(found.errors)
