import io
import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from mvbench.experiment.results.outline import TableStyle
from mvbench.report import grid_text, table_files, table_text
from mvbench.report.tables.comparison import Comparison, interval_tables
from mvbench.report.tables.extras import perturbation_tables, timing_tables
from mvbench.report.tables.scores import score_tables
from mvbench.report.tables.search import search_tables
from mvbench.report.wording import score_text
from tests.report.made import add_search, everything, made


def column(table, k):
    return [(line[k].text, line[k].style) for line in table.entries[1:]]


def test_best_and_second_are_among_the_ranked_rows_and_ties_share():
    scores = {"A": 0.7, "B": 0.8, "C": 0.8, "D": 0.6, "extra": 0.9, "broken": [0.95, None]}
    (table,) = score_tables(made({"one": scores}, rows={"extra": {"ranked": False}}))
    assert column(table, 1) == [
        ("0.700±0.000", "second"),
        ("0.800±0.000", "best"),
        ("0.800±0.000", "best"),
        ("0.600±0.000", ""),
        ("0.900±0.000", ""),
        ("failed", ""),
    ]


def test_a_lone_row_is_not_called_best_and_one_run_has_no_spread():
    (table,) = score_tables(made({"one": {"A": 0.7}}, runs=1))
    assert column(table, 1) == [("0.700", "")]
    assert "One run." in table.notes


def test_the_lowest_deviation_is_best_and_centres_are_listed():
    results = made({"one": {"near": 0.6, "far": 0.9, "none": 0.9}}, metrics=["deviation"], runs=1)
    results.outline.datasets[0].parameters = [{"class": "1", "size": "5"}, {"class": "2", "spread": "wide"}]
    for label, shift in {"near": 0.1, "far": 0.5}.items():
        results.records[results.cell("one", label).runs[0].key].centers = np.eye(2) + np.array([shift, 0])
    table, recipe = score_tables(results)
    assert column(table, 1) == [("0.100", "best"), ("0.500", ""), ("n/a", "")]
    assert table.rows[0][2] == "(0.100, 1.000) (1.100, 0.000)"
    assert (recipe.header, recipe.rows[1]) == (["Class", "Size", "Spread"], ["2", "", "wide"])


def test_the_caption_states_the_protocol_and_explains_just_the_marks_in_use():
    rows = {"A": {"reconstruction": True, "default_used_labels": True, "note": "Stops early"}}
    results = made({"one": {"A": 0.7, "B": 0.8, "C": 0.9}}, rows=rows, nmi="max")
    add_search(results, "one", "B", [({"x": 1}, 0.7), ({"x": 2}, 0.8)])
    results.cell("one", "B").best_view = True
    results.cell("one", "C").params["scaling"] = "zscore"
    results.records[results.cell("one", "C").runs[1].key].flags = ["not converged", "fewer clusters"]
    (table,) = score_tables(results)
    assert [row[0].marks for row in table.rows] == ["r,d,t", "v", "t,n,f"]
    assert table.notes[:6] == [
        "one: made up.",
        "Mean±std of 2 runs.",
        "Scaling: unit-length samples; for C, z-scored features.",
        "Selection: oracle (the best ACC, which uses the labels), over 2 grid points; no search for A and C.",
        "NMI divides by the larger entropy.",
        "A: Stops early.",
    ]
    assert [note[1] for note in table.notes[6:]] == list("rdvtnf")


def test_the_datasets_layout_marks_cells_and_names_what_did_not_run():
    results = made({"one": {"A": 0.7, "B": 0.8}, "gone": {}}, layout="datasets")
    results.records[results.cell("one", "A").runs[0].key].flags = ["coincident centres"]
    lines = [line.split() for line in table_text(results).splitlines()]
    assert ["one", "ACC", "0.700±0.000", "[c]", "0.800±0.000*"] in lines
    assert ["gone", "ACC", "not", "run", "not", "run"] in lines


def test_without_methods_the_table_describes_the_datasets():
    results = made({"one": {}})
    assert ["one", "200", "2", "2", "3,", "4"] in [line.split() for line in table_text(results).splitlines()]


def test_columns_line_up_under_wide_characters():
    lines = table_text(made({"one": {"方法": 0.7, "abcd": 0.8}})).splitlines()
    assert {line[: line.index("0.")] for line in lines if "±0.0" in line} == {"方法    ", "abcd    "}


def test_two_varied_parameters_make_a_matrix_with_the_winner_marked():
    results = made({"one": {"A": 0.9}})
    points = {(1.0, 10): 0.6, (0.5, 10): 0.9, (1.0, 2): None}
    add_search(results, "one", "A", [({"x": x, "y": y, "z": 0}, acc) for (x, y), acc in points.items()])
    lines = [line.split() for line in grid_text(results).splitlines()]
    assert [lines[1], *lines[3:5]] == [
        ["x", "\\", "y", "2", "10"],
        ["0.5", "0.900*"],
        ["1", "failed", "0.600"],
    ]


@pytest.mark.parametrize("names", ["x", "xyz"])
def test_other_searches_make_a_list(names):
    results = made({"one": {"A": 0.9}})
    add_search(results, "one", "A", [(dict.fromkeys(names, k), acc) for k, acc in {2: 0.9, 1: 0.6}.items()])
    (table,) = search_tables(results)
    assert table.header == [*names, "ACC", "NMI"]
    assert column(table, len(names)) == [("0.600", ""), ("0.900", "best")]


def test_timing_and_perturbation_tables():
    results = everything()
    assert timing_tables(results)[0].rows[0] == ["A", "0.250", "12.0"]
    (table,) = perturbation_tables(results)
    assert table.header == ["Method", "0", "1", "2"]
    assert [entry.text for entry in table.rows[2]] == ["C", "0.600±0.000", "0.600±0.000", "failed"]


def test_files_hold_the_frames():
    results = everything()
    results.outline.manifest = {"config": {"title": "λ"}}
    files = table_files(results)
    assert set(files) == {
        *(f"{name}.csv" for name in ("summary", "runs", "search", "perturbed", "timing", "pairs")),
        *("table.md", "table.tex", "statistics.md", "statistics.tex", "manifest.json"),
        *(
            f"tables/{kind}-{name}.tex"
            for kind in ("scores", "intervals")
            for name in ("one", "two", "three")
        ),
        *(f"tables/{name}.tex" for name in ("scores-gone", "noiseviews-one", "timing", "ranks", "tests")),
    }
    pd.testing.assert_frame_equal(pd.read_csv(io.StringIO(files["summary.csv"])), results.summary)
    assert json.loads(files["manifest.json"]) == results.outline.manifest
    assert "| A | **0.850±0.071** |" in files["table.md"]
    assert r"B & \textit{0.725$\pm$0.035} &" in files["table.tex"]


@pytest.mark.slow
def test_printing_a_table_imports_nothing_slow(pytestconfig):
    code = (
        "import sys; from mvbench.report import table_text; from tests.report.made import everything;"
        "table_text(everything()); print(*{'matplotlib', 'jinja2', 'scipy.stats', 'sklearn'} & set(sys.modules))"
    )
    done = subprocess.run(
        [sys.executable, "-c", code], cwd=pytestconfig.rootpath, capture_output=True, check=True
    )
    assert done.stdout.strip() == b""


def test_a_row_that_was_not_tuned_beside_tuned_ones_is_marked():
    results = made({"one": {"A": 0.9, "B": 0.8}, "two": {"A": 0.9, "B": 0.8}})
    add_search(results, "one", "A", [({"x": 1}, 0.9), ({"x": 2}, 0.6)])
    assert [[row[0].marks for row in table.rows] for table in score_tables(results)] == [["", "t"], ["", ""]]


def test_a_caption_says_what_was_done_about_missing_values():
    results = made({"one": {"A": 0.9}, "two": {"A": 0.9}})
    results.outline.datasets[0].n_imputed, results.outline.datasets[1].n_dropped = 30, 1
    first, second = (" ".join(table.notes) for table in score_tables(results))
    assert "imputed in 30 samples" in first
    assert "1 sample with missing values had to be dropped" in second


def test_the_wide_layout_groups_the_metrics_by_dataset():
    results = made({"one": {"A": 0.7, "B": 0.8}, "two": {"A": 0.9, "B": None}}, layout="wide")
    (table,) = score_tables(results)
    assert (table.spans, table.header[:3]) == ([("", 1), ("one", 2), ("two", 2)], ["Method", "ACC", "NMI"])
    assert column(table, 1) == [("0.700±0.000", ""), ("0.800±0.000", "best")]
    assert column(table, 3) == [("0.900±0.000", ""), ("failed", "")]
    assert "| Method | one ACC | one NMI | two ACC | two NMI |" in table_files(results)["table.md"]
    assert ["one", "two"] in [line.split() for line in table_text(results).splitlines()]


@pytest.mark.parametrize(
    ("n_methods", "n_datasets", "corner"), [(5, 2, "Dataset"), (33, 7, "Method"), (12, 14, "Dataset")]
)
def test_methods_in_columns_are_turned_only_if_they_do_not_fit_and_turning_helps(
    n_methods, n_datasets, corner
):
    scores = {f"d{j}": {f"M{k}": 0.7 for k in range(n_methods)} for j in range(n_datasets)}
    (table,) = score_tables(made(scores, layout="datasets", metrics=["acc"]))
    assert table.header[0] == corner


def test_bolding_and_ranks_follow_the_printed_digits():
    scores = {"one": {"A": [0.8, 0.805], "B": 0.8, "C": 0.7}}
    fine, coarse = (made(scores, table=TableStyle(percent=True, std=False, digits=n)) for n in (2, 0))
    assert column(score_tables(fine)[0], 1) == [("80.25", "best"), ("80.00", "second"), ("70.00", "")]
    assert column(score_tables(coarse)[0], 1) == [("80", "best"), ("80", "best"), ("70", "second")]
    assert [Comparison(results).mean_ranks.acc.tolist() for results in (fine, coarse)] == [
        [1, 2, 3],
        [1.5, 1.5, 3],
    ]
    assert {"Scores are percentages.", "Mean of 2 runs."} <= set(score_tables(fine)[0].notes)


def test_every_table_of_scores_takes_the_style_and_a_distance_is_no_percentage():
    results = everything()
    results.outline.table, results.outline.metrics = TableStyle(percent=True, digits=1), ["acc", "deviation"]
    assert column(perturbation_tables(results)[0], 1)[0] == ("85.0±7.1", "best")
    assert interval_tables(results)[0].rows[2][1:3] == ["60.0", "60.0 to 60.0"]
    assert column(search_tables(results)[0], 1)[0] == ("65.0", "")
    assert [score_text(0.1234, metric, results.outline) for metric in ("ari", "deviation")] == [
        "12.3",
        "0.123",
    ]
    assert "Scores are percentages, except for Centre deviation." in score_tables(results)[0].notes
