"""Late fusion alignment (Wang et al., IJCAI 2019): maximise over orthonormal F, orthogonal W_v and ||g|| = 1

    tr(F' sum_v g_v H_v W_v) + lambda tr(F' H_0),

where H_v and H_0 hold the top eigenvectors of view v's centred kernel and of the mean kernel. They are found
once for all lambda and seeds; a round then costs O(m n c^2). Departures: the authors load ready-made
kernels, and ours are Gaussian with the median width; the seed draws the eigenvectors' signs.
"""

from dataclasses import dataclass

import numpy as np

from mvbench.arrays import Array
from mvbench.methods.base import Count, Info, NonNegative, Solution
from mvbench.methods.graph._base import GraphClusterer
from mvbench.methods.graph._spectra import Signs, with_signs
from mvbench.numerics.eigen import top_eigenpairs
from mvbench.numerics.kernels import centered_kernel
from mvbench.numerics.procrustes import polar
from mvbench.numerics.scaling import unit_rows
from mvbench.numerics.trace import Trace
from mvbench.numerics.views import Views, cached

LEAST_WEIGHT = 1e-4
"""The authors' program stops rotating a view of less weight."""
TOL = 1e-6
"""The relative change of the objective at which it stops."""


@cached
def partitions(views: Views, c: int) -> Array:
    """Return H_1, ..., H_m and then H_0, as an array of shape (m + 1, n, c)."""
    H, total = [], np.zeros((views.n_samples, views.n_samples))
    for K in map(centered_kernel, views.each()):
        H.append(top_eigenpairs(K, c)[1])
        total += K
    return np.stack([*H, top_eigenpairs(total, c)[1]])


def solve(H: Array, anchor: Array, *, accumulate: bool, rounds: int) -> tuple[Array, Array, Trace]:
    """Return F, g and the history of the objective, for H (m, n, c) and ``anchor`` = lambda H_0."""
    m, _, c = H.shape
    joined = np.hstack(list(H))
    W, g = np.tile(np.eye(c), (m, 1, 1)), np.full(m, 1 / m)
    mix, trace = np.zeros((m * c, c)), Trace()
    for t in range(rounds):
        # F = polar(sum_v g_v H_v W_v + lambda H_0); the program adds up that sum over the rounds
        mix = accumulate * mix + (g[:, None, None] * W).reshape(m * c, c)
        F = polar(joined @ mix + anchor)
        # W_v = polar(H_v' F)
        overlaps = (joined.T @ F).reshape(m, c, c)
        W = np.where(g[:, None, None] > LEAST_WEIGHT, polar(overlaps), W)
        # g_v is proportional to tr(F' H_v W_v)
        alignments = (overlaps * W).sum(axis=(1, 2))
        g = alignments / np.linalg.norm(alignments)
        objective = g @ alignments + np.vdot(F, anchor)
        trace.record(objective, converged=True)
        if t >= 2 and abs(objective - trace.history[-2]) < TOL * abs(objective):
            break
    return F, g, trace


@dataclass(repr=False, eq=False, kw_only=True)
class MVCLFA(GraphClusterer):
    """Late fusion: aligns each view's kernel k-means partition with a consensus.

    Parameters
    ----------
    lambda_c : float
        How strongly the consensus is drawn to the partition of the mean kernel.
    accumulate : bool
        Sum the aligned partitions over all rounds so far, as the authors' program does. False gives the
        exact update of the objective.
    signs : {"random", "fixed"}
        The eigenvectors' signs: drawn from ``random_state``, or such that the largest entry is positive.
    n_rounds : int
        The length of the schedule, which ends early once the objective changes by less than a millionth.

    Attributes
    ----------
    view_weights_ : ndarray of shape (n_views,)
        g, whose squares sum to 1.

    References
    ----------
    Wang, Liu, Zhu, Tang, Liu, Hu, Xia and Yin, "Multi-view clustering via late fusion alignment maximization",
    IJCAI 2019.
    """

    info = Info(
        label="MVC-LFA",
        source="Wang, Liu, Zhu, Tang, Liu, Hu, Xia and Yin, IJCAI 2019",
        grid={"lambda_c": tuple(2.0**power for power in range(-15, 16))},
        dense_arrays=3,
        dense_arrays_per_view=0.5,
        note="MVC-LFA gets one Gaussian kernel per view; its authors load ready-made kernels.",
    )

    lambda_c: NonNegative = 1.0
    accumulate: bool = True
    signs: Signs = "random"
    n_rounds: Count = 101

    def _solve(self, views: Views) -> Solution:
        H = with_signs(partitions(views, self.n_clusters), self.signs, self.random_state)
        F, self.view_weights_, trace = solve(
            H[:-1], self.lambda_c * H[-1], accumulate=self.accumulate, rounds=self.n_rounds
        )
        return Solution(embedding=unit_rows(F), n_init=50, trace=trace)
