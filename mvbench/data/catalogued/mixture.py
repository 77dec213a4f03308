"""A generated multi-view set of any size, for timing methods against the number of samples.

Ten classes of unequal size are seen through three views of 100 features. No view tells all the classes apart: each
gives three pairs of them the same mean. Within a view a class is a stretched Gaussian in a few hidden dimensions,
which a random layer of tanh units bends into the features. The views differ in noise.
"""

import numpy as np

from mvbench.arrays import Array, row_blocks
from mvbench.data.dataset import Dataset
from mvbench.data.matrices import ensure_room
from mvbench.errors import InputError

N_CLASSES, N_FEATURES, N_HIDDEN = 10, 100, 8
SHARES = np.linspace(3, 1, N_CLASSES) / (2 * N_CLASSES)
"""The largest class is three times the smallest."""
FEWEST = 20
"""The smallest class has one sample in so many."""
NOISE = (0.3, 0.6, 1.2)
"""The standard deviation of the noise on each feature of each view. The signal lies between -1 and 1."""
MERGED = (((0, 1), (2, 3), (4, 5)), ((1, 6), (3, 7), (8, 9)), ((0, 9), (2, 6), (5, 8)))
"""The pairs of classes that have one mean, in each view."""
SPREAD = np.geomspace(2.8, 0.3, N_HIDDEN)
"""A class's standard deviations along its own axes. The means are standard normal."""


def mixture(n_samples: int, draw: int = 0) -> Dataset:
    """Return samples of one and the same distribution, whatever the size and the draw, in single precision."""
    if n_samples < FEWEST:
        raise InputError(f"mixture needs at least {FEWEST} samples, so that every class has one")
    ensure_room((4 * len(NOISE) * N_FEATURES + 24 * N_HIDDEN) * n_samples, f"mixture-{n_samples}")
    rng = np.random.default_rng([n_samples, draw])
    labels = rng.permutation(np.searchsorted(np.cumsum(SHARES), (np.arange(n_samples) + 0.5) / n_samples))
    return Dataset(
        name=f"mixture-{n_samples}",
        views=[_view(v, labels, rng) for v in range(len(NOISE))],
        labels=labels,
        class_names=tuple(str(k + 1) for k in range(N_CLASSES)),
        view_names=("clear", "noisy", "noisiest"),
        feature_names=(None,) * len(NOISE),
    )


def _view(v: int, labels: Array, rng: np.random.Generator) -> Array:
    fixed = np.random.default_rng(v)
    means = fixed.normal(size=(N_CLASSES, N_HIDDEN))
    for first, second in MERGED[v]:
        means[second] = means[first]
    axes = SPREAD[:, None] * np.linalg.qr(fixed.normal(size=(N_CLASSES, N_HIDDEN, N_HIDDEN)))[0]
    layer = fixed.normal(size=(N_HIDDEN, N_FEATURES)) / np.sqrt(N_HIDDEN)

    hidden = rng.normal(size=(len(labels), N_HIDDEN))
    for k in range(N_CLASSES):
        hidden[labels == k] = means[k] + hidden[labels == k] @ axes[k]
    X = rng.standard_normal((len(labels), N_FEATURES), dtype=np.float32)
    for rows in row_blocks(*X.shape):
        X[rows] = NOISE[v] * X[rows] + np.tanh(hidden[rows] @ layer)
    return X
