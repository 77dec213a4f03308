"""Clusterings that were computed elsewhere."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from scipy.io import savemat

from mvbench.data import load_dataset, read_labels
from mvbench.errors import InputError
from tests.data.made import IDS, WORDS, Y, cell, frame

RUNS = np.array([Y[::-1], Y // 2, np.sort(Y)])
DATA = load_dataset([frame(3)], labels=WORDS)


def read(suffix="", **columns):
    pd.DataFrame(columns).to_csv("r.csv", index=False)
    return read_labels("r.csv" + suffix, DATA)


@pytest.mark.parametrize(
    ("name", "write"),
    [
        ("r.txt", lambda path: np.savetxt(path, RUNS.T + 1)),
        ("r.csv", lambda path: np.savetxt(path, RUNS, fmt="%d", delimiter=",")),
        ("r.csv", lambda path: pd.DataFrame(RUNS.T).to_csv(path, index=False)),
        ("r.csv", lambda path: pd.DataFrame(RUNS.T).to_csv(path)),
        ("r.csv", lambda path: pd.DataFrame(RUNS.T, index=IDS).add_prefix("run")[::-1].to_csv(path)),
        ("r.npy", lambda path: np.save(path, RUNS)),
        ("r.mat", lambda path: savemat(path, {"idx": RUNS.T + 1.0, "seconds": 2.5})),
        ("r.mat", lambda path: savemat(path, {"idx": cell(list(RUNS))})),
        ("r.mat:idx", lambda path: savemat("r.mat", {"idx": RUNS.T, "gt": Y})),
    ],
)
def test_forms_of_a_file_of_runs(name, write):
    write(name)
    assert_array_equal(read_labels(name, DATA), RUNS)


def test_clusterings_that_do_not_fit():
    np.save("short.npy", Y[1:])
    pd.DataFrame({"id": IDS, "cluster": Y, "membership_0": Y / 7})[1:].to_csv("part.csv", index=False)
    savemat("two.mat", {"gt": Y, "idx": Y})
    savemat("truth.mat", {"gt": Y})
    messages = {
        "short.npy": "29 labels",
        "part.csv": r"1 sample \('m00'\)",
        "two.mat": "two.mat:idx",
        "truth.mat": "only true classes",
    }
    for name, message in messages.items():
        with pytest.raises(InputError, match=message):
            read_labels(name, DATA)


@pytest.mark.parametrize("truth", [{"y_true": Y}, {"gt": 2 - Y}, {"label": Y + 1}, {"species": WORDS}])
def test_true_classes_are_not_a_run(truth):
    assert_array_equal(read(found=RUNS[1], **truth), RUNS[1:2])


@pytest.mark.parametrize(
    ("columns", "n_runs"),
    [
        ({"y_true": Y, "label": Y}, 1),
        ({"label": Y}, 1),
        ({"a": Y, "b": Y}, 2),
        ({"run1": Y, "run2": Y // 2}, 2),
        ({"ours": 2 - Y, "theirs": Y // 2}, 2),
    ],
)
def test_a_perfect_run_is_kept(columns, n_runs):
    assert len(read(**columns)) == n_runs


@pytest.mark.parametrize("doubtful", [Y, ["checked"] * len(Y)], ids=["the classes", "words"])
def test_a_doubtful_column_is_asked_about(doubtful):
    with pytest.raises(InputError, match=r"give r\.csv:a; if it is, give r\.csv:a,b"):
        read(a=RUNS[1], b=doubtful)
    assert (len(read(":a", a=RUNS[1], b=doubtful)), len(read(":a,b", a=RUNS[1], b=doubtful))) == (1, 2)


def test_the_remedy_keeps_the_order_of_the_runs():
    np.savetxt("r.csv", np.c_[Y + 1, RUNS[1]], fmt="%d", delimiter=",")
    with pytest.raises(InputError, match=r"give r\.csv:2; if it is, give r\.csv:1,2"):
        read_labels("r.csv", DATA)
    assert_array_equal(read_labels("r.csv:1,2", DATA), [Y, RUNS[1]])


def test_the_classes_in_a_matrix_of_runs_are_asked_about():
    np.save("r.npy", np.c_[RUNS.T, Y])
    with pytest.raises(InputError, match=r"run 4 of 'r' equals the true classes.*r\.npy:r"):
        read_labels("r.npy", DATA)
    assert len(read_labels("r.npy:r", DATA)) == 4
