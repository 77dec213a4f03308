"""ARMSC (Wang et al., Neural Processing Letters 2022), reconstructed. With m views and samples in columns,

    min ||Z||_* + sum_v lambda_d ||D_v||_F^2 + lambda_e ||E_v||_2,1 + (m w_v)^2 tr(Z L_v Z^T)
    subject to X_v = X_v (Z + D_v) + E_v,   w >= 0,   sum_v w_v = 1,

and the affinity is W = P(Z) + sum_v w_v P(D_v), where P(A) = (|A| + |A|^T) / 2. The cost is MR-AWMSC's.

Neither the paper nor its code was available. The model follows the MR-AWMSC paper's description, and the rest is
chosen so that equal weights give MR-AWMSC's objective. A comparison of the two therefore cannot test that
paper's claim to beat ARMSC.
"""

from dataclasses import dataclass

from mvbench.arrays import Array
from mvbench.methods.base import Info, Positive
from mvbench.methods.subspace._manifold import GRID, ManifoldClusterer, Representation, inverse_weights


@dataclass(repr=False, eq=False, kw_only=True)
class ARMSC(ManifoldClusterer):
    """Auto-weighted graph regularisation and residual compensation (a reconstruction).

    The view weights are learned inside the solver, where they also weight the graphs. The grid is MR-AWMSC's.

    References
    ----------
    Wang et al., "Auto-weighted graph regularization and residual compensation for multi-view subspace
    clustering", Neural Processing Letters 2022.
    """

    info = Info(
        label="ARMSC",
        source="Wang et al., Neural Processing Letters 2022",
        seeded=False,
        grid=GRID,
        dense_arrays=3,
        reconstruction=True,
        default_used_labels=True,
        note="ARMSC is rebuilt from MR-AWMSC's model.",
    )
    _learns_weights = True

    lambda_e: Positive = 0.1
    lambda_d: Positive = 0.2

    def _view_weights(self, found: Representation) -> Array:
        return inverse_weights(found.roughness)
