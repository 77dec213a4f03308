"""The features in which each cluster differs most from the other samples."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import sparse

from mvbench.arrays import Array, Matrix, dense, row_blocks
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
        found = effects(X, members, as_shares=scalings[v].startswith(COUNT_SCALINGS))
        features = data.feature_names[v] if data.feature_names else None
        for cluster, effect in zip(np.unique(members), found):
            for j in np.argsort(-np.abs(effect), kind="stable")[:_KEPT]:
                if effect[j]:
                    rows.append(
                        (cluster, names[v], features[j] if features else f"feature {j + 1}", effect[j])
                    )
    frame = pd.DataFrame(rows, columns=["cluster", "view", "feature", "effect"])
    return frame.sort_values("cluster", kind="stable").round({"effect": 3})


def effects(X: Matrix, labels: Array, *, as_shares: bool = False) -> Array:
    """Return (c, d): each cluster's mean less that of the other samples, over the feature's deviation."""
    _, codes, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    n, origin = len(labels), None
    sums, squares = np.zeros((len(sizes), X.shape[1])), np.zeros(X.shape[1])
    for rows in [slice(None)] if sparse.issparse(X) else row_blocks(*X.shape):
        block = _shares(X[rows]) if as_shares else X[rows].astype(float)
        if not sparse.issparse(block):
            # A constant feature becomes exactly 0, and a large offset cannot cancel the variance.
            origin = block[0].copy() if origin is None else origin
            block -= origin
        k = block.shape[0]
        sums += dense(sparse.csr_array((np.ones(k), (codes[rows], np.arange(k))), (len(sizes), k)) @ block)
        squares += (block**2).sum(axis=0)
    mean = sums.sum(axis=0) / n
    spread = np.sqrt(np.maximum(squares / n - mean**2, 0))
    scale = np.outer((n - sizes) / n, spread * (spread > 1e-6 * np.abs(mean)))
    return np.divide(sums / sizes[:, None] - mean, scale, out=np.zeros(scale.shape), where=scale > 0)


def _shares(X: Matrix) -> Matrix:
    totals = abs(X).sum(axis=1, dtype=float)
    return sparse.diags_array(1 / np.where(totals > 0, totals, 1)) @ X
