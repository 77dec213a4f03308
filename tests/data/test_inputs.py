import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from scipy import sparse

from mvbench.data import check_views
from mvbench.errors import InputError

X = np.arange(12.0).reshape(4, 3) ** 2


@pytest.mark.parametrize(
    "single", [X, X.tolist(), list(X), X.astype("uint8"), pd.DataFrame(X), [X], (X,), {"a": X}]
)
def test_one_view_in_any_form(single):
    (view,), present = check_views(single)
    assert_array_equal(view, X)
    assert (view.dtype, present) == (np.float64, None)


def test_clean_arrays_are_not_copied_and_sparse_stays_sparse():
    views, _ = check_views([X, sparse.coo_matrix(X), X[:, 0]])
    assert views[0] is X
    assert isinstance(views[1], sparse.csr_array)
    assert views[2].shape == (4, 1)


@pytest.mark.parametrize("index", [None, list("dcba"), [40, 10, 30, 20]])
def test_frames_are_joined_by_index_in_the_order_of_the_first(index):
    frame = pd.DataFrame(X, index=index)
    views, present = check_views([frame, frame.iloc[[2, 0, 3, 1]]])
    assert_array_equal(views[1], X)
    assert present is None


def test_absent_samples():
    holed = X.copy()
    holed[1] = np.nan
    for second in (holed, sparse.csr_array(holed), pd.DataFrame(X).drop(index=1)):
        views, present = check_views([pd.DataFrame(X), second])
        assert present[:, 1].tolist() == [True, False, True, True]
        assert abs(views[1][[1]]).sum() == 0
    assert np.isnan(holed[1]).all()


def test_pairing_a_named_frame_by_position_warns():
    with pytest.warns(UserWarning, match="by position"):
        check_views([pd.DataFrame(X, index=list("abcd")), X])


@pytest.mark.parametrize(
    ("views", "message"),
    [
        ([], "no views"),
        ([X, X[:3]], "view 1 has 4 rows, view 2 has 3 rows"),
        ([X, X[:, :0]], "view 2 is empty"),
        ([X, np.where(X == 16, np.nan, X)], r"view 2 has 1 empty cell \(NaN\).*sample 2, feature 2"),
        ([np.where(X == 16, np.inf, X)], "infinite"),
        ([np.where(X < 5, np.nan, X)] * 2, "every view is empty"),
        ([X.astype(str)], "holds text"),
        ([X * 1j], "complex"),
        ([np.ones((2, 2, 2))], r"shape \(2, 2, 2\)"),
        ([[[1, 2], [3]]], "rows differ"),
        ([pd.DataFrame({"x": [1.0, 2.0], "kind": ["a", "b"]})], "'kind'"),
        ([pd.DataFrame({"x": [1.0, 2.0], "id": [1, 2]})], "set_index"),
        ([pd.DataFrame(X, index=list("aabc")), pd.DataFrame(X, index=list("abcd"))], "duplicate ID"),
        ([pd.DataFrame(X, index=list("abcd")), pd.DataFrame(X, index=list("efgh"))], "no IDs in common"),
        (["a.csv", "b.csv"], "load_dataset"),
    ],
)
def test_bad_views(views, message):
    with pytest.raises(InputError, match=message):
        check_views(views)
