"""Tables with features in rows are turned or asked about, and those with samples in rows are left alone."""

import itertools
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from mvbench.errors import InputError
from tests.data.made import notes, shapes

STEMS = ["".join(letters) for letters in itertools.product("ACHMRT", "BDLP", "KNS")][:60]
FEATURES = {
    "symbols": [f"{stem}{k % 9 + 1}" for k, stem in enumerate(STEMS)],
    "accessions": [f"ENSG{10**10 + k}" for k in range(60)],
    "probes": [f"{1000 + k}_s_at" for k in range(60)],
    "words": [f"{stem.lower()}ate" for stem in STEMS],
}
SAMPLES = {
    "groups": [f"{group}_{k}" for group in ("ctrl", "treat") for k in range(6)],
    "barcodes": [f"TCGA-A{k}-{k % 3}X-01" for k in range(12)],
    "archive": [f"GSM{100 + k}" for k in range(12)],
}


def table(rows, columns):
    counts = np.random.default_rng(0).poisson(400, (len(rows), len(columns)))
    return pd.DataFrame(counts, index=rows, columns=columns)


@pytest.mark.parametrize("corner", ["", "gene_id", "Name"])
@pytest.mark.parametrize("samples", SAMPLES)
@pytest.mark.parametrize("features", FEATURES)
def test_features_in_rows_are_never_taken_for_samples(load, features, samples, corner):
    counts = table(FEATURES[features], SAMPLES[samples])
    try:
        data = load(counts.to_csv(index_label=corner))
    except InputError as error:
        assert "--orientation columns" in str(error)
        data = load(counts.to_csv(index_label=corner), orientation="columns")
    assert data.ids == tuple(SAMPLES[samples])
    assert_array_equal(data.views[0], counts.T)


@pytest.mark.parametrize("samples", SAMPLES)
@pytest.mark.parametrize("features", FEATURES)
def test_samples_in_rows_need_no_option(load, features, samples):
    assert shapes(load(table(SAMPLES[samples], FEATURES[features]).to_csv())) == [(12, 60)]


@pytest.mark.parametrize(
    ("corner", "columns"),
    [("country", ["y2001", "y2002", "y2003"]), ("", ["Q1", "Q2", "Q3"]), ("", ["a", "b", "c"])],
)
def test_rows_named_by_words_are_samples(load, corner, columns):
    assert shapes(load(table(FEATURES["words"], columns).to_csv(index_label=corner))) == [(60, 3)]


def test_a_corner_called_sample_may_stand_above_genes(load):
    with pytest.raises(InputError, match="--orientation"):
        load(table(FEATURES["symbols"], SAMPLES["barcodes"]).to_csv(index_label="sample"))


def test_files_that_share_only_their_genes_are_not_joined_by_them(load):
    rna, cna = (
        table(FEATURES["symbols"], [f"{s}_{kind}" for s in SAMPLES["groups"]]) for kind in ("rna", "cna")
    )
    with pytest.raises(InputError, match="--orientation"):
        load(rna.to_csv(), cna.to_csv())
    assert shapes(load(rna.to_csv(), cna.to_csv(), orientation="columns", id="none")) == [(12, 60)] * 2


def test_batches_of_samples_are_not_joined_by_their_features(load):
    batches = [table([f"{b}{k}" for k in range(n)], ["height", "mass"]) for b, n in (("a", 20), ("b", 30))]
    with pytest.raises(InputError, match="no IDs in common"):
        load(*(batch.to_csv() for batch in batches))


@pytest.mark.parametrize(
    "annotations",
    [
        {"Entrez_Gene_Id": 1000 + 37 * np.arange(60)},
        {
            "Chr": ["1", "2", "X"] * 20,
            "Start": np.arange(60) * 991,
            "Strand": "+",
            "Length": np.arange(60) % 7 + 900,
        },
        {"m/z": np.linspace(50, 900, 60), "RT": np.linspace(1, 9, 60), "Description": "a compound"},
    ],
)
def test_annotations_of_genes_are_not_samples(load, annotations):
    counts = table(FEATURES["symbols"], SAMPLES["archive"])
    text = (
        pd.DataFrame(annotations, index=counts.index).join(counts).to_csv(sep="\t", index_label="Hugo_Symbol")
    )
    data = load(text, text)
    assert_array_equal(data.views[1], counts.T)
    assert all(f"'{name}'" in notes(data) for name in annotations)


def test_a_class_of_lipids_does_not_make_them_the_samples(load):
    lipids = (
        table(FEATURES["words"], SAMPLES["groups"])
        .assign(Class=["PC", "TG"] * 30)
        .to_csv(index_label="lipid")
    )
    with pytest.raises(InputError, match="--orientation"):
        load(lipids)
    data = load(lipids, orientation="columns")
    assert (shapes(data), data.labels) == ([(12, 60)], None)


@pytest.mark.parametrize(("row", "n_classes"), [("label", 2), ("group", None)])
def test_a_row_of_codes_is_not_a_gene(load, row, n_classes):
    counts = table(FEATURES["symbols"], SAMPLES["archive"])
    counts.loc[row] = [0, 1] * 6
    data = load(counts.to_csv())
    assert (shapes(data), data.n_clusters) == ([(12, 60)], n_classes)
    assert f"'{row}'" in notes(data)


def test_the_number_of_classes_shows_the_axis(load):
    Path("y.txt").write_text("a\nb\n" * 6, encoding="utf-8")
    assert shapes(load(table(FEATURES["words"], SAMPLES["groups"]).to_csv(), labels="y.txt")) == [(12, 60)]


@pytest.mark.parametrize("samples", [["P1", "P2", "P3"], [11, 12, 13]])
def test_a_long_table_is_refused_with_the_remedy(load, samples):
    rows = [(s, f"g{j}", view, j + 0.5) for s in samples for j in range(4) for view in ("rna", "cna")]
    long = pd.DataFrame(rows, columns=["sample", "feature", "view", "value"]).to_csv(index=False)
    with pytest.raises(InputError, match=r"long table.*pivot\(index='sample', columns=\['feature', 'view'\]"):
        load(long)
    assert load(long, id="none").n_samples == 24
