"""t-SNE, for the figures of experiments and of clusterings."""

import numpy as np
from sklearn.manifold import TSNE

from mvbench.arrays import Array

_JITTER = 1e-3
"""As a share of the points' spread. Equal points, as in an indicator matrix, would be drawn as a single dot."""


def tsne(X: Array) -> Array:
    """Return two coordinates for each row of X, the same each time. It knows no labels."""
    X = np.pad(X.astype(float), ((0, 0), (0, max(2 - X.shape[1], 0))))
    X += _JITTER * (X.std(axis=0).max() or 1) * np.random.default_rng(0).normal(size=X.shape)
    # With more neighbours than a cluster has samples, the cluster shrinks to a dot.
    perplexity = min(max(len(X) / 20, 5), 30, len(X) / 2)
    # Half the usual iterations and a coarser tree are quicker, and change little that can be seen.
    return TSNE(perplexity=perplexity, max_iter=500, angle=0.7, random_state=0).fit_transform(X)
