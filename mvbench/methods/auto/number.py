"""How many clusters there are, and whether there are any."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from mvbench.arrays import Array, Matrix, Sparse
from mvbench.methods.auto.affinity import Neighborhoods, WeightedViews
from mvbench.methods.auto.diffusion import ISLANDS, Diffusion
from mvbench.methods.auto.features import WIDE
from mvbench.numerics.scaling import unit_rows

MOST_CLUSTERS = 120
_SAMPLE, _TEST_SAMPLE = 3000, 800
"""The samples on which numbers are scored, and on which the data are compared with noise."""
_GAP_FLOOR = 0.2
"""Added to both eigenvalues of a gap, so that a ratio of two tiny ones does not count."""
_NOISE_DEVIATIONS, _LEAST_MARGIN = 5, 0.15
"""An eigenvalue must beat those of shuffled data by so many deviations, and by this much, on a log scale."""


@dataclass(frozen=True)
class Evidence:
    """The scores of each number of clusters, and the test of whether there are clusters at all."""

    candidates: Array
    """The numbers considered, from 2."""
    scores: Array
    """For each: the gap in the graph's spectrum after it, plus a bonus if its clusters are islands."""
    cohesion: Array
    """The leading eigenvalues of the graph on a sample, from the second. Near 1, they mean clusters."""
    noise: Array
    """The bound on each of these for data whose features were shuffled independently."""
    stable: bool
    """An eigenvalue beats that bound, or some number cuts the graph into islands."""

    @property
    def ranking(self) -> list[int]:
        """The candidates, best first."""
        return self.candidates[np.argsort(-self.scores, kind="stable")].tolist()


def weigh_numbers(data: WeightedViews) -> Evidence:
    """Score each number from 2 to `MOST_CLUSTERS` that leaves four samples to a cluster."""
    W = _graph(data.head(_SAMPLE))
    n = W.shape[0]
    candidates = np.arange(2, min(MOST_CLUSTERS, n // 4) + 1)
    if not len(candidates):
        return Evidence(candidates, np.empty(0), np.empty(0), np.empty(0), stable=False)
    diffusion = Diffusion.of(W, candidates[-1] + 1)
    laplacian = np.maximum(1 - diffusion.values, 0)
    isolation = np.array([diffusion.islands(W, c)[0] for c in candidates])
    gaps = np.log((laplacian[2:] + _GAP_FLOOR) / (laplacian[1:-1] + _GAP_FLOOR))
    scores = gaps + np.maximum(isolation - ISLANDS, 0) / 2

    sample, count, rng = data.head(_TEST_SAMPLE), min(len(laplacian), 11), np.random.default_rng(0)
    cohesion = diffusion.values if n <= _TEST_SAMPLE else Diffusion.of(_graph(sample), count).values
    repeats = 8 if n > 100 else 20
    shuffles = [Diffusion.of(_graph(_shuffled(sample, rng)), count).values[1:] for _ in range(repeats)]
    logs = np.log(1.01 - np.array(shuffles))
    spread = np.maximum(logs.std(axis=0, ddof=1), logs.std(axis=0, ddof=1).mean())
    noise = 1.01 - np.exp(logs.mean(axis=0) - np.maximum(_NOISE_DEVIATIONS * spread, _LEAST_MARGIN))
    least_isolation = 1 + 80 / n  # few samples leave gaps by chance
    stable = (cohesion[1:count] > noise).any() or isolation.max() > least_isolation
    return Evidence(candidates, scores, cohesion[1:count], noise, bool(stable))


def _graph(data: WeightedViews) -> Sparse:
    near = Neighborhoods(data)
    return near.graphs(near.k)[0]


def _shuffled(data: WeightedViews, rng: np.random.Generator) -> WeightedViews:
    """Return data in which each feature's values are shuffled among the samples."""

    def shuffle(Z: Matrix) -> Matrix:
        if sparse.issparse(Z) and Z.nnz:
            rows = rng.integers(Z.shape[0], size=Z.nnz)
            return unit_rows(sparse.csr_array((Z.data, (rows, Z.indices)), Z.shape))
        if sparse.issparse(Z):
            return Z
        Z = rng.permuted(Z, axis=0)
        return unit_rows(Z) if Z.shape[1] >= WIDE else Z

    return WeightedViews([shuffle(Z) for Z in data.views], data.present, data.weights)
