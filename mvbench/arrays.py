"""Names for the kinds of array that pass between layers."""

from collections.abc import Iterator
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Array: TypeAlias = NDArray[Any]
Sparse: TypeAlias = sparse.csr_array
Matrix: TypeAlias = Any
"""A two-dimensional `Array` or a `Sparse` matrix."""


def dense(X: Matrix) -> Array:
    """Return X as an ordinary array, without a copy if it is one."""
    return X.toarray() if sparse.issparse(X) else np.asarray(X)


def row_blocks(n_rows: int, row_length: int, entries: int = 2**19) -> Iterator[slice]:
    """Yield slices of rows that stay in the CPU's cache, or else have enough rows for a fast matrix product."""
    step = max(entries // max(row_length, 1), 128)
    return (slice(start, min(start + step, n_rows)) for start in range(0, n_rows, step))
