"""Division by weights, degrees or singular values, of which some may be 0."""

import numpy as np

from mvbench.arrays import Array


def quotient(a: Array, b: Array) -> Array:
    """Return a / b, in a's shape and precision, with 0 where b is not positive."""
    return np.divide(a, b, out=np.zeros_like(a), where=b > 0)


def reciprocal(x: Array) -> Array:
    """Return 1 / x, with 0 where x is not positive."""
    return quotient(np.ones_like(x), x)
