"""Lloyd's algorithm as a textbook has it: every distance in every pass, one start at a time."""

import numpy as np
from scipy.spatial.distance import cdist


def means(X, labels, k):
    return np.array([X[labels == j].sum(axis=0) / max((labels == j).sum(), 1) for j in range(k)])


def lloyd(X, starts, max_iter, spherical=False):
    """Return the labels and centres of the best run from some rows of indices."""

    def misfits(centers):
        return -X @ centers.T if spherical else cdist(X, centers)

    runs = []
    for start in starts:
        centers, labels, k = X[start], None, len(start)
        for _ in range(max_iter):
            D = misfits(centers)
            last, labels = labels, D.argmin(axis=1)
            empty = np.setdiff1d(np.arange(k), labels)
            labels[np.argsort(-D.min(axis=1), kind="stable")[: len(empty)]] = empty
            centers = means(X, labels, k)
            if spherical:
                centers /= np.maximum(np.linalg.norm(centers, axis=1, keepdims=True), 1e-300)
            if np.array_equal(last, labels):
                break
        runs.append((misfits(centers)[np.arange(len(X)), labels].sum(), labels, centers))
    return min(runs, key=lambda run: run[0])[1:]
