import contextlib
import re
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import mvbench
from mvbench.arrays import dense
from mvbench.errors import InputError
from mvbench.experiment.plan.variants import shuffled_order
from mvbench.report.cluster.markers import effects
from tests.support import planted

TUTORIAL = Path(__file__).parents[2] / "docs/guide/own-data.md"
IDS = [f"{i:03}" for i in range(45)]


@pytest.fixture
def frames():
    views, labels = planted(n=45, dims=(6, 25))
    views[0][:, 2] = 5 * (labels == 1) + 0.01 * views[0][:, 2]
    tables = [pd.DataFrame(X, index=pd.Index(IDS, name="id")).add_prefix("f") for X in views]
    return tables, pd.Series(labels, index=IDS).map("abc".__getitem__)


@pytest.fixture
def run(tmp_path):
    def run(tables, **options):
        files, lines = [tmp_path / f"{name}.csv" for name in ("left", "right")], []
        for table, file in zip(tables, files):
            table.to_csv(file, encoding="utf-8")
        result = mvbench.cluster(files[: len(tables)], out=tmp_path / "out", notify=lines.append, **options)
        return result, lines

    return run


def written(result, file="labels.csv"):
    return pd.read_csv(result.folder / file, dtype={"id": str}, encoding="utf-8")


def page(result):
    return (result.folder / "report.html").read_text(encoding="utf-8")


@pytest.mark.slow
def test_files_become_labels_and_a_report(frames, run):
    (left, right), classes = frames
    left = left.rename(columns={"f2": "<b>$x$"}).assign(kind=classes)
    result, lines = run([left, right[::-1]], labels="kind")
    assert result.folder.name == "left+right"
    assert lines[-2:] == [
        "left: 45 samples ('000', '001', '002', ...) x 6 features ('f0', 'f1', '<b>$x$', ...); scaling: z-scores",
        "right: 45 samples ('000', '001', '002', ...) x 25 features ('f0', 'f1', 'f2', ...); "
        "scaling: Pareto, unit length",
    ]
    labels = written(result)
    pd.testing.assert_frame_equal(labels, result.labels, check_dtype=False)
    assert list(labels) == ["id", "cluster", "confidence"]
    assert labels["id"].tolist() == IDS
    assert mvbench.score(classes, labels["cluster"])["acc"] == 1
    assert re.search(r"clusters, 3, is an estimate; the runners-up are \d+, \d+, \d+\.", result.summary)
    assert "ACC 1.000" in result.summary
    marks = written(result, "markers.csv").query("view == 'left'").groupby("cluster").first()
    assert marks.loc[labels["cluster"][classes.to_numpy() == "b"].iloc[0], "feature"] == "<b>$x$"
    assert page(result).count('src="data:image/png') == 4
    assert "&lt;b&gt;$x$" in page(result)


def test_labels_do_not_reach_the_method(frames, run, undrawn):
    (left, right), classes = frames
    wrong = np.random.default_rng(0).permutation(classes)
    with_labels, _ = run([left.assign(kind=wrong), right], labels="kind", clusters=4)
    pd.testing.assert_frame_equal(with_labels.labels, run([left, right], clusters=4)[0].labels)


def test_labels_line_up_with_the_callers_frame(frames, tmp_path, undrawn):
    (left, right), classes = frames
    left["cluster"] = mvbench.cluster([right[::-1], left], clusters=3, out=tmp_path).labels["cluster"]
    assert mvbench.score(classes, left["cluster"])["acc"] == 1


def test_a_method_sees_shuffled_rows_and_its_attributes_return_to_the_inputs_order(tmp_path, undrawn):
    views, labels = planted(n=45)
    views, labels = [X[np.argsort(labels)] for X in views], np.sort(labels)
    order = shuffled_order(45)
    for method in ("mvctm", "co-train", "fcm"):
        model = mvbench.cluster(views, method=method, clusters=3, out=tmp_path).model
        direct = mvbench.methods.get(method)(n_clusters=3, random_state=0).fit([X[order] for X in views])
        assert mvbench.score(labels, model.labels_)["acc"] == 1
        for name in [name for name in vars(direct) if name.endswith("_") and name != "trace_"]:
            found, expected = (getattr(fit, name) for fit in (model, direct))
            for a, b in zip(found, expected) if isinstance(found, list) else [(found, expected)]:
                a = dense(a)
                for axis in [axis for axis, size in enumerate(a.shape) if size == 45]:
                    a = a.take(order, axis)
                np.testing.assert_array_equal(a, dense(b), err_msg=name)


def test_imputing_one_cell_leaves_absent_views_absent(frames, run, undrawn):
    (left, right), classes = frames
    left.iloc[3, 1] = np.nan
    result, lines = run([left, right[20:]], clusters=3, missing="impute")
    assert mvbench.score(classes, result.labels["cluster"])["acc"] == 1
    assert any("kept 20 samples" in line for line in lines)


def test_an_id_is_never_a_formula(frames, run, undrawn):
    tables = [table.rename(index={"000": "=1+1"}) for table in frames[0]]
    result, _ = run(tables, clusters=3)
    assert (result.labels["id"][0], written(result)["id"][0]) == ("=1+1", "'=1+1")


def test_another_method_takes_the_estimated_number_and_gives_memberships(frames, run, undrawn):
    result, lines = run(frames[0], method="fcm", params={"m": 1.5})
    memberships = written(result).filter(like="membership_")
    assert memberships.shape == (45, 3)
    assert (memberships.to_numpy().argmax(axis=1) == result.labels["cluster"]).all()
    assert "m=1.5" in page(result)
    assert lines[-1].endswith("scaling: zscore")


@pytest.mark.slow
def test_a_users_own_function(frames, run, undrawn, tmp_path):
    source = "def split(views, column=0):\n    return views[0][:, column] > 0.5\n"
    (tmp_path / "mine.py").write_text(source, encoding="utf-8")
    result, _ = run(frames[0], method=f"{tmp_path / 'mine.py'}:split", clusters=2, params={"column": 2})
    assert (result.labels["cluster"] == (frames[1] == "b").to_numpy()).all()


def test_only_a_method_that_can_use_them_keeps_incomplete_samples(frames, run, undrawn):
    (left, right), classes = frames
    result, lines = run([left, right[5:]], clusters=3)
    assert mvbench.score(classes, result.labels["cluster"])["acc"] == 1
    assert any("kept 5 samples" in line for line in lines)
    with pytest.raises(InputError, match="--missing drop"):
        run([left, right[5:]], clusters=3, method="sc")


def test_noise_is_reported_as_noise(frames, run, undrawn):
    noise = pd.DataFrame(np.random.default_rng(0).normal(size=(45, 30)), index=IDS).add_prefix("f")
    result, _ = run([noise])
    assert "no stable structure" in result.summary
    assert "no stable structure" in page(result)
    assert not result.labels["cluster"].any()
    with pytest.raises(InputError, match=r"needs a number of clusters.*--clusters K"):
        run([noise], method="sc")
    assert "no weight, and played no part: right" in run([frames[0][1], noise], clusters=3)[0].summary


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"clusters": 0}, "n_clusters=0"),
        ({"clusters": 46}, "only 45 samples"),
        ({"params": {"n_clusters": 3}}, "--clusters"),
        ({"params": {"scalling": "unit"}}, "did you mean 'scaling'"),
        ({"seed": -1}, "random_state=-1"),
        ({"name": "../up"}, "cannot be a folder's"),
        ({"method": "autto"}, "did you mean 'auto'"),
    ],
)
def test_bad_settings_write_nothing(frames, run, tmp_path, options, message):
    with pytest.raises(InputError, match=message):
        run(frames[0], **options)
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("store", [np.asarray, sparse.csr_array])
def test_an_effect_is_the_difference_from_the_rest_in_deviations(store):
    rng = np.random.default_rng(0)
    X, labels = rng.poisson(1, (50, 4)).astype(float), rng.integers(3, size=50)
    expected = [(X[labels == k].mean(axis=0) - X[labels != k].mean(axis=0)) / X.std(axis=0) for k in range(3)]
    found = effects(store(np.column_stack([X, np.full(50, 0.1)])), labels)
    np.testing.assert_allclose(found, np.pad(expected, ((0, 0), (0, 1))), atol=1e-12)


@pytest.mark.slow
def test_the_tutorial_does_what_it_says(project, undrawn):
    printed = ""
    for language, code in re.findall(r"```(\w+)\n(.*?)```", TUTORIAL.read_text(encoding="utf-8"), re.DOTALL):
        if language == "python":
            with contextlib.chdir(project.folder):
                exec(code, {})
        elif language == "text":
            assert code in printed
        else:
            for line in code.splitlines():
                ran = project.call(*shlex.split(line)[1:])
                assert ran.status == 0, ran.err
                printed = ran.out
    for name, samples, clusters in [("chemistry+optics", 178, 3), ("four", 178, 4), ("fuzzy", 170, 3)]:
        labels = project.frame("labels.csv", name=name)
        assert (len(labels), labels["cluster"].nunique()) == (samples, clusters)
        assert "Features that mark each cluster" in project.output("report.html", name=name)
    assert float(re.search(r"ACC (\d\.\d+)", project.output("report.html", name="python"))[1]) > 0.9
