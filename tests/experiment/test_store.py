"""``format1/`` holds a store that release 0.1.0 wrote for ``old.yaml``, and some of the files that it made from it."""

import io
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from mvbench.experiment.results.migrations import VERSION
from mvbench.experiment.results.records import Record
from mvbench.experiment.results.store import Store, StoredRun

OLD = Path(__file__).parent / "format1"


@pytest.fixture
def store(project):
    (project.folder / "results").mkdir()
    return Path(shutil.copy(OLD / "store.sqlite", project.folder / "results/runs.sqlite"))


def version(path):
    with closing(sqlite3.connect(path)) as database:
        return database.execute("PRAGMA user_version").fetchone()[0]


@pytest.mark.parametrize("writable", [False, True])
def test_a_store_of_format_1_opens_whole(store, writable):
    with Store(store.parent, writable=writable) as opened:
        results = opened.results("old")
    for name in ("summary", "runs", "search", "perturbed", "timing"):
        found = pd.read_csv(io.StringIO(getattr(results, name).to_csv(index=False)))
        pd.testing.assert_frame_equal(found, pd.read_csv(OLD / f"{name}.csv"), check_dtype=False)
    first = results.records[results.cell("iris", "GMC").runs[0].key]
    assert (first.affinity.shape, len(first.view_weights), len(first.curves)) == ((150, 150), 1, 1)
    assert [failure.error for failure in results.failures] == ["timed out after 2 s"]
    assert version(store) == (VERSION if writable else 1)
    assert writable or store.read_bytes() == (OLD / "store.sqlite").read_bytes()


@pytest.mark.slow
def test_old_runs_are_reported_after_an_upgrade_and_never_reused(project, store):
    assert "0 runs stored" in project.run(project.config("gmc", datasets=["iris"])).err
    assert project.call("report", "old").status == 4
    for name in ("summary.csv", "runs.csv"):
        assert project.output(name, "old") == (OLD / name).read_text(encoding="utf-8")
    assert len(list((project.folder / "results/old/figures").glob("*.png"))) == 5


def test_the_winners_of_release_0_1_0_still_hold(project):
    row = {"name": "fcm", "grid": {"m": [1.5, 2]}}
    config = project.config(row, datasets=["iris"], select="oracle", tuned=str(OLD / "tuned.yaml"))
    assert "winner" not in project.run(config, "--dry-run").out


@pytest.mark.parametrize(
    ("change", "message"),
    [("newer", "newer mvbench"), ("foreign", "another program's"), ("cut", "Move it away or delete it")],
)
def test_a_store_that_cannot_be_used_is_left_as_it_is(project, store, change, message):
    if change == "cut":
        store.write_bytes(store.read_bytes()[:30_000])
    else:
        with closing(sqlite3.connect(store)) as database:
            database.execute(f"PRAGMA user_version = {99 if change == 'newer' else 0}")
    before = store.read_bytes()
    assert message in project.run(project.config("gmc"), status=2).err
    assert store.read_bytes() == before


def test_runs_that_are_nearly_alike_come_back_as_they_were_saved(tmp_path):
    alike = {"labels": np.array([0, 1, 1]), "error": 'it said "seconds": 1, and more'}
    changes = [
        {},
        {},
        {"labels": np.array([1, 1, 0])},
        {"flags": ["not converged"]},
        {"used": {"file:a": "1"}},
    ]
    saved = [
        Record(seconds=k / 7e5, **alike | change) for k, change in enumerate([*changes, {"error": ""}, {}])
    ]
    with Store(tmp_path) as store:
        store.save([StoredRun(record, "request", "setting") for record in saved])
        found = store.answers(["request"])["request"][::-1]
        assert store.mean_seconds(["setting"]) == pytest.approx(3 / 7e5)
    np.testing.assert_equal([vars(record) for record in found], [vars(record) for record in saved])
