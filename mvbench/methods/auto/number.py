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


@dataclass(frozen=True)
class Evidence:
    """What speaks for each number of clusters, and for there being clusters at all."""

    candidates: Array
    """The numbers considered, from 2."""
    scores: Array
    """For each: the gap in the graph's spectrum after it, plus a bonus if its clusters are islands."""
    cohesion: Array
    """The leading eigenvalues of the graph on a sample, from the second; near 1, a walk is slow to leave."""
    noise: Array
    """The bound on each of these for data whose features were shuffled apart."""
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
    leaks = np.maximum(1 - diffusion.values, 0)
    isolation = np.array([diffusion.islands(W, c)[0] for c in candidates])
    scores = np.log((leaks[2:] + 0.2) / (leaks[1:-1] + 0.2)) + np.maximum(isolation - ISLANDS, 0) / 2

    sample, count, rng = data.head(_TEST_SAMPLE), min(len(leaks), 11), np.random.default_rng(0)
    cohesion = diffusion.values if n <= _TEST_SAMPLE else Diffusion.of(_graph(sample), count).values
    repeats = 8 if n > 100 else 20
    shuffles = [Diffusion.of(_graph(_shuffled(sample, rng)), count).values[1:] for _ in range(repeats)]
    logs = np.log(1.01 - np.array(shuffles))
    spread = np.maximum(logs.std(axis=0, ddof=1), logs.std(axis=0, ddof=1).mean())
    noise = 1.01 - np.exp(logs.mean(axis=0) - np.maximum(5 * spread, 0.15))
    stable = (cohesion[1:count] > noise).any() or isolation.max() > 1 + 80 / n  # few samples leave gaps
    return Evidence(candidates, scores, cohesion[1:count], noise, bool(stable))


def _graph(data: WeightedViews) -> Sparse:
    near = Neighborhoods(data)
    return near.graphs(near.k)[0]


def _shuffled(data: WeightedViews, rng: np.random.Generator) -> WeightedViews:
    """Return data with the same values in every feature, dealt out to the samples independently."""

    def shuffle(Z: Matrix) -> Matrix:
        if sparse.issparse(Z) and Z.nnz:
            rows = rng.integers(Z.shape[0], size=Z.nnz)
            return unit_rows(sparse.csr_array((Z.data, (rows, Z.indices)), Z.shape))
        if sparse.issparse(Z):
            return Z
        Z = rng.permuted(Z, axis=0)
        return unit_rows(Z) if Z.shape[1] >= WIDE else Z

    return WeightedViews([shuffle(Z) for Z in data.views], data.present, data.weights)
