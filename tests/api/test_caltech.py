"""The Caltech101 files cannot be shipped, so their configs run on generated files of the same layout."""

import dataclasses

import numpy as np
import pytest
from scipy.io import savemat

from mvbench import papers
from mvbench.api import reproduction
from mvbench.data import catalog
from mvbench.experiment.config.load import bundled_configs
from tests.support import planted


def generate(project, dataset):
    entry = catalog()[dataset]
    views, labels = planted(entry.samples, entry.dims, entry.classes)
    cell = np.empty((1, len(views)), dtype=object)
    for index, X in enumerate(views):
        cell[0, index] = X.astype(np.float32)
    savemat(project.folder / entry.file, {"X": cell, "Y": labels[:, None] + 1})


@pytest.mark.slow
@pytest.mark.parametrize(
    ("config", "dataset"),
    [("table8", "caltech101-20"), ("mvctm-caltech7", "caltech101-7"), ("mvctm-caltech20", "caltech101-20")],
)
def test_a_caltech_config(project, monkeypatch, config, dataset):
    monkeypatch.setattr("mvbench.experiment.estimate.probes.time_fit", lambda *_: (1, 0))
    generate(project, dataset)
    planned = project.run(config, "--data-dir", ".", "--dry-run").out
    assert "LMSC on Caltech101" in planned
    assert "then the winner's 10 runs" in planned
    if config == "mvctm-caltech7":
        assert "local copy" in " ".join(
            project.run_here(config, "--data-dir", ".", "--set", "rows=GMC,WMSC").out.split()
        )
        assert project.frame(name=f"{config}-2")["mean"].min() > 0.99


@pytest.fixture
def reproduce(project, monkeypatch):
    """Return a `mvbench reproduce` of Table 8, on a cut-down file, and of a config that also has another dataset."""
    cut = dataclasses.replace(catalog()["caltech101-20"], samples=60, dims=(4, 3, 8, 50, 13, 23))
    monkeypatch.setitem(catalog(), cut.name, cut)
    generate(project, cut.name)
    mixed = project.folder / project.config("gmc", name="mixed", datasets=[cut.name, "iris"])
    monkeypatch.setattr(reproduction, "bundled_configs", lambda: bundled_configs() | {"mixed": mixed})
    monkeypatch.setattr(papers, "CONFIGS", ("table8", "mixed"))

    def interrupt(*_):
        raise KeyboardInterrupt

    def call(*words, stop_at_estimate=False):
        with monkeypatch.context() as patch:
            if stop_at_estimate:
                patch.setattr(reproduction, "describe_time", interrupt)
            ran = project.call("reproduce", "--data-dir", ".", "--jobs", "1", *words)
        assert ran.status == (130 if stop_at_estimate else 0), ran.err
        folders = [path for path in (project.folder / "results").rglob("*") if path.is_dir()]
        assert {folder.name for folder in folders} == {"mixed", "table8", "tables"}
        return ran

    return call


@pytest.mark.slow
def test_reproduce_finishes_the_rest_then_estimates_then_searches_table_8(project, reproduce):
    def runs(name):
        return project.frame(name=name).groupby("dataset")["runs"].min().to_dict()

    def texts():
        files = (project.folder / "results").rglob("*.*")
        return {file: file.read_bytes() for file in files if file.suffix in (".md", ".html", ".yaml")}

    reproduce(stop_at_estimate=True)
    assert (runs("table8"), runs("mixed")) == ({"caltech101-20": 0}, {"caltech101-20": 0, "iris": 2})
    for page in (("table.md", "table8"), ("table.md", "mixed"), ("claims.md", "")):
        assert "Caltech101-20 has not been run yet" in project.output(*page)
    assert "mixed/report.html" in project.output("index.html", "")

    said = reproduce().err
    order = [said.index(text) for text in ("claims.md", "index.html", "estimated time: about", "tasks to do")]
    order += [said.rindex("claims.md"), said.rindex("index.html")]
    assert order == sorted(order)
    assert (runs("table8"), runs("mixed")) == ({"caltech101-20": 10}, {"caltech101-20": 2, "iris": 2})
    assert project.frame(name="table8")["method"].nunique() == 14
    assert project.frame("search.csv", name="table8")["method"].value_counts()["MR-AWMSC (81 points)"] == 81
    assert project.acc(name="table8")["MR-AWMSC"] > 0.9
    finished = texts()
    assert not any(b"has not been run yet" in text for text in finished.values())

    again = reproduce().err
    assert ("estimated time" in again, again.count("claims.md")) == (False, 1)

    reproduce("--fresh", stop_at_estimate=True)
    assert texts() == finished
