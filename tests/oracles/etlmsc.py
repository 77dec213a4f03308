"""ETLMSC with a full Fourier transform and an SVD for each frequency, in every round."""

import numpy as np


def shrink_tensor(A, tau, axis):
    """Threshold A (i, view, j) along axis 0 or 2; return the result and its tensor nuclear norm."""
    n = len(A)
    P, s, Qh = np.linalg.svd(np.moveaxis(np.fft.fft(A, axis=axis), axis, 0), full_matrices=False)
    weights = np.ones((n, 1))
    if n % 2:
        weights[n // 2 : n // 2 + 2] = 2
    s = np.maximum(s - tau * weights, 0)
    return np.fft.ifft(np.moveaxis(P * s[:, None] @ Qh, 0, axis), axis=axis).real, (weights * s).sum() / n


def solve(kernels, lam, axis):
    T = np.stack([K / K.sum(axis=1, keepdims=True) for K in kernels], axis=1)
    Z = E = Y = np.zeros_like(T)
    mu, objectives = 0.01, []
    while True:
        Z_before, E_before = Z, E
        Z, nuclear = shrink_tensor(T - E + Y / mu, 1 / mu, {"row": 0, "column": 2}[axis])
        F = T - Z + Y / mu
        E = F * np.maximum(1 - lam / (mu * np.linalg.norm(F, axis=(0, 1))), 0)
        Y, mu = Y + mu * (T - Z - E), min(2 * mu, 1e11)
        objectives.append(nuclear + lam * np.linalg.norm(E, axis=(0, 1)).sum())
        if np.abs([T - Z - E, Z - Z_before, E - E_before]).max() < 1e-6:
            return Z.sum(axis=1), objectives


def embedding(S, c):
    values, vectors = np.linalg.eig(S.T)
    roots = np.sqrt(np.abs(vectors[:, np.abs(values).argmax()]))
    M = roots[:, None] * S / roots
    values, U = np.linalg.eigh(M + M.T)
    U = U[:, np.argsort(-np.abs(values))[:c]]
    return U / np.linalg.norm(U, axis=1, keepdims=True)
