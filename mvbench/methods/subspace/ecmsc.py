"""Exclusivity-consistency regularised multi-view subspace clustering (Wang et al., CVPR 2017), reconstructed
without the authors' code. With samples in columns, and Theta_ij = ||f_i - f_j||^2 / 2 for a spectral embedding F,

    min sum_v ||E_v||_1 + l1 ||Z_v||_1 + l2 sum_{w != v} ||Z_v * Z_w||_1 + l3 ||Z_v * Theta||_1
    subject to   X_v = X_v Z_v + E_v,   diag(Z_v) = 0.

Round t = 0, 1, 2 sets l1 = eta^-t, l2 = alpha and l3 = beta eta^t, solves each view's weighted l1 problem by ADMM
with the split C = Z, and renews F. With d < n features an iteration costs at most O(n^2 d), and less as Z is
sparse (see `_sparse`). With more it costs O(n^3) and two products with the view, which may be sparse.

Ours, not the paper's: three rounds, the row-normalised embedding, the penalty's schedule and the stopping rule.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from mvbench.arrays import Array, Sparse, dense
from mvbench.methods.base import Info, NonNegative, Positive, Solution
from mvbench.methods.subspace._base import SubspaceClusterer, penalties
from mvbench.methods.subspace._sparse import (
    EVERY,
    Block,
    Rows,
    Screen,
    column_groups,
    least_coherence,
    magnitudes,
    run,
    times_transposed,
)
from mvbench.numerics.device import Tensor, beside, eye, namespace, row_major, to_device, to_numpy, zeros
from mvbench.numerics.precision import double, solve_definite, with_precision
from mvbench.numerics.proximal import max_abs, soft
from mvbench.numerics.spectral import spectral_embedding
from mvbench.numerics.trace import Trace
from mvbench.numerics.views import Views, cached

ROUNDS = 3
GROWTH, MU_LIMIT, MAX_ITER, TOL = 1.2, 1e8, 150, 2e-4
BLOCK = 128
"""Columns solved together, so that their arrays fit the CPU's cache."""


class Prepared(NamedTuple):
    """One view, in which equal features may be merged."""

    samples: Tensor
    """X^T (n, d), with each feature multiplied by its number of copies."""
    features: Tensor
    """X (d, n)."""
    copies: Tensor
    """(d,)."""
    inverse: Tensor
    """(I + X X^T)^-1 if there are fewer features than samples, or else (I + G)^-1."""
    lengths: Tensor | None
    """In the first case, each sample's length in the norm of that inverse."""
    groups: list[Tensor]
    mu_start: float


def distinct_features(X: Sparse) -> tuple[Sparse, Array]:
    """Return the different non-zero columns of X, and how often each occurs. Most words of a text occur once."""
    X = sparse.csr_array(X[:, np.unique(X.indices)])
    marks = X.T @ np.random.default_rng(0).standard_normal((X.shape[0], 2))
    _, first, copies = np.unique(marks, axis=0, return_index=True, return_counts=True)
    return X[:, first], copies.astype(float)


def prepare(view: Views, device: str, single: bool) -> Prepared:
    """Prepare a view. It stays sparse if it has more features than samples."""
    X, (n, d), lengths = view[0], view[0].shape, None
    if d >= n and sparse.issparse(X):
        X, copies = distinct_features(X)
        # Held by features, both products pass over the large arrays in order.
        samples, features = (X @ sparse.diags_array(copies)).tocsc(), X.T.tocsr()
    else:
        samples, copies = dense(X), np.ones(d)
        features = samples.T
    gram = to_device(dense(features @ samples if d < n else samples @ features), device)
    identity = eye(len(gram), gram)
    inverse = with_precision(solve_definite(gram + identity, identity), single)
    samples, features, copies = (
        to_device(with_precision(part, single), device) for part in (samples, features, copies)
    )
    if d < n:
        lengths = abs(namespace(gram).einsum("ij,ij->i", samples @ inverse, samples)) ** 0.5
    groups = column_groups(view, device, BLOCK)
    return Prepared(samples, features, copies, inverse, lengths, groups, 1 / least_coherence(view))


class _Columns(Block):
    """The ADMM of one view. The block's Z is mu Z, so that the thresholds stay fixed.

    A subclass holds C and Y, the multiplier of C = Z, in its own way.
    """

    def __init__(self, view: Prepared, columns: Tensor, Omega: Tensor) -> None:
        super().__init__(columns, Omega)
        self.view, self.schedule = view, penalties(view.mu_start, GROWTH, MU_LIMIT, MAX_ITER)
        self.mu, self.own = view.mu_start, self.own_samples()
        self.fitted = self.mu * self.own  # mu X C. It stands for mu (X - E), which starts at mu X
        # The multiplier of X = X C + E, from which E follows, and its last change.
        self.Q, self.dQ = (zeros(self.own.shape, Omega) for _ in range(2))

    def step(self, tol: float | None) -> tuple[float, bool]:
        mu, _ = next(self.schedule)
        growth, self.mu = mu / self.mu, mu
        target = self.dQ  # on a wide view these arrays are most of the work, so they are reused
        target += self.fitted
        target *= growth
        target += self.Q
        # Z = off(soft(C + Y / mu, Omega / mu))
        # C = (I + G)^-1 (X^T (X - E + Q / mu) + Z - Y / mu),   Y += mu (C - Z)
        self.fitted = self.update_Z_and_C(target, growth)
        # E = soft(X - X C + Q / mu, 1 / mu),   Q += mu (X - X C - E), which together clip Q
        Q = mu * self.own
        Q -= self.fitted
        error = float(self.view.copies @ self.xp.einsum("ij,ij->i", Q, Q)) / mu**2
        Q += self.Q
        self.xp.clip(Q, -1.0, 1.0, out=Q)
        self.Q, self.dQ = Q, self.xp.subtract(Q, self.Q, out=self.Q)
        # Each constraint's residual is the change of its multiplier, over mu.
        done = tol is not None and max_abs(self.dQ) < mu * tol and max_abs(self.change_of_Y()) < mu * tol
        return error, done

    def own_samples(self) -> Tensor:
        """Return these columns of X."""
        raise NotImplementedError

    def update_Z_and_C(self, target: Tensor, growth: float) -> Tensor:
        """Return mu X C, given mu (X - E) + Q, which may be overwritten."""
        raise NotImplementedError

    def change_of_Y(self) -> Tensor:
        raise NotImplementedError


class _NarrowColumns(_Columns):
    """With fewer features than samples, Y = X^T p for some p (d, b), and neither it nor C is formed."""

    def __init__(self, view: Prepared, columns: Tensor, Omega: Tensor) -> None:
        super().__init__(view, columns, Omega)
        self.screen = Screen(view.samples, Omega, view.lengths)
        self.p = self.dp = self.u = zeros(self.own.shape, Omega)
        self.t = self.dt = self.v = self.p  # (I + X X^T) times each of those

    def own_samples(self) -> Tensor:
        return row_major(self.view.samples[self.columns].T)

    def update_Z_and_C(self, target: Tensor, growth: float) -> Tensor:
        u, v = self.p + growth * self.dp, self.t + growth * self.dt
        moves = abs(self.xp.einsum("ij,ij->j", u - self.u, v - self.v)) ** 0.5
        self.Z, self.u, self.v = self.screen.threshold(self.Z, u, moves, growth), u, v
        b = times_transposed(self.view.samples, self.Z)  # to be mu X (Z - Y / mu)
        b -= self.t
        b += self.p
        t = target - b
        p = self.view.inverse @ t
        self.p, self.dp, self.t, self.dt = p, p - self.p, t, t - self.t
        target -= p
        return target

    def change_of_Y(self) -> Tensor:
        return self.view.samples @ self.dp


class _WideColumns(_Columns):
    """With more features than samples, mu C and Y are the smallest arrays."""

    def __init__(self, view: Prepared, columns: Tensor, Omega: Tensor) -> None:
        super().__init__(view, columns, Omega)
        self.C = self.Y = self.dY = zeros(Omega.shape, Omega)

    def own_samples(self) -> Tensor:
        identity = zeros(self.Omega.shape, self.Omega)
        identity[self.diagonal] = 1
        return self.view.features @ identity

    def update_Z_and_C(self, target: Tensor, growth: float) -> Tensor:
        Z = soft(growth * self.C + self.Y, self.Omega)
        self.C = self.view.inverse @ (self.view.samples @ target + Z - self.Y)
        self.Z, self.dY = Rows(EVERY, Z), self.C - Z
        self.Y = self.Y + self.dY
        return self.view.features @ self.C

    def change_of_Y(self) -> Tensor:
        return self.dY


def represent(view: Prepared, Omega: Tensor) -> tuple[Tensor, Trace]:
    """Minimise ||X - X Z||_1 + ||Omega^T * Z||_1 with diag(Z) = 0. Return |Z|^T and the history."""
    kind = _WideColumns if view.lengths is None else _NarrowColumns
    blocks = [kind(view, columns, row_major(Omega[columns].T)) for columns in view.groups]
    trace = run(blocks, max_iter=MAX_ITER, tol=TOL)
    Z = magnitudes(blocks)
    Z /= blocks[0].mu
    return Z, trace


@cached
def first_representation(view: Views, device: str, single: bool) -> tuple[Tensor, Trace]:
    """Represent the first view in the first round, where every weight is 1 whatever the parameters."""
    first = prepare(view, device, single)
    return represent(first, zeros((view.n_samples, view.n_samples), first.inverse) + 1)


def solve(
    views: list[Prepared],
    first: tuple[Tensor, Trace],
    embed: Callable[[Tensor], Tensor],
    *,
    alpha: float,
    beta: float,
    eta: float,
) -> tuple[Tensor, Trace]:
    """Return the affinity and the history of all the inner iterations.

    ``first`` is the result of `first_representation`, and ``embed`` maps an affinity to F.
    """
    n = views[0].samples.shape[0]
    total = zeros((n, n), views[0].inverse)  # sum_v |Z_v|^T
    Z: list[Tensor] = [0.0] * len(views)
    trace = Trace("reconstruction error", converged=True)
    for t in range(ROUNDS):
        # Omega_v = l1 + l3 Theta + l2 sum_{w != v} |Z_w|, where Theta = 1 - F F^T for rows of length 1
        shared: Tensor = eta**-t
        if t > 0:
            F = embed((total + total.T) / 2)
            shared = shared + beta * eta**t * (1 - F @ F.T)
        for v, view in enumerate(views):
            total -= Z[v]
            Z[v], inner = first if t == v == 0 else represent(view, shared + alpha * total)
            total += Z[v]
            trace.history += inner.history
            trace.converged &= inner.converged
        total = sum(Z)  # summed again, as subtraction leaves rounding errors where zeros belong
    return (total + total.T) / 2, trace


@dataclass(repr=False, eq=False, kw_only=True)
class ECMSC(SubspaceClusterer):
    """Sparse representations that differ between the views but agree on one clustering (a reconstruction).

    It collapses on sparse text, where paying the l1 error is cheaper than any reconstruction.

    Parameters
    ----------
    alpha : float
        The price of a coefficient that another view uses too.
    beta : float
        The price of a coefficient between samples that the current embedding sets apart.
    eta : float
        Each round divides the price of all coefficients by this, and multiplies beta by it.

    References
    ----------
    Wang, Guo, Lei, Zhang and Li, "Exclusivity-consistency regularized multi-view subspace clustering", CVPR
    2017.
    """

    info = Info(
        label="ECMSC",
        source="Wang et al., CVPR 2017",
        seeded=False,
        grid={name: tuple(step / 10 for step in range(1, 11)) for name in ("alpha", "beta")},
        dense_arrays=8,
        dense_arrays_per_view=1,
        reconstruction=True,
    )

    alpha: NonNegative = 0.3
    beta: NonNegative = 0.5
    eta: Positive = 1.2

    def _dense_arrays(self, n_samples: int, dims: Sequence[int]) -> float:
        # The l1 error takes four numbers for each entry of a view, even of a sparse one.
        per_feature = 2 if self.scaling == "unit" else 4  # single precision takes half the room
        arrays = (per_feature * max(dims) + 14 * min(max(dims), n_samples)) / n_samples
        return super()._dense_arrays(n_samples, dims) + arrays

    def _solve(self, views: Views) -> Solution:
        single = self._is_single(views)
        W, trace = solve(
            [prepare(view, self.device, single) for view in views.each()],
            first_representation(views.single(0), self.device, single),
            lambda W: beside(spectral_embedding(to_numpy(double(W)), self.n_clusters), W),
            alpha=self.alpha,
            beta=self.beta,
            eta=self.eta,
        )
        return self._cluster(W, trace)
