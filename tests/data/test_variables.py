"""The layouts of MAT-files and archives: splits, stacks, kernels and lists of present samples."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy import sparse
from scipy.io import savemat

from mvbench.arrays import dense
from mvbench.data import load_dataset
from mvbench.errors import InputError
from tests.data.made import N, Y, cell, noise, notes, shapes

A, B = noise(6), noise(9)
KERNELS = [A @ A.T, B @ B.T]


def mat(variables, **options):
    savemat("d.mat", variables)
    return load_dataset("d.mat", **options)


@pytest.mark.parametrize("cut", [15, 20])
@pytest.mark.parametrize("form", [np.asarray, np.transpose, sparse.csc_array])
@pytest.mark.parametrize("pattern", [("{}_train", "{}_test"), ("train_{}", "test_{}"), ("{}tr", "{}te")])
def test_splits_are_joined_along_the_samples(pattern, form, cut):
    parts = {
        name.format(view): form(X[rows])
        for view, X in (("X1", A), ("X2", B))
        for name, rows in zip(pattern[::-1], (slice(cut, None), slice(cut)))
    }
    for found, expected in zip(mat(parts).views, (A, B), strict=True):
        assert_array_equal(dense(found), expected)


def test_three_splits_of_a_cell():
    rows = {"test": slice(22, 30), "val": slice(15, 22), "train": slice(15)}
    parts = {f"X_{name}": cell([A[r], B[r]]) for name, r in rows.items()} | {
        f"y_{n}": Y[r] for n, r in rows.items()
    }
    data = mat(parts | {"acc_train": [0.5, 0.7], "acc_test": [0.4, 0.6]})
    assert_array_equal(data.views[1], B)
    assert_array_equal(data.labels, Y)
    assert "'acc_train', 'acc_test'" in notes(data)


def test_one_view_in_equal_splits_is_asked_about():
    parts = {"x_train": A[:15].T, "x_test": A[15:].T}
    with pytest.raises(InputError, match="--orientation"):
        mat(parts)
    assert_array_equal(mat(parts, orientation="columns").views[0], A)


IMAGES = noise(24).reshape(N, 4, 6)


@pytest.mark.parametrize(
    "stack",
    [
        IMAGES,
        IMAGES[..., None],
        np.moveaxis(IMAGES, 0, -1),
        np.moveaxis(IMAGES.reshape(N, 2, 2, 6), 0, -1),
        cell(IMAGES),
    ],
    ids=["first", "one channel", "last", "channels", "cell"],
)
def test_images_are_flattened(stack):
    data = mat({"images": stack, "Y": Y})
    assert_array_equal(data.views[0], noise(24))
    assert "flattened" in notes(data)


def test_stacks_without_classes():
    np.save("images.npy", IMAGES)
    assert_array_equal(load_dataset("images.npy").views[0], noise(24))
    np.save("views.npy", [A, 2 * A])
    assert_array_equal(load_dataset("views.npy").views, [A, 2 * A])
    np.save("last.npy", noise(16).T.reshape(4, 4, N))
    with pytest.raises(InputError, match="--orientation"):
        load_dataset("last.npy")


@pytest.mark.parametrize("classes", [{}, {"Y": Y}])
@pytest.mark.parametrize(
    "kernels", [np.dstack(KERNELS), np.stack(KERNELS), cell(KERNELS)], ids=["last", "first", "cell"]
)
def test_kernels_are_views(kernels, classes):
    data = mat({"K": kernels} | classes)
    assert_array_equal(data.views, KERNELS)
    assert "kernel" in notes(data)


def test_a_symmetric_matrix_for_each_sample_is_not_a_kernel():
    stack = np.stack([np.outer(row, row) for row in noise(12)])
    assert shapes(mat({"C": stack, "Y": Y})) == [(N, 144)]
    with pytest.raises(InputError, match=r"--views C if they are kernels, or --orientation rows"):
        mat({"C": stack})
    assert (shapes(mat({"C": stack}, views="C")), shapes(mat({"C": stack}, orientation="rows"))) == (
        [(12, 12)] * N,
        [(N, 144)],
    )


def test_graphs_beside_features_stay_sparse():
    data = mat({"adj": cell([sparse.csc_array(K > 1, dtype=float) for K in KERNELS]), "X": A, "Y": Y})
    assert shapes(data) == [(N, 6), (N, N), (N, N)]
    assert sparse.issparse(data.views[1])


PRESENT = np.c_[np.arange(N) < 25, np.arange(N) >= 5]
ZEROED = cell([(X * rows[:, None]).T for X, rows in zip((A, B), PRESENT.T)])
LISTS = [np.flatnonzero(rows) for rows in PRESENT.T]


@pytest.mark.parametrize(
    "variables",
    [
        {"data": ZEROED, "index": cell([numbers + 1 for numbers in LISTS])},
        {"data": ZEROED, "index": cell(LISTS)},
        {"data": ZEROED, "ind": PRESENT},
        {"data": ZEROED, "missing": ~PRESENT.T},
        {"data": cell([A[LISTS[0]], B[LISTS[1]].T]), "index": cell([numbers + 1 for numbers in LISTS])},
    ],
    ids=["lists", "lists from 0", "mask", "mask of the missing", "only the listed"],
)
def test_the_samples_that_each_view_has(variables):
    data = mat(variables | {"truelabel": Y}, missing="keep")
    assert_array_equal(data.present, PRESENT)
    assert_array_equal(data.views[1], B * PRESENT[:, 1:])
    assert_array_equal(data.labels, Y)


def test_a_mask_that_the_views_contradict_is_named():
    data = mat({"X": cell([A, B]), "Y": Y, "ind": PRESENT})
    assert (data.present, "left out variable 'ind'" in notes(data)) == (None, True)


def test_views_in_an_array_of_structs_and_of_one_feature():
    views = np.array([(A, "colour"), (B[:, :1].T, "size")], dtype=[("X", object), ("view_name", object)])
    data = mat({"s": views, "Y": Y})
    assert (shapes(data), data.view_names) == ([(N, 6), (N, 1)], ("colour", "size"))


def test_options_name_members_and_variables():
    assert shapes(mat({"X": cell([A, B]), "Y": Y}, views="X{2}")) == [(N, 9)]
    assert shapes(mat({"A": A, "B": B, "Y": Y}, ignore="A")) == [(N, 9)]
