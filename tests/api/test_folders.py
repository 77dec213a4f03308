"""mvbench changes only files that it wrote, for the same piece of work."""

import os
import re
import shutil
import time
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest

from mvbench.api.folders import choosing, index, ledger, writing
from mvbench.api.folders.choosing import Purpose
from mvbench.api.folders.ledger import Ledger
from mvbench.errors import InputError
from tests.experiment.test_store import OLD

SEARCH = {"name": "fcm", "grid": {"m": [1.5, 2]}}
SHORT = ["--set", "runs=1", "--set", "figures=[]"]
pytestmark = pytest.mark.usefixtures("undrawn")


def contents(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()
    }


def test_files_of_an_earlier_version_go_and_the_users_stay(project):
    project.run_here(project.config(SEARCH, select="oracle", figures=["bars"], metrics=["acc", "ri"]))
    folder = project.folder / "results/exp"
    assert {"search.csv", "tuned.yaml", "figures/bars.png"} <= contents(folder).keys()
    assert "figures/panels/bars-toy-acc.pdf" in contents(folder)
    for name in ("timing.csv", "figures/affinity.png"):
        project.write(f"results/exp/{name}", "mine")
    project.run_here(project.config("fcm"))
    left = contents(folder)
    assert not {"search.csv", "tuned.yaml", "figures/bars.png"} & left.keys()
    assert not (folder / "figures/panels").exists()
    assert left["timing.csv"] == left["figures/affinity.png"] == b"mine"
    assert (
        "timing.csv was not written by mvbench"
        in project.run_here("exp.yaml", "--set", "timing=true", status=2).err
    )
    assert contents(folder) == left


def test_an_edited_output_is_kept_under_another_name(project):
    project.run_here(config := project.config("fcm"))
    table = project.output("table.tex")
    for edit in ("first", "second"):
        project.write("results/exp/table.tex", edit)
        assert "has been edited" in project.run_here(config).err
    assert [project.output(f"table{n}.tex") for n in ("", ".edited", ".edited-2")] == [
        table,
        "first",
        "second",
    ]
    (project.folder / "results/exp/table.tex").write_bytes(table.replace("\n", "\r\n").encode())
    assert "has been edited" not in project.run_here(config).err


def test_a_users_folder_is_passed_over_or_refused_before_any_work(project):
    project.write("exp/table.tex", "mine")
    project.run_here(config := project.config("mine.py:halves"), "--out", ".")
    assert "halves" in project.output("table.tex", "exp-2", ".")
    assert "not written by mvbench" in project.run_here(config, "--out", ".", "--name", "exp", status=2).err
    assert (contents(project.folder / "exp"), len(project.calls())) == ({"table.tex": b"mine"}, 2)


def test_configs_of_the_same_name_have_a_folder_each(project):
    for folder, method in {"a": "fcm", "b": "sc"}.items():
        project.write(f"{folder}/exp.yaml", f"datasets: [iris]\nmethods: [{method}]\nruns: 1\n")
    for folder in "abab":
        project.run_here(f"{folder}/exp.yaml")
    assert (list(project.acc()), list(project.acc(name="exp-2"))) == (["FCM"], ["SC"])
    shutil.rmtree(project.folder / "results/exp-2")
    assert "SC" in project.call("report", "b/exp.yaml").out
    assert list(project.acc()) == ["FCM"]


def test_a_variation_of_a_bundled_config_leaves_the_papers_folder_alone(project):
    project.run_here("kmpcm-table2", *SHORT, "--set", "rows=FCM")
    assert not (project.folder / "results/kmpcm-table2").exists()
    project.run_here("kmpcm-table2", *SHORT)
    paper = contents(project.folder / "results/kmpcm-table2")
    project.run_here("kmpcm-table2", *SHORT, "--set", "datasets=gauss-3", "--set", "methods=pcm")
    assert project.call("report", "kmpcm-table2", "--set", "rows=KFCM").status == 0
    project.write("kmpcm-table2.yaml", "datasets: [iris]\nmethods: [sc]\nruns: 1\n")
    project.run_here("kmpcm-table2.yaml")
    assert contents(project.folder / "results/kmpcm-table2") == paper
    assert [list(project.frame(name=f"kmpcm-table2-{k}")["method"].unique()) for k in (2, 3, 4, 5)] == [
        ["FCM"],
        ["PCM"],
        ["KFCM"],
        ["SC"],
    ]


def test_a_tuned_file_that_is_read_loses_no_winner(project):
    rows = [SEARCH, SEARCH | {"name": "kfcm"}]
    project.run_here(project.config(*rows, select="oracle"))
    winners = project.output("tuned.yaml")
    project.run_here(project.config(rows[0], select="oracle", tuned="results/exp/tuned.yaml"))
    project.run_here("exp.yaml", "--set", "select=default")
    assert project.output("tuned.yaml") == winners


def test_report_applies_a_setting_or_refuses_it(project):
    project.run_here(project.config("sc", "fcm", scaling="unit"))
    assert "SC" not in project.call("report", "exp.yaml", "--set", "rows=fcm").out
    assert "SC" in project.call("report", "exp", "--set", "scaling=unit").out
    assert "'other' has not been run" in project.call("report", "exp", "--name", "other").err
    for setting in ("scaling=zscore", "runs=1", "datasets=iris"):
        ran = project.call("report", "exp.yaml", "--set", setting)
        assert (ran.status, "use `mvbench run`" in ran.err) == (2, True)


def test_a_folder_of_release_0_1_0_is_taken_over(project):
    folder = shutil.copytree(OLD, project.folder / "results/exp")
    project.write("results/exp/pairs.csv", "mine")
    project.write("other/exp.yaml", "datasets: [wine]\nmethods: [sc]\nruns: 1")
    assert "exp-2" in project.run_here("other/exp.yaml").err
    project.run_here(project.config("fcm", datasets=["iris"]))
    assert list(project.acc()) == ["FCM"]
    assert not {"search.csv", "timing.csv", "tuned.yaml"} & contents(folder).keys()
    assert {"pairs.csv", "old.yaml"} <= contents(folder).keys()


def test_a_late_edit_in_a_folder_without_a_ledger_is_kept(project):
    project.run_here(config := project.config("fcm"))
    (project.folder / "results/exp" / ledger.NAME).unlink()
    project.write("results/exp/table.md", "# Mine")
    os.utime(project.folder / "results/exp/table.md", (time.time() + 3600,) * 2)
    project.run_here(config)
    assert project.output("table.edited.md") == "# Mine"


def cluster(project, *words, status=0):
    ran = project.call("cluster", *words, "--clusters", "3", "--method", "fcm")
    assert ran.status == status, ran.err
    return ran


def test_other_inputs_of_the_same_name_have_their_own_folder(project):
    for year in ("2023", "2024"):
        table = pd.DataFrame(project.views[0], index=[f"y{year}-{i}" for i in range(60)]).add_prefix("f")
        project.write(f"{year}/rna.csv", table.to_csv())
    for year in ("2023", "2024", "2023"):
        cluster(project, f"{year}/rna.csv")
    found = {
        path.parent.name: pd.read_csv(path)["id"][0] for path in project.folder.glob("results/*/labels.csv")
    }
    assert found == {"rna": "y2023-0", "rna-2": "y2024-0"}


def test_cluster_never_replaces_its_input_or_another_kind_of_result(project):
    cluster(project, "toy.npz")
    before = contents(project.folder / "results/toy")
    assert (
        "is an input"
        in cluster(project, "toy.npz", "--labels", "results/toy/labels.csv:cluster", status=2).err
    )
    assert "another kind" in project.run_here(project.config("fcm"), "--name", "toy", status=2).err
    assert contents(project.folder / "results/toy") == before


def test_commands_that_claim_a_name_at_once_get_a_folder_each(tmp_path):
    purposes = [Purpose("clustering", "rna", (str(k),)) for k in range(8)]
    with ThreadPoolExecutor(8) as pool:
        assert len(set(pool.map(lambda purpose: choosing.claim(tmp_path, purpose), purposes))) == 8


def test_a_ledger_cannot_name_a_file_outside_its_folder(tmp_path):
    (tmp_path / "mine.txt").write_text("mine")
    (folder := tmp_path / "exp").mkdir()
    (folder / ledger.NAME).write_text('{"kind": "experiment", "files": {"../mine.txt": []}}')
    writing.write(folder, Ledger(kind="experiment"), {"table.md": "new"}, print)
    assert (tmp_path / "mine.txt").read_text() == "mine"


def test_reproduce_leaves_the_users_own_index_alone(project):
    project.write("index.html", "<title>My site</title>")
    ran = project.call("reproduce", "kmpcm-table2", "--out", ".")
    assert (ran.status, "index.html was not written by mvbench" in ran.err) == (2, True)
    with pytest.raises(InputError):
        writing.write(project.folder, Ledger(kind="index"), {"index.html": ""}, print)


def linked(root):
    return re.findall(r'href="(.*?)/report.html"', (root / "index.html").read_text(encoding="utf-8"))


def test_every_command_refreshes_the_index(project):
    root = project.folder / "results"
    project.run_here(project.config("fcm"))
    assert linked(root) == ["exp"]
    cluster(project, "toy.npz")
    assert linked(root) == ["exp", "toy"]
    shutil.rmtree(root / "toy")
    project.call("report", "exp", "--set", "title=Another title")
    assert linked(root) == ["exp"]
    assert "Another title" in project.output("index.html", "")


def test_a_run_leaves_alone_an_index_or_a_root_that_is_not_for_it(project):
    project.write("site/index.html", "mine")
    assert "index is not updated" in project.run_here(config := project.config("fcm"), "--out", "site").err
    assert project.output("index.html", "", "site") == "mine"
    before = contents(folder := project.folder / "site/exp")
    assert "index is not updated" in project.run_here(config, "--out", "site/exp").err
    assert before.items() <= contents(folder).items()


def test_commands_that_end_together_are_all_in_the_index(tmp_path):
    def end(name):
        writing.write(tmp_path / name, Ledger(kind="experiment"), {"report.html": ""}, said.append)
        index.refresh(tmp_path, said.append)

    names, said = [f"exp-{k}" for k in range(8)], []
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(end, names))
    assert linked(tmp_path) == names
    index.refresh(tmp_path, said.append)  # the ledger knows the index that is there
    assert said == []
