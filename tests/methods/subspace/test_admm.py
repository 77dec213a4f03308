"""SSC, ECMSC, DiMSC, LMSC and FCMSC against their textbook forms and the outputs of the authors' programs."""

import numpy as np
import pytest
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning

from mvbench.errors import InputError
from mvbench.methods import ECMSC, FCMSC, LMSC, SSC, DiMSC
from mvbench.methods.base import ClusteringWarning
from mvbench.methods.subspace import dimsc, ecmsc, fcmsc, ssc
from mvbench.metrics import score
from mvbench.numerics.views import Views
from tests.methods.cases import first_quick
from tests.oracles.dimsc import dimsc as textbook_dimsc
from tests.oracles.ecmsc import ecmsc as textbook_ecmsc
from tests.oracles.fcmsc import fcmsc as textbook_fcmsc
from tests.oracles.lmsc import lmsc as textbook_lmsc
from tests.oracles.ssc import ssc as textbook_ssc
from tests.oracles.steps import unit_columns
from tests.support import benchmark, planted, reference, relative_error

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
PARITY = 1e-4
EXACT = 1e-7
"""For the fast forms that are the textbook's up to rounding error."""


def narrow(n=100):
    """Fewer features than samples: one signed view and two non-negative ones."""
    first, *others = planted(n=n, dims=(6, 9, 4), noise=0.5)[0]
    return [first, *map(np.abs, others)]


def wide(n=40):
    """More features than samples: one dense view and one sparse."""
    views, _ = planted(n=n, dims=(55, 10))
    words = sparse.random_array((n, 300), density=0.01, rng=0)
    return [views[0], sparse.hstack([sparse.csr_array(views[1]), words], format="csr")]


every_shape = pytest.mark.parametrize("shape", [narrow, wide])


def start(*shape):
    return np.random.RandomState(0).random_sample(shape)


def assert_equals(model, expected, limit=PARITY):
    affinity, n_iter = expected
    assert relative_error(model.affinity_, affinity) < limit
    assert model.n_iter_ == n_iter


@pytest.fixture(params=["cpu", "torch-cpu"])
def device(request):
    if request.param != "cpu":
        request.getfixturevalue("torch")
    return request.param


@pytest.fixture
def small_blocks(monkeypatch):
    """Take the path of large inputs: several blocks, each with few rows in use."""
    monkeypatch.setattr(ssc, "BLOCK", 16)
    monkeypatch.setattr(ecmsc, "BLOCK", 26)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("cls", "params", "name", "dataset", "acc"),
    [
        (SSC, {"view": 2}, "ssc", "3sources", 0.7633),
        (DiMSC, {}, "dimsc", "3sources", 0.7041),
        (LMSC, {}, "lmsc", "3sources", 0.5740),
        (FCMSC, {}, "fcmsc", "3sources", 0.5444),
        (ECMSC, {}, "ecmsc", "MSRC_v1", 0.8095),
    ],
)
def test_matches_the_reference(device, cls, params, name, dataset, acc):
    data, expected = benchmark(f"{dataset}.mat"), reference(f"subspace/{name}_{dataset}.npz")
    model = cls(n_clusters=data.n_clusters, random_state=0, device=device, **params).fit(data.views)
    assert_equals(model, (expected["affinity"], expected["n_iter"]))
    assert score(data.labels, model.labels_)["acc"] == pytest.approx(acc, abs=0.03)


@every_shape
@pytest.mark.parametrize("alpha", SSC.info.grid["alpha"])
def test_ssc_equals_the_textbook(small_blocks, shape, alpha):
    views = shape()
    model = SSC(n_clusters=3, alpha=alpha, view=1).solve(views)
    assert_equals(model, textbook_ssc(unit_columns(views)[1], alpha), EXACT)


@every_shape
@pytest.mark.parametrize(("alpha", "beta", "eta"), first_quick((0.3, 0.5, 1.2), (1, 0.1, 1.2), (0.1, 1, 2)))
def test_ecmsc_equals_the_textbook(small_blocks, shape, alpha, beta, eta):
    views = shape()
    model = ECMSC(n_clusters=3, alpha=alpha, beta=beta, eta=eta).solve(views)
    assert_equals(model, textbook_ecmsc(unit_columns(views), 3, alpha, beta, eta), EXACT)


@every_shape
@pytest.mark.parametrize("path", ["iterative", "direct"])
@pytest.mark.parametrize(("lambda_s", "lambda_v"), first_quick((1, 100), (0.01, 180), (0.03, 20)))
def test_dimsc_equals_the_textbook(monkeypatch, shape, path, lambda_s, lambda_v):
    monkeypatch.setattr(dimsc, "EIGH_COST", 10**6 if path == "iterative" else 0)
    views = shape()
    model = DiMSC(n_clusters=3, lambda_s=lambda_s, lambda_v=lambda_v).solve(views)
    assert_equals(model, (textbook_dimsc(unit_columns(views), lambda_s, lambda_v), 10), 10 * EXACT)


@every_shape
@pytest.mark.parametrize(
    ("lambda_z", "sign"), first_quick((0.1, -1), (0.001, -1), (1, 1), (10, -1), (1000, -1))
)
def test_lmsc_equals_the_textbook(shape, lambda_z, sign):
    views = shape()
    model = LMSC(n_clusters=3, lambda_z=lambda_z, sign=sign, n_components=12, random_state=0).solve(views)
    assert_equals(model, textbook_lmsc(unit_columns(views), start(12, views[0].shape[0]), lambda_z, sign))


@pytest.mark.filterwarnings("ignore::mvbench.methods.base.ClusteringWarning")
@every_shape
@pytest.mark.parametrize(
    ("lambda_e", "lambda_c"), first_quick((100, 100), (1e4, 1), (1, 1e4), (1e4, 1e4), (0.5, 0.1))
)
def test_fcmsc_equals_the_textbook(shape, lambda_e, lambda_c):
    views = shape()
    n = views[0].shape[0]
    model = FCMSC(n_clusters=3, lambda_e=lambda_e, lambda_c=lambda_c).solve(views)
    assert_equals(model, textbook_fcmsc(unit_columns(views), start(n, n), lambda_e, lambda_c))


def test_fcmsc_equals_the_textbook_where_it_truncates(monkeypatch):
    views, widths, multiplier = planted(n=130, dims=(30, 40), noise=0.2)[0], [], fcmsc.multiplier

    def spy(*args):
        widths.append((found := multiplier(*args)).width)
        return found

    monkeypatch.setattr(fcmsc, "multiplier", spy)
    assert_equals(FCMSC(n_clusters=3).solve(views), textbook_fcmsc(unit_columns(views), start(130, 130)))
    assert widths[-1] < 40 < max(widths)


@pytest.mark.slow
@pytest.mark.parametrize("shape", [lambda: narrow(60), wide], ids=["narrow", "wide"])
@pytest.mark.parametrize("cls", [SSC, ECMSC, DiMSC, LMSC, FCMSC])
@pytest.mark.parametrize("target", ["torch-cpu", "cuda"])
def test_pytorch_gives_the_same_affinity(torch, monkeypatch, small_blocks, target, cls, shape):
    if target == "cuda" and not torch.cuda.is_available():
        pytest.skip("there is no GPU")
    monkeypatch.setattr(dimsc, "EIGH_COST", 10**6)
    params = {"n_clusters": 3, "random_state": 0, **({"n_components": 6} if cls is LMSC else {})}
    expected = cls(**params).solve(shape())
    # What would fail on a GPU fails here too: NumPy cannot read a tensor, and the default device holds no data.
    monkeypatch.delattr(torch.Tensor, "__array__")
    with torch.device("meta"):
        assert_equals(cls(device=target, **params).solve(shape()), (expected.affinity_, expected.n_iter_))


@pytest.mark.parametrize(
    ("cls", "first", "second"),
    [(ECMSC, {"alpha": 1}, {"beta": 1}), (FCMSC, {"lambda_c": 1}, {"lambda_e": 1e3})],
)
def test_sharing_a_warm_start_across_a_grid_changes_nothing(cls, first, second):
    views = Views.of(narrow(40))
    cls(n_clusters=3, **first).solve(views)
    warm, cold = (cls(n_clusters=3, **second).solve(data) for data in (views, narrow(40)))
    np.testing.assert_array_equal(warm.affinity_, cold.affinity_)
    np.testing.assert_array_equal(warm.history_, cold.history_)


def test_only_lmsc_depends_on_the_seed():
    for cls in (SSC, ECMSC, DiMSC, LMSC, FCMSC):
        one, two = (cls(n_clusters=3, random_state=seed).solve(narrow(30)).affinity_ for seed in (0, 1))
        assert cls.info.seeded == (cls is LMSC) == (not np.array_equal(one, two))


@pytest.mark.parametrize("cls", [SSC, LMSC, FCMSC])
def test_running_out_of_iterations_is_reported(cls):
    with pytest.warns(ConvergenceWarning, match="in 3 iterations"):
        cls(n_clusters=3, max_iter=3).solve(narrow(30))


def test_fcmsc_warns_when_its_representation_vanishes():
    with pytest.warns(ClusteringWarning, match="lower lambda_c"):
        FCMSC(n_clusters=3, lambda_e=1, lambda_c=1000).solve(narrow(30))


def test_a_sample_orthogonal_to_the_rest_is_left_unrepresented():
    X = narrow(30)[0]
    with_loner = np.block([[X, np.zeros((30, 1))], [np.zeros((1, 6)), 1]])
    W = SSC(n_clusters=3).solve(with_loner).affinity_
    assert not W[-1].any()
    np.testing.assert_allclose(W[:-1, :-1], SSC(n_clusters=3).solve(X).affinity_, atol=1e-9)


@pytest.mark.parametrize(
    ("model", "data", "message"),
    [
        (SSC(n_clusters=2), np.eye(6), "no two samples"),
        (ECMSC(n_clusters=2), np.eye(6), "no two samples"),
        (SSC(n_clusters=2, alpha=1), np.ones((6, 2)), "greater than 1"),
        (FCMSC(n_clusters=2, lambda_e=1e-5), np.ones((6, 2)), "at least"),
    ],
)
def test_bad_input_is_explained(model, data, message):
    with pytest.raises(InputError, match=message):
        model.fit(data)
