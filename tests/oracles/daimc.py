"""DAIMC with n x n masks, dense Sylvester equations and the misfit computed from its definition."""

import numpy as np
from scipy.linalg import solve_sylvester


def regression(U, h):
    return np.diag(h) @ U @ np.linalg.inv(U.T @ np.diag(h) @ U + np.eye(U.shape[1]))


def lengths(B):
    return np.sqrt((B**2).sum(axis=1) + 1e-10)


def balanced(V, U):
    return V / V.sum(axis=0), [U_v * V.sum(axis=0) for U_v in U]


def plus(A):
    return np.maximum(A, 0)


def solve(views, present, labels, c, alpha, beta, rounds):
    masks = [np.diag(has.astype(float)) for has in present.T]
    filled = [np.where(has[:, None], X, X[has].mean(axis=0)) for X, has in zip(views, present.T)]
    U = [np.array([X[own == k].mean(axis=0) for k in range(c)]).T + 0.1 for X, own in zip(filled, labels)]
    V, U = balanced(0.1 + np.eye(c)[labels].mean(axis=0), U)
    B = [regression(U_v, np.full(len(U_v), 1e5)) for U_v in U]
    objectives = []
    for _ in range(rounds):
        U = [
            solve_sylvester(alpha * B_v @ B_v.T, V.T @ W @ V, X.T @ V + alpha * B_v)
            for X, W, B_v in zip(views, masks, B)
        ]
        terms, misfits = list(zip(views, masks, U)), []
        while len(misfits) < 2 or (len(misfits) < 30 and abs(misfits[-1] / misfits[-2] - 1) >= 1e-4):
            up = sum(plus(X @ U_v) + W @ V @ plus(-U_v.T @ U_v) for X, W, U_v in terms)
            down = sum(plus(-X @ U_v) + W @ V @ plus(U_v.T @ U_v) for X, W, U_v in terms)
            V = V * np.sqrt(up / np.maximum(down, 1e-10))
            misfits.append(sum(np.sum((W @ (X - V @ U_v.T)) ** 2) for X, W, U_v in terms))
        V, U = balanced(V, U)
        B = [regression(U_v, 2 * lengths(B_v) / beta) for U_v, B_v in zip(U, B)]
        penalties = [
            np.sum((B_v.T @ U_v - np.eye(c)) ** 2) + beta * lengths(B_v).sum() for U_v, B_v in zip(U, B)
        ]
        objectives.append(misfits[-1] + alpha * sum(penalties))
    return V, objectives
