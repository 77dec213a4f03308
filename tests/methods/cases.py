"""The registered methods as test cases, and the split of cases between the quick and the slow tier."""

import pytest

from mvbench import methods


def _family(folder):
    return {name for name in methods.names() if f".{folder}." in methods.get(name).__module__}


SUBSPACE, C_MEANS = _family("subspace"), _family("fuzzy")
ANCHOR_GRAPHS = {"lmvsc", "smvsc", "fpmvs-cag", "eomsc-ca", "fimvc-via"}
every_method = pytest.mark.parametrize("name", methods.names())


def each_method(quick):
    """Run a test for every method: some in the quick tier, and the rest in the slow one."""
    cases = [pytest.param(name, marks=[] if name in quick else pytest.mark.slow) for name in methods.names()]
    return pytest.mark.parametrize("name", cases)


def first_quick(*cases):
    """Tuples of parameters, of which all but the first are in the slow tier."""
    return [cases[0], *(pytest.param(*case, marks=pytest.mark.slow) for case in cases[1:])]


def build(name, **params):
    return methods.get(name)(**{"n_clusters": 3, "random_state": 0, **params})
