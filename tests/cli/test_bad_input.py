"""Bad input gets status 2 and one message, before any work starts."""

import numpy as np
import pytest

GOOD = "datasets: [toy.npz]\nmethods: [gmc]\n"
TOY = "datasets: [toy.npz]\n"


def refused(project, *words):
    ran = project.call(*words)
    assert (ran.status, ran.out, len(ran.err.splitlines())) == (2, "", 1), ran.err
    assert not (project.folder / "results").exists()
    return ran.err


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "exp.yaml is empty"),
        (GOOD + "rnus: 3", "exp.yaml: unknown key 'rnus'; did you mean 'runs'?"),
        (GOOD + "runs: 3\nruns: 4", "exp.yaml, line 4: the key 'runs' is given twice"),
        ("title:\xa0Mine\n" + GOOD, "no-break spaces"),
        (GOOD + "runs: 0", "runs: 0 is not allowed"),
        (GOOD + "runs: 2000000", "the limit is 1,000,000"),
        (GOOD + "metrics: [acc, nim]", "unknown metric 'nim'"),
        (GOOD + "metrics: [deviation]", "needs true centres"),
        (GOOD + "name: ../up", "cannot be a folder's"),
        (GOOD + "name: nul.txt", "on Windows"),
        (GOOD + 'title: "caf\\udce9"', "not Unicode"),
        (GOOD + "name: Com1", "on Windows"),
        (GOOD + "name: 'draft.'", "on Windows"),
        (TOY + "methods: [{name: 'mine.py:halves', watch: 'lib/*.m'}]", "no file matches"),
        (GOOD + "extends: exp.yaml", "inherits from itself"),
        (GOOD + "tuned: lost.yaml", "there is no file lost.yaml"),
        (GOOD + "device: gpu", "unknown device 'gpu'"),
        (TOY + "methods:\n\t- gmc", "line 3: found character tab; indent with spaces"),
        ("datasets: [msrc-1]\nmethods: [gmc]", "did you mean 'msrc-v1'?"),
        ("datasets: [lost.csv]\nmethods: [gmc]", "lost.csv"),
        ("datasets: [{files: toy.npz, clusters: 61}]\nmethods: [gmc]", "only 60 samples"),
        (
            "datasets: [{files: toy.npz, lables: y}]\nmethods: [gmc]",
            "datasets, entry 1: unknown key 'lables'",
        ),
        ("methods: [gmc]", "names no datasets"),
        (TOY + "methods: [mr-awmcs]", "did you mean 'mr-awmsc'?"),
        (TOY + "methods: [gmc, GMC]", "two rows are called 'GMC'"),
        (TOY + "methods: [{name: mr-awmsc, params: {lambda_e: -1}}]", "lambda_e=-1 is not allowed"),
        (TOY + "methods: [{name: mr-awmsc, params: {lamda_e: 1}}]", "did you mean 'lambda_e'?"),
        (TOY + "methods: [{name: mr-awmsc, grid: {lambda_e: [1, .nan]}}]\nselect: oracle", "lambda_e=nan"),
        (TOY + "methods: [{name: mr-awmsc, grid: paper}]", "a grid needs `select`"),
        (TOY + "methods: [{name: mr-awmsc, grid: papers}]", "methods, entry 1: grid: write `paper`"),
        (TOY + "methods: [{name: aw-msc, params_from: mr-awmsc}]", "params_from"),
        (TOY + "methods: [{name: aw-msc, params_from: aw-msc}]", "leads back"),
        (TOY + "methods: [{name: sc, params: {view: 3}}]", "numbered from 0 to 2"),
        (TOY + "methods: ['mine.py:halfs']", "did you mean 'halves'?"),
        (TOY + "methods: [mine.py]", "must end with the class or function"),
        (TOY + "methods: ['lost.py:f']", "there is no file lost.py"),
        (TOY + "methods: ['mine.py:faulty']", "needs the parameter 'fault'"),
        (TOY + "methods: [{name: 'mine.py:halves', params: {shfit: 1}}]", "did you mean 'shift'?"),
    ],
)
def test_a_bad_config(project, text, message):
    project.write("exp.yaml", text)
    assert message in refused(project, "run", "exp.yaml", "--in-process")


def test_a_grid_past_the_limit(project):
    grid = {name: list(range(1, 1002)) for name in ("lambda_e", "lambda_d")}
    assert "1,002,001 points" in refused(
        project, "run", project.config({"name": "mr-awmsc", "grid": grid}, select="oracle")
    )


@pytest.mark.parametrize("fault", ["unequal", "nan", "empty"])
def test_bad_data(project, fault):
    first, second = project.views[:2]
    second = {"unequal": second[:-1], "nan": np.where(second > 2, np.nan, second), "empty": second}[fault]
    for name, array in {"a.npy": first, "b.npy": second, "y.npy": project.labels}.items():
        np.save(project.folder / name, array)
    if fault == "empty":
        project.write("b.npy", "")
    config = project.config("gmc", datasets=[{"files": ["a.npy", "b.npy"], "labels": "y.npy"}])
    assert "b" in refused(project, "run", config).partition("exp.yaml")[2].replace("be", "")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["run", "tabel3"], "did you mean 'table3'?"),
        (["run", "lost.yaml"], "there is no config file lost.yaml"),
        (["run", "quickstart", "--set", "runs"], "NAME=VALUE"),
        (["run", "quickstart", "--jobs", "0"], "at least 1"),
        (["grid", "--lambda-e", "-1,1"], "lambda_e=-1"),
        (["grid", "--method", "gmc", "--lambda-e"], "no published values of lambda_e"),
        (["report", "quickstart"], "mvbench run quickstart"),
        (["cluster", "toy.npz", "--clusters", "three"], "whole number"),
        (["methods", "gcm"], "unknown method"),
    ],
)
def test_a_bad_command(project, words, message):
    assert message in refused(project, *words)


def test_cuda_without_a_gpu_gives_the_remedy(project, monkeypatch):
    monkeypatch.setattr("mvbench.numerics.device.gpu_count", lambda: 0)
    assert "use the device cpu" in refused(project, "run", "quickstart", "--device", "cuda")
