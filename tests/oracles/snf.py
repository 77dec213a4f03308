"""SNF's fusion with dense matrices and direct distances."""

import numpy as np
from scipy.spatial.distance import cdist
from scipy.stats import norm


def half(W):
    W = W - np.diag(np.diag(W))
    W = (W / W.sum(axis=1, keepdims=True) + np.eye(len(W))) / 2
    return (W + W.T) / 2


def affinity(X, k, mu):
    d = cdist(X, X)
    t = np.sort(d, axis=1)[:, 1 : k + 1].mean(axis=1)
    return half(norm.pdf(d, scale=mu * (t + t[:, None] + d) / 3))


def neighbor_graph(P, k):
    S = P.copy()
    np.put_along_axis(S, np.argsort(P.round(13), axis=1, kind="stable")[:, :-k], 0, axis=1)
    return S / S.sum(axis=1, keepdims=True)


def fuse(views, k, mu, rounds):
    P = [affinity(X, k, mu) for X in views]
    graphs = [neighbor_graph(P_v, k) for P_v in P]
    for _ in range(rounds):
        P = [half(S @ np.mean(P[:v] + P[v + 1 :], axis=0) @ S.T) for v, S in enumerate(graphs)]
    return half(np.mean(P, axis=0))
