import subprocess
import sys

import numpy as np
import pytest
from scipy import sparse

from mvbench.errors import InputError
from mvbench.numerics import device


@pytest.mark.parametrize("name", ["gpu", "cuda:", "cuda:-1", "CPU ", ""])
def test_unknown_names_list_the_known(name):
    with pytest.raises(InputError, match="use cpu, cuda, cuda:N"):
        device.check_device(name)


def test_without_pytorch_the_extra_is_named(monkeypatch):
    monkeypatch.setattr(device, "find_spec", lambda name: None)
    device.check_device("cpu")
    assert device.gpu_count() == 0
    with pytest.raises(InputError, match=r"mvbench\[gpu\]"):
        device.check_device("cuda")


def test_a_gpu_must_exist(monkeypatch):
    monkeypatch.setattr(device, "find_spec", lambda name: True)
    monkeypatch.setattr(device, "gpu_count", lambda: 0)
    with pytest.raises(InputError, match="finds none"):
        device.check_device("cuda")
    monkeypatch.setattr(device, "gpu_count", lambda: 2)
    device.check_device("cuda:1")
    with pytest.raises(InputError, match="from 0 to 1"):
        device.check_device("cuda:2")


@pytest.mark.slow
def test_the_cpu_never_imports_pytorch():
    program = (
        "import sys, numpy; from mvbench.methods import MRAWMSC;"
        "MRAWMSC(n_clusters=2).fit([numpy.random.default_rng(0).normal(size=(20, 3))]);"
        "sys.exit('torch' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program], check=True)


@pytest.mark.slow
def test_arrays_travel_in_double_precision():
    torch = pytest.importorskip("torch", reason="PyTorch is not installed")
    A = np.random.default_rng(0).normal(size=(4, 3))
    A.flags.writeable = False
    T = device.to_device(A[::-1], "torch-cpu")
    assert T.dtype == device.zeros(2, T).dtype == device.eye(2, T).dtype == torch.float64
    product = device.to_device(sparse.csr_array(A).T, "torch-cpu") @ T
    np.testing.assert_allclose(device.to_numpy(product), A.T @ A[::-1])
