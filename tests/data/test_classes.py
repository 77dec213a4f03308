"""Classes are never features, however they come."""

import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from scipy.io import savemat

from mvbench.data import load_dataset
from mvbench.errors import InputError
from tests.data.made import IDS, WORDS, N, Y, cell, frame, noise, notes, shapes

ONE_HOT = np.eye(3, dtype=int)[Y]


@pytest.mark.parametrize(
    ("delimiter", "header"), [(" ", "a b c class"), (" ", "a,b,c,class"), (",", "a,b,c,class")]
)
def test_the_header_that_numpy_writes(delimiter, header):
    np.savetxt("d.txt", np.c_[noise(3), Y], fmt="%g", delimiter=delimiter, header=header)
    data = load_dataset("d.txt")
    assert (data.feature_names, data.labels.tolist()) == ((("a", "b", "c"),), Y.tolist())


def test_names_with_spaces_do_not_shift_the_classes():
    np.savetxt("d.txt", np.c_[noise(2), Y], fmt="%g", header="sepal length width class", comments="")
    with pytest.raises(InputError, match="4 names for 3 columns"):
        load_dataset("d.txt")


@pytest.mark.parametrize("name", ["y_true", "true_label", "class_code", "Ground truth"])
def test_customary_headings(load, name):
    data = load(frame(3).assign(**{name: Y}).to_csv())
    assert (shapes(data), data.n_clusters) == ([(N, 3)], 3)


def test_dummy_columns_are_left_out(load):
    table = pd.get_dummies(frame(3).assign(species=WORDS)).assign(diagnosis_gout=Y % 2, group_size=Y + 5.5)
    assert load(table.to_csv()).feature_names == (("x0", "x1", "x2", "diagnosis_gout", "group_size"),)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        (frame(3).assign(outcome=Y).to_csv(), "outcome"),
        (frame(3).assign(k=Y + 1).to_csv(header=False, index=False), "4"),
        (pd.DataFrame(np.c_[Y + 1, noise(3)]).to_csv(header=False, index=False), "1"),
    ],
    ids=["named", "last", "first"],
)
def test_codes_at_the_end_of_a_table_are_asked_about(load, text, name):
    with pytest.raises(InputError, match=f"--labels {name}, or --labels none"):
        load(text)
    assert (shapes(data := load(text, labels=name)), data.labels.tolist()) == ([(N, 3)], Y.tolist())
    assert shapes(load(text, labels="none")) == [(N, 4)]


def test_a_table_of_ratings_is_not_asked_about(load):
    ratings = pd.DataFrame(np.random.default_rng(0).integers(1, 6, (N, 6))).add_prefix("q")
    assert load(ratings.to_csv(index=False)).notes == ()


def test_a_year_among_measurements_is_named(load):
    assert "--ignore year" in notes(load(frame(4).assign(year=2011 + Y).to_csv()))


def test_a_second_copy_of_the_classes_is_not_a_feature(load):
    text = frame(3).assign(k=10 * Y, kind=WORDS).to_csv()
    with pytest.raises(InputError, match="--ignore k"):
        load(text, labels="kind")
    assert shapes(load(text, labels="kind", ignore="k")) == [(N, 3)]


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("my groups.csv", Y + 1),
        ("label.csv", 10 * Y + 5),
        ("z.csv", ONE_HOT),
        ("z.npy", Y),
        ("z.npy", ONE_HOT),
    ],
)
def test_a_file_of_classes_among_the_views(name, values):
    np.savetxt("x.csv", noise(4), delimiter=",")
    np.save(name, values) if name.endswith("npy") else np.savetxt(name, values, fmt="%d", delimiter=",")
    with pytest.raises(InputError, match="looks like classes") as caught:
        load_dataset(["x.csv", name])
    assert shlex.split(str(caught.value).partition("give ")[2].partition(",")[0]) == ["--labels", name]
    data = load_dataset(["x.csv", name], labels=name)
    assert (shapes(data), data.labels.tolist()) == ([(N, 4)], Y.tolist())
    assert data.files == (Path("x.csv"), Path(name))
    assert len(load_dataset(["x.csv", name], labels="none").views) == 2


@pytest.mark.parametrize("gap", [0, np.nan])
@pytest.mark.parametrize("name", ["gt", "Y"])
def test_one_hot_classes_with_an_unlabelled_sample(name, gap):
    marks = ONE_HOT.astype(float)
    marks[4] = gap
    savemat("d.mat", {"X1": noise(4), "X2": noise(5), name: marks})
    data = load_dataset("d.mat")
    assert shapes(data) == [(N, 4), (N, 5)]
    assert_array_equal(data.labels, np.where(np.arange(N) == 4, -1, Y))


@pytest.mark.parametrize(
    ("variables", "message", "options"),
    [
        ({"A": noise(4), "T": ONE_HOT}, "--labels T", {"labels": "T"}),
        ({"X": cell([noise(4), Y[:, None]])}, '--labels "X{2}"', {"labels": "X{2}"}),
        (
            {"A": noise(4), "Y": np.c_[ONE_HOT, Y > 0]},
            "--views A,Y or --views A",
            {"views": "A", "orientation": "rows"},
        ),
    ],
)
def test_variables_that_may_be_classes_are_asked_about(variables, message, options):
    np.savez("d.npz", **variables) if "X" not in variables else savemat("d.mat", variables)
    (path,) = Path().glob("d.*")
    with pytest.raises(InputError) as caught:
        load_dataset(path)
    assert message in str(caught.value)
    assert shapes(load_dataset(path, **options)) == [(N, 4)]


def test_several_classes_for_each_sample_are_left_out():
    np.savez("d.npz", A=noise(4), labels=np.c_[ONE_HOT, Y > 0])
    data = load_dataset("d.npz")
    assert (shapes(data), "'labels'" in notes(data)) == ([(N, 4)], True)


@pytest.mark.parametrize("header", ["id,kind\n", ",kind\n", "kind\n", ""])
def test_a_first_sample_with_a_class_of_its_own_is_not_a_header(load, header):
    kinds = ["rare", *WORDS[1:]]
    Path("y.csv").write_text(header + "".join(f"{i},{k}\n" for i, k in zip(IDS, kinds)), encoding="utf-8")
    data = load(frame(3).to_csv(), labels="y.csv:kind" if header else "y.csv")
    assert ([data.class_names[k] for k in data.labels], data.notes) == (kinds, ())


def test_a_class_called_average_is_not_a_total(load):
    assert load("label,x\n" + "average,1.5\npoor,2.5\n" * 3 + "average,3.5\n").n_samples == 7


def test_classes_of_unknown_samples_are_named(load):
    pd.Series(WORDS, index=IDS, name="kind").to_csv("y.csv")
    assert "2 labels ('m00', 'm01')" in notes(load(frame(3)[2:].to_csv(), labels="y.csv"))


def test_a_stray_word_among_class_numbers_is_not_a_class(load):
    with pytest.raises(InputError, match="'#REF!' is the only label that is not a number"):
        load(frame(3).assign(label=[*Y[1:], "#REF!"]).to_csv())


def test_one_hot_classes_at_the_end_of_a_table_without_names_are_not_features():
    np.savetxt("d.csv", np.c_[noise(3), ONE_HOT], fmt="%g", delimiter=",")
    with pytest.raises(InputError, match="--ignore 4,5,6"):
        load_dataset("d.csv")
    assert shapes(load_dataset("d.csv", ignore="4,5,6")) == [(N, 3)]
    assert shapes(load_dataset("d.csv", labels="none")) == [(N, 6)]
