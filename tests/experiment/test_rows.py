"""Quoted rows, parameters that follow the dataset, and the keys that only say how runs are shown."""

import json

import pytest
import yaml

from mvbench.experiment.config.load import load_config

SIZED = """
import numpy as np
def f(views, n_clusters, random_state, size="1c", width=1, mode="fast"):
    assert type(size) is int
    return views[0][:, 2].argsort().argsort() * min(size, n_clusters) // len(views[0])
"""
TWO = ["iris", {"name": "wine", "clusters": 2}]
QUOTED = {"label": "Theirs", "quoted": {"iris": {"acc": ["0.999", 0.01]}}, "note": "From its Table 4"}


@pytest.fixture
def run(project):
    def call(*rows, status=0, **keys):
        project.write("sized.py", SIZED)
        keys = {"datasets": TWO, "runs": 1, "metrics": ["acc", "nmi"]} | keys
        return project.run_here(project.config(*rows, **keys), status=status)

    return call


def ours(**keys):
    return {"name": "sized.py:f", "label": "Ours"} | keys


def used(project, name, file="runs.csv", column="params"):
    """Return the values of a parameter, by dataset and row."""
    frame, found = project.frame(file), {}
    for dataset, label, params in zip(frame.dataset, frame.method, frame[column]):
        found.setdefault((dataset, label), []).append(json.loads(params).get(name))
    return found


def test_a_quoted_row_is_shown_and_marked_but_never_ranked_or_passed_off_as_measured(project, run):
    run(ours(), "fcm", QUOTED, perturb={"noise": [0.1]})
    table = project.output("table.md")
    assert "| Theirs<sup>q</sup> | 0.999±0.010 | – |" in table
    assert "| Theirs<sup>q</sup> | – | – |" in table
    assert table.count("| Theirs") == 2
    assert "Theirs: From its Table 4." in table
    for file in ("summary.csv", "runs.csv", "pairs.csv", "statistics.md", "statistics.tex"):
        assert "Theirs" not in project.output(file)


def test_quoted_rows_alone_make_a_table(run):
    assert "0.999±0.010" in run(QUOTED).out


@pytest.mark.parametrize(
    ("row", "keys", "message"),
    [
        (QUOTED | {"quoted": {"iris": {"acc": 99.1}}}, {}, "if it is a percentage, write 0.991"),
        (QUOTED | {"quoted": {"iris": {"acc": [0.9, 1.2]}}}, {}, "if it is a percentage, write 0.012"),
        (QUOTED | {"quoted": {"iris": {"acc": "99%"}}}, {}, "write a fraction"),
        (QUOTED | {"quoted": {"iris": {"nmi": -0.1}}}, {}, "outside 0 to 1"),
        (QUOTED | {"quoted": {"iris": {"nmi": float("nan")}}}, {}, "outside 0 to 1"),
        (QUOTED | {"quoted": {"iris": 0.9}}, {}, "scores by metric"),
        (QUOTED | {"quoted": {"iris": {"ac": 0.9}}}, {}, "did you mean 'acc'"),
        (QUOTED | {"quoted": {"irs": {"acc": 0.9}}}, {}, "did you mean 'iris'"),
        (QUOTED | {"quoted": {"iris": {}, "Iris": {}}}, {}, "the same name"),
        (QUOTED | {"name": "fcm"}, {}, "runs nothing"),
        (QUOTED | {"ranked": True}, {}, "never ranked"),
        (QUOTED, {"focus": "theirs"}, "'Theirs' is quoted"),
        (ours(), {"focus": "Our"}, "did you mean 'Ours'"),
        (ours(params_by_dataset={"wien": {"size": 2}}), {}, "did you mean 'wine'"),
        (ours(params_by_dataset={"wine": {"sise": "2c"}}), {}, "did you mean 'size'"),
        ({"name": "nkss", "params": {"neighbor_rate": "2c"}}, {}, "from neighbor_rate=2c"),
        (ours(latex="$x"), {}, "no partner"),
        (ours(latex="50% less"), {}, "a bare %"),
        (ours(latex=r"\ell_1"), {}, "need mathematics"),
        (ours(), {"table": {"digits": 0}}, "percent"),
    ],
)
def test_mistakes_are_named(run, row, keys, message):
    assert message in run(row, status=2, **keys).err


def test_multiples_become_whole_numbers_except_where_the_default_is_other_text(project, run):
    rows = [
        ours(params={"width": "3c", "mode": "2c"}),
        ours(label="More", params={"n_clusters": "2c", "width": "2c"}),
        {"name": "gmc", "params": {"n_neighbors": "5c"}},
    ]
    run(*rows)
    assert [used(project, name)["iris", "Ours"] for name in ("size", "width", "mode")] == [[3], [9], ["2c"]]
    assert [used(project, name)["wine", "More"] for name in ("n_clusters", "width")] == [[4], [8]]
    assert [used(project, "n_neighbors")[name, "GMC"] for name in ("iris", "wine")] == [[15], [10]]


def test_points_that_come_to_the_same_number_are_one_and_count_once_against_the_budget(project, run):
    grid = {"size": ["1c", 3, 1]}
    ran = run(ours(grid=grid), ours(label="Two", grid=grid, budget=2), select="oracle", layout="wide")
    assert used(project, "size", "search.csv", "point") == {
        ("iris", "Ours"): [1, 3],
        ("iris", "Two"): [3, 1],
        ("wine", "Ours"): [1, 2, 3],
        ("wine", "Two"): [2, 1],
    }
    assert "over 2 to 3 grid points" in " ".join(ran.out.split())
    assert yaml.safe_load(project.output("tuned.yaml"))[0]["params"] == {"size": 3}


def test_parameters_by_dataset_replace_the_grid_there_and_pass_to_heirs_and_tuned_files(project, run):
    def rows(width):
        by_dataset = {"Wine": {"width": width}, "orl": {"width": 0}}
        first = ours(grid={"size": [1, 3], "width": [1, 2]}, params_by_dataset=by_dataset)
        return first, ours(label="Heir", params_from="Ours")

    ran = run(*rows("4c"), select="oracle")
    assert "'orl' is not among the datasets" in ran.err
    assert list(used(project, "width").values()) == [[1], [1], [8], [8]]
    assert list(used(project, "size", "search.csv", "point").values()) == [[1, 1, 3, 3], [1, 3]]
    iris, wine = project.output("table.md").split("**Wine")
    assert "for Ours and Heir, parameters set for each dataset by the config (width)" in wine
    assert "by the config" not in iris

    project.write("winners.yaml", project.output("tuned.yaml"))
    run(*rows(5), select="oracle", tuned="winners.yaml")
    assert list(used(project, "size", "search.csv", "point")) == [("wine", "Ours")]


def test_a_row_set_by_dataset_is_not_called_default(project, run):
    run(ours(params_by_dataset={"iris": {"size": 2}}), layout="wide")
    table = project.output("table.md")
    assert "Ours<sup>p</sup>" in table
    assert "(size, on Iris only)" in table
    assert "default" not in table


@pytest.mark.slow
def test_report_shows_stored_runs_anew_and_computes_nothing(project):
    keys = {"datasets": ["iris"], "runs": 1}
    project.run(project.config("fcm", "pcm", "kfcm", **keys))
    rows = [QUOTED, {"name": "fcm", "latex": "$c$-means", "note": "Plain"}, "pcm", "kfcm"]
    config = project.config(*rows, **keys | {"table": {"percent": True}, "note": "Ours"})
    ran = project.call("report", config, "--set", "layout=wide", "--set", "focus=pcm")
    assert (ran.status, "tasks" in ran.err) == (0, False)
    tex = project.output("table.tex")
    for text in (r"Theirs\textsuperscript{q} & 99.9$\pm$1.0", "{$c$-means}: Plain.", r"\cmidrule", " Ours. "):
        assert text in tex

    same = "methods=[{name: fcm, latex: $x$}, pcm, kfcm]"
    assert project.call("report", "exp", "--set", same, "--set", "table={digits: 2}").status == 0
    assert r"{$x$} & \textbf{0.84} & " in project.output("table.tex")
    assert (
        project.call("report", "exp", "--set", "methods=[{name: fcm, params: {m: 3}}, pcm, kfcm]").status == 2
    )
    assert project.call("report", config, "--set", "focus=pcm", "--set", "rows=FCM").status == 0


def test_only_the_table_style_is_inherited(project):
    project.config("fcm", name="parent", table={"percent": True}, focus="fcm", layout="wide", note="Mine")
    child = load_config(project.folder / project.config(extends="parent.yaml"))
    assert (child.table.percent, child.focus, child.layout, child.note) == (True, "", "methods", "")


def test_notes_about_the_papers_stay_in_the_bundled_tables(project):
    project.run_here("kmpcm-table2", "--set", "runs=1", "--set", "figures=[]")
    assert "the paper's" in project.output("table.md", "kmpcm-table2")
    project.run_here(project.config("cgd", "armsc", extends="kmpcm-table2", rows=["CGD", "ARMSC"], runs=1))
    table = project.output("table.md")
    assert "ARMSC is rebuilt" in table
    assert not any(word in table for word in ("paper", "patent"))
