"""Scalings chosen by the kind of numbers in a view, and the space in which all views are seen at once."""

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
"""From this many features on, a sample's direction says more than its length."""
COUNT_SCALINGS = ("tf-idf", "Pearson residuals")
"""How the names of the scalings for counts begin."""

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
    """Shrink each feature's spread to its square root, and cap it: large features lead, but never rule."""
    if X.min() >= 0:
        X = np.sqrt(X)
    spread = X.std(axis=0) + TINY
    return (X - X.mean(axis=0)) / spread * np.sqrt(np.minimum(spread / np.median(spread), 25))


def _counts_led_by_depth(X: Matrix, scaled: Matrix) -> bool:
    """Tell whether these are counts whose totals differ so much that the leading components follow them."""
    values = X.data if sparse.issparse(X) else X
    least_features = 100 if (values == np.rint(values)).all() else 1000  # intensities, or estimated counts
    if X.shape[1] < least_features or values.min() < 0:
        return False
    totals = X.sum(axis=1)[:1000]
    if totals.std() <= 0.15 * totals.mean():
        return False
    depth = np.log1p(totals) - np.log1p(totals).mean()
    leading = unit_rows(principal_components(scaled[:1000], 3).T)
    return bool(np.sum((leading @ depth) ** 2) > 0.6 * depth @ depth)


def _pearson_residuals(X: Matrix) -> Array:
    """Return (count - expected) / its negative-binomial deviation, for as many abundant features as fit."""
    X = dense(X[:, np.argsort(-X.sum(axis=0), kind="stable")[: max(500, 20_000_000 // X.shape[0])]])
    expected = np.outer(X.sum(axis=1), X.sum(axis=0) / X.sum())
    residuals = X - expected
    dispersion = np.maximum((residuals**2 - expected).sum(axis=0) / (expected**2).sum(axis=0), 0)
    # Mostly one dispersion for all: a feature's own would also divide away what sets the clusters apart.
    usual = np.minimum(dispersion, np.quantile(dispersion, 0.9))
    dispersion = 0.2 * dispersion + 0.8 * np.average(usual, weights=np.minimum(expected.mean(axis=0), 5))
    residuals /= np.sqrt(expected + dispersion * expected**2 + TINY)
    return residuals.clip(-4, 4, out=residuals)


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
    """Return the weighted views side by side, with the principal components that look like noise turned down.

    Noise alone reaches the edge of the Marchenko-Pastur law. Its level is what the components beyond the edge
    leave of the variance, so the two are estimated in turn.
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
