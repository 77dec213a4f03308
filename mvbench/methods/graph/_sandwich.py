"""The product S A S' of a sparse graph S and a dense symmetric A, which is one step of diffusion."""

import numpy as np

from mvbench.arrays import Array, Sparse
from mvbench.numerics.graphs import symmetrize

PANEL = 128
"""Columns multiplied together, so that they stay in the CPU's cache."""


class Sandwich:
    """The map A -> S A S' for a symmetric A, in panels of columns that stay in the CPU's cache."""

    def __init__(self, S: Sparse) -> None:
        self.panels = {j: (S[j : j + PANEL], S[j:]) for j in range(0, S.shape[0], PANEL)}

    def add(self, A: Array, total: Array, weight: np.floating) -> None:
        """Add weight * S A S' to ``total``, from the diagonal blocks downwards; `mirror` does the rest."""
        for j, (rows, below) in self.panels.items():
            panel = below @ (rows @ A).T
            panel *= weight
            total[j:, j : j + PANEL] += panel


def mirror(A: Array) -> None:
    """Fill in the upper triangle of A from the lower."""
    for j in range(0, len(A), PANEL):
        block = A[j : j + PANEL, j : j + PANEL]
        block[:] = symmetrize(block)
        A[j : j + PANEL, j + PANEL :] = A[j + PANEL :, j : j + PANEL].T
