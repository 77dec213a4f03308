"""The hand-written Lanczos solver beside SciPy's `lobpcg`, on the problems that the methods pose.

`lobpcg` gets the same warm starts and known eigenvectors, and is asked for the same residual.
"""

import warnings
from collections.abc import Iterator
from functools import partial
from unittest import mock

import numpy as np
from scipy.sparse.linalg import lobpcg

import mvbench
from benchmarks.harness import Figure, cpu_seconds
from mvbench.numerics import eigen

WORTH_KEEPING = 1.5
MAX_ITER = 2000
CASES = {
    "hw": ["sc", "mvc-lfa", "wmsc", "amgl", "gmc", "mcgc", "auto", "mr-awmsc", "co-reg"],
    "100leaves": ["sc", "sc-concat", "co-reg"],
}


def _fit(method: str, dataset: str) -> None:
    data = mvbench.load_dataset(dataset)
    with warnings.catch_warnings(action="ignore"):
        mvbench.methods.get(method)(n_clusters=data.n_clusters, random_state=0).solve(data.views)


def _lobpcg(product, start: np.ndarray, known: np.ndarray | None, residual: float) -> tuple[float, bool]:
    """Return the seconds for the top eigenpairs, and whether their residuals are over ten times too large."""
    found = []
    solve = partial(lobpcg, product, start.copy(), Y=known, tol=residual, maxiter=MAX_ITER)
    seconds = cpu_seconds(lambda: found.extend(solve()))
    values, vectors = found
    return seconds, np.linalg.norm(product(vectors) - vectors * values, axis=0).max() > 10 * residual


def bench_lanczos() -> Iterator[Figure]:
    rng, totals = np.random.default_rng(0), np.zeros(2)
    for dataset, methods in CASES.items():
        for method in methods:
            with mock.patch.object(eigen, "_solve", wraps=eigen._solve) as spy:
                _fit(method, dataset)
            ours, results = 0.0, []
            for A, k, known, start, tol in (call.args for call in spy.call_args_list):
                if eigen._is_small(A.shape[0], k, known):
                    continue
                ours += cpu_seconds(partial(eigen._solve, A, k, known, start, tol))
                ends = (eigen.top_eigenpairs(sign * A, 1, tol=1e-2)[0][0] for sign in (1, -1))
                guess = rng.normal(size=(A.shape[0], k))
                if start is not None:  # the noise keeps it independent of the known vectors
                    guess = start[:, -k:] + 1e-6 * guess / np.sqrt(len(guess))
                results.append(_lobpcg(A.__matmul__, guess, known.T if len(known) else None, tol * max(ends)))
            theirs, missed = np.sum(results, axis=0)
            note = f"{ours:.2f} s and {theirs:.2f} s for {len(results)} problems; lobpcg fell short on {missed:.0f}"
            yield Figure(f"Lanczos against lobpcg: {method} on {dataset}", theirs / ours, "x", note=note)
            totals += ours, theirs
    note = f"{totals[0]:.1f} s and {totals[1]:.1f} s"
    yield Figure(
        "Lanczos against lobpcg: in all", totals[1] / totals[0], "x", at_least=WORTH_KEEPING, note=note
    )
