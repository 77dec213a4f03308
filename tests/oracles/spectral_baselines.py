"""Textbook forms of Co-train, Co-reg and mPAC's subproblem, with every n x n matrix written out."""

import numpy as np
from scipy.spatial.distance import cdist


def kernel(X):
    distances = cdist(X, X)
    return np.exp(-(distances**2) / (2 * np.median(distances) ** 2))


def normalize(W):
    scale = np.diag(np.abs(W.sum(axis=1)) ** -0.5)
    return scale @ W @ scale


def top(A, k):
    return np.linalg.eigh(A)[1][:, ::-1][:, :k]


def others(U, v):
    return sum(U_u @ U_u.T for u, U_u in enumerate(U) if u != v)


def cotrain(views, c, r, rounds):
    kernels = [kernel(X) for X in views]
    U = [top(normalize(K), r) for K in kernels]
    for _ in range(rounds):
        projected = [K @ others(U, v) for v, K in enumerate(kernels)]
        U = [top(normalize((T + T.T) / 2), r) for T in projected]
    return [U_v[:, :c] for U_v in U]


def coreg_pairwise(views, c, weight, rounds):
    """Return the first view's eigenvectors and the last objective."""
    N = [normalize(kernel(X)) for X in views]
    U = [top(N_v, c) for N_v in N]
    for _ in range(rounds):
        for v in [*range(1, len(N)), 0]:
            U[v] = top(N[v] + weight * others(U, v), c)
    return U[0], sum(np.trace(U[v].T @ (N[v] + weight / 2 * others(U, v)) @ U[v]) for v in range(len(N)))


def mpac_laplacian(X, F, alpha, beta):
    X = 2 * (X - X.min()) / (X.max() - X.min()) - 1
    identity = np.eye(len(X))
    B = np.linalg.inv(X @ X.T + alpha * identity)
    S = identity - alpha * B - beta / 4 * B @ cdist(F, F, "sqeuclidean")
    np.fill_diagonal(S, 0)
    return np.diag(S.sum(axis=0)) - S


def wen_yin(M, T, F, max_steps=1000):
    """The curvilinear search on tr(F'MF) - 2 tr(F'T), with the Cayley transform of order n."""

    def at(F):
        G = 2 * (M @ F - T)
        return np.vdot(F, M @ F - 2 * T), G @ F.T - F @ G.T

    identity, (f, A) = np.eye(len(F)), at(F)
    tau, C, Q, limits, changes = 1e-3, f, 1, np.array([1e-5, 1e-8]), []
    for step in range(1, max_steps + 1):
        F_old, f_old, A_old = F, f, A
        for length in tau * 0.2 ** np.arange(5):
            F = np.linalg.solve(identity + length / 2 * A_old, F_old - length / 2 * A_old @ F_old)
            f, A = at(F)
            if f <= C - 1e-4 * length * np.sum((A_old @ F_old) ** 2):
                break
        S, Y = F - F_old, A @ F - A_old @ F_old
        tau = abs(np.vdot(S, Y)) / np.vdot(Y, Y) if step % 2 else np.vdot(S, S) / abs(np.vdot(S, Y))
        changes.append([np.linalg.norm(S) / np.sqrt(len(F)), abs(f - f_old) / (abs(f_old) + 1)])
        settled = all(changes[-1] < limits) or all(np.mean(changes[-5:], axis=0) < 10 * limits)
        if settled or np.linalg.norm(A @ F) < limits[0]:
            if step > 2:
                break
            limits /= 10
        C, Q = (0.85 * Q * C + f) / (0.85 * Q + 1), 0.85 * Q + 1
    return F
