"""The tensor nuclear norm of m matrices of order n, held as one array [i, view, j].

A Fourier transform along i gives an m x n complex matrix for each frequency, and the norm is the mean of their
nuclear norms. Here a spectrum is a real array [frequency, real then imaginary parts of the views, j] of the
non-negative frequencies, scaled so that each column j keeps its length.
"""

import numpy as np
from scipy import fft

from mvbench.arrays import Array

ROUGH = 1e-3
"""Squared singular values below this share of the largest need a Gram matrix in double precision."""


def scales(n: int) -> Array:
    """Return the factor on each frequency's plain sum. It counts the mirrored frequency, where there is one."""
    frequencies = np.arange(n // 2 + 1)
    return np.sqrt(np.where(2 * frequencies % n == 0, 1, 2) / n)


def to_spectrum(A: Array) -> Array:
    """Return the spectrum (n // 2 + 1, 2m, width) of A (n, m, width), in its precision."""
    waves = fft.rfft(A, axis=0)
    spectrum = np.concatenate([waves.real, waves.imag], axis=1)
    spectrum *= scales(len(A)).astype(A.dtype)[:, None, None]
    return spectrum


def from_spectrum(spectrum: Array, n: int) -> Array:
    """Undo `to_spectrum`."""
    real, imaginary = np.split(spectrum / scales(n).astype(spectrum.dtype)[:, None, None], 2, axis=1)
    return fft.irfft(real + 1j * imaginary, n, axis=0)


def clip_singular_values(spectrum: Array, limits: Array) -> tuple[Array, Array]:
    """Return what singular value thresholding removes from a spectrum, and the nuclear norms of what it leaves.

    Each frequency has its own positive threshold, and is decomposed through its m x m Gram matrix.
    """
    limits, (squares, U) = limits[:, None], _gram_eigenpairs(spectrum)
    rough = np.maximum(squares[:, 0], limits[:, 0] ** 2) < ROUGH * squares[:, -1]
    if spectrum.dtype != float and rough.any():
        squares[rough], U[rough] = _gram_eigenpairs(spectrum[rough].astype(float))
    values = np.sqrt(np.maximum(squares, limits**2))
    W = (U * (limits / values)[:, None]) @ U.conj().mT
    W = np.block([[W.real, -W.imag], [W.imag, W.real]]).astype(spectrum.dtype)
    return W @ spectrum, (values - limits).sum(axis=1)


def _gram_eigenpairs(spectrum: Array) -> tuple[Array, Array]:
    """Return the ascending eigenvalues and the eigenvectors of each frequency's complex A A*."""
    m, G = spectrum.shape[1] // 2, (spectrum @ spectrum.mT).astype(float)
    return np.linalg.eigh(G[:, :m, :m] + G[:, m:, m:] + 1j * (G[:, m:, :m] - G[:, :m, m:]))
