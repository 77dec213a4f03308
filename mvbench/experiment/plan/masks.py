"""Which views each sample keeps under the two protocols that papers call a missing rate.

Each takes the (n, m) mask of the views that the samples have. Under one seed, a higher rate removes the same
samples' views and more, so that a curve shows the rate and not the draw.
"""

import numpy as np

from mvbench.arrays import Array


def by_sample(present: Array, rate: float, rng: np.random.Generator) -> Array:
    """Make a share of the samples incomplete: each keeps a uniformly random subset, neither empty nor whole.

    Samples that were incomplete before count towards the share, and stay as they are.
    """
    n, m = present.shape
    subsets = np.zeros((n, m), dtype=bool)
    while len(unfit := np.flatnonzero(subsets.sum(axis=1) % m == 0)):
        subsets[unfit] = rng.random((len(unfit), m)) < 0.5
    order = rng.permutation(n)
    complete = order[present[order].all(axis=1)]
    chosen = complete[: max(round(rate * n) - (n - len(complete)), 0)]
    kept = present.copy()
    kept[chosen] = subsets[chosen]
    return kept


def by_view(present: Array, rate: float, rng: np.random.Generator) -> Array:
    """Take a share of the samples from every view, then give a random view back to each that is left with none."""
    n, m = present.shape
    places = np.column_stack([rng.permutation(n) for _ in range(m)])
    spare = np.where(present, rng.random((n, m)), -1).argmax(axis=1)
    kept = present & (places >= round(rate * n))
    viewless = np.flatnonzero(~kept.any(axis=1))
    kept[viewless, spare[viewless]] = True
    return kept


PROTOCOLS = {"missing": by_sample, "missing_per_view": by_view}
"""By their keys under ``perturb``."""
