"""An order of the samples that depends on their content alone."""

import zlib

import numpy as np
from scipy import sparse

from mvbench.arrays import Array
from mvbench.numerics.views import Views


def content_order(views: Views) -> Array:
    """Return the rows sorted by a checksum of their numbers.

    Ties, subsamples and k-means starts then do not depend on the order of the input, and the first rows are a
    random sample.
    """
    keys = np.zeros(views.n_samples, dtype=np.uint64)
    for X in views:
        if sparse.issparse(X):
            entries = np.column_stack([X.indices, X.data])
            rows = np.split(entries, X.indptr[1:-1])
        else:
            rows = X
        keys = keys * np.uint64(0x9E3779B97F4A7C15) + np.array(
            [zlib.crc32(row.data) for row in rows], dtype=np.uint64
        )
    return np.argsort(keys, kind="stable")
