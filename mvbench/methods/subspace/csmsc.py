"""Consistent and specific multi-view subspace clustering (Luo et al., AAAI 2018). With samples in columns,

    min lambda_c ||C||_* + sum_v lambda_d ||D_v||_F^2 + ||E_v||_2,1   subject to   X_v = X_v (C + D_v) + E_v,

after the splits K = C and F_v = E_v. The affinity is P(C) + sum_v P(D_v) / m, where P(A) = (|A| + |A|^T) / 2.

The solver works in the coordinates of `_stack`. While every F_v is zero, which on samples of unit length is to the
end, the rows of all iterates lie in the stack's basis too, and an iteration costs O(p r^2) whatever n is. While mu
is so small that the D_v hardly couple the singular vectors of X, a large input takes each of those by itself, and
an iteration costs O(p r).

As in the authors' program, the run ends after 100 iterations, far from the optimum: the schedule defines the result.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from mvbench.methods.base import Count, Info, Positive, Solution
from mvbench.methods.subspace._base import SubspaceClusterer, penalties
from mvbench.methods.subspace._stack import Stack, stacked, working_arrays
from mvbench.numerics.device import Tensor, eye, namespace, zeros
from mvbench.numerics.precision import double, epsilon, is_single, like
from mvbench.numerics.proximal import column_norms, frobenius, shrink_columns, soft
from mvbench.numerics.svt import svt
from mvbench.numerics.trace import Trace
from mvbench.numerics.views import Views

MU_START, GROWTH, MU_LIMIT = 1e-6, 1.1, 1e6
COUPLING, STIFF = 4e-6, 10
"""The error that the diagonal form may leave in the result, and the s^2 beyond which a row of D_v adds no more."""
SVT_TOL = 1e-4
"""The error of an inexact thresholding, as a share of ||C||_F."""
SCHEDULE = 100
"""The authors' number of iterations. In a longer run mu grows too large for single precision."""
TOL = 1e-7
"""The authors' program ends early once the squared residual changes by less than this."""


class _Undecided(Exception):
    """An inexact solve cannot tell whether the run ends early."""


def solve(stack: Stack, *, lambda_c: float, lambda_d: float, max_iter: int) -> tuple[Tensor, Tensor, Trace]:
    """Return the coordinates of C (r, n) and of the D_v (p, n), and the history of the squared residual.

    A stack in single precision is solved inexactly.
    """
    state, trace = _Iterates(stack), Trace("squared residual")
    previous = float(namespace(stack.gram).sum(stack.gram))
    for t, (mu, decay) in enumerate(penalties(MU_START, GROWTH, MU_LIMIT, max_iter), 1):
        forgotten = COUPLING * GROWTH ** (max_iter - t)  # errors fade with the multipliers
        if state.diagonal and (t == max_iter or state.coupling(2 * lambda_d / mu) > forgotten):
            state.couple()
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
        if (
            state.inexact
            and t < max_iter
            and abs(residual - previous) < 2 * TOL + epsilon(state.C) * residual
        ):
            raise _Undecided
        if abs(residual - previous) < TOL:
            break
        previous = residual
    return state.expanded(state.C), state.expanded(state.XD / stack.s), trace


class _Iterates:
    """CSMSC's variables in the coordinates of a `Stack`.

    While `compact` holds, each has r columns and stands for its product with the stack's basis. Before that, while
    `diagonal` holds, each is a column (r, 1) of the factors of X's singular vectors. F is None while it is zero.
    """

    def __init__(self, stack: Stack) -> None:
        self.stack, self.inexact, self.diagonal, self.compact = stack, is_single(stack.X), True, True
        self.gram = double(stack.gram[:, None])
        self.X = self.unexplained = self.gram**0.5  # X - X C
        self.E, self.Y1, self.Gamma, self.C, self.Y2 = (zeros(self.X.shape, self.X) for _ in range(5))
        self.F: Tensor | None = None
        self.leading: Tensor | None = stack.A[:0]
        if self.inexact:
            # The share of each row of the views in each singular vector.
            self.shares: Tensor = (stack.A**2 / stack.gram).T
        else:
            self.couple()

    def coupling(self, penalty: float) -> float:
        """Return about how far the D_v turn the iterates from X's singular vectors."""
        squares = namespace(self.gram).clip(self.stack.s**2, None, STIFF)
        return frobenius(squares / (squares + penalty)) / len(squares) ** 0.5

    def couple(self) -> None:
        """Leave the diagonal form."""
        A, basis = self.stack.A, self.stack.basis
        self.shares = None
        self.compact = 2 * len(basis) < basis.shape[1]
        self.diagonal, singular_values = False, self.X
        for name in ("X", "unexplained", "E", "Y1", "Gamma"):
            scaled = A * like(getattr(self, name) / singular_values, A).T
            setattr(self, name, scaled if self.compact else scaled @ basis)
        self.C, self.Y2 = (
            like(M, A) * (eye(len(basis), A) if self.compact else basis) for M in (self.C, self.Y2)
        )
        self.gram = like(self.gram, A)

    def expanded(self, M: Tensor) -> Tensor:
        """Return the matrix of n columns that a variable stands for."""
        return M @ self.stack.basis if self.compact else M

    def rescale_multipliers(self, decay: float) -> None:
        for multiplier in (self.Y1, self.Y2, self.Gamma):
            multiplier *= decay

    def update_D(self, penalty: float) -> None:
        fitted = self.stack.s * self.stack.ridge(penalty)
        self.target = self.unexplained + self.Y1
        self.XD = self.target - self.E
        self.XD *= double(self.shares @ fitted) if self.diagonal else fitted

    def update_E(self) -> None:
        self.E = self.target
        self.E -= self.XD
        self.E -= self.Gamma
        if self.F is not None:
            self.E += self.F
        self.E *= 0.5

    def update_F(self, threshold: float) -> None:
        self.Gamma += self.E
        if self.F is None:
            if self.diagonal or not any(
                self._has_longer_column(self.Gamma[rows], threshold) for rows in self.stack.rows
            ):
                return
            for name in ("X", "XD", "E", "Y1", "Gamma", "C", "Y2"):
                setattr(self, name, self.expanded(getattr(self, name)))
            self.compact = False
        xp = namespace(self.Gamma)
        self.F = xp.concat([shrink_columns(self.Gamma[rows], threshold) for rows in self.stack.rows])
        self.Gamma -= self.F

    def update_K(self, threshold: float) -> None:
        """Subtract K from Y2, as both later steps would."""
        M = self.C + self.Y2
        if self.diagonal:
            self.Y2 -= soft(M, threshold)
            return
        found = svt(M, threshold, self.leading, SVT_TOL * frobenius(self.C) if self.inexact else 0)
        self.leading = found.start
        if len(found.left):
            self.Y2 -= found.dense()

    def update_C(self) -> None:
        self.Y1 -= self.XD  # the multiplier's own update needs these two terms too
        self.Y1 -= self.E
        R = self.X + self.Y1
        self.C = self.X * R if self.diagonal else self.stack.A.T @ R
        self.C -= self.Y2
        self.C /= 1 + self.gram
        self.unexplained = self.X - (self.X * self.C if self.diagonal else self.stack.A @ self.C)

    def update_multipliers(self) -> float:
        """Return sum_v ||X_v - X_v (C + D_v)||_F^2."""
        self.Y1 += self.unexplained
        self.Y2 += self.C
        return frobenius(double(column_norms(self.unexplained - self.XD))) ** 2

    def _has_longer_column(self, M: Tensor, length: float) -> bool:
        """Tell whether some column of M, expanded, is longer. Two upper bounds nearly always settle it."""
        xp = namespace(M)
        if frobenius(M) <= length:
            return False
        if self.compact and float(xp.max(column_norms(M) @ abs(self.stack.basis))) <= length:
            return False
        return float(xp.max(column_norms(self.expanded(M)))) > length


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
    max_iter: Count = SCHEDULE

    def _dense_arrays(self, n_samples: int, dims: Sequence[int]) -> float:
        return super()._dense_arrays(n_samples, dims) + working_arrays(n_samples, dims)

    def _solve(self, views: Views) -> Solution:
        try:
            return self._solve_with(views, single=self._is_single(views) and self.max_iter <= SCHEDULE)
        except _Undecided:
            return self._solve_with(views, single=False)

    def _solve_with(self, views: Views, single: bool) -> Solution:
        stack = stacked(views, self.device, single)
        C, T, trace = solve(stack, lambda_c=self.lambda_c, lambda_d=self.lambda_d, max_iter=self.max_iter)
        return self._cluster(stack.affinity(C, T, [1 / len(views)] * len(views)), trace)
