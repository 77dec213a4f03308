"""Arrays from outside become checked matrices, if they fit in memory."""

from typing import Any

import numpy as np
from scipy import sparse

from mvbench.arrays import Matrix
from mvbench.errors import InputError
from mvbench.machine import available_memory

ALWAYS_FITS = 2**20
BYTES_PER_ENTRY = 32  # of a sparse matrix, as read and as converted
BYTES_PER_ROW = 200  # even an empty row or column takes an index, masks, a label and a name
SMALLER = "use fewer samples or features, a sparse format such as .mtx, or a larger machine"


def ensure_room(needed: float, where: str) -> None:
    """Raise an InputError unless this many bytes are free."""
    if needed > ALWAYS_FITS and needed > (free := available_memory()):
        raise InputError(
            f"{where} would take about {needed / 2**30:,.2f} GiB of memory, and {free / 2**30:,.2f} GiB are "
            f"free; {SMALLER}"
        )


def ensure_sparse_room(shape: tuple[int, ...], entries: int, where: str) -> None:
    """Check a sparse matrix's declared shape, which the size of its file does not bound."""
    ensure_room(BYTES_PER_ENTRY * entries + BYTES_PER_ROW * max(map(int, shape)), where)


def checked_sparse(matrix: Any, where: str) -> Matrix:
    """Return a file's sparse matrix after checking its indices, as a bad one would crash SciPy."""
    ensure_sparse_room(matrix.shape, matrix.nnz, where)
    if hasattr(matrix, "check_format"):
        matrix.check_format(full_check=True)
    return matrix


def as_array(values: Any, where: str) -> Matrix:
    """Return an array of any shape and type, or a sparse matrix. Masked values become NaN."""
    if sparse.issparse(values):
        return values
    try:
        return np.ma.filled(values.astype(float), np.nan) if np.ma.isMA(values) else np.asarray(values)
    except ValueError:
        raise InputError(f"{where} is not a matrix of numbers: its rows differ in length or kind") from None


def as_matrix(values: Any, where: str) -> Matrix:
    """Return an array or CSR matrix with two axes, in float64 unless it is a float32 array. A vector is a column."""
    values = as_array(values, where)
    if values.ndim == 1:
        values = values.reshape(-1, 1)
    if values.ndim != 2:
        raise InputError(f"{where} has shape {values.shape}, but a view is a matrix of samples by features")
    if 0 in values.shape:
        raise InputError(f"{where} is empty: its shape is {values.shape}")
    if values.dtype.kind not in "biufO":
        kind = {"c": "complex numbers", "U": "text", "S": "text"}.get(values.dtype.kind, values.dtype)
        raise InputError(f"{where} holds {kind}, but features must be real numbers")
    if sparse.issparse(values):
        ensure_sparse_room(values.shape, values.nnz, where)
        return sparse.csr_array(values, dtype=float)
    dtype = np.float32 if values.dtype.kind == "f" and values.dtype.itemsize == 4 else float
    if values.dtype != dtype:
        ensure_room(np.dtype(dtype).itemsize * values.size, where)
    try:
        return np.ascontiguousarray(values, dtype=dtype)
    except (TypeError, ValueError) as error:
        raise InputError(f"{where} must hold only numbers: {error}") from None


def is_symmetric(X: Matrix) -> bool:
    """Tell whether this is a kernel or an undirected graph, up to the rounding of single precision."""
    if X.ndim != 2 or not X.shape[0] == X.shape[1] > 2 or X.dtype.kind not in "biuf":
        return False
    X = X.astype(float, copy=False)
    return bool(0 < (largest := abs(X).max()) < np.inf and abs(X - X.T).max() <= 1e-6 * largest)
