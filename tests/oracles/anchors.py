"""The anchor-graph baselines' steps as their programs take them: dense, and one sample at a time."""

import numpy as np
from scipy.optimize import nnls

from mvbench.numerics.simplex import project_simplex


def mixture_weights(x, H, alpha):
    """The z on the simplex that minimises ||x - H'z||^2 + alpha ||z||^2, by non-negative least squares."""
    M = np.vstack([(H - x).T, np.sqrt(alpha) * np.eye(len(H))])
    u = nnls(np.vstack([M / abs(M).max(), np.ones(len(H))]), np.eye(len(M) + 1)[-1], maxiter=10_000)[0]
    return u / u.sum()


def bipartite_graph(B, s, c):
    """EOMSC-CA's search with every pass run. Return Z and the number of times that gamma was halved."""

    def projected(T, allowed):
        return allowed * project_simplex(np.where(allowed, T, -1e50))

    def inverse_root(x):
        return np.where(x > 1e-12, x, np.inf) ** -0.5

    r, gamma, halved = B.shape[1], 0.1, 0
    D = np.zeros_like(B)
    D[:r] = [[(i != j) * ((i < c) + (j < c)) / 2 for j in range(r)] for i in range(r)]
    for _ in range(50):
        T = (B - gamma * D / 2) / s
        Z = (projected(T, B > 0) + projected(T.T, B.T > 0).T) / 2
        p, q = inverse_root(Z.sum(axis=1))[:, None], inverse_root(Z.sum(axis=0))[:, None]
        U, values, Vt = np.linalg.svd(p * Z * q.T, full_matrices=False)
        if np.sum(values[:c] ** 2) < c - 1e-7:
            gamma, D = 2 * gamma, np.square((p * U[:, :c])[:, None] - q * Vt[:c].T).sum(axis=2) / 2
        elif r > c and np.sum(values[: c + 1] ** 2) > c + 1 - 1e-7:
            gamma, halved = gamma / 2, halved + 1
        else:
            break
    return Z, halved
