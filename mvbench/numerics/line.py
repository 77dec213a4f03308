"""Views whose samples lie on one line, and so hold a single number for each sample.

Such a view has one feature, or one that varies beside constant ones, or several that are linear functions of each
other. Whatever keeps only a sample's direction would erase it. So the line is bent into an arc on the unit sphere,
where direction says what position said: position t in [0, 1] becomes the angle a = t pi / 2, and then the point

    sqrt(binomial(p, j)) sin(a)^j cos(a)^(p - j),   j = 0, ..., p.

These points have length 1, and the inner product of two is cos(a - b)^p. Every sample therefore keeps the order of
its neighbours, and distant samples become orthogonal, as the self-representation methods need.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Self

import numpy as np
from scipy.special import comb

from mvbench.arrays import Array, Matrix, dense
from mvbench.numerics.units import Extent

DEGREE = 32
"""p. The inner product is about 0.2 at a fifth of the line's length, which resolves some eight groups."""
DEGREE_BESIDE_OTHERS = 2
"""p if some other view is no line. A long arc would outweigh that view, even if the line held only noise."""
TOLERANCE = 0.01
"""How far a feature may leave the line, as a share of its interquartile range. It allows for rounded numbers."""
_BLOCK = 64
"""Features that are tested together, so that a sparse view is never dense as a whole."""


@dataclass(frozen=True)
class Line:
    """The line through all the samples of a view."""

    feature: int
    """The feature from which positions are read."""
    ends: Array
    """(2, n_features): the samples at positions 0 and 1."""
    degree: int = DEGREE

    @classmethod
    def through(cls, X: Matrix, extent: Extent | None = None) -> Self | None:
        """Return the line through the rows of X, or None if they are all equal or lie on no line."""
        low, high = extent or Extent.of(X)
        widths = high / 2 - low / 2
        if not widths.any() or (X.shape[0] == 2 and np.count_nonzero(widths) > 1):  # any two lie on a line
            return None

        def positions(features: Array) -> Array:
            return _positions(dense(X[:, features]), low[features], high[features])

        feature = widths.argmax(axis=0, keepdims=True)
        t = positions(feature)
        levels = np.unique(t)  # repeats could make the quartiles equal
        allowed = TOLERANCE * (levels[3 * len(levels) // 4] - levels[(len(levels) - 1) // 4])
        others = np.flatnonzero(widths)
        others = others[others != feature]
        # One feature goes first, as it nearly always settles the matter.
        for first, last in pairwise([0, *range(1, len(others), _BLOCK), len(others)]):
            found = positions(others[first:last])
            rising = found[t.argmax()] > 0.5
            if (np.abs(found - np.where(rising, t, 1 - t)) > allowed).any():
                return None
        return cls(int(feature[0]), dense(X[[t.argmin(), t.argmax()]]).astype(float))

    def bend(self, X: Matrix) -> Array:
        """Return the rows of X as points (n, degree + 1) on the arc. A row beyond an end goes to that end."""
        first, last = self.ends[:, self.feature]
        t = _positions(dense(X[:, [self.feature]]).clip(first, last), first, last)
        j = np.arange(self.degree + 1)
        sines, cosines = np.sin(np.pi / 2 * t), np.sin(np.pi / 2 * (1 - t))  # both are exact at the ends
        return np.sqrt(comb(self.degree, j)) * sines**j * cosines ** (self.degree - j)

    def straighten(self, points: Array) -> Array:
        """Return the places (k, n_features) on the line for points (k, degree + 1) on or near the arc."""
        squares = points**2  # on the arc, a binomial distribution whose mean is p sin(a)^2
        j = np.arange(self.degree + 1)
        t = np.arctan2(np.sqrt(squares @ j), np.sqrt(squares @ (self.degree - j))) / (np.pi / 2)
        return np.column_stack([1 - t, t]) @ self.ends


def with_degrees(lines: Sequence[Line | None]) -> list[Line | None]:
    """Return the line of each view, or None, with the degree that suits the views together."""
    degree = DEGREE if all(lines) else DEGREE_BESIDE_OTHERS
    return [line and replace(line, degree=degree) for line in lines]


def _positions(values: Array, low: Array, high: Array) -> Array:
    """Map low to 0 and high to 1. Halving keeps the differences of the largest floats finite."""
    return (values / 2 - low / 2) / (high / 2 - low / 2)
