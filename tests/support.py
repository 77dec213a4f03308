"""Data for tests: planted clusters, benchmark files and the outputs of the authors' programs."""

import functools
import itertools
import os
from pathlib import Path

import numpy as np
import pytest


def folder(variable):
    if not os.environ.get(variable):
        pytest.skip(f"{variable} is not set")
    return Path(os.environ[variable])


@functools.cache
def benchmark(filename):
    """A file under MVBENCH_DATA, such as "MSRC_v1.mat", as a Dataset in file order."""
    from mvbench.data import load_dataset

    return load_dataset(folder("MVBENCH_DATA") / filename)


def reference(name):
    """The arrays of a file under MVBENCH_REFERENCE, such as "graph/gmc_hw_raw.npz"."""
    with np.load(folder("MVBENCH_REFERENCE") / name) as arrays:
        return dict(arrays)


def planted(n=90, dims=(20, 30, 12), c=3, noise=0.3, seed=0):
    """Views with c well separated clusters in shuffled order, and the labels."""
    rng = np.random.default_rng(seed)
    labels = rng.permutation(np.arange(n) % c)
    return [rng.normal(size=(c, d))[labels] + noise * rng.normal(size=(n, d)) for d in dims], labels


def relative_error(found, expected):
    return np.linalg.norm(found - expected) / np.linalg.norm(expected)


def grid_corners(grid):
    """Return the points at which every parameter has its first or its last value."""
    ends = [(values[0], values[-1]) for values in grid.values()]
    return [dict(zip(grid, point)) for point in itertools.product(*ends)]
