"""Single precision on any device. It halves the cost of a product, and keeps about seven digits."""

import numpy as np
from scipy import linalg, sparse

from mvbench.numerics.device import Tensor, namespace


def with_precision(A: Tensor, single: bool) -> Tensor:
    """Return A in single or double precision; A itself if it has that."""
    name = "float32" if single else "float64"
    if sparse.issparse(A):
        return A.astype(name, copy=False)
    xp = namespace(A)
    return xp.astype(A, getattr(xp, name), copy=False)


def double(A: Tensor) -> Tensor:
    """Return A in double precision."""
    return with_precision(A, single=False)


def is_single(A: Tensor) -> bool:
    """Tell whether A is in single precision."""
    return bool(A.dtype.itemsize == 4)


def like(A: Tensor, other: Tensor) -> Tensor:
    """Return A in the precision of another array."""
    return with_precision(A, is_single(other))


def epsilon(A: Tensor) -> float:
    """Return the spacing of A's numbers near 1."""
    return float(np.finfo(np.float32 if is_single(A) else np.float64).eps)


def eigh(A: Tensor) -> tuple[Tensor, Tensor]:
    """Return the eigenpairs of a symmetric A, ascending, in its own precision. NumPy would work in double."""
    if isinstance(A, np.ndarray) and is_single(A):
        return linalg.eigh(A.T, driver="evd", check_finite=False)
    return namespace(A).linalg.eigh(A)


def solve_definite(A: Tensor, B: Tensor) -> Tensor:
    """Return A^-1 B for a symmetric positive definite A, in its own precision."""
    if isinstance(A, np.ndarray):
        return linalg.cho_solve(linalg.cho_factor(A.T, check_finite=False), B, check_finite=False)
    return namespace(A).linalg.solve(A, B)


def is_definite(A: Tensor) -> bool:
    """Tell whether the symmetric A is positive definite: it has a Cholesky factor."""
    if isinstance(A, np.ndarray):
        return linalg.get_lapack_funcs("potrf", [A])(A.T, clean=False)[1] == 0
    import torch

    return not torch.linalg.cholesky_ex(A).info
