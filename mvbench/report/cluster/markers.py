"""The features in which each cluster differs most from the other samples."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import sparse

from mvbench.arrays import Array, Matrix, dense
from mvbench.data import Dataset
from mvbench.methods.auto.features import COUNT_SCALINGS

_KEPT = 10


def markers(data: Dataset, names: Sequence[str], labels: Array, scalings: Sequence[str]) -> pd.DataFrame:
    """Return the strongest features of each cluster in each view: ``cluster, view, feature, effect``."""
    rows = []
    for v, X in enumerate(data.views):
        members = labels
        if data.present is not None:
            X, members = X[data.present[:, v]], labels[data.present[:, v]]
        if scalings[v].startswith(COUNT_SCALINGS):
            totals = abs(X).sum(axis=1)
            X = sparse.diags_array(1 / np.where(totals > 0, totals, 1)) @ X
        features = data.feature_names[v] if data.feature_names else None
        for cluster, effect in zip(np.unique(members), effects(X, members)):
            for j in np.argsort(-np.abs(effect), kind="stable")[:_KEPT]:
                if effect[j]:
                    rows.append(
                        (cluster, names[v], features[j] if features else f"feature {j + 1}", effect[j])
                    )
    frame = pd.DataFrame(rows, columns=["cluster", "view", "feature", "effect"])
    return frame.sort_values("cluster", kind="stable").round({"effect": 3})


def effects(X: Matrix, labels: Array) -> Array:
    """Return (c, d): each cluster's mean less that of the other samples, over the feature's deviation."""
    if not sparse.issparse(X):
        X = X - X[0]  # a constant feature becomes exactly 0, and a large offset cannot cancel the variance
    _, codes, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    n, mean = len(labels), X.mean(axis=0)
    inside = dense(sparse.csr_array((1 / sizes[codes], (codes, np.arange(n)))) @ X)
    spread = np.sqrt(np.maximum((X**2).mean(axis=0) - mean**2, 0))
    scale = np.outer((n - sizes) / n, spread * (spread > 1e-6 * np.abs(mean)))
    return np.divide(inside - mean, scale, out=np.zeros(scale.shape), where=scale > 0)
