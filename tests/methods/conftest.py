import pytest


@pytest.fixture
def torch():
    """PyTorch on one thread.

    It brings its own thread pool, after the others have been limited. On tiny tensors those threads wait for each
    other, and beside another busy process each wait can last a whole time slice.
    """
    torch = pytest.importorskip("torch", reason="PyTorch is not installed")
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    yield torch
    torch.set_num_threads(threads)
