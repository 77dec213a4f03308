"""The outputs of the authors' programs, with the views that they belong to."""

from mvbench.arrays import dense
from tests.support import benchmark, reference

PARITY = {"msrc_v1": "MSRC_v1.mat", "uci-digit301": "UCI-digit.mat"}


def stored(method, dataset):
    expected = reference(f"modern/{method}_{dataset}.npz")
    views = [dense(X)[expected["rows"]].astype(float) for X in benchmark(PARITY[dataset]).views]
    if dataset == "uci-digit301":  # fac, fou and kar
        views.sort(key=lambda X: -X.shape[1])
    return views, expected
