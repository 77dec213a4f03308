"""10x Genomics, AnnData and MuData."""

import gzip
from pathlib import Path
from types import SimpleNamespace

import h5py
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from scipy import sparse
from scipy.io import mmwrite

from mvbench.arrays import dense
from mvbench.data import check_views, load_dataset
from mvbench.errors import InputError
from tests.data.made import IDS, N, Y, noise, notes, shapes

COUNTS = np.random.default_rng(0).poisson(2, (N, 8))
GENES = [f"G{j}" for j in range(8)]
TYPES = ["Gene Expression"] * 6 + ["Antibody Capture"] * 2
CODES = np.where(np.arange(N) < 4, -1, Y).astype("i1")
KINDS = ["B", "NK", "T"]


def assert_split(data):
    assert (data.ids, data.view_names) == (tuple(IDS), ("Gene Expression", "Antibody Capture"))
    assert data.feature_names[1] == ("G6", "G7")
    assert_array_equal(np.hstack([dense(X) for X in data.views]), COUNTS)


def write_10x(prefix="", end=".gz", features="features", types=TYPES):
    Path("run").mkdir()
    lines = {
        "barcodes": IDS,
        features: ["\t".join(row) for row in zip([f"ENSG{g}" for g in GENES], GENES, *[types] * bool(types))],
    }
    opener = gzip.open if end else open
    with opener(f"run/{prefix}matrix.mtx{end}", "wb") as file:
        mmwrite(file, sparse.coo_array(COUNTS.T))
    for name, rows in lines.items():
        with opener(f"run/{prefix}{name}.tsv{end}", "wt", encoding="utf-8") as file:
            file.write("\n".join(rows) + "\n")


@pytest.mark.parametrize("source", ["run", "run/matrix.mtx.gz", None], ids=["folder", "matrix", "all files"])
def test_a_10x_folder(source):
    write_10x()
    data = load_dataset(source or sorted(Path("run").iterdir()))
    assert_split(data)
    assert set(data.files) == set(Path("run").iterdir())


def test_an_older_10x_folder_with_a_prefix():
    write_10x(prefix="GSM1_", end="", features="genes", types=None)
    data = load_dataset("run")
    assert (data.feature_names, data.ids) == ((tuple(GENES),), tuple(IDS))


def test_10x_files_that_do_not_fit():
    write_10x(end="")
    Path("run/barcodes.tsv").write_text("a\nb\n", encoding="utf-8")
    with pytest.raises(InputError, match=r"barcodes\.tsv has 2"):
        load_dataset("run")
    Path("run/features.tsv").unlink()
    with pytest.raises(InputError, match="needs both"):
        load_dataset("run")
    with pytest.raises(InputError, match="is a folder without"):
        load_dataset(Path.cwd())


def put_sparse(parent, name, X, **attributes):
    group = parent.create_group(name)
    group.update(data=X.data, indices=X.indices, indptr=X.indptr)
    group.attrs.update(attributes)
    return group


def text(words):
    return np.array(words, dtype="S")


@pytest.mark.parametrize("version", [2, 3])
def test_10x_h5(version):
    with h5py.File("d.h5", "w") as root:
        group = put_sparse(root, "matrix" if version == 3 else "GRCh38", sparse.csc_array(COUNTS.T))
        group.update(shape=COUNTS.T.shape, barcodes=text(IDS))
        names = {"features/name": text(GENES), "features/feature_type": text(TYPES)}
        group.update(names if version == 3 else {"gene_names": text(GENES)})
    data = load_dataset("d.h5")
    assert data.ids == tuple(IDS)
    assert shapes(data) == ([(N, 6), (N, 2)] if version == 3 else [(N, 8)])


def test_other_hdf5_files_are_not_called_damaged():
    with h5py.File("d.h5", "w") as root:
        root["values"] = COUNTS
    with pytest.raises(InputError, match="is an HDF5 file, but not from AnnData"):
        load_dataset("d.h5")


def write_h5ad(version):
    """The layouts of anndata 0.6, 0.7, and 0.8 and later."""
    frames = {
        "obs": (IDS, "celltype", CODES, KINDS),
        "var": (GENES, "feature_types", [1] * 6 + [0] * 2, sorted(set(TYPES))),
    }
    with h5py.File("d.h5ad", "w") as root:
        for part, (index, column, codes, categories) in frames.items():
            if version == "0.6":
                root[part] = np.rec.fromarrays([text(index), codes], names=["index", column])
                root[f"uns/{column}_categories"] = text(categories)
                continue
            root.create_group(part).attrs["_index"] = "_index"
            root[part]["_index"] = text(index)
            places = (
                (column, f"__categories/{column}")
                if version == "0.7"
                else (f"{column}/codes", f"{column}/categories")
            )
            root[part].update(zip(places, (codes, text(categories))))
        X = sparse.csc_array(COUNTS)
        if version == "0.6":
            put_sparse(root, "X", X, h5sparse_format="csc", h5sparse_shape=X.shape)
            root["obsm"] = np.array([(row,) for row in noise(3)], dtype=[("X_pca", float, 3)])
        else:
            put_sparse(root, "X", X, shape=X.shape, **{"encoding-type": "csc_matrix"})
            root["obsm/X_pca"] = noise(3)
        root["layers/doubled"] = 2 * COUNTS


@pytest.mark.parametrize("version", ["0.6", "0.7", "0.8"])
def test_h5ad_of_every_age(version):
    write_h5ad(version)
    data = load_dataset("d.h5ad", labels="celltype")
    assert_split(data)
    assert (data.class_names, data.labels.tolist()) == (tuple(KINDS), CODES.tolist())
    assert "'layers/doubled', 'obsm/X_pca'" in notes(data)
    chosen = load_dataset("d.h5ad", views="X_pca,doubled,X")
    for found, expected in zip(chosen.views, (noise(3), 2 * COUNTS, COUNTS), strict=True):
        assert_array_equal(dense(found), expected)
    assert "'celltype'" in notes(chosen)


def annotated(rows=slice(None), columns=slice(None)):
    """An object with the attributes of an AnnData."""
    obs = pd.DataFrame({"celltype": pd.Categorical.from_codes(CODES, KINDS)}, index=IDS)[rows]
    var = pd.DataFrame({"feature_types": TYPES}, index=GENES)[columns]
    X = sparse.csr_matrix(COUNTS[rows, columns])
    return SimpleNamespace(
        X=X, obs=obs, var=var, obs_names=obs.index, var_names=var.index, obsm={"X_pca": noise(3)[rows]}
    )


def test_an_anndata_object():
    data = load_dataset(annotated(), labels="celltype")
    assert_split(data)
    assert (data.labels.tolist(), data.index.tolist()) == (CODES.tolist(), IDS)
    with pytest.raises(InputError, match="load_dataset"):
        check_views(annotated())


def test_a_mudata_object():
    both = annotated()
    both.X, both.mod = (
        None,
        {"rna": annotated(columns=slice(6)), "adt": annotated(slice(5, None), slice(6, None))},
    )
    data = load_dataset(both, keep_absent=True)
    assert (data.view_names, data.present.sum(axis=0).tolist()) == (("rna", "adt"), [N, N - 5])
    assert shapes(load_dataset(both, views="rna/X_pca,adt", missing="drop")) == [(N - 5, 3), (N - 5, 2)]


def test_what_anndata_itself_writes():
    anndata, made = pytest.importorskip("anndata"), annotated()
    real = anndata.AnnData(made.X, obs=made.obs, var=made.var)
    real.write_h5ad("d.h5ad")
    for source in (real, "d.h5ad"):
        assert_split(load_dataset(source))
