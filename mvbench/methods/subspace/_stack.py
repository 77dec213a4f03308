"""Small coordinates for the model X_v = X_v (Z + D_v) + E_v, which MR-AWMSC, ARMSC and CSMSC share.

Samples are columns. Each view X_v = U_v diag(s_v) Vt_v is replaced by U_v^T X_v, and the views are stacked into
one X (p, n). The columns of D_v stay in the row space of X_v, and those of Z in the row space of X, so

    D_v = Vt_v^T T_v   and   Z = basis^T Z~,

where the rows of `basis` (r, n) are X's right singular vectors. Column lengths and singular values do not change,
and the linear systems for T_v and Z~ become diagonal.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy as np

from mvbench.methods.subspace._base import absolute_symmetric
from mvbench.numerics.device import Tensor, namespace, to_numpy
from mvbench.numerics.precision import with_precision
from mvbench.numerics.svd import ThinSVD, thin_svd, view_svd
from mvbench.numerics.views import Views, cached


@dataclass(frozen=True)
class Stack:
    """The views U_v^T X_v, one above the other."""

    X: Tensor
    """(p, n)."""
    s: Tensor
    """(p, 1): the singular values of each view."""
    rows: list[slice]
    """The rows of each view."""
    basis: Tensor
    """(r, n)."""
    A: Tensor
    """(p, r): X basis^T, so that X Z = A Z~."""
    gram: Tensor
    """(r,): the diagonal of A^T A, which has no other entries."""

    def ridge(self, penalty: float) -> Tensor:
        """Return the factors (p, 1) that turn N into the T minimising ||N - X_v D_v||^2 + penalty ||D_v||^2."""
        return self.s / (self.s**2 + penalty)

    def shared(self, Z: Tensor) -> Tensor:
        """Return the n x n representation with coordinates Z."""
        return self.basis.T @ Z

    def affinity(self, Z: Tensor, T: Tensor, weights: Iterable[float]) -> Tensor:
        """Return P(Z) + sum_v weight_v P(D_v), where P(A) = (|A| + |A|^T) / 2."""
        total = abs(self.shared(Z / 2))
        for rows, weight in zip(self.rows, weights):
            total += abs(self.X[rows].T @ (float(weight) / 2 / self.s[rows] * T[rows]))
        return absolute_symmetric(total)


def working_arrays(n_samples: int, dims: Sequence[int]) -> float:
    """Return about how many n x n arrays a solver's iterates amount to: 12 with p rows, and 12 with r."""
    p = sum(min(d, n_samples) for d in dims)
    return 12 * (p + min(p, n_samples)) / n_samples


@cached
def _whole(views: Views, device: str) -> ThinSVD:
    svds = [view_svd(view, device) for view in views.each()]
    if len(svds) == 1:
        return svds[0]
    return thin_svd(np.concatenate([to_numpy(part.X) for part in svds]), device)


@cached
def stacked(views: Views, device: str, single: bool) -> Stack:
    """Return the views in these coordinates, in single or double precision."""
    svds, whole = [view_svd(view, device) for view in views.each()], _whole(views, device)
    xp = namespace(whole.s)
    X, s = xp.concat([part.X for part in svds]), xp.concat([part.s for part in svds])
    rows = [slice(*ends) for ends in pairwise(accumulate((len(part.s) for part in svds), initial=0))]
    # A's short columns keep their digits only if it is formed in double precision.
    parts = {"X": X, "s": s[:, None], "basis": whole.Vt, "A": X @ whole.Vt.T, "gram": whole.s**2}
    return Stack(rows=rows, **{name: with_precision(part, single) for name, part in parts.items()})
