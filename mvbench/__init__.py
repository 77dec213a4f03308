"""Reproduce three clustering papers, add a method to their tables, or cluster your own data."""

from mvbench.lazy import exports

__version__ = "0.1.0"

_MODULES = {
    "cluster": "mvbench.api.clustering",
    "load_dataset": "mvbench.data",
    "load_results": "mvbench.api.stored",
    "methods": "mvbench.methods",
    "reproduce": "mvbench.api.reproduction",
    "run": "mvbench.api.experiments",
    "score": "mvbench.metrics",
}
__all__ = list(_MODULES)
__getattr__ = exports(__name__, _MODULES)  # so that `mvbench --help` loads no numerics
