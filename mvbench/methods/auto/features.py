"""Scalings chosen by the kind of numbers in a view, and the space that joins all views."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from sklearn.utils.extmath import randomized_svd

from mvbench.arrays import Array, Matrix, dense
from mvbench.numerics.constants import TINY
from mvbench.numerics.eigen import top_eigenpairs
from mvbench.numerics.line import Line
from mvbench.numerics.scaling import Scaler, total_variance, unit_rows
from mvbench.numerics.units import EXTREME, Extent, divide_columns, extreme_exponents
from mvbench.numerics.views import join

WIDE = 20
"""From this many features on, samples are compared by direction, and their lengths are dropped."""
COUNT_SCALINGS = ("tf-idf", "Pearson residuals")
"""How the names of the scalings for counts begin."""

_MOST_VARIANCE = 25
"""The cap on a Pareto-scaled feature's variance, as a multiple of the median, so that no feature dominates."""
_COUNT_FEATURES, _INTENSITY_FEATURES = 100, 1000
"""The fewest features for which whole numbers, or any non-negative ones, may be counts as in omics."""
_DEPTH_SAMPLE, _DEPTH_VARIATION, _DEPTH_EXPLAINED = 1000, 0.15, 0.6
"""On so many samples, totals matter if they vary by this share and three components explain this much of them."""
_RESIDUAL_CELLS, _RESIDUAL_FEATURES = 20_000_000, 500
"""Pearson residuals are dense, so they are kept to so many cells, but to no fewer features."""
_LARGEST_RESIDUAL = 4
"""Residuals are clipped here, so that one rare count does not decide a sample's neighbours."""
_MOST_COMPONENTS = 200
_EXACT_UP_TO = 2000
"""Principal components are exact where there are at most this many samples, or features."""
_NOISE_COMPONENTS, _NOISE_GAIN = 20, 0.1
"""So many components below the noise edge are kept, at this share of their variance."""


def rescale(X: Matrix) -> tuple[Matrix, str]:
    """Return a view without its constant features and scaled to suit its numbers, and that scaling's name."""
    extent = Extent.of(X)
    if extent.varies.sum() >= WIDE and (line := Line.through(X, extent)):
        X = X[:, [line.feature]]  # the others repeat it, and unit length would erase them all
    elif not extent.varies.all():
        X = X[:, np.flatnonzero(extent.varies)]
    if X.shape[1] < WIDE:
        return Scaler.fit("zscore", X).apply(X), "z-scores"
    X = _in_ordinary_units(X, extent.magnitudes[extent.varies])
    Z, name = (_tf_idf(X), "tf-idf") if sparse.issparse(X) else (_pareto(X), "Pareto")
    Z = unit_rows(Z)
    if _counts_led_by_depth(X, Z):
        Z, name = unit_rows(_pearson_residuals(X)), "Pearson residuals"
    return Z, f"{name}, unit length"


def _in_ordinary_units(X: Matrix, magnitudes: Array) -> Matrix:
    """Bring features of extreme magnitude to the median one, and that to about 1 if it is extreme itself."""
    median = np.sort(magnitudes)[len(magnitudes) // 2]
    excess = np.frexp(magnitudes)[1] - np.frexp(median)[1]
    return divide_columns(X, extreme_exponents(median) + excess * (np.abs(excess) > np.log2(EXTREME)))


def _tf_idf(X: Matrix) -> Matrix:
    idf = 1 + np.log((1 + X.shape[0]) / (1 + np.bincount(X.indices, minlength=X.shape[1])))
    weighted = np.sign(X.data) * np.sqrt(np.abs(X.data)) * idf[X.indices]
    return sparse.csr_array((weighted, X.indices, X.indptr), X.shape)


def _pareto(X: Array) -> Array:
    """Pareto scaling: centre each feature and divide it by the root of its standard deviation.

    Non-negative values are first replaced by their roots. The resulting variance is capped at `_MOST_VARIANCE`.
    """
    if X.min() >= 0:
        X = np.sqrt(X)
    spread = X.std(axis=0) + TINY
    return (X - X.mean(axis=0)) / spread * np.sqrt(np.minimum(spread / np.median(spread), _MOST_VARIANCE))


def _counts_led_by_depth(X: Matrix, scaled: Matrix) -> bool:
    """Tell whether these are counts whose totals differ so much that the leading components follow them."""
    values = X.data if sparse.issparse(X) else X
    least_features = _COUNT_FEATURES if (values == np.rint(values)).all() else _INTENSITY_FEATURES
    if X.shape[1] < least_features or values.min() < 0:
        return False
    totals = X.sum(axis=1)[:_DEPTH_SAMPLE]
    if totals.std() <= _DEPTH_VARIATION * totals.mean():
        return False
    depth = np.log1p(totals) - np.log1p(totals).mean()
    leading = unit_rows(principal_components(scaled[:_DEPTH_SAMPLE], 3).T)
    return bool(np.sum((leading @ depth) ** 2) > _DEPTH_EXPLAINED * depth @ depth)


def _pearson_residuals(X: Matrix) -> Array:
    """Return (count - expected) / its negative-binomial deviation, for as many abundant features as fit."""
    kept = max(_RESIDUAL_FEATURES, _RESIDUAL_CELLS // X.shape[0])
    X = dense(X[:, np.argsort(-X.sum(axis=0), kind="stable")[:kept]])
    expected = np.outer(X.sum(axis=1), X.sum(axis=0) / X.sum())
    residuals = X - expected
    dispersion = np.maximum((residuals**2 - expected).sum(axis=0) / (expected**2).sum(axis=0), 0)
    # Each dispersion is shrunk towards a common one, as a feature's own includes the variance between clusters.
    usual = np.minimum(dispersion, np.quantile(dispersion, 0.9))
    dispersion = 0.2 * dispersion + 0.8 * np.average(usual, weights=np.minimum(expected.mean(axis=0), 5))
    residuals /= np.sqrt(expected + dispersion * expected**2 + TINY)
    return residuals.clip(-_LARGEST_RESIDUAL, _LARGEST_RESIDUAL, out=residuals)


def principal_components(X: Matrix, count: int) -> Array:
    """Return the samples' scores on at most ``count`` principal components, largest first."""
    n, d = X.shape
    if min(n, d) > _EXACT_UP_TO:
        U, s, _ = randomized_svd(X, count + 1, n_iter=3, random_state=0)  # one more, for the mean
        return principal_components(U * s, count)
    mean = X.mean(axis=0)
    if d <= n:
        axes = top_eigenpairs(dense(X.T @ X) - n * np.outer(mean, mean), count)[1]
        return X @ axes - mean @ axes
    along = X @ mean
    values, vectors = top_eigenpairs(dense(X @ X.T) - along - along[:, None] + mean @ mean, count)
    return vectors * np.sqrt(np.maximum(values, 0))


def joint_coordinates(scaled: Sequence[Matrix], weights: Array) -> Array:
    """Return the weighted views side by side, with less weight on the principal components of noise.

    The variances of noise components end at the edge of the Marchenko-Pastur law. That edge depends on the noise
    level, which is the variance outside the components above the edge, so the two are estimated in turn.
    """
    J = join([Z * np.sqrt(weight / (total_variance(Z) or 1)) for Z, weight in zip(scaled, weights)])
    n, d = J.shape
    if d < WIDE:
        return dense(J)
    scores = principal_components(J, _MOST_COMPONENTS)
    variances = np.maximum(scores.var(axis=0), 1e-100)
    total, rank, signal = total_variance(J), min(n - 1, d), variances[:0]
    for _ in range(3):
        level = max(total - signal.sum(), 0) / (rank - len(signal))
        edge = level * (1 + np.sqrt(rank / max(n - 1, d))) ** 2
        signal = variances[variances > edge][: rank // 2]
    gains = np.maximum(1 - (1 - _NOISE_GAIN) * edge / variances, _NOISE_GAIN)
    kept = len(signal) + _NOISE_COMPONENTS
    return unit_rows(scores[:, :kept] * np.sqrt(gains[:kept]))
