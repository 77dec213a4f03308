"""The estimate of a run's time. Fits are replaced by a law of their cost, so that no test reads a clock."""

import numpy as np
import pytest

from mvbench.api.experiments import Session
from mvbench.experiment.estimate import duration, probes
from mvbench.experiment.execute import runner
from mvbench.experiment.results.store import Store
from tests.support import planted

N, DIMS = 800, (64, 1600)
SOLVE = 1000
"""Seconds on the whole data."""
GRID = {"name": "mr-awmsc", "grid": {"lambda_e": [0.1, 1, 10], "lambda_d": [0.1, 1]}}


@pytest.fixture
def estimate(project, monkeypatch):
    """Return the estimate for some configs, where a solve costs n² d and the cache can save a share of that."""
    views, labels = planted(N, DIMS)
    np.savez(project.folder / "wide.npz", X1=views[0], X2=views[1], labels=labels)
    monkeypatch.setattr(duration, "PROBING_SECONDS", 40)
    monkeypatch.setattr(runner, "cpu_count", lambda: 4)

    def call(*configs, jobs=1, saved=0, assignment=0, least_samples=0):
        seen, call.spent = [], 0

        def time_fit(task, views, whole):
            assert whole == N
            if views.n_samples < least_samples:
                raise ValueError("too few samples")
            view, share = task.params.get("view"), views.n_samples / N
            width = sum(views.dims) if view is None else views.dims[view]
            seconds = SOLVE * share**2 * width / sum(DIMS) * (1 - saved * any(v is views for v in seen))
            seen.append(views)
            call.spent += seconds
            return seconds, assignment * share

        monkeypatch.setattr(probes, "time_fit", time_fit)
        common = {"datasets": [str(project.folder / "wide.npz")], "runs": 10, "select": "oracle"}
        with Session(out=project.folder / "results", jobs=jobs) as session:
            works = [session.prepare(session.plan(common | config)) for config in configs]
            return duration.estimate(session.runner, works)

    return call


@pytest.mark.parametrize(
    ("config", "options", "solves"),
    [
        ({"methods": ["mr-awmsc"]}, {}, 1),
        ({"methods": ["mr-awmsc"]}, {"assignment": SOLVE / 5}, 3),
        ({"methods": ["mr-awmsc"]}, {"jobs": 4}, 1),
        ({"methods": ["mr-awmsc"]}, {"least_samples": 60}, 1),
        ({"methods": ["mr-awmsc"], "timeout": SOLVE / 4}, {}, 0.25),
        ({"methods": ["lmsc"]}, {}, 10),
        ({"methods": ["lmsc"]}, {"jobs": 2}, 5),
        ({"methods": ["lmsc"]}, {"jobs": 64}, 2.5),
        ({"methods": [GRID]}, {}, 6 + 1),
        ({"methods": [GRID]}, {"jobs": 3}, 2 + 1),
        ({"methods": [GRID]}, {"saved": 0.75}, 1 + 6 / 4),
        ({"methods": [GRID, {"name": "aw-msc", "params_from": "MR-AWMSC"}]}, {}, 6 + 1 + 1),
        ({"methods": [{"name": "ssc", "params": {"view": 1}}]}, {}, DIMS[1] / sum(DIMS)),
    ],
)
def test_the_estimate_follows_the_work(estimate, config, options, solves):
    assert estimate(config, **options).seconds == pytest.approx(solves * SOLVE, rel=0.25)


def test_experiments_that_share_their_runs_pay_for_them_once(estimate):
    alone = estimate({"methods": [GRID]}).seconds
    assert estimate({"methods": [GRID]}, {"methods": [GRID]}).seconds == pytest.approx(alone, rel=0.01)


def test_timing_the_subsamples_is_bounded(estimate):
    estimate({"methods": [GRID]})
    assert 10 < estimate.spent < 50


def test_a_method_that_fails_on_every_subsample_is_named(estimate):
    found = estimate({"methods": ["gmc"]}, least_samples=N)
    assert (found.seconds, found.unknown) == (None, ["GMC on wide"])


def test_a_subsample_keeps_the_features_per_sample_and_the_absent_views():
    present = np.arange(2 * N).reshape(N, 2) % 3 > 0
    views = probes.subsample((planted(N, (8, 1600))[0], present), 0.25)
    assert (views.n_samples, views.dims) == (200, [8, 400])
    assert np.array_equal(views.present, present[:200])


@pytest.mark.slow
def test_a_dry_run_fits_no_plugin_and_writes_nothing(project, monkeypatch):
    config = project.config("mine.py:halves", "gmc")
    before = set(project.folder.rglob("*"))
    *_, timed, untimed = project.run(config, "--dry-run").out.splitlines()
    assert timed.startswith("estimated time: about")
    assert (untimed.startswith("not estimated"), untimed.endswith(": halves on toy")) == (True, True)
    assert set(project.folder.rglob("*")) == before

    project.run(config)
    assert "estimated" not in project.run(config, "--dry-run").out
    mean_seconds = Store.mean_seconds
    monkeypatch.setattr(Store, "mean_seconds", lambda *args: mean_seconds(*args) and 3600)
    last = project.run(config, "--dry-run", "--set", "runs=7").out.splitlines()[-1]
    assert (last, len(project.calls())) == ("estimated time: about 5 hours with 1 worker", 2)
