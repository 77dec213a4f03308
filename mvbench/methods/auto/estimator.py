"""Auto: multi-view clustering with nothing to tune. It has no objective; it is a consensus of partitions.

1. Scale each view to suit its numbers (`features`), and drop those that agree with no other (`weights`).
2. Find neighbours in each view and in the denoised joint space, and fuse them into three graphs (`affinity`).
3. Unless it is given, read the number of clusters from the first graph (`number`).
4. Partition the diffusion map of each graph four times (`diffusion`), and take the consensus (`consensus`).

With m views, it costs m + 1 neighbour searches and three sparse eigenproblems. No n x n array is formed beyond
n = 3000. The recipe was developed with the labels of seven benchmark sets in view; docs/methods/auto.md names them.
"""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from mvbench.arrays import Array
from mvbench.errors import InputError
from mvbench.methods.auto.affinity import Neighborhoods, WeightedViews
from mvbench.methods.auto.consensus import confidence, consensus, ensemble
from mvbench.methods.auto.diffusion import LARGE, REMAINDER, Diffusion
from mvbench.methods.auto.features import rescale
from mvbench.methods.auto.number import Evidence, weigh_numbers
from mvbench.methods.auto.order import content_order
from mvbench.methods.auto.weights import view_agreement, view_weights
from mvbench.methods.base import Clusterer, ClusteringWarning, Count, Info, Solution
from mvbench.numerics.scaling import Scaling
from mvbench.numerics.views import Views, cached


@dataclass(frozen=True)
class Survey:
    """What `Auto` learns of the views before it clusters them."""

    order: Array
    """The input row of each row of `data`."""
    data: WeightedViews
    """The views that have weight."""
    scalings: tuple[str, ...]
    """The name of the scaling chosen for each view."""
    agreement: Array
    """(n_views, n_views): see `view_agreement`."""
    weights: Array
    """(n_views,), summing to 1."""


@cached
def survey(views: Views) -> Survey:
    """Put the samples in the order of their content, then scale and weigh the views."""
    order = content_order(views)
    present = np.ones((len(order), len(views)), dtype=bool) if views.present is None else views.present[order]
    scaled, scalings = zip(*(rescale(X[order[has]]) for X, has in zip(views, present.T)))
    if not any(Z.shape[1] for Z in scaled):
        raise InputError("all samples are the same in every view, so there is nothing to cluster")
    agreement = view_agreement(scaled, present)
    weights = view_weights(scaled, present, agreement)
    used = np.flatnonzero(weights)
    return Survey(
        order,
        WeightedViews([scaled[v] for v in used], present[:, used], weights[used]),
        scalings,
        agreement,
        weights,
    )


@dataclass(repr=False, eq=False, kw_only=True)
class Auto(Clusterer):
    """A consensus of spectral partitions of fused neighbour graphs, with nothing to tune.

    Samples may lack whole views, given as rows of NaN. The result depends neither on the order of the rows nor
    on ``random_state``.

    Parameters
    ----------
    n_clusters : int or "auto"
        With "auto", the number is estimated. Data that cannot be told from noise then give one cluster, and a
        warning.
    scaling : {"none", "unit", "zscore", "minmax"}
        Applied before the scaling that the method chooses for each view.

    Attributes
    ----------
    n_clusters_ : int
    labels_ : ndarray of shape (n_samples,)
        Cluster 0 is the largest.
    confidence_ : ndarray of shape (n_samples,)
        From 0 to 1. It ranks the samples; it is not a probability.
    evidence_ : Evidence or None
        The scores of the candidate numbers, if the number was estimated.
    view_weights_ : ndarray of shape (n_views,)
    view_agreement_ : ndarray of shape (n_views, n_views)
        0 for unrelated views, and 1 for views with the same neighbours.
    view_scalings_ : tuple of str
    affinity_ : sparse array of shape (n_samples, n_samples)
    embedding_ : ndarray of shape (n_samples, n_components)
        The diffusion map of ``affinity_``.

    References
    ----------
    The method belongs to this package; its page in the manual gives the recipe and its scores.

    Examples
    --------
    >>> import numpy as np
    >>> rng, truth = np.random.default_rng(0), np.arange(90) % 3
    >>> views = [rng.normal(size=(3, d))[truth] + 0.2 * rng.normal(size=(90, d)) for d in (8, 12)]
    >>> model = Auto().fit(views)
    >>> model.n_clusters_, model.view_weights_.tolist()
    (3, [0.5, 0.5])
    """

    info = Info(
        label="Auto",
        source="this package",
        seeded=False,
        incomplete=True,
        default_used_labels=True,
        note="Auto was developed on MSRC-v1, 3sources, BBCSport, Movies617, 100leaves, UCI-digit and HW.",
    )

    n_clusters: Count | Literal["auto"] = "auto"  # type: ignore[assignment]
    scaling: Scaling = "none"

    def check_shape(self, n_samples: int, dims: Sequence[int]) -> None:
        if self.n_clusters != "auto":
            super().check_shape(n_samples, dims)

    def _clusters(self) -> int:
        return self.n_clusters_

    def _values_per_sample(self, n_views: int, n_features: int) -> float:
        return 200 * (n_views + 1) + 1.6 * n_features

    def _solve(self, views: Views) -> Solution:
        found = survey(views)
        self.view_scalings_, self.view_agreement_ = found.scalings, found.agreement.copy()
        self.view_weights_ = found.weights.copy()
        self.evidence_: Evidence | None = None
        if self.n_clusters == "auto":
            self.evidence_ = weigh_numbers(found.data)
            c = self.evidence_.ranking[0] if self.evidence_.stable else 1
            if c == 1:
                message = (
                    "Auto found no stable structure, so there is one cluster; give a number to force a split"
                )
                warnings.warn(message, ClusteringWarning, stacklevel=4)
        else:
            c = self.n_clusters
        self.n_clusters_: int = c

        near = Neighborhoods(found.data)
        graphs = near.graphs(min(near.k, 2 * views.n_samples // c))
        count = min(3 * c + 4, 2 * c + 16) if views.n_samples <= LARGE else 2 * c + 2
        diffusions = [Diffusion.of(W, count) for W in graphs]
        labels, together = consensus(ensemble(graphs, diffusions, c), c)
        back = np.argsort(found.order)
        self.confidence_ = confidence(graphs[0], labels, together)[back]
        self.affinity_ = graphs[0][back][:, back]
        return Solution(labels=labels[back], embedding=diffusions[0].map(c, REMAINDER)[back])
