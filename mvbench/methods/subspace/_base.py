"""What the self-representation methods share: a device, a growing penalty, and the way from Z to clusters."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated

from pydantic import AfterValidator

from mvbench.methods.base import Clusterer, Solution
from mvbench.numerics.device import Tensor, check_device, check_name, to_numpy
from mvbench.numerics.moderate import require_moderate_units
from mvbench.numerics.precision import double
from mvbench.numerics.spectral import spectral_embedding
from mvbench.numerics.trace import Trace
from mvbench.numerics.views import Views

EXACT_BELOW = 300
"""With fewer samples a solve is exact up to rounding error. With more, its affinity may be 1e-4 from that."""


def penalties(start: float, growth: float, limit: float, max_iter: int) -> Iterator[tuple[float, float]]:
    """Yield each iteration's penalty mu, and the previous penalty over mu.

    The solvers hold their multipliers divided by mu, so that factor carries them into the next iteration.
    """
    previous = mu = start
    for _ in range(max_iter):
        yield mu, previous / mu
        previous, mu = mu, min(growth * mu, limit)


def absolute_symmetric(A: Tensor) -> Tensor:
    """Return |A| + |A|^T."""
    A = abs(A)
    return A + A.T


@dataclass(repr=False, eq=False, kw_only=True)
class SubspaceClusterer(Clusterer):
    """Base of the methods that write each sample as a combination of the others.

    Parameters
    ----------
    device : str
        Where the solver runs: "cpu", or with the extra mvbench[gpu] "cuda", "cuda:N" or "torch-cpu".

    Attributes
    ----------
    affinity_ : ndarray of shape (n_samples, n_samples)
    """

    device: Annotated[str, AfterValidator(check_name)] = "cpu"

    def _prepare(self, views: Views) -> Views:
        check_device(self.device)
        views = super()._prepare(views)
        # On a line, any samples represent any other. Unit length has already bent such views.
        return views if self.scaling == "unit" else views.with_lines_bent()

    def _unscaled(self, views: Views) -> Views:
        return require_moderate_units(views, self.info.label, together=self._joins_views())

    def _is_large(self, views: Views) -> bool:
        """Tell whether inexact steps pay."""
        return max(views.n_samples, self.stands_for) >= EXACT_BELOW

    def _is_single(self, views: Views) -> bool:
        """Tell whether single precision pays. Its range suits the solvers' constants only at unit length."""
        return self._is_large(views) and self.scaling == "unit"

    def _cluster(self, W: Tensor, trace: Trace, n_init: int = 20) -> Solution:
        """Keep the affinity W, and return its normalised-cut embedding."""
        self.affinity_ = to_numpy(double(W))
        return Solution(
            embedding=spectral_embedding(self.affinity_, self.n_clusters), n_init=n_init, trace=trace
        )
