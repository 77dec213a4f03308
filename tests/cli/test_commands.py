import json
import os
import subprocess
import sys

import pytest

import mvbench
from mvbench.errors import DatasetUnavailable
from mvbench.papers import committed


def test_help_loads_no_numerics():
    code = "import sys, mvbench.cli; sys.exit(bool({'numpy', 'pydantic', 'yaml'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_listings(project):
    assert "uci-digit" in project.call("datasets").out
    assert "Duin" in project.call("datasets", "UCI_digit").out
    assert set(mvbench.methods.names()) <= set(project.call("methods").out.split())
    assert "lambda_e" in project.call("methods", "mrawmsc").out
    assert "table8" in project.call("configs").out


def test_a_printed_config_runs_from_any_folder_with_its_winners(project):
    project.write("copy.yaml", project.call("configs", "table7").out)
    listed = project.run("copy.yaml", "--dry-run").out
    assert "MR-AWMSC" in listed
    assert "winner" not in listed


@pytest.mark.parametrize(
    ("flags", "tasks"),
    [
        (["--lambda-e", "--lambda-d"], 81),
        ([], 81),
        (["--lambda-d"], 9),
        (["--lambda-e", "1e-3,0.1", "--lambda-d"], 18),
        (["--method", "mvctm", "--param", "alpha=0.1,1", "--param", "beta=paper"], 14),
    ],
)
def test_grid_flags(project, flags, tasks):
    assert f"0 tasks stored, {tasks} to do" in project.call("grid", *flags, "--dry-run").out


@pytest.mark.slow
def test_grid_prints_and_draws_the_matrix(project):
    ran = project.call(
        "grid", "--dataset", "toy.npz", "--lambda-e", "0.01,0.1", "--lambda-d", "0.5,1", "--jobs", "1"
    )
    assert ran.status == 0
    assert all(word in ran.out for word in ("lambda_e", "lambda_d", "0.01", "0.5"))
    assert list((project.folder / "results/grid-mr-awmsc-toy/figures").glob("sensitivity*.png"))
    assert project.call("report", "grid-mr-awmsc-toy").status == 0


@pytest.mark.slow
def test_a_console_that_is_not_utf8(project):
    process = project.start("configs", "kmpcm-table1", env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert "KMPCM" in process.communicate()[0]
    assert process.returncode == 0


@pytest.fixture
def offline(monkeypatch):
    """Every download fails, as the proxy of the test suite is a closed local port."""
    monkeypatch.delenv("MVBENCH_DATA", raising=False)


def test_an_unavailable_dataset_costs_only_its_own_cells(project, offline):
    ran = project.run_here(project.config("gmc", datasets=["toy.npz", "msrc-v1"]), status=3)
    assert "https://" in ran.err
    assert "not run" in ran.out
    assert project.frame().groupby("dataset")["runs"].max().to_dict() == {"msrc-v1": 0, "toy": 2}
    with pytest.raises(DatasetUnavailable):
        mvbench.run("table3", out=project.folder / "results")


def test_scores_are_not_replaced_by_a_table_that_could_not_run(project, offline):
    earlier = "dataset,method,metric,mean,std,runs,params\nmsrc-v1,GMC,acc,0.7,0,10,{}\n"
    project.write("results/table3/summary.csv", earlier)
    ran = project.run("table3", status=3)
    assert project.output("summary.csv", "table3") == earlier
    assert "not run" in project.output("partial/table.md", "table3")
    assert "±" in ran.out.partition("not recomputed")[2]


@pytest.mark.slow
def test_reproduce_compares_with_the_committed_scores(project, monkeypatch):
    words = ["reproduce", "kmpcm-table2", "--jobs", "1", "--tolerance", "0.01"]
    ran = project.call(*words, "--record", "mine")
    assert ran.status == 0, ran.err
    assert (project.folder / "results/index.html").exists()
    assert json.loads(project.output("manifest.json", "kmpcm-table2"))["config"]["runs"] == 20

    means = committed.means("kmpcm-table2")
    assert f"from the {len(means)} committed means" in ran.out
    assert len(project.frame("kmpcm-table2.csv", out="mine", name="committed")) == len(means)
    monkeypatch.setattr(committed, "means", lambda name: means.assign(mean=means["mean"] + 0.05))
    assert project.call(*words).status == 1
