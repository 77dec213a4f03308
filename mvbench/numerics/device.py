"""Where the dense solvers run. They are written once against the array API standard.

A device is named "cpu" (NumPy), "cuda" or "cuda:N" (PyTorch on a GPU), or "torch-cpu" (PyTorch's CPU tensors,
which exercise the GPU's code path without one). PyTorch is imported only when one of its devices is named.
"""

import re
import warnings
from importlib.util import find_spec
from typing import Any, TypeAlias

import numpy as np
from array_api_compat import array_namespace
from scipy import sparse

from mvbench.arrays import Array, Matrix
from mvbench.errors import InputError

Tensor: TypeAlias = Any
"""An array on some device: a NumPy array or a PyTorch tensor."""


def check_name(name: str) -> str:
    """Return the name if it is one that a device can have, whether or not this machine has that device."""
    if not re.fullmatch(r"cpu|torch-cpu|cuda(:(0|[1-9][0-9]*))?", name):
        raise InputError(f"unknown device '{name}'; use cpu, cuda, cuda:N or torch-cpu")
    return name


def gpu_count() -> int:
    """Return how many GPUs PyTorch can use: 0 where it is not installed."""
    if find_spec("torch") is None:
        return 0
    import torch

    return int(torch.cuda.device_count()) if torch.cuda.is_available() else 0


def check_device(name: str) -> None:
    """Raise an InputError with the remedy unless the device can be used on this machine."""
    if check_name(name) == "cpu":
        return
    if find_spec("torch") is None:
        raise InputError(
            f"device '{name}' needs PyTorch, the extra mvbench[gpu]: pip install torch, or use the device cpu"
        )
    if name == "torch-cpu":
        return
    if (count := gpu_count()) == 0:
        raise InputError(
            f"device '{name}' needs a GPU, but PyTorch finds none: check the NVIDIA driver and that PyTorch "
            "is a CUDA build, or use the device cpu"
        )
    if int(name.partition(":")[2] or 0) >= count:
        raise InputError(f"there is no device '{name}': the GPUs here are numbered from 0 to {count - 1}")


def to_device(A: Matrix, device: str) -> Tensor:
    """Return a NumPy array or a CSR matrix on a device. Of a sparse result, use only ``A @ dense``."""
    if device == "cpu":
        return A
    import torch

    place = device.removeprefix("torch-")
    if not sparse.issparse(A):
        return torch.tensor(np.ascontiguousarray(A), device=place)
    A = sparse.csr_array(A).sorted_indices()
    parts = [torch.tensor(part, device=place) for part in (A.indptr, A.indices, A.data)]
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sparse ")  # PyTorch announces that its CSR layout is in beta
        return torch.sparse_csr_tensor(*parts, size=A.shape, device=place, check_invariants=True)


def to_numpy(A: Tensor) -> Array:
    """Return a dense array from any device as a NumPy array."""
    return A if isinstance(A, np.ndarray) else A.cpu().numpy()


def namespace(A: Tensor) -> Any:
    """Return the array API functions for A. NumPy follows the standard itself, and is faster unwrapped."""
    return np if isinstance(A, np.ndarray | np.generic) else array_namespace(A)


def row_major(A: Tensor) -> Tensor:
    """Return A with its rows contiguous in memory: elementwise work on mixed layouts is several times slower."""
    xp = namespace(A)
    return xp.reshape(xp.reshape(A, (-1,)), A.shape)


def zeros(shape: int | tuple[int, ...], like: Tensor) -> Tensor:
    """Return zeros with the device and type of another array."""
    return namespace(like).zeros(shape, dtype=like.dtype, device=like.device)


def beside(A: Array, like: Tensor) -> Tensor:
    """Return a NumPy array with the device and type of another array."""
    return namespace(like).asarray(A, dtype=like.dtype, device=like.device)


def eye(n: int, like: Tensor) -> Tensor:
    """Return the identity with the device and type of another array."""
    return namespace(like).eye(n, dtype=like.dtype, device=like.device)
