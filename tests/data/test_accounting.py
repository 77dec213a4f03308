"""All that goes in is used or is named in a note, over generated tables and MAT-files."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from scipy import sparse
from scipy.io import savemat

from mvbench.arrays import dense
from mvbench.data import load_dataset, preview
from mvbench.data.parts import Role
from tests.data.made import cell, frame, notes


def some_of(rng, items):
    return [item for item in items if rng.random() < 0.4]


def left_out(data, kind):
    """What the notes name as left out, read from their text."""
    lists = re.findall(
        rf"left out (?:{kind} ('[^']*'|\d+)|\d+ {kind}s \((.*?)\)(?:;|$))", notes(data), re.MULTILINE
    )
    return sorted(name.strip("'") for found in lists for name in "".join(found).split(", "))


@pytest.mark.parametrize("seed", range(150))
def test_every_row_and_column_of_a_table(seed):
    rng = np.random.default_rng(seed)
    n, d = rng.integers(8, 40), rng.integers(2, 7)
    separator = str(rng.choice([",", ";", "\t"]))
    ids = [f"k{i}" for i in range(n)]
    for name in some_of(rng, ["class", "label", "NA", "id", "#7"]):
        ids[rng.integers(n)] = name
    X = rng.normal(size=(n, d)).round(3)
    features = [f"x{j}" for j in range(d)]
    extras = {
        "site": rng.choice(["north", "south"], n),
        "batch": np.arange(n) % 2,
        "blank": "",
        "age": X[:, 0] + 9,
    }
    extras = {name: extras[name] for name in some_of(rng, extras)}
    table = pd.DataFrame(X, index=ids, columns=features).assign(**extras)
    options = {"ignore": "age"} if "age" in extras else {}
    if has_classes := rng.random() < 0.5:
        table["kind"], options["labels"] = np.resize(["u", "w"], n), "kind"
    table = table.iloc[:, rng.permutation(table.shape[1])]
    incomplete = some_of(rng, [0, n // 2])
    table.loc[[ids[i] for i in incomplete], features] = np.nan

    header, *rows = table.to_csv(sep=separator, index_label="sample", na_rep="NA").splitlines()
    above = some_of(rng, ["Results of the trial", "# exported on Monday"])
    below = some_of(rng, ["Total" + f"{separator}1" * table.shape[1], "Source: the lab"])
    spacer = separator * table.shape[1]
    if rng.random() < 0.4:
        rows.insert(rng.integers(1, n), spacer)
    lines = [*above, header, *rows, *below]
    Path("d.csv").write_text("\n".join(lines) + "\n", encoding="utf-8")
    data = load_dataset("d.csv", missing="drop", **options)

    kept = [i for i in range(n) if i not in incomplete]
    assert data.ids == tuple(ids[i] for i in kept)
    assert_array_equal(data.views[0], table[[*data.feature_names[0]]].iloc[kept])
    skipped = [
        line.split(separator)[0] or str(lines.index(line) + 1)
        for line in lines
        if line in (*above, *below, spacer)
    ]
    assert left_out(data, "row") == sorted(skipped)
    assert all(f"'{ids[i]}'" in notes(data) for i in incomplete)
    assert len(lines) == 1 + data.n_samples + data.n_dropped + len(left_out(data, "row"))
    assert (sorted(data.feature_names[0]), left_out(data, "column")) == (features, sorted(extras))
    roles = [name for part in data.roles if part.kind == "column" for name in part.names]
    assert sorted(roles) == sorted(["sample", *table.columns])
    assert data.n_clusters == (2 if has_classes else None)


@pytest.mark.parametrize("seed", range(100))
def test_every_variable_of_a_mat_file(seed):
    rng = np.random.default_rng(seed)
    n, m = rng.integers(21, 40), rng.integers(2, 5)
    views = [rng.normal(size=(n, d)) for d in rng.permutation(np.arange(2, 12))[:m]]
    stored = [[np.asarray, np.transpose, sparse.csc_array][rng.integers(3)](X) for X in views]
    used = {"X": cell(stored)} if rng.random() < 0.5 else {f"X{v}": X for v, X in enumerate(stored)}
    y = rng.permutation(np.arange(n) % 3)
    used[str(rng.choice(["Y", "gt", "truelabel"]))] = [y + 1, np.eye(3)[y], cell([y] * m)][rng.integers(3)]
    if rng.random() < 0.4:
        used["ids"] = cell([f"k{i}" for i in range(n)])
    extras = {
        "sigma": 0.5,
        "about": "some text",
        "weights": rng.random(n),
        "ind": np.c_[np.ones((n, m - 1)), np.arange(n) % 2],
        "genes": cell(["a", "b", "c", "d", "e"]),
        "nothing": np.zeros((0, 0)),
    }
    extras = {name: extras[name] for name in some_of(rng, extras)}
    variables = used | extras
    savemat("d.mat", {name: variables[name] for name in rng.permutation(list(variables)).tolist()})
    data = load_dataset("d.mat")

    for found, expected in zip(data.views, views, strict=True):
        assert_array_equal(dense(found), expected)
    assert_array_equal(data.labels, y)
    assert left_out(data, "variable") == sorted(extras)
    roles = [name for part in data.roles if part.kind == "variable" for name in part.names]
    assert sorted(roles) == sorted(variables)
    assert [len(part.names) for part in data.roles if part.role is Role.SAMPLES] == [n] * m


def test_the_preview_shows_the_samples_that_each_view_has():
    data = load_dataset({"rna": frame(4), "adt": frame(1, "cd")[2:]}, keep_absent=True)
    assert preview(data) == [
        "rna: 30 samples ('m00', 'm01', 'm02', ...) x 4 features ('x0', 'x1', 'x2', ...)",
        "adt: 28 samples ('m02', 'm03', 'm04', ...) x 1 feature ('cd0')",
    ]
    assert preview(load_dataset("gauss-2")) == ["position: 300 samples (no IDs) x 2 features ('x', 'y')"]


def test_the_command_shows_the_roles_and_writes_nothing(project, tmp_path):
    project.write("a.csv", "Trial 3\n" + frame(2).assign(site="north", kind=["u", "w"] * 15).to_csv())
    before = set(tmp_path.rglob("*"))
    ran = project.call("datasets", "a.csv", "--labels", "kind")
    lines = [" ".join(line.split()) for line in ran.out.splitlines()]
    for expected in (
        "left out row 'Trial 3'; above the table",
        "IDs column 'id'",
        "classes column 'kind'",
        "left out column 'site'; words or codes",
        "features 2 columns ('x0', 'x1')",
        "classes: 2",
    ):
        assert expected in lines
    assert set(tmp_path.rglob("*")) == before
    assert project.call("datasets", "a.csv", "--fetch").status == 2
