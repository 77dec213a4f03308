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
"""The authors' program ends early once the squared residual changes by less than this."""


def solve(stack: Stack, *, lambda_c: float, lambda_d: float, max_iter: int) -> tuple[Tensor, Tensor, Trace]:
    """Return the coordinates of C (r, n) and of the D_v (p, n), and the history of the squared residual."""
    state, trace, previous = _Iterates(stack), Trace("squared residual"), frobenius(stack.A) ** 2
    for mu, decay in penalties(MU_START, GROWTH, MU_LIMIT, max_iter):
        state.rescale_multipliers(decay)  # Y1, Y2 and Gamma stand for the multipliers divided by mu
        # D_v = (X_v^T X_v + (2 lambda_d / mu) I)^-1 X_v^T (X_v - X_v C + Y1_v - E_v)
        state.update_D(2 * lambda_d / mu)
        # E_v = (X_v - X_v C + Y1_v - X_v D_v + F_v - Gamma_v) / 2
        state.update_E()
        # F_v = shrink_columns(E_v + Gamma_v, 1 / mu),   Gamma_v += E_v - F_v
        state.update_F(1 / mu)
        # K = svt(C + Y2, lambda_c / mu)
        state.update_K(lambda_c / mu)
        # C = (I + X^T X)^-1 (X^T (X - X D - E + Y1) + K - Y2)
        state.update_C()
        # Y1_v += X_v - X_v (C + D_v) - E_v,   Y2 += C - K
        residual = state.update_multipliers()

        trace.record(residual, converged=True)
        if abs(residual - previous) < TOL:
            break
        previous = residual
    return state.expanded(state.C), state.expanded(state.T), trace


class _Iterates:
    """CSMSC's variables in the coordinates of a `Stack`, where T stands for the D_v.

    While `compact` holds, each has r columns and stands for its product with the stack's basis.
    """

    def __init__(self, stack: Stack) -> None:
        A, r = stack.A, len(stack.basis)
        self.stack, self.basis_magnitudes, self.compact = stack, abs(stack.basis), True
        self.X = self.unexplained = A  # X - X C
        self.E, self.F, self.Y1, self.Gamma = (zeros(A.shape, A) for _ in range(4))
        self.C, self.Y2 = (zeros((r, r), A) for _ in range(2))

    def expanded(self, M: Tensor) -> Tensor:
        """Return the matrix of n columns that a variable stands for."""
        return M @ self.stack.basis if self.compact else M

    def rescale_multipliers(self, decay: float) -> None:
        for multiplier in (self.Y1, self.Y2, self.Gamma):
            multiplier *= decay

    def update_D(self, penalty: float) -> None:
        self.target = self.unexplained + self.Y1
        self.T = self.stack.ridge(penalty) * (self.target - self.E)
        self.XD = self.stack.s * self.T

    def update_E(self) -> None:
        self.E = (self.target - self.XD + self.F - self.Gamma) / 2

    def update_F(self, threshold: float) -> None:
        self.Gamma += self.E
        if self.compact:
            if not any(self._has_longer_column(self.Gamma[rows], threshold) for rows in self.stack.rows):
                return  # F stays zero
            for name in ("X", "T", "XD", "E", "F", "Y1", "Gamma", "C", "Y2"):
                setattr(self, name, self.expanded(getattr(self, name)))
            self.compact = False
        for rows in self.stack.rows:
            self.F[rows] = shrink_columns(self.Gamma[rows], threshold)
        self.Gamma -= self.F

    def update_K(self, threshold: float) -> None:
        self.K = svt(self.C + self.Y2, threshold)

    def update_C(self) -> None:
        A, gram = self.stack.A, self.stack.gram[:, None]
        self.C = (A.T @ (self.X - self.XD - self.E + self.Y1) + self.K - self.Y2) / (1 + gram)
        self.unexplained = self.X - A @ self.C

    def update_multipliers(self) -> float:
        """Return sum_v ||X_v - X_v (C + D_v)||_F^2."""
        R = self.unexplained - self.XD
        self.Y1 += R - self.E
        self.Y2 += self.C - self.K
        return frobenius(R) ** 2

    def _has_longer_column(self, M: Tensor, length: float) -> bool:
        """Tell whether some column of M, expanded, is longer. Two upper bounds nearly always settle it."""
        xp = namespace(M)
        return (
            frobenius(M) > length
            and float(xp.max(column_norms(M) @ self.basis_magnitudes)) > length
            and float(xp.max(column_norms(self.expanded(M)))) > length
        )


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

    References
    ----------
    Luo, Zhang, Zhang and Cao, "Consistent and specific multi-view subspace clustering", AAAI 2018.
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
