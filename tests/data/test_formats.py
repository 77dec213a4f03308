"""Every format, MAT-file layouts, and files that must be refused."""

import gzip
import pickle
import zipfile
from pathlib import Path

import h5py
import numpy as np
import pandas as pd
import pytest
import scipy.io
import yaml
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from scipy.io import mmwrite, savemat

from mvbench.arrays import dense
from mvbench.data import FileOptions, load_dataset, matrices
from mvbench.data.readers.matlab import read_mat
from mvbench.errors import InputError
from tests.data.made import cell
from tests.support import folder


def one_per_file(suffix, write):
    def write_all(frames, y):
        for v, frame in enumerate(frames):
            write(frame, f"v{v}{suffix}")
        y.to_csv("y.csv", index=False)
        return [f"v{v}{suffix}" for v in range(len(frames))], {"labels": "y.csv"}

    return write_all


def write_xlsx(frames, y):
    with pd.ExcelWriter("d.xlsx") as book:
        pd.DataFrame({"About": ["Measured in May", "by the lab"]}).to_excel(
            book, sheet_name="README", index=False
        )
        for v, frame in enumerate(frames):
            frame.to_excel(book, sheet_name=f"v{v}", startrow=v, startcol=v)
        y[::-1].to_excel(book, sheet_name="labels")
    return "d.xlsx", {}


def write_npz(frames, y):
    np.savez(
        "d.npz", **{f"X{v}": frame.to_numpy() for v, frame in enumerate(frames)}, y=y.to_numpy(dtype=str)
    )
    return "d.npz", {}


def write_mat(frames, y):
    savemat(
        "d.mat",
        {"X": cell([frame.to_numpy().T for frame in frames]), "Y": cell(y.tolist())},
        do_compression=True,
    )
    return "d.mat", {}


def write_mat73(frames, y):
    with h5py.File("d.mat", "w", userblock_size=512) as root:
        references = []
        for v, frame in enumerate(frames):
            if v == 1:
                X, node = sparse.csc_array(frame.to_numpy()), root.create_group(f"#refs#/{v}")
                node.update(data=X.data, ir=X.indices.astype("uint64"), jc=X.indptr.astype("uint64"))
                node.attrs["MATLAB_sparse"] = np.uint64(X.shape[0])
            else:
                node = root.create_dataset(f"#refs#/{v}", data=frame.to_numpy().T)
            references.append([node.ref])
        root.create_dataset("X", data=references, dtype=h5py.ref_dtype)
        root["gt"] = np.unique(y, return_inverse=True)[1][None, :] + 1.0
    with Path("d.mat").open("r+b") as file:
        file.write(b"MATLAB 7.3 MAT-file".ljust(124) + b"\x00\x02IM")
    return "d.mat", {}


def write_h5mu(frames, y):
    def names(parent, name, index):
        parent.create_group(name).attrs["_index"] = "_index"
        parent[name].create_dataset("_index", data=list(index), dtype=h5py.string_dtype())

    with h5py.File("d.h5mu", "w") as root:
        names(root, "obs", y.index)
        categories, root["obs/kind/codes"] = np.unique(y, return_inverse=True)
        root.create_dataset("obs/kind/categories", data=list(categories), dtype=h5py.string_dtype())
        for v, frame in enumerate(frames):
            group, X = root.create_group(f"mod/v{v}"), sparse.csr_array(frame.to_numpy())
            names(group, "obs", frame.index)
            names(group, "var", frame.columns)
            if v == 1:
                group.create_group("X").update(data=X.data, indices=X.indices, indptr=X.indptr)
                group["X"].attrs.update({"encoding-type": "csr_matrix", "shape": X.shape})
            else:
                group["X"] = frame.to_numpy()
    return "d.h5mu", {"labels": "kind"}


WRITERS = {
    "csv": one_per_file(".csv", pd.DataFrame.to_csv),
    "csv, decimal commas": one_per_file(".csv", lambda frame, path: frame.to_csv(path, sep=";", decimal=",")),
    "csv, features in rows": one_per_file(".csv", lambda frame, path: frame.T.to_csv(path)),
    "tsv.gz": one_per_file(".tsv.gz", lambda frame, path: frame.to_csv(path, sep="\t")),
    "txt": one_per_file(".txt", lambda frame, path: np.savetxt(path, frame)),
    "parquet": one_per_file(".parquet", pd.DataFrame.to_parquet),
    "npy": one_per_file(".npy", lambda frame, path: np.save(path, frame)),
    "mtx": one_per_file(".mtx", lambda frame, path: mmwrite(path, sparse.coo_array(frame.to_numpy()))),
    "sparse npz": one_per_file(
        ".npz", lambda frame, path: sparse.save_npz(path, sparse.csr_array(frame.to_numpy()))
    ),
    "xlsx": write_xlsx,
    "npz": write_npz,
    "mat": write_mat,
    "mat v7.3": write_mat73,
    "h5mu": write_h5mu,
}


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("form", WRITERS)
def test_random_datasets_round_trip(form, seed):
    rng = np.random.default_rng(seed)
    n = rng.integers(12, 40)
    ids = [f"{'k' * (seed % 2)}{i:03d}" for i in rng.permutation(90)[:n]]
    frames = []
    for v, d in enumerate(rng.integers(2, 11, rng.integers(2, 5))):
        X = (
            rng.poisson(3, (n, d))
            if rng.random() < 0.4
            else rng.normal(size=(n, d)) * 10.0 ** rng.integers(-6, 6)
        )
        frames.append(pd.DataFrame(X, index=ids, columns=[f"{'abcd'[v]}_{j}" for j in range(d)]))
    y = pd.Series(rng.permutation(np.resize(["B cell", "T cell", "other"], n)), index=ids, name="label")
    source, options = WRITERS[form](frames, y)
    data = load_dataset(source, **options)
    assert len(data.views) == len(frames)
    for view, frame in zip(data.views, frames):
        assert_allclose(dense(view), frame, rtol=1e-11)
    assert_array_equal(data.labels, np.unique(y, return_inverse=True)[1])
    with_ids = form.startswith(("csv", "tsv")) or form in ("parquet", "xlsx", "h5mu")
    assert data.ids == (tuple(ids) if with_ids else None)


@pytest.mark.slow
def test_layouts_met_in_the_wild():
    root = folder("MVBENCH_DATA") / "layouts"
    if not root.is_dir():
        pytest.skip("MVBENCH_DATA has no layouts")
    expected = yaml.safe_load((root / "expected.yaml").read_text(encoding="utf-8"))
    for name, layout in expected["layouts"].items():
        path = root / layout["file"]
        if layout["kind"] == "incomplete":
            with pytest.raises(InputError, match="lacks 64"):
                load_dataset(path)
        data = load_dataset(path, missing="keep")
        assert [X.shape for X in data.views] == [(layout["samples"], d) for d in layout["view_dims"]], name
        assert np.bincount(data.labels).tolist() == layout["class_sizes"], name
        absent = None if data.present is None else (~data.present).sum(axis=0).tolist()
        assert absent == layout.get("missing_per_view"), name
    for layout in expected["index_lists"].values():
        data = load_dataset(root / layout["file"])
        assert [X.shape for X in data.views] == [(layout["samples"], d) for d in layout["view_dims"]]
        assert data.n_clusters == layout["classes"]
    for sample in expected["format_samples"].values():
        X = read_mat(root / sample["file"], FileOptions())[0].arrays[sample["variable"]].tocoo()
        assert (list(X.shape), np.c_[X.row, X.col, X.data].tolist()) == (sample["shape"], sample["nonzeros"])
        with pytest.raises(InputError):
            load_dataset(root / sample["file"])


X, Z = np.random.default_rng(0).normal(size=(2, 12, 5))
Y = np.arange(12) % 3


@pytest.mark.parametrize(
    ("variables", "message", "options"),
    [
        ({"X": cell([X, Z])}, "--orientation rows", {"orientation": "rows"}),
        ({"X": cell([X, Z]), "gt": Y, "y": Y // 2}, "--labels gt", {"labels": "gt"}),
        ({"X": cell([X, Z]), "a": Y, "b": Y // 2}, "--labels a", {"labels": "a"}),
        ({"raw": cell([X, Z]), "scaled": cell([Z, X]), "y": Y}, "--views raw", {"views": "raw"}),
        ({"b": Z, "a": X, "other": Z[:7], "y": Y}, "differ in length", {"views": "a,b"}),
    ],
)
def test_doubtful_mat_files_are_settled_by_an_option(variables, message, options):
    savemat("d.mat", variables)
    with pytest.raises(InputError, match=message):
        load_dataset("d.mat")
    assert_array_equal(load_dataset("d.mat", **options).views, [X, Z])


def test_other_variables_are_not_views():
    one_hot = np.eye(3)[Y].T
    savemat(
        "d.mat",
        {"X10": Z, "X2": X, "label": one_hot, "ids": cell(list("abcdefghijkl")), "k": 3, "about": "text"},
    )
    data = load_dataset("d.mat")
    assert_array_equal(data.views, [X, Z])
    assert (data.labels.tolist(), data.ids[:2]) == (Y.tolist(), ("a", "b"))


def test_arrays_called_x_and_y_can_both_be_views():
    np.savez("d.npz", X=X, Y=Z)
    assert_array_equal(load_dataset("d.npz").views, [X, Z])


def test_an_embedding_in_one_parquet_column():
    pd.DataFrame({"id": list("abcdefghijkl"), "embedding": list(X)}).to_parquet("d.parquet")
    assert_array_equal(load_dataset("d.parquet").views[0], X)


class Trap:
    def __reduce__(self):
        return Path.touch, (Path("unpickled"),)


def test_pickles_are_never_loaded():
    objects = np.array([Trap()], dtype=object)
    np.save("d.npy", objects)
    np.savez("d.npz", X=objects)
    Path("d.pkl").write_bytes(pickle.dumps(Trap()))
    Path("renamed.npy").write_bytes(pickle.dumps(Trap()))
    for name in ("d.npy", "d.npz", "d.pkl", "renamed.npy"):
        with pytest.raises(InputError, match="damaged" if name == "renamed.npy" else "never loaded"):
            load_dataset(name)
    assert not Path("unpickled").exists()


@pytest.mark.parametrize("suffix", [".mat", ".npz", ".npy", ".mtx", ".xlsx", ".parquet", ".h5mu", ".csv.gz"])
def test_damaged_empty_and_absent_files(suffix):
    path = Path("d" + suffix)
    with pytest.raises(InputError, match="no such file"):
        load_dataset(path)
    for content, message in ((b"", "is empty"), (b"<html>Not found</html>" * 20, "is damaged")):
        path.write_bytes(content)
        with pytest.raises(InputError, match=message):
            load_dataset(path)


def test_a_sparse_matrix_with_bad_indices_is_refused():
    np.savez("d.npz", format=b"csr", shape=[2, 2], data=[1.0], indices=[10**6], indptr=[0, 1, 1])
    with pytest.raises(InputError, match="damaged"):
        load_dataset("d.npz")


def test_files_that_would_not_fit_are_refused(monkeypatch):
    zeros = np.zeros((1000, 400))
    np.save("d.npy", zeros)
    np.savez_compressed("d.npz", X=zeros)
    savemat("d.mat", {"X": cell([zeros])}, do_compression=True)
    pd.DataFrame(zeros.reshape(-1, 4)).add_prefix("x").to_parquet("d.parquet")
    Path("d.csv.gz").write_bytes(gzip.compress(b"0,0,0,0\n" * 100_000))
    Path("d.mtx").write_bytes(b"%%MatrixMarket matrix coordinate real general\n1000000000000 5 1\n1 1 1\n")
    with zipfile.ZipFile("d.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", " " * 2**21)
    with h5py.File("d.h5ad", "w") as root:
        root.create_dataset("obs", data=np.array([("a",)], dtype=[("index", "S1")]))
        root.create_dataset("X", shape=(10**6, 10**6), dtype="f4", chunks=True)
    monkeypatch.setattr(matrices, "available_memory", lambda: 2**21)
    for path in Path().glob("d.*"):
        with pytest.raises(InputError, match="GiB of memory"):
            load_dataset(path)


def test_a_declared_shape_is_checked_although_the_file_is_tiny(monkeypatch):
    monkeypatch.setattr(matrices, "available_memory", lambda: 2**34)
    tall = sparse.csc_array(([1.0, 1.0], ([0, 1], [0, 1])), shape=(500_000_000, 10))
    Path("d.mtx").write_bytes(b"%%MatrixMarket matrix coordinate real general\n500000000 10 1\n1 1 1\n")
    savemat("d.mat", {"X": tall})
    sparse.save_npz("d.npz", tall)
    np.savez("triplets.npz", X=[[500_000_000, 10, 11], *([k, 1, 1] for k in range(1, 12))])
    for path in ("d.mtx", "d.mat", "d.npz", "triplets.npz"):
        with pytest.raises(InputError, match="GiB of memory"):
            load_dataset(path)


def test_running_out_of_memory_is_not_called_damage(monkeypatch):
    def exhausted(*args, **kwargs):
        raise MemoryError

    np.save("d.npy", X)
    monkeypatch.setattr(np, "load", exhausted)
    with pytest.raises(InputError, match="does not fit in memory"):
        load_dataset("d.npy")


@pytest.mark.parametrize(
    ("name", "start", "remedy"),
    [
        ("d.mat", b"# Created by Octave 9.2.0\n# name: X\n", "save -v7"),
        ("d.mat", b" 1.00000000e+00 2.50000000e+00\n", "suffix .txt"),
        ("d.npz", b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        ("d.xlsx", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "plain .xlsx"),
    ],
)
def test_a_sound_file_of_another_kind_is_named_as_such(name, start, remedy):
    Path(name).write_bytes(start * 10)
    with pytest.raises(InputError, match=remedy) as caught:
        load_dataset(name)
    assert "damaged" not in str(caught.value)


def test_scipy_is_asked_for_sparse_arrays(monkeypatch):
    """SciPy 1.18 warns unless it is told which kind of sparse matrix to return."""
    asked = []
    for module, name in ((scipy.io, "mmread"), (scipy.io.matlab, "loadmat")):
        original = getattr(module, name)
        monkeypatch.setattr(
            module, name, lambda *a, f=original, **k: asked.append(k["spmatrix"]) or f(*a, **k)
        )
    mmwrite("d.mtx", sparse.coo_array(X))
    savemat("d.mat", {"X": sparse.csc_array(X), "Y": Y})
    load_dataset(["d.mtx", "d.mat"])
    assert asked == [False, False]


def test_every_sheet_is_a_view_or_is_named():
    frame = pd.DataFrame(X, index=pd.Index(list("abcdefghijkl"), name="id")).add_prefix("x")
    with pd.ExcelWriter("d.xlsx") as book:
        frame.to_excel(book, sheet_name="old")
        frame.to_excel(book, sheet_name="rna")
        frame[[]].assign(kind=list("uvw") * 4).to_excel(book, sheet_name="meta")
        book.sheets["old"].sheet_state, book.book.active = "hidden", 1
    data = load_dataset("d.xlsx")
    assert data.view_names == ("rna",)
    assert all(name in " ".join(data.notes) for name in ("'old'", "'meta'"))
    assert load_dataset("d.xlsx", views="old", labels="kind").labels.tolist() == Y.tolist()
