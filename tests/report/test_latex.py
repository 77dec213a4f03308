"""Tables in a paper and in a page: captions, labels, rules, and their division where they do not fit."""

import re
import shutil
import subprocess

import pytest

from mvbench.experiment.results.outline import TableStyle
from mvbench.report import table_files
from mvbench.report.render import fitting
from mvbench.report.render.html import as_html
from mvbench.report.render.latex import safe_name
from mvbench.report.tables.scores import score_tables
from tests.report.made import made

METRICS = ["acc", "nmi", "ari", "fscore"]
TWO = {"one": {"A": 0.7, "B": 0.8}, "two": {"A": 0.9, "B": None}}
CLASSES = {"IEEEtran": "[journal]{IEEEtran}", "article": "[11pt]{article}"}


def sized(n_methods, n_datasets, label="M{}", dataset="set{}", **outline):
    scores = {
        dataset.format(j): {label.format(k): 0.6 + (j + k) % 60 / 200 for k in range(n_methods)}
        for j in range(n_datasets)
    }
    return made(scores, **{"metrics": METRICS} | outline)


def captions(text):
    return re.findall(r"\\caption\{(.*)\}\\label\{(.*?)\}", text)


def test_the_title_is_the_caption_and_each_table_has_a_label_and_a_bare_file():
    files = table_files(made(TWO, title="50% less", layout="wide", name="My study"))
    assert captions(files["table.tex"]) == [(r"50\% less", f"tab:{safe_name('My study')}:scores")]
    files = table_files(made(TWO, title="Ablation"))
    assert captions(files["table.tex"] + files["statistics.tex"]) == [
        ("Ablation. one (200 samples, 2 classes)", "tab:test:scores-one"),
        ("Ablation. two (200 samples, 2 classes)", "tab:test:scores-two"),
        ("Ablation. Mean ranks over 2 datasets", "tab:test:ranks"),
        ("Ablation. Pairwise tests on ACC", "tab:test:tests"),
    ]
    for name in ("scores-one", "ranks", "tests"):
        bare = re.sub(r"(?m)^%.*\n|%\n$", "", files[f"tables/{name}.tex"])
        assert re.fullmatch(r"(?s)\\begin\{tabular\}.*\\end\{tabular\}", bare)
        assert bare in files["table.tex"] + files["statistics.tex"]


def test_rules_part_the_datasets_and_a_failure_is_said_once_for_each():
    lines = table_files(made(TWO, layout="datasets"))["tables/scores.tex"].splitlines()
    assert [lines[k + 1][:3] for k, line in enumerate(lines) if line == r"\midrule"] == ["one", "two"]
    wide = table_files(made(TWO, layout="wide"))["tables/scores.tex"]
    assert r"\cmidrule(lr){2-3}\cmidrule(lr){4-5}" in wide
    assert r"& \multicolumn{2}{c}{failed} \\" in wide


def test_names_are_safe_and_distinct():
    names = [
        "MSRC_v1",
        "msrc v1",
        "msrc/v1",
        "../x",
        "方法",
        "数据",
        "",
        "a" * 300,
        "a" * 301,
        "x.part1",
        "x",
    ]
    safe = list(map(safe_name, names))
    assert safe[0] == "msrc-v1"
    assert len(set(safe)) == len(names)
    assert all(re.fullmatch(r"[a-z0-9][a-z0-9-]{0,49}", name) for name in safe)


def test_only_the_latex_key_is_mathematics():
    rows = {
        "Ours": {"latex": r"$\ell_1$-MVC", "config_note": "Costs $5"},
        "Ours $x$": {"config_note": "Free"},
    }
    files = table_files(made({"one": {"Ours": 0.7, "Ours $x$": 0.8}}, rows=rows))
    for text in (r"{$\ell_1$-MVC} & ", r"Ours \$x\$ & ", r"{$\ell_1$-MVC}: Costs \$5.", r"Ours \$x\$: Free."):
        assert text in files["table.tex"]
    assert r"{$\ell_1$-MVC} & " in files["statistics.tex"]
    assert "ell" not in files["table.md"]


@pytest.mark.parametrize("layout", ["wide", "datasets"])
def test_panels_fit_and_hold_every_score_once_under_its_own_headings(layout):
    def scores(table):
        header, *rows = table.entries
        names = [row[0].text for row in rows]
        names = [next(filter(None, names[k::-1])) for k in range(len(rows))]
        return [
            (name, row[table.left - 1].text, table.group_of(k), header[k].text, row[k])
            for name, row in zip(names, rows)
            for k in range(table.left, len(header))
        ]

    (table,) = score_tables(sized(14, 6, layout=layout))
    panels = [panel for part in fitting.split_columns(table, 340) for panel in fitting.split_rows(part, 120)]
    assert all(fitting.width(panel) <= 340 and fitting.height(panel) <= 120 for panel in panels)
    assert sorted((s for panel in panels for s in scores(panel)), key=repr) == sorted(scores(table), key=repr)
    assert all(span == len(METRICS) for panel in panels for title, span in panel.spans if title)


def test_a_page_and_the_bare_files_split_a_wide_table():
    results = sized(3, 4, layout="wide")
    assert as_html("", score_tables(results)).count("<table>") == 2
    files = table_files(results)
    parts = [files[f"tables/scores{part}.tex"] for part in ("", ".part1", ".part2")]
    assert [re.findall(r"\{c\}\{set(\d)\}", text) for text in parts] == [list("0123"), list("01"), list("23")]
    assert not re.search(r"\\tiny|resizebox|scalebox", files["table.tex"])


def compiled(folder, document_class, *experiments):
    """Return the kinds of float in a paper that inputs these experiments, after checking that they all fit."""
    if not shutil.which("pdflatex"):
        pytest.skip("pdflatex is not installed")
    if subprocess.run(["kpsewhich", f"{document_class}.cls"], capture_output=True).returncode:
        pytest.skip(f"{document_class} is not installed")
    body = ""
    for k, results in enumerate(experiments):
        results.outline.name, files = f"e{k}", table_files(results)
        (folder / f"e{k}.tex").write_text(files["table.tex"] + files["statistics.tex"], encoding="ascii")
        body += f"Text. \\input{{e{k}}}"
    spy = r"\let\Begin\begin\def\begin#1{\typeout{BEGIN #1}\Begin{#1}}"
    start = rf"\documentclass{CLASSES[document_class]}\usepackage{{booktabs}}\begin{{document}}"
    paper = start + spy + body + r"\end{document}"
    (folder / "paper.tex").write_text(paper, encoding="ascii")
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "-draftmode", "paper.tex"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace", timeout=120)
    assert done.returncode == 0, done.stdout[-800:]
    assert not re.findall(r"Overfull.*|Float too large.*", done.stdout)
    return re.findall(r"BEGIN (table\*?)$", done.stdout, re.MULTILINE)


@pytest.mark.slow
def test_a_narrow_table_takes_one_column_and_a_wide_one_both(tmp_path):
    wide = sized(8, 3, layout="wide", table=TableStyle(percent=True, digits=1))
    assert compiled(tmp_path, "IEEEtran", sized(8, 1), wide) == ["table", "table", "table*", "table", "table"]


@pytest.mark.slow
@pytest.mark.parametrize("document_class", CLASSES)
def test_wide_long_and_wordy_tables_fit_the_page(tmp_path, document_class):
    wordy = sized(
        3,
        2,
        "An ablation without either term " * 3 + "{}",
        "W" * 60 + "{}",
        layout="wide",
        title="Long. " * 90,
    )
    many, tall = sized(44, 7, layout="datasets", metrics=["acc"]), sized(7, 20, layout="datasets")
    assert len(compiled(tmp_path, document_class, wordy, many, tall)) > 9
