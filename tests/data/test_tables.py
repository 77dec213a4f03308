"""One table, as people save it."""

import shlex

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from mvbench.errors import InputError

CLEAN = "id,x,y,z\n007,1.5,-2,1000.25\n010,0.25,3,7\nNA,4,5.5,6\n"
VALUES = [[1.5, -2, 1000.25], [0.25, 3, 7], [4, 5.5, 6]]
GERMAN = CLEAN.replace(",", ";").replace(".", ",")
SAVED = {
    "clean": CLEAN,
    "decimal commas": GERMAN,
    "grouped thousands": GERMAN.replace("1000,", "1.000,"),
    "quoted thousands": CLEAN.replace("1000.25", '"1,000.25"'),
    "tabs": CLEAN.replace(",", "\t"),
    "tabs and decimal commas": GERMAN.replace(";", "\t"),
    "aligned with spaces": CLEAN.replace(",", "   "),
    "spaces after commas": CLEAN.replace(",", ", "),
    "byte-order mark": "\ufeff" + CLEAN,
    "Windows line ends": CLEAN.replace("\n", "\r\n"),
    "title": "Trial 3, second batch\n\n" + CLEAN,
    "padded title": "Trial;;;\nYear;2024;;\n;;;\n" + GERMAN,
    "Excel's separator line": "sep=;\n" + GERMAN,
    "long preamble": "# a comment\n" * 300 + CLEAN,
    "empty rows": CLEAN.replace("\n", "\n\n,,,\n"),
    "empty columns": "".join(f",{line},,\n" for line in CLEAN.splitlines()),
    "units": CLEAN.replace("z\n", "z\n,kg,cm,s\n"),
    "totals and a remark": CLEAN + "Total,5.75,6.5,1013.25\n\nSource: our lab,,,\n",
    "typographic minus": CLEAN.replace("-", "\u2212"),
    "no header": CLEAN.partition("\n")[2],
    "no heading above the IDs": CLEAN.removeprefix("id"),
    "R's write.table": '"x" "y" "z"\n"007" 1.5 -2 1000.25\n"010" 0.25 3 7\n"NA" 4 5.5 6\n',
    "pandas' index beside IDs": ",id,x,y,z\n0,007,1.5,-2,1000.25\n1,010,0.25,3,7\n2,NA,4,5.5,6\n",
    "IDs last": "x,y,z,id\n1.5,-2,1000.25,007\n0.25,3,7,010\n4,5.5,6,NA\n",
}


@pytest.mark.parametrize("form", SAVED)
def test_saved_forms_give_the_clean_result(load, form):
    data = load(SAVED[form])
    assert_allclose(data.views[0], VALUES)
    assert data.ids == ("007", "010", "NA")
    assert data.feature_names == (None if form == "no header" else ("x", "y", "z"),)


@pytest.mark.parametrize(
    "header", ["0,1,2\n", "", "a,b,c\n", "# a,b,c\n", "Measured in May\n", "Measured in May,,\na,b,c\n"]
)
def test_tables_without_ids_keep_every_row_and_column(load, header):
    data = load(header + "1.5,2.5,3.5\n4.5,5.25,6.5\n7.5,8.5,9.75\n")
    assert_allclose(data.views[0], [[1.5, 2.5, 3.5], [4.5, 5.25, 6.5], [7.5, 8.5, 9.75]])
    assert data.ids is None


def test_a_header_of_numbers_is_settled_by_the_option(load):
    text = "400,410,420\n0.1,0.2,0.4\n0.5,0.6,0.9\n"
    with pytest.raises(InputError, match=r"--header 1 .* --header 0"):
        load(text)
    assert load(text, header=1).feature_names == (("400", "410", "420"),)
    assert load(text, header=0).n_samples == 3


def test_a_doubtful_comma_is_settled_by_the_option(load):
    text = "a\tb\n1,234\t5\n2,500\t6\n"
    with pytest.raises(InputError, match=r"'1,234'.*--decimal"):
        load(text)
    assert load(text, decimal=",").views[0][0, 0] == 1.234
    assert load(text, decimal=".").views[0][0, 0] == 1234


def test_decimal_commas_may_start_late(load):
    assert load("a;b\n" + "1;2\n" * 500 + "1,5;2\n").views[0][-1, 0] == 1.5


def test_other_encodings_need_the_option(load):
    text = "id,größe\nä,1.5\nö,2.5\n".encode("cp1252")
    with pytest.raises(InputError, match="--encoding cp1252"):
        load(text)
    assert load(text, encoding="cp1252").ids == ("ä", "ö")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "a.csv is empty"),
        ("\n,,\n", "a.csv is empty"),
        ("x,y\n", "no rows of data"),
        ("x,y\na,b\na,b\n", "no column of numbers"),
        ("Title\n\nx,y\n1.5,2\n\n3,oops\n5,6\n", r"a.csv, row 6, column 'y': 'oops' is not a number"),
        ("id,x\na,oops\nb,1.5\nc,2.5\n", r"row 2, column 'x': 'oops'"),
        ("1.5,oops\n2.5,3\n4.5,5\n", r"row 1, column 2: 'oops'"),
        ("x,y\n" + "1.5,2\n" * 400 + "3,oops\n", r"row 402, column 'y': 'oops'"),
        ("x,y\n1.5,$2\n2.5,$3\n3.5,$4\n", r"row 2, column 'y': '\$2'"),
        ("x,y\n$2,1.5\n$3,2.5\n$4,3.5\n", r"row 2, column 'x': '\$2'"),
        ("x,y\n1.5,2\n3,4,5\n6,7\n", "row 3 has more cells"),
        ("x,y\n" + "1.5,2\n" * 400 + "3,4,5\n", "row 402 has 3 cells"),
        ("x,y\n1.5,inf\n2,3\n", "infinite value.*row 2, column 'y'"),
        ("id,x\na,1\nb,2\na,3\n", r"1 duplicate ID \('a'\), the first in rows 2 and 4"),
        ("id,x\na,1\n,2\nc,3\n", "row 3 has no ID"),
    ],
)
def test_bad_tables_name_the_place(load, text, message):
    with pytest.raises(InputError, match=message):
        load(text)


def test_ids_and_classes_never_become_features(load):
    rows = "".join(f"{100 + 7 * i},{i % 2},{i / 4},{i % 3},{'ab'[i % 2]}\n" for i in range(12))
    data = load("patient,batch_id,x,class,sex\n" + rows)
    assert data.feature_names == (("x",),)
    assert data.ids[:2] == ("100", "107")
    assert data.labels.tolist() == [0, 1, 2] * 4
    assert any("'batch_id', 'sex'" in note for note in data.notes)
    other = load("patient,batch_id,x,class,sex\n" + rows, labels="sex")
    assert (other.feature_names, other.class_names) == ((("x",),), ("a", "b"))


def test_counts_are_not_mistaken_for_ids(load):
    counts = np.random.default_rng(0).integers(0, 10_000, (30, 4))
    data = load("lipid,S1,cell,ID2\n" + "".join(",".join(map(str, row)) + "\n" for row in counts))
    assert_allclose(data.views[0], counts)
    assert any("--id lipid" in note for note in data.notes)


def test_options_choose_columns_by_name_or_number(load):
    data = load("5,1.5,9,0\n3,2.5,9,1\n8,3.5,9,0\n", id=1, labels=4, ignore="3")
    assert (data.ids, data.labels.tolist(), data.views[0].tolist()) == (
        ("5", "3", "8"),
        [0, 1, 0],
        [[1.5], [2.5], [3.5]],
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"id": "idd"}, "--id: .*did you mean 'id'"),
        ({"labels": "kind"}, "--labels: unknown"),
        ({"labels": "x"}, "holds measurements"),
        ({"ignore": "w"}, "--ignore: unknown"),
        ({"missing": "fill"}, "--missing fill is not allowed"),
        ({"encoding": "klingon"}, "not an encoding"),
        ({"orientaton": "rows"}, "did you mean 'orientation'"),
    ],
)
def test_bad_options(load, options, message):
    with pytest.raises(InputError, match=message):
        load(CLEAN, **options)


@pytest.mark.parametrize("header", ["country,2019,2020", "site,101,205", ",0,1", "name,7,3"])
def test_numbers_that_are_column_names(load, header):
    first = ("Chad", "Peru") if header.startswith("country") else ("a1", "a2")
    data = load(f"{header}\n{first[0]},15,2\n{first[1]},4,55\n")
    assert (data.ids, data.views[0].tolist()) == (first, [[15, 2], [4, 55]])


def test_codes_of_groups_are_not_features(load):
    data = load("x,cluster,type\n1.5,0,0.25\n2.5,1,0.75\n3.5,0,0.5\n")
    assert (data.feature_names, data.labels) == ((("x", "type"),), None)
    assert "--labels cluster" in data.notes[0]


def test_ids_stay_as_typed_far_below_the_first_rows(load):
    ids = [f"a{i}" for i in range(300)] + [f"{i:06d}" for i in range(70_000)]
    data = load("id" + ",x" * 30 + "\n" + "".join(name + ",1" * 30 + "\n" for name in ids))
    assert data.ids == tuple(ids)


def test_wide_tables_know_every_spelling_of_a_gap(load):
    rows = [",".join(["1.5"] * 300)] * 40 + [",".join(["NA"] + ["1.5"] * 299)]
    with pytest.raises(InputError, match=r"1 empty cell.*row 41"):
        load("\n".join(rows))


@pytest.mark.parametrize("above", [1, 500])
@pytest.mark.parametrize("row", ["a{},1.5", "{}.5,1.5"])
def test_a_line_of_spaces_is_blank(load, row, above):
    rows = [row.format(i) for i in range(above + 3)]
    assert load("\n".join(["k,x", *rows[:above], "   ", *rows[above:]])).n_samples == len(rows)


BELOW = "".join(f"s{i},1.5,{i}.5\n" for i in range(2, 9))


@pytest.mark.parametrize(
    ("first", "message"),
    [
        ("first,NA,NA", r"lacks 1 sample \('first'\)"),
        ("class,1.5,2.5", "--header 0 if it holds data"),
        ("s1,,", r"lacks 1 sample \('s1'\)"),
        ("first,n.d.,n.d.", "row 1, column 2: 'n.d.' is not a number"),
        ("s1,lost,lost", "row 1, column 2: 'lost' is not a number"),
    ],
)
def test_an_odd_first_sample_is_neither_title_nor_header(load, first, message):
    with pytest.raises(InputError, match=message):
        load(f"{first}\n{BELOW}")


def test_sodium_is_not_a_missing_value(load):
    assert load("sample,Na\na,1.5\nb,2.5\n").feature_names == (("Na",),)


def test_one_column_with_decimal_commas(load):
    numbers = "71,5\n82,25\n90,0\n"
    with pytest.raises(InputError, match="--decimal ,"):
        load("weight\n" + numbers)
    for text in ("weight\n" + numbers, numbers):
        assert load(text, decimal=",").views[0].tolist() == [[71.5], [82.25], [90]]
    for options in ({}, {"decimal": ","}):
        assert load("a,b\n" + numbers, **options).views[0].tolist() == [[71, 5], [82, 25], [90, 0]]


def test_statistics_below_the_table_are_not_samples(load):
    assert load(f"id,x,y\n{BELOW}Mean,1.5,5.5\nSD,0,2.2\n").n_samples == 7
    assert load(f"id,x,y\n{BELOW}Max,1.5,5.5\n#9,0,2.2\n").n_samples == 9


def test_leading_zeros_far_below_the_first_rows_are_kept(load):
    ids = [f"{i:04}" for i in range(1600, 990, -1)]
    assert load("id,x\n" + "".join(f"{name},1.5\n" for name in ids)).ids == tuple(ids)


@pytest.mark.parametrize("name", ["dose (mg)", "price $", "it's", 'a "b"'])
def test_a_hint_can_be_pasted_into_a_shell(load, name):
    table = pd.DataFrame({"x": [1.5, 2.5, 3.5], name: ["1.5", "oops", "2.5"]}).to_csv(index=False)
    with pytest.raises(InputError) as caught:
        load(table)
    assert shlex.split(str(caught.value).partition("leave the column out with ")[2]) == ["--ignore", name]
