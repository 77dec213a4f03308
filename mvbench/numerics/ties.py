"""Choices among values that are equal but for rounding error, which differs between processors."""

import numpy as np

from mvbench.arrays import Array

_TIED = 1e-8
"""Values that differ by less than this share of the largest are equal. Eigenvectors are little more exact."""
_SAME = 1e-12
"""The relative rounding error that a chain of sums and products may leave."""
BITS = 37
"""The binary digits that `rounded` keeps."""


def first_largest(values: Array, axis: int) -> Array:
    """Return ``argmax`` along an axis, with ties going to the lower index whatever their rounding errors."""
    slack = _TIED * np.abs(values).max(initial=0)
    return (values >= values.max(axis=axis, keepdims=True) - slack).argmax(axis=axis)


def ranks(values: Array) -> Array:
    """Return each value's place in ascending order, shared by those that differ only by rounding error."""
    order = np.argsort(values)
    ascending = values[order]
    rises = np.diff(ascending, prepend=ascending[:1]) > _SAME * np.abs(ascending)
    places = np.empty(len(values), dtype=np.intp)
    places[order] = np.cumsum(rises)
    return places


def rounded(values: Array) -> Array:
    """Return values cut to about 11 digits, so that rounding errors do not break ties."""
    mantissas, exponents = np.frexp(values)
    return np.ldexp(np.rint(mantissas * 2.0**BITS), exponents - BITS)
