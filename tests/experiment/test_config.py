import shutil
import subprocess

import pytest

from mvbench.errors import InputError
from mvbench.experiment.config import shipped, yamlfile
from mvbench.experiment.config.load import bundled_configs, load_config
from mvbench.experiment.plan import grids
from mvbench.experiment.plan.methods import Resolver
from mvbench.experiment.plan.rows import plan_rows


def test_yaml_reads_as_people_mean_it():
    found = yamlfile.parse("a: [1e-3, 1E+2, .5, 3, 007, no, 2024-01-01, true, null]", "here")
    assert found == {"a": [0.001, 100.0, 0.5, 3, "007", "no", "2024-01-01", True, None]}


@pytest.mark.parametrize(
    "encode", [lambda t: t.encode("utf-8-sig"), lambda t: t.replace("\n", "\r\n").encode("utf-16")]
)
def test_a_config_saved_on_windows_is_the_same(tmp_path, encode):
    (tmp_path / "a.yaml").write_bytes(encode("title: Größe\nruns: 3\n"))
    config = load_config(tmp_path / "a.yaml")
    assert (config.name, config.title, config.runs) == ("a", "Größe", 3)


def test_an_alias_bomb_is_refused():
    lines = ["a0: &a0 [x, x, x, x, x, x, x, x, x]"]
    lines += [f"a{i}: &a{i} [{', '.join([f'*a{i - 1}'] * 9)}]" for i in range(1, 12)]
    for text in ("\n".join(lines), "a: &a [*a]", f"a: &a {'x' * 100_000}\nb: [{'*a,' * 1000}]"):
        with pytest.raises(InputError, match="expands to more than"):
            yamlfile.parse(text, "here")


@pytest.mark.parametrize("name", bundled_configs())
def test_every_bundled_config_is_valid(name):
    config = load_config(name)
    assert config.title
    assert len(plan_rows(config, Resolver(None))) == len(config.methods)


def test_extends_joins_datasets_and_adds_or_replaces_rows():
    methods = [{"name": "gmc", "params": {"n_neighbors": 5}}, "AMGL"]
    config = load_config({"extends": ["table3", "table7"], "methods": methods})
    parent = load_config("table3")
    assert [spec.name for spec in config.datasets] == ["msrc-v1", "uci-digit"]
    assert [row.label for row in config.methods] == [*(row.label for row in parent.methods), "AMGL"]
    assert next(row.params for row in config.methods if row.label == "GMC") == {"n_neighbors": 5}
    assert (config.select, config.budget, config.scaling, config.title) == ("oracle", 9, "unit", "")
    assert len(config.tuned) == 2


def test_overriding_methods_replaces_inherited_rows():
    assert [row.label for row in load_config("table7", {"methods": "gmc,MR_awmsc"}).methods] == [
        "GMC",
        "MR-AWMSC",
    ]


def test_parents_that_disagree_are_not_merged_silently():
    with pytest.raises(InputError, match="differ in 'scaling'"):
        load_config({"extends": ["table3", "mvctm-hw"]})


def test_paths_stay_relative_to_the_file_that_names_them(project):
    project.write("sub/base.yaml", "datasets: [data.npz]\nmethods: ['m.py:f']\n")
    project.write("top.yaml", "extends: sub/base.yaml\n")
    config = load_config(project.folder / "top.yaml")
    assert config.datasets[0].folder == config.methods[0].folder == project.folder / "sub"


def test_a_budget_takes_the_default_and_then_the_farthest_points():
    grid = {"a": [1, 2, 3, 4, 5], "b": [1, 2, 3, 4, 5]}
    taken = [(p["a"], p["b"]) for p in grids.points(grid, {"a": 2, "b": 1}, 3)]
    assert taken == [(2, 1), (5, 5), (1, 5)]
    everything = grids.points(grid, {"a": 2, "b": 1}, 99)
    assert sorted(map(str, everything)) == sorted(map(str, grids.points(grid, {}, None)))


def test_a_default_off_the_grid_is_still_tried_first():
    assert grids.points({"a": [1, 10, 100]}, {"a": 8}, 9) == [{"a": 8}, {"a": 1}, {"a": 100}, {"a": 10}]


@pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")
def test_in_a_checkout_the_shipped_files_are_those_of_the_last_commit(project, monkeypatch):
    monkeypatch.setattr(shipped, "bundled", lambda name: project.folder / name)
    file = shipped.path("table3", "summary.csv")
    project.write(file, "committed")
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"]
    for words in (["init"], ["add", "results"], ["commit", "-m", "Add results"]):
        subprocess.run([*git, *words], cwd=project.folder, capture_output=True, check=True)
    project.write(file, "written by a later run")
    assert shipped.read(file) == b"committed"
