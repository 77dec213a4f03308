"""What a run keeps of a method's own representation, so that t-SNE can be drawn without another fit."""

import warnings
from typing import Any

import numpy as np
from sklearn.decomposition import PCA

from mvbench.arrays import Array, Matrix
from mvbench.methods.base import Clusterer, ClusteringWarning
from mvbench.numerics.graphs import symmetrize
from mvbench.numerics.spectral import spectral_embedding
from mvbench.plugins import attributes

MOST_SAMPLES = 1000
"""More points only cover one another in a column's width. Methods see samples shuffled, so the first will do."""
MOST_COMPONENTS = 50
"""The usual number of principal components to hand to t-SNE."""
_CHEAP_GRAPH_SAMPLES = 5000
"""The eigenvectors of a larger affinity take too much time or memory for a figure that nobody has asked for."""


def kept(model: Clusterer, n_samples: int, n_clusters: int, *, is_asked: bool) -> dict[str, Any]:
    """Return a record's ``embedding`` and ``embedding_source``, from the first attribute that the method has."""
    for name in ("embedding_", "membership_", "affinity_"):
        if name == "affinity_" and n_samples > _CHEAP_GRAPH_SAMPLES and not is_asked:
            return {}
        if (value := attributes.read(model, [name], n_samples).get(name)) is None:
            continue
        try:
            with warnings.catch_warnings(action="ignore"):  # they would be marked as flaws of the fit
                points = _of_graph(value, n_clusters) if name == "affinity_" else value
                return {"embedding": _reduced(points[:MOST_SAMPLES]), "embedding_source": name}
        except Exception as error:  # it costs the figure, never the score
            warnings.warn(f"{name} is not shown by t-SNE: {error}", ClusteringWarning, stacklevel=2)
    return {"embedding": np.zeros((0, 0), dtype=np.float16)}


def _of_graph(W: Matrix, n_clusters: int) -> Array:
    return spectral_embedding(symmetrize(abs(W)), max(n_clusters, 2))


def _reduced(X: Array) -> Array:
    """Return the points in half precision. t-SNE ignores their mean and their scale, which might not fit it."""
    X = X - X.mean(axis=0)
    X /= np.abs(X).max() or 1
    if X.shape[1] > MOST_COMPONENTS:
        X = PCA(min(MOST_COMPONENTS, len(X)), random_state=0).fit_transform(X)
    return X.astype(np.float16)
