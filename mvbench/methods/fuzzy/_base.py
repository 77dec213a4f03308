"""What the five c-means estimators share: the FCM start, the results, and the treatment of new samples."""

import copy
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any

import numpy as np
from pydantic import Field
from sklearn.utils.validation import check_is_fitted

from mvbench.arrays import Array
from mvbench.errors import InputError
from mvbench.methods.base import (
    ClusteringWarning,
    Count,
    NonNegative,
    Positive,
    SingleViewClusterer,
    Solution,
    as_views,
)
from mvbench.methods.fuzzy._points import Points, distances, prepared, shift
from mvbench.methods.fuzzy._solver import (
    Init,
    Objective,
    bandwidths,
    fuzzy_c_means,
    minimize,
    start,
)
from mvbench.numerics.scaling import Scaling
from mvbench.numerics.trace import Trace
from mvbench.numerics.views import Views, cached

COINCIDENT = 0.1
"""Centres closer than this multiple of sqrt(S) are reported."""
WIDTH_RANGE = 1e6
"""A kernel's width must be within this factor of sqrt(S). Beyond it, K is 0 or 1 up to rounding error."""
FARTHEST = 1e15
"""From this multiple of sqrt(S) on, double precision cannot tell a sample's distances to the centres apart."""


class CoincidentCentersWarning(ClusteringWarning):
    """Two centres have merged, so the labels between them rest on a tiny offset."""

    flag = "coincident centres"


@cached
def _fcm(
    views: Views,
    scaling: Scaling,
    view: int | None,
    c: int,
    m: float,
    init: Init,
    seed: int,
    max_iter: int,
    tol: float,
) -> tuple[Array, Trace]:
    _, points = prepared(views, scaling, view)
    return fuzzy_c_means(points, start(points, c, m, init, seed), m, max_iter=max_iter, tol=tol)


@dataclass(repr=False, eq=False, kw_only=True)
class CMeans(SingleViewClusterer):
    """Base of the c-means methods. Each runs FCM, and from its centres minimises the `_objective`.

    Parameters
    ----------
    m : float
        The fuzzifier, above 1. Near 1 the memberships are crisp.
    init : {"k-means++", "random"}
        How FCM starts. Random memberships, as in the KMPCM paper, put every centre near the mean, and in
        many dimensions they can stay there.
    max_iter : int
        The limit on iterations, for FCM and again for a method that starts from it.
    tol : float
        Stop when no membership changes by more.

    Attributes
    ----------
    membership_ : ndarray of shape (n_samples, n_clusters)
        From 0 to 1.
    cluster_centers_ : ndarray of shape (n_clusters, n_features)
        In the features' own units, except that the scaling "unit" drops the samples' lengths.
    labels_ : ndarray of shape (n_samples,)
        The nearest centre.
    scale_ : float
        S, the median squared distance of the scaled samples to their coordinate-wise median. Unscaled values
        beyond 1e50 or below 1e-50 are first divided by a power of two, and S and J are in that unit.
    """

    scaling: Scaling = "zscore"
    m: Annotated[Positive, Field(gt=1)] = 2.0
    init: Init = "k-means++"
    max_iter: Count = 1000
    tol: NonNegative = 1e-5

    def check_shape(self, n_samples: int, dims: Sequence[int]) -> None:
        super().check_shape(n_samples, dims)
        if self.n_clusters < 2:
            raise InputError(f"{self.info.label} needs at least 2 clusters, not {self.n_clusters}")

    def predict(self, views: Any) -> Array:
        """Return the nearest centre of each new sample, under the scaling that was fitted.

        Parameters
        ----------
        views : list of array-like of shape (n_samples, n_features_v), or one of them
            The features that were fitted, in the same units.

        Returns
        -------
        ndarray of shape (n_samples,)
        """
        return self._distances(views).argmin(axis=0)

    def predict_membership(self, views: Any) -> Array:
        """Return the memberships of new samples. Nothing is estimated again.

        Parameters
        ----------
        views : list of array-like of shape (n_samples, n_features_v), or one of them
            The features that were fitted, in the same units.

        Returns
        -------
        ndarray of shape (n_samples, n_clusters)
        """
        return self._membership(self._distances(views))

    def _objective(self, points: Points, V: Array) -> Objective:
        """Return the constants of J, given FCM's centres."""
        raise NotImplementedError

    def _minimize(self, points: Points, V: Array, objective: Objective) -> tuple[Array, Trace]:
        """Return the centres that are reached from FCM's, and the history."""
        return minimize(points, V, objective, max_iter=self.max_iter, tol=self.tol)

    def _possibilistic(self, points: Points, V: Array, objective: Objective) -> Objective:
        self.eta_ = bandwidths(points, V, objective)
        return replace(objective, eta=self.eta_)

    def _values_per_sample(self, n_views: int, n_features: int) -> float:
        return 2 * n_features + 6 * self.n_clusters

    def _prepare(self, views: Views) -> Views:
        return views  # `prepared` scales and joins them, without filling in sparse ones

    def _solve(self, views: Views) -> Solution:
        self._space, points = prepared(views, self.scaling, self.view)
        seed = (
            int(np.random.default_rng().integers(2**32)) if self.random_state is None else self.random_state
        )
        settings = self.n_clusters, self.m, self.init, seed, self.max_iter, self.tol
        V, trace = copy.deepcopy(_fcm(views, self.scaling, self.view, *settings))
        objective = self._objective(points, V)
        if objective.sigma is not None or objective.eta is not None:
            V, trace = self._minimize(points, V, objective)

        self._fitted, self._centers, self._origin, self.scale_ = objective, V, points.origin, points.scale
        D = distances(V, points.X)
        self.membership_ = self._membership(D)
        self.cluster_centers_ = self._space.undo(V + points.origin)
        self._report_coincident_centers()
        return Solution(labels=D.argmin(axis=0), trace=trace)

    def _distances(self, data: Any) -> Array:
        check_is_fitted(self)
        views = as_views(data)
        if views.present is not None:
            raise InputError("some new samples lack a whole view (rows of NaN); drop or impute them")
        with np.errstate(over="ignore", invalid="ignore"):
            D = distances(self._centers, shift(self._space.apply(views), self._origin))
        if (far := ~(FARTHEST**2 * self.scale_ > D).all(axis=0)).any():
            raise InputError(
                f"new sample {far.argmax()} (counted from 0) is so far from all centres that none is nearest; "
                "give it in the units of the samples that were fitted"
            )
        return D

    def _membership(self, D: Array) -> Array:
        return self._fitted.membership(self._fitted.dissimilarity(D)).T

    def _report_coincident_centers(self) -> None:
        close = distances(self._centers, self._centers) < COINCIDENT**2 * self.scale_
        if merged := int((close.sum(axis=1) > 1).sum()):
            message = (
                f"coincident centres: {merged} of the {self.n_clusters} that {self.info.label} found "
                "lie almost on another, so the labels between them are unreliable"
            )
            warnings.warn(message, CoincidentCentersWarning, stacklevel=5)


@dataclass(repr=False, eq=False, kw_only=True)
class KernelCMeans(CMeans):
    """Base of the c-means methods that measure with the kernel K(a, b) = exp(-|a - b|^2 / (2 sigma^2)).

    Parameters
    ----------
    width : float
        sigma^2 as a multiple of S, the median squared distance of the samples to their median.
    sigma : float or None
        The kernel's width in the scaled features' units. If given, it replaces ``width``.

    Attributes
    ----------
    sigma_ : float
        The width that was used.
    """

    width: Positive = 0.25
    sigma: Positive | None = None

    def _kernel(self, points: Points) -> Objective:
        unit = 2.0 ** int(self._space.exponent)
        sigma = self.sigma / unit if self.sigma else float(np.sqrt(self.width * points.scale))
        self.sigma_ = sigma * unit
        if not 1 / WIDTH_RANGE <= sigma / points.scale**0.5 <= WIDTH_RANGE:
            raise InputError(
                f"{self.info.label}: sigma={self.sigma_:.3g} is far too small or large: the samples lie "
                f"about {points.scale**0.5 * unit:.3g} from their median; drop sigma and use a width near 1"
            )
        return Objective(self.m, sigma)
