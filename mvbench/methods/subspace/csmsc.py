"""Consistent and specific multi-view subspace clustering (Luo et al., AAAI 2018). With samples in columns,

    min lambda_c ||C||_* + sum_v lambda_d ||D_v||_F^2 + ||E_v||_2,1   subject to   X_v = X_v (C + D_v) + E_v,

after the splits K = C and F_v = E_v. The affinity is P(C) + sum_v P(D_v) / m, where P(A) = (|A| + |A|^T) / 2.

The solver works in the coordinates of `_stack`. While every F_v is zero, which on samples of unit length is to the
end, the rows of all iterates lie in the stack's basis too, and an iteration costs O(p r^2) whatever n is.

As in the authors' program, the run ends after 100 iterations, far from the optimum: the schedule defines the result.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from mvbench.methods.base import Count, Info, Positive, Solution
from mvbench.methods.subspace._base import SubspaceClusterer, penalties
from mvbench.methods.subspace._stack import Stack, stacked, working_arrays
from mvbench.numerics.device import Tensor, namespace, zeros
from mvbench.numerics.proximal import column_norms, frobenius, shrink_columns, svt
from mvbench.numerics.trace import Trace
from mvbench.numerics.views import Views

MU_START, GROWTH, MU_LIMIT = 1e-6, 1.1, 1e6
TOL = 1e-7


def solve(stack: Stack, *, lambda_c: float, lambda_d: float, max_iter: int) -> tuple[Tensor, Tensor, Trace]:
    """Return the coordinates of C (r, n) and of the D_v (p, n), and the history of the squared residual."""
    A, basis, xp = stack.A, stack.basis, namespace(stack.A)
    magnitudes = abs(basis)

    def outgrows(M: Tensor, length: float) -> bool:
        """Is some column of M basis longer than this? Two upper bounds nearly always settle it."""
        return (
            frobenius(M) > length
            and float(xp.max(column_norms(M) @ magnitudes)) > length
            and float(xp.max(column_norms(M @ basis))) > length
        )

    compact = True  # an iterate with r columns stands for iterate @ basis
    X = unexplained = A  # X - X C
    E, F, Y1, Gamma = (zeros(A.shape, A) for _ in range(4))  # the multipliers are held divided by mu
    C, Y2 = (zeros((len(basis), len(basis)), A) for _ in range(2))
    trace, last_mu, last_residual = Trace("squared residual"), MU_START, frobenius(X) ** 2
    for mu in penalties(MU_START, GROWTH, MU_LIMIT, max_iter):
        for multiplier in (Y1, Y2, Gamma):
            multiplier *= last_mu / mu
        last_mu, target = mu, unexplained + Y1

        T = stack.ridge(2 * lambda_d / mu) * (target - E)
        XD = stack.s * T
        E = (target - XD + F - Gamma) / 2
        Gamma += E
        if compact and any(outgrows(Gamma[rows], 1 / mu) for rows in stack.rows):
            X, T, XD, E, F, Y1, Gamma, C, Y2 = (M @ basis for M in (X, T, XD, E, F, Y1, Gamma, C, Y2))
            compact = False
        if not compact:
            for rows in stack.rows:
                F[rows] = shrink_columns(Gamma[rows], 1 / mu)
            Gamma -= F

        K = svt(C + Y2, lambda_c / mu)
        C = (A.T @ (X - XD - E + Y1) + K - Y2) / (1 + stack.gram[:, None])
        unexplained = X - A @ C
        R = unexplained - XD
        residual = frobenius(R) ** 2
        trace.record(residual, converged=True)
        if abs(residual - last_residual) < TOL:
            break
        last_residual = residual
        Y1 += R - E
        Y2 += C - K
    return (C @ basis, T @ basis, trace) if compact else (C, T, trace)


@dataclass(repr=False, eq=False, kw_only=True)
class CSMSC(SubspaceClusterer):
    """Consistent and specific multi-view subspace clustering.

    The defaults are the authors' for BBCSport. The grid is ours: it spans the settings of their four demos.

    Parameters
    ----------
    lambda_c : float
        The weight of the nuclear norm of the shared representation.
    lambda_d : float
        The weight of the squared norms of the view-specific representations.
    max_iter : int
        The length of the schedule. More iterations give another result, not a more accurate one.
    """

    info = Info(
        label="CSMSC",
        source="Luo et al., AAAI 2018",
        seeded=False,
        grid={"lambda_c": (0.01, 0.05, 0.1, 0.5, 1.0), "lambda_d": (0.01, 0.05, 0.1, 0.5, 1.0)},
        dense_arrays=3,
    )

    lambda_c: Positive = 0.1
    lambda_d: Positive = 1.0
    max_iter: Count = 100

    def _dense_arrays(self, n_samples: int, dims: Sequence[int]) -> float:
        return super()._dense_arrays(n_samples, dims) + working_arrays(n_samples, dims)

    def _solve(self, views: Views) -> Solution:
        stack = stacked(views, self.device)
        C, T, trace = solve(stack, lambda_c=self.lambda_c, lambda_d=self.lambda_d, max_iter=self.max_iter)
        return self._cluster(stack.affinity(C, T, [1 / len(views)] * len(views)), trace)
