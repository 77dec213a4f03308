"""Selection, the store and the reviewers' extras, on whole experiments."""

import json

import numpy as np
import pytest

import mvbench
from mvbench.data import Dataset
from mvbench.experiment.execute.tasks import picture
from mvbench.experiment.plan.variants import DataVariant

SEARCHED = {"name": "mine.py:halves", "grid": {"shift": [30.0, 0.0, 3.0]}}


def chosen(project, method, **where):
    return json.loads(project.frame(**where).set_index("method").loc[method, "params"].iloc[0])


@pytest.mark.slow
def test_a_table_agrees_with_direct_fits_and_with_any_number_of_workers(project):
    config = project.config(
        "mr-awmsc", "sc-concat", "fcm", runs=3, figures=["affinity", "convergence", "scatter"]
    )
    project.run(config)
    project.run(config, "--jobs", "2", "--out", "two")
    assert project.output("summary.csv") == project.output("summary.csv", out="two")
    for file in ("runs.csv", "table.md", "table.tex", "report.html", "manifest.json"):
        assert project.output(file)

    order = np.random.default_rng(0).permutation(60)
    models = [mvbench.methods.FCM(n_clusters=3, random_state=seed) for seed in range(3)]
    scores = [
        mvbench.score(project.labels[order], m.fit_predict([X[order] for X in project.views]))["nmi"]
        for m in models
    ]
    cell = project.frame().set_index(["method", "metric"]).loc["FCM", "nmi"]
    assert (cell["mean"], cell["std"]) == pytest.approx((np.mean(scores), np.std(scores, ddof=1)), abs=1e-6)


@pytest.mark.slow
def test_oracle_searches_with_one_seed_and_nothing_is_computed_twice(project):
    config = project.config(SEARCHED, select="oracle", runs=3)
    assert "0 tasks stored, 3 to do" in project.run(config, "--dry-run").out
    assert not (project.folder / "results").exists()
    project.run(config)
    search = project.frame("search.csv")
    best = json.loads(search["point"][search["acc"].idxmax()])["shift"]
    assert chosen(project, "halves")["shift"] == best
    assert [int(seed) for _, _, seed in project.calls()] == [0, 0, 0, 1, 2]

    first = project.output("summary.csv")
    project.run(config)
    assert "5 tasks stored, 0 to do" in project.run(config, "--dry-run").out
    assert (len(project.calls()), project.output("summary.csv")) == (5, first)
    project.run(config, "--fresh")
    assert len(project.calls()) == 10


def test_default_selection_searches_nothing(project):
    project.run_here(project.config(SEARCHED, "sc", select="default"))
    assert {shift for _, shift, _ in project.calls()} == {"0.0"}
    assert chosen(project, "SC")["view"] is None


def test_label_free_selection_does_not_depend_on_the_labels(project):
    config = project.config({"name": "sc", "grid": {"view": [0, 1, 2]}}, SEARCHED, select="label-free")
    project.run_here(config)
    before = project.frame()
    arrays = dict(np.load(project.folder / "toy.npz"))
    np.savez(
        project.folder / "toy.npz",
        **arrays | {"labels": np.random.default_rng(1).permutation(project.labels)},
    )
    project.run_here(config)
    assert list(project.frame()["params"]) == list(before["params"])
    assert project.frame()["mean"].max() < before["mean"].max()


def test_the_best_view_is_outside_the_budget_and_ablations_take_the_winner(project):
    methods = [
        {"name": "aw-msc", "params_from": "mr-awmsc"},
        {"name": "mr-awmsc", "params": {"n_neighbors": 7}, "grid": {"lambda_e": [0.3, 0.6]}, "budget": None},
        {"name": "lrr", "grid": "paper"},
    ]
    project.run_here(project.config(*methods, select="oracle", budget=2))
    assert project.frame("search.csv")["method"].value_counts().to_dict() == {"LRR": 6, "MR-AWMSC": 2}
    child, parent = chosen(project, "AW-MSC"), chosen(project, "MR-AWMSC")
    assert (child["lambda_e"], child["n_neighbors"]) == (parent["lambda_e"], 7)


@pytest.mark.parametrize("change", ["nothing", "grid", "data", "plug-in", "retune"])
@pytest.mark.slow
def test_a_tuned_file_holds_until_something_changes(project, change):
    project.run(project.config(SEARCHED, select="oracle"))
    row = SEARCHED | ({"grid": {"shift": [0.0, 1.0]}} if change == "grid" else {})
    config = project.config(row, name="locked", select="oracle", tuned="results/exp/tuned.yaml")
    if change == "data":
        np.savez(project.folder / "toy.npz", X1=project.views[0], labels=project.labels)
    if change == "plug-in":
        project.write("mine.py", (project.folder / "mine.py").read_text() + "\nEDITED = True\n")
    listed = project.run(config, "--dry-run", "--out", "empty", *["--retune"] * (change == "retune")).out
    assert ("winner" in listed) == (change != "nothing")


def test_report_needs_neither_the_data_nor_the_method(project):
    config = project.config("mine.py:halves")
    table = project.run_here(config).out
    for file in ("toy.npz", "mine.py", "results/exp/table.md"):
        (project.folder / file).unlink()
    assert project.call("report", config).out == table
    assert project.call("report", config, "--set", "metrics=purity").status == 0
    assert "Purity" in project.output("table.md")


@pytest.mark.slow
def test_timing_perturbation_and_resampling(project):
    source = """
        import multiprocessing, time, numpy
        def hog(views):
            x = numpy.ones(10**7); time.sleep(.4); return x[:len(views[0])].copy()
        def parent(views):
            with multiprocessing.Pool(1) as pool: return pool.apply(hog, [views])
    """
    project.write("greedy.py", source)
    perturb = {"noise": [20], "outliers": [0.1], "noise_views": [1]}
    project.run(project.config("mine.py:halves", "gmc", perturb=perturb, resample=0.5, runs=4))
    assert (
        project.frame("runs.csv").query("method == 'halves'")["nmi"].nunique() > 1
    )  # it has no randomness of its own
    assert set(project.frame("perturbed.csv")["kind"]) == set(perturb)
    project.run(project.config("greedy.py:hog", "greedy.py:parent", name="timed", timing=True, runs=1))
    assert list(project.frame("timing.csv", name="timed")["peak_mb"]) == pytest.approx(
        [8 * 10**7 / 1e6] * 2, rel=0.3
    )


def test_a_sample_is_shuffled_and_its_labels_return_to_file_order():
    X = np.arange(40.0)[:, None] * [1, 2]
    data = Dataset(name="line", views=[X], labels=np.arange(40) // 20)
    for sample in (DataVariant(data), DataVariant(data, 3, 0.5), DataVariant(data, 3, 0.5, "outliers", 0.2)):
        (seen,) = sample.views()
        assert seen.shape == (sample.shape[0], 2)
        assert (np.diff(seen[:, 0]) < 0).any()
        back = sample.in_file_order(seen[:, 0].astype(int))
        assert (back >= 0).sum() == 40 * (sample.fraction or 1)
        assert (back[back >= 0] == np.flatnonzero(back >= 0)).all()
    assert set(DataVariant(data, 1, 0.5).rows) != set(DataVariant(data, 2, 0.5).rows)


def test_perturbations_have_the_stated_size():
    X = np.random.default_rng(0).normal(size=(2000, 2)) * [1, 100]
    data = Dataset(name="wide", views=[X])
    noisy = DataVariant(data, 0, None, "noise", 0.5)
    assert (next(noisy.views()) - X[noisy.rows]).std(axis=0) == pytest.approx([0.5, 50], rel=0.1)
    assert [V.shape for V in DataVariant(data, 0, None, "noise_views", 2).views()] == [(2000, 2)] * 3


def test_a_picture_is_ordered_and_averaged():
    classes = np.random.default_rng(0).permutation(np.arange(800) // 400)
    reduced = picture((classes[:, None] == classes).astype(float), np.argsort(classes))
    assert (reduced == np.kron(np.eye(2), np.ones((200, 200)))).all()


def test_a_config_picks_views_of_a_catalogued_set(project):
    ran = project.run_here(project.config(datasets=[{"name": "hw", "views": ["pix", "mor"]}]))
    assert "240" in ran.out
    assert "216" not in ran.out
