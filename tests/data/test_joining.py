"""Several views: IDs, orientation, missing values and classes."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse

from mvbench.data import load_dataset
from mvbench.errors import InputError

N = 24
NAMES = [f"m{i:02d}" for i in range(N)]
RNG = np.random.default_rng(0)
A = pd.DataFrame(RNG.normal(size=(N, 3)).round(3), index=NAMES, columns=["Actb", "Gapdh", "Cd4"])
B = pd.DataFrame(RNG.normal(size=(N, 2)).round(3), index=NAMES, columns=["fat", "sugar"])
ORDER = RNG.permutation(N)
CLASSES = pd.Series(np.array(["wt", "ko"])[RNG.integers(0, 2, N)], index=NAMES, name="genotype")


def assert_aligned(data):
    assert len(data.views) == 2
    assert_allclose(data.views[0], A)
    assert_allclose(data.views[1], B)


@pytest.mark.parametrize("heading", [None, "id", "mouse", "tag"])
@pytest.mark.parametrize("ids", [NAMES, [f"{i:03d}" for i in range(N)], range(N), range(500, 500 + 3 * N, 3)])
def test_shuffled_rows_are_joined_by_id(load, heading, ids):
    a, b = (frame.set_axis(pd.Index(ids, name=heading)) for frame in (A, B))
    data = load(a.to_csv(), b.iloc[ORDER].to_csv())
    assert_aligned(data)
    assert data.ids == tuple(map(str, ids))


def test_whole_number_ids_need_no_header(load):
    a, b = (frame.set_axis(range(500, 500 + 3 * N, 3)) for frame in (A, B))
    assert_aligned(load(a.to_csv(header=False), b.iloc[ORDER].to_csv(header=False)))


@pytest.mark.parametrize("stale", [range(N), ORDER[::-1]])
def test_real_ids_beat_a_saved_index(load, stale):
    a, b = A.reset_index(names="id"), B.iloc[ORDER].reset_index(names="id").set_axis(stale)
    assert_aligned(load(a.to_csv(), b.to_csv()))


def test_row_numbers_of_pandas_and_r_are_not_off_by_one(load):
    Path("y.csv").write_text(CLASSES.set_axis(range(1, N + 1)).to_csv(), encoding="utf-8")
    data = load(A.set_axis(range(N)).to_csv(), B.set_axis(range(1, N + 1)).to_csv(), labels="y.csv")
    assert_aligned(data)
    assert [data.class_names[k] for k in data.labels] == CLASSES.tolist()


def test_position_is_used_only_with_a_note_or_on_request(load):
    data = load(A.to_csv(), B.to_csv(index=False))
    assert_aligned(data)
    assert "by position" in data.notes[0]
    renamed = B.rename(index=str.upper).to_csv()
    with pytest.raises(InputError, match=r"no IDs in common.*--id none"):
        load(A.to_csv(), renamed)
    assert_aligned(load(A.to_csv(), renamed, id="none"))
    with pytest.raises(InputError, match=r"c.csv has no IDs"):
        load(A.to_csv(), B.iloc[ORDER].to_csv(), B.to_csv(index=False))


def test_unequal_lengths_are_not_taken_for_an_orientation(load):
    with pytest.raises(InputError, match=r"a.csv has 24 rows, b.csv has 23 rows"):
        load(A.to_csv(index=False), A[:-1].to_csv(index=False))


@pytest.mark.parametrize("turned", [(True, True), (True, False), (False, True)])
def test_samples_are_the_axis_whose_ids_are_shared(load, turned):
    data = load(*((frame.T if turn else frame).to_csv() for frame, turn in zip((A, B.iloc[ORDER]), turned)))
    assert_aligned(data)
    assert (data.ids, data.feature_names[1]) == (tuple(NAMES), ("fat", "sugar"))


@pytest.mark.parametrize("samples", [[f"S{i}" for i in range(6)], list(range(101, 107))])
def test_count_matrices_with_genes_in_rows(load, samples):
    genes = pd.Index([f"G{chr(65 + i % 26)}{i}" for i in range(40)], name="gene")
    counts = pd.DataFrame(RNG.integers(0, 5000, (40, 6)), index=genes, columns=samples)
    data = load(counts.to_csv(), (2 * counts).iloc[:, ::-1].to_csv())
    assert_array_equal(data.views[0], counts.T)
    assert_array_equal(data.views[1], 2 * counts.T)


def test_a_row_of_classes(load):
    text = pd.concat([CLASSES.to_frame().T, A.T]).to_csv()
    with pytest.raises(InputError, match="--labels genotype"):
        load(text, B.to_csv())
    data = load(text, B.to_csv(), labels="genotype")
    assert_aligned(data)
    assert [data.class_names[k] for k in data.labels] == CLASSES.tolist()


def test_two_shared_axes_are_settled_by_the_option(load):
    both = pd.concat([A, B], axis=1).to_csv()
    with pytest.raises(InputError, match=r"--orientation rows.*--orientation columns"):
        load(both, both)
    assert load(both, both, orientation="rows").n_samples == N
    assert load(both, both, orientation="columns").n_samples == 5


def test_shared_placeholder_headings_do_not_turn_the_views(load):
    a = A.set_axis(["V1", "V2", "V3"], axis=1)
    assert load(a.to_csv(), a.to_csv()).n_samples == N
    with pytest.raises(InputError, match="no IDs in common"):
        load(a.to_csv(), a.rename(index=str.upper).to_csv())


GAPS = "id,x,y\na,1,\nb,2,4\nc,3,8\nd,4,6\n", "id,z\nd,1\nb,2\na,6\n"


def test_missing_values_are_counted(load):
    with pytest.raises(InputError) as caught:
        load(*GAPS)
    for part in (
        "1 empty cell",
        "row 2 (sample 'a'), column 'y'",
        "b.csv lacks 1 sample ('c')",
        "drop",
        "impute",
    ):
        assert part in str(caught.value)


def test_drop_impute_and_keep(load):
    dropped = load(*GAPS, missing="drop")
    assert (dropped.ids, dropped.views[1].tolist()) == (("b", "d"), [[2], [1]])
    assert "dropped 2" in dropped.notes[0]
    filled = load(*GAPS, missing="impute")
    assert (filled.views[0][0, 1], filled.views[1][2, 0], filled.present) == (6, 3, None)
    with pytest.raises(InputError, match="1 empty cell"):
        load(*GAPS, missing="keep")
    kept = load(GAPS[1], GAPS[0].replace("1,\n", "1,2\n"), missing="keep")
    assert kept.ids == ("d", "b", "a", "c")
    assert kept.present.tolist() == [[True, True]] * 3 + [[False, True]]
    assert kept.views[0][3, 0] == 0


@pytest.mark.parametrize("gap", [",", "NaN,NaN"])
def test_empty_rows_that_stand_for_samples_do_not_shift_the_rest(load, gap):
    texts = f"a,b\n1.5,1\n{gap}\n3.5,3\n4.5,4\n", f"c,d\n1.5,1\n2.5,2\n{gap}\n4.5,4\n"
    with pytest.raises(InputError, match="lacks 1 sample"):
        load(*texts)
    data = load(*texts, missing="drop")
    assert data.ids == ("1", "4")
    assert_array_equal(*data.views)


@pytest.mark.parametrize("missing", ["drop", "impute"])
def test_sparse_and_dense_views_agree(missing):
    a = A.to_numpy().clip(0)
    a[3], a[5, 1] = np.nan, np.nan
    found, expected = (
        load_dataset([kind(a), B.to_numpy()], missing=missing) for kind in (sparse.csr_array, np.array)
    )
    assert_allclose(found.views[0].toarray(), expected.views[0])
    assert np.isnan(a[3]).all()


@pytest.mark.parametrize(
    "text",
    [
        CLASSES.iloc[ORDER].to_csv(),
        CLASSES.iloc[ORDER].to_csv(header=False),
        CLASSES.to_csv(index=False),
        CLASSES.to_csv(index=False, header=False),
        CLASSES.map({"ko": 0, "wt": 1}).rename(None).to_csv(index=False),
        CLASSES.map({"ko": "2.0e+00", "wt": "1.0e+01"}).to_csv(index=False, header=False),
        CLASSES.iloc[ORDER].to_frame("label").assign(age=3).to_csv(),
        ",".join(CLASSES.map({"ko": "1", "wt": "2"})),
    ],
)
def test_files_of_classes(load, text):
    Path("y.txt").write_text(text, encoding="utf-8")
    assert_array_equal(load(A.to_csv(), B.to_csv(), labels="y.txt").labels, CLASSES == "wt")


def test_a_column_of_a_file_of_classes(load):
    Path("meta.csv").write_text(CLASSES.iloc[ORDER[2:]].to_frame().assign(sex="f").to_csv(), encoding="utf-8")
    with pytest.raises(InputError, match=r"--labels meta.csv:genotype"):
        load(A.to_csv(), labels="meta.csv")
    data = load(A.to_csv(), labels="meta.csv:genotype")
    assert set(np.flatnonzero(~data.scored)) == set(ORDER[:2])
    assert_array_equal(data.labels[data.scored], (CLASSES == "wt")[data.scored])


def test_classes_that_do_not_fit(load):
    Path("y.csv").write_text(CLASSES[1:].to_csv(index=False), encoding="utf-8")
    with pytest.raises(InputError, match="23 labels, but there are 24 samples"):
        load(A.to_csv(), labels="y.csv")
    a, b = A.assign(label=CLASSES), B.assign(label=CLASSES).iloc[ORDER]
    with pytest.raises(InputError, match="may not be in the same order"):
        load(a.to_csv(index=False), b.to_csv(index=False))


def test_near_equal_classes_are_pointed_out(load):
    data = load("x,label\n1.5,wt\n2.5,WT\n3.5,e\u0301\n4.5,\u00e9\n5.5,wt\n")
    assert data.n_clusters == 3
    assert any("'WT' and 'wt'" in note for note in data.notes)


def test_a_file_of_words_beside_the_views_is_not_a_view(load):
    texts = A.to_csv(index=False), CLASSES.to_csv(index=False), B.to_csv(index=False)
    assert_aligned(load(*texts))
    assert_array_equal(load(*texts, labels="genotype").labels, CLASSES == "wt")


def test_frames_in_memory():
    data = load_dataset({"rna": A, "lipids": B.iloc[ORDER]}, labels=CLASSES[::-1])
    assert_aligned(data)
    assert data.view_names == ("rna", "lipids")
    assert_array_equal(data.labels, CLASSES == "wt")
    assert_aligned(load_dataset([A.reset_index(names="id"), B.iloc[ORDER].reset_index(names="id")]))


def test_the_file_of_classes_may_be_listed_with_the_views(load):
    codes = (CLASSES == "wt").astype(int)
    for data in (
        load(A.to_csv(), B.to_csv(), codes.to_csv(), labels="c.csv"),
        load(A.assign(k=codes).to_csv(), B.to_csv(), labels="a.csv:k"),
    ):
        assert_aligned(data)
        assert_array_equal(data.labels, codes)


def test_a_method_that_can_use_absent_views_gets_them_absent(load):
    filled = load(*GAPS, missing="impute", keep_absent=True)
    assert (filled.views[0][0, 1], filled.views[1][2, 0], filled.n_imputed) == (6, 0, 1)
    assert filled.present[:, 1].tolist() == [True, True, False, True]
    whole_cells = GAPS[0].replace("1,\n", "1,2\n"), GAPS[1]
    assert_array_equal(load(*whole_cells, keep_absent=True).present, filled.present)
    for texts, options in ((GAPS, {}), (whole_cells, {"missing": "error"})):
        with pytest.raises(InputError, match="--missing drop"):
            load(*texts, keep_absent=True, **options)


def test_a_sample_without_any_view_is_filled_on_request(load):
    data = load("id,x,y\na,1,2\nb,,\nc,3,4\n", missing="impute", keep_absent=True)
    assert (data.views[0][1].tolist(), data.present, data.n_imputed) == ([2, 3], None, 1)


@pytest.mark.parametrize(
    "index",
    [
        pd.RangeIndex(N),
        pd.Index(NAMES, name="mouse"),
        pd.Index(ORDER * 3),
        pd.date_range("2024-01-01", periods=N),
        pd.MultiIndex.from_product([["a", "b"], range(N // 2)]),
    ],
    ids=lambda index: type(index).__name__,
)
def test_the_callers_index_follows_the_samples(index):
    a, b = A.set_axis(index), B.set_axis(index).iloc[ORDER]
    found = load_dataset([a, b]).index
    assert (found.equals(index), found.dtype, found.names) == (True, index.dtype, index.names)
    a.iloc[3, 0] = np.nan
    assert load_dataset([a], missing="drop").index.tolist() == index.delete(3).tolist()


def test_the_index_where_frames_are_joined_otherwise():
    a = A.reset_index(names="id").set_axis(range(100, 100 + N))
    data = load_dataset([a, B.iloc[ORDER[2:]].reset_index(names="id")], missing="drop")
    assert a.loc[data.index, "id"].tolist() == list(data.ids)
    numbered = [frame.set_axis(range(0, 2 * N, 2)) for frame in (A, B)]
    data = load_dataset([numbered[0][1:], numbered[1]], keep_absent=True)
    assert data.index.tolist() == [*range(2, 2 * N, 2), 0]
    assert load_dataset([A.to_numpy()]).index is None


def test_the_callers_frame_is_not_shared_and_its_gaps_are_understood():
    assert not np.shares_memory(load_dataset([A]).views[0], A.to_numpy())
    nullable = pd.DataFrame({"x": pd.array([1, None, 3], dtype="Int64"), "z": [0.5, 1.5, 2.5]})
    assert load_dataset([nullable], missing="impute").views[0][:, 0].tolist() == [1, 2, 3]
