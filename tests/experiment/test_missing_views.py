"""Views taken away on purpose: the two protocols, and what each kind of method then gets."""

import numpy as np
import pytest
from scipy import sparse

from mvbench.arrays import dense
from mvbench.data import Dataset
from mvbench.experiment.plan.masks import PROTOCOLS, by_sample, by_view
from mvbench.experiment.plan.variants import DataVariant

N = 6000
EVERYONE = np.ones((N, 3), dtype=bool)
SPY = """
import numpy as np

def aware(views, random_state, present):
    np.savez(f"aware-{(~present).any(axis=1).sum()}-{random_state}", X=views[0], present=present)
    return np.arange(len(present)) % 3

def unaware(views, random_state):
    if len(np.unique(views[0], axis=0)) < len(views[0]):
        np.save(f"unaware-{random_state}", views[0])
    return np.arange(len(views[0])) % 3
"""


def rng():
    return np.random.default_rng(0)


@pytest.mark.parametrize("rate", [0.1, 0.5, 1])
def test_a_share_of_the_samples_keeps_a_uniform_proper_subset(rate):
    counts = np.bincount(by_sample(EVERYONE, rate, rng()) @ [1, 2, 4], minlength=8)
    assert (counts[0], counts[7]) == (0, round(N * (1 - rate)))
    assert counts[1:7] == pytest.approx(N * rate / 6, abs=4 * np.sqrt(N * rate / 6))


@pytest.mark.parametrize("rate", [0.1, 0.5, 0.9])
def test_every_view_loses_its_share_less_what_is_given_back(rate):
    kept = by_view(EVERYONE, rate, rng())
    assert kept.any(axis=1).all()
    assert (~kept).mean(axis=0) == pytest.approx(rate - rate**3 / 3, abs=0.02)
    assert (~kept).mean(axis=0).max() <= rate


@pytest.mark.parametrize("protocol", PROTOCOLS.values())
def test_a_higher_rate_removes_more_of_the_same(protocol):
    low, high = (protocol(EVERYONE, rate, rng()) for rate in (0.2, 0.4))
    given_back = high.sum(axis=1) == 1
    assert (high <= low)[~given_back].all()
    assert high.sum() < low.sum()


def test_views_that_were_absent_stay_so_and_count_towards_the_share():
    before = by_sample(EVERYONE, 0.3, np.random.default_rng(1))
    for protocol in PROTOCOLS.values():
        after = protocol(before, 0.5, rng())
        assert (after <= before).all()
        assert after.any(axis=1).all()
    assert (~by_sample(before, 0.5, rng()).all(axis=1)).sum() == N / 2
    assert (by_sample(before, 0.2, rng()) == before).all()


def test_a_removed_view_leaves_nothing_behind():
    X = rng().uniform(1, 2, size=(50, 4))
    data = Dataset(name="toy", views=[X.astype(np.float32), sparse.csr_array(X)])
    variant = DataVariant(data, 2, 0.8, "missing", 0.5)
    for given, seen, has in zip(data.views, variant.views(), variant.present.T):
        assert (dense(seen) == dense(given)[variant.rows] * has[:, None]).all()
    assert data.views[0].all()
    assert (variant.present != DataVariant(data, 3, 0.8, "missing", 0.5).present).any()


def test_all_methods_meet_the_same_masks_and_filling_is_marked(project):
    project.write("spy.py", SPY)
    ran = project.run_here(
        project.config("spy.py:aware", "spy.py:unaware", scaling="none", perturb={"missing": [0, 0.5]})
    )
    masks = []
    for seed in range(2):
        with np.load(project.folder / f"aware-30-{seed}.npz") as aware:
            X, has = aware["X"], aware["present"][:, 0]
        filled = np.load(project.folder / f"unaware-{seed}.npy")
        assert not X[~has].any()
        np.testing.assert_allclose(filled, np.where(has[:, None], X, X[has].mean(axis=0)))
        masks.append(has)
    assert (masks[0] != masks[1]).any()
    clean, _, curve = ran.out.partition("against share of incomplete samples")
    assert "[a]" not in clean
    assert "unaware [a]" in curve
    assert "\naware [a]" not in curve


def test_a_single_view_cannot_be_taken_away(project):
    config = project.config("sc", datasets=["iris"], perturb={"missing_per_view": [0.1]})
    assert "'iris' has only one" in project.run(config, status=2).err
