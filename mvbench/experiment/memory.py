"""How much memory a fit needs, and whether it can be had."""

from collections.abc import Sequence

from mvbench import methods
from mvbench.errors import InputError
from mvbench.machine import available_memory
from mvbench.methods.base import Clusterer
from mvbench.numerics.views import MEMORY_BYTES

_INTERPRETER_BYTES = 150e6


def fit_bytes(model: Clusterer, n_samples: int, dims: Sequence[int]) -> float:
    """Return the bytes of the n x n arrays that a fit holds at its peak."""
    return model.memory_bytes(n_samples, dims)


def worker_bytes(n_samples: int, data_bytes: int) -> float:
    """Return what a worker holds besides: Python, the views with scaled copies, and what they remember."""
    return _INTERPRETER_BYTES + 4 * data_bytes + min(MEMORY_BYTES, 200 * n_samples**2)


def check_fits(model: Clusterer, n_samples: int, dims: Sequence[int], available: float | None = None) -> None:
    """Raise an InputError, naming methods that would fit, if this one never can."""
    available = available_memory() if available is None else available
    if (needed := fit_bytes(model, n_samples, dims)) > available:
        others = [
            name for name in methods.names() if fit_bytes(methods.get(name)(), n_samples, dims) <= available
        ]
        raise InputError(
            f"{model.info.label} needs about {needed / 1e9:,.1f} GB for {n_samples:,} samples, and "
            f"{available / 1e9:,.1f} GB are available; these methods would fit: {', '.join(others)}"
        )
