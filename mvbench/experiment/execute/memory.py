"""How much memory a fit needs, how much there is, and how much a process holds."""

import contextlib
from collections.abc import Iterable, Sequence

import psutil
from scipy import sparse

from mvbench.arrays import Matrix
from mvbench.machine import available_memory
from mvbench.methods.base import SINGLE_FROM, Info
from mvbench.numerics.views import MEMORY_BYTES

_INTERPRETER_BYTES = 150e6


def views_bytes(views: Iterable[Matrix], itemsize: int | None = None) -> int:
    """Return the size of views as they are, or with so many bytes for each value of an array."""
    return sum(12 * X.nnz if sparse.issparse(X) else X.size * (itemsize or X.itemsize) for X in views)


def held_bytes(views: Iterable[Matrix]) -> int:
    """Return what views take however many fits use them: the command's own, and the copy that workers share."""
    return 2 * views_bytes(views)


def copies_bytes(views: Sequence[Matrix], info: Info, scaling: str, absent: float = 0) -> float:
    """Return the size of the copies made of views before a method sees them: filled, in float64, and scaled.

    ``absent`` is the share of their rows that are. Filled in, such a row of a sparse view is dense.
    """
    is_filled = absent > 0 and not info.incomplete
    added = is_filled * 12 * absent * sum(X.shape[0] * X.shape[1] for X in views if sparse.issparse(X))
    given, double = views_bytes(views) + added, views_bytes(views, 8) + added
    if not info.single_precision:
        return given * is_filled + double * (double > given) + double * (scaling != "none")
    is_large = sum(X.shape[0] * X.shape[1] for X in views) >= SINGLE_FROM
    return given * is_filled + (views_bytes(views, 4) + added if is_large else given) * (scaling != "none")


def worker_bytes(n_samples: int) -> float:
    """Return what a worker holds beside the views and a fit's own arrays: Python, and the cache."""
    return _INTERPRETER_BYTES + min(MEMORY_BYTES, 200 * n_samples**2)


def is_gpu(device: str) -> bool:
    return device.startswith("cuda")


def free_bytes(device: str) -> float | None:
    """Return the memory that a fit could have on a device, or None if the driver does not say."""
    if not is_gpu(device):
        return available_memory()
    with contextlib.suppress(Exception):
        import torch

        torch.cuda.empty_cache()
        return torch.cuda.mem_get_info(device if ":" in device else None)[0]
    return None


def shortage(needed: float, free: float | None, n_samples: int, device: str = "cpu") -> str:
    """Say that a fit needs more memory than there is; nothing if it does not."""
    if free is None or needed <= free:
        return ""
    return (
        f"it needs about {needed / 1e9:,.1f} GB for {n_samples:,} samples, and {free / 1e9:,.1f} GB are "
        f"available{' on the GPU' * is_gpu(device)}"
    )


def is_out_of_memory(error: BaseException) -> bool:
    """Tell Python's error for a lack of memory, or that of PyTorch or CuPy, which need not be imported."""
    return isinstance(error, MemoryError) or type(error).__name__ == "OutOfMemoryError"


def private_bytes(process: psutil.Process, descendants: Sequence[psutil.Process] = ()) -> int:
    """Return the resident memory of a process, less mapped files, and what its descendants add to that."""
    own = process.memory_info()
    total = own.rss - getattr(own, "shared", 0)
    for descendant in descendants:
        with contextlib.suppress(psutil.Error):
            total += descendant.memory_full_info().uss  # a forked one shares the rest with its parent
    return int(total)
