"""Made-up data for the tests of loading."""

import numpy as np
import pandas as pd

N = 30
Y = np.arange(N) % 3
WORDS = np.array(["B", "NK", "T"])[Y]
IDS = [f"m{i:02}" for i in range(N)]


def noise(d, n=N):
    return np.random.default_rng([n, d]).normal(size=(n, d)).round(3)


def frame(d, prefix="x"):
    return pd.DataFrame(noise(d), index=pd.Index(IDS, name="id")).add_prefix(prefix)


def cell(items):
    """A MATLAB cell array."""
    array = np.empty((1, len(items)), dtype=object)
    for k, item in enumerate(items):
        array[0, k] = item
    return array


def shapes(data):
    return [X.shape for X in data.views]


def notes(data):
    return "\n".join(data.notes)
