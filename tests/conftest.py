import pytest
from threadpoolctl import threadpool_limits


@pytest.fixture(autouse=True, scope="session")
def _one_thread():
    import sklearn.cluster  # noqa: F401  (loads the thread pools that are to be limited)

    with threadpool_limits(1):
        yield


@pytest.fixture(autouse=True)
def _no_downloads(monkeypatch, tmp_path_factory):
    """Send any request for another host to a closed local port, and keep the user's cache out of it."""
    for name in ("http_proxy", "https_proxy"):
        monkeypatch.setenv(name, "http://127.0.0.1:9")
    monkeypatch.setenv("no_proxy", "127.0.0.1,localhost")
    monkeypatch.setenv("MVBENCH_CACHE", str(tmp_path_factory.getbasetemp() / "cache"))


@pytest.fixture(autouse=True)
def _rough_estimates(monkeypatch):
    """A dry run times only its smallest subsamples."""
    monkeypatch.setattr("mvbench.experiment.estimate.duration.PROBING_SECONDS", 0)


@pytest.fixture
def project(tmp_path):
    from tests.project import Project

    return Project(tmp_path)


@pytest.fixture
def undrawn(monkeypatch):
    """Figures are built, but not rendered, which takes most of the time."""
    from mvbench.report.render.blocks import Picture

    for module in ("mvbench.report.cluster.figures", "mvbench.report.figures.canvas"):
        monkeypatch.setattr(f"{module}.render", lambda _, name, caption: Picture(name, caption, b"", b"", 1))
