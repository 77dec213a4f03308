"""What the runner does about a GPU, on a stand-in for PyTorch's calls to the driver."""

import os
from contextlib import closing

import pytest

from mvbench.experiment.execute.messages import Request
from mvbench.experiment.execute.worker import Worker
from mvbench.plugins.reference import MethodRef

ON_GPU = "def f(views, device): return [0, 1] * 30\nf.memory_bytes = lambda n, dims: 3e9"


@pytest.mark.slow
@pytest.mark.parametrize(("free", "status"), [(2e9, "out of memory"), (4e9, "ok")])
def test_a_fit_is_compared_with_the_cards_free_memory(project, monkeypatch, free, status):
    torch = pytest.importorskip("torch")
    monkeypatch.setattr("mvbench.numerics.device.gpu_count", lambda: 1)
    monkeypatch.setattr(torch.cuda, "mem_get_info", lambda device: (free, 8e9))
    project.write("m.py", ON_GPU)
    project.run_here(project.config("m.py:f", device="cuda", runs=1), status=0 if status == "ok" else 4)
    assert list(project.frame("runs.csv")["status"]) == [status]


def test_a_plugin_that_asks_for_a_missing_gpu_is_refused_with_the_remedy(project, monkeypatch):
    monkeypatch.setattr("mvbench.numerics.device.gpu_count", lambda: 0)
    project.write("m.py", ON_GPU)
    ran = project.run_here(project.config({"name": "m.py:f", "params": {"device": "cuda"}}), status=2)
    assert "use the device cpu" in ran.err


def process_id(_, fail=False):
    if fail:
        raise RuntimeError("CUDA error: device-side assert triggered")
    return os.getpid()


@pytest.mark.slow
def test_built_in_methods_share_a_process_until_one_fails():
    method = MethodRef("test", "os", "getpid")
    with closing(Worker()) as worker:
        first, second, failed, third = (
            worker.call(Request(process_id, method, (fail,))) for fail in (False, False, True, False)
        )
    assert (failed.status, first.value == second.value != third.value) == ("failed", True)
