import io
import shutil
import subprocess

import pandas as pd
import pytest

from mvbench.report import table_files, table_text
from mvbench.report.render import escaping
from tests.report.made import everything

AWKWARD = ("KMPCM (λ = 1/n)", r"[1] 50% $x_2^3$ & \bad{ #~<|>", "*é ñ ß 方法 😀 ΣΛς ± ą ǘ\n\nend")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("MSRC_v1", "MSRC_v1"),
        ("_a_ *b* a|b", r"\_a\_ \*b\* a\|b"),
        ("<b>[x](http://y) `z` $1$ &lt;", r"\<b\>\[x\](http\://y) \`z\` \$1\$ \&lt;"),
        ("a\n# b", r"a \# b"),
        ("- a", r"\- a"),
        ("-0.25", "-0.25"),
    ],
)
def test_markdown(text, expected):
    assert escaping.markdown(text) == expected


def test_latex():
    assert escaping.latex(r"λ_1 é \x 5% 方") == r"$\lambda$\_1 \'{e} \textbackslash{}x 5\% (U+65B9)"
    assert escaping.latex('"a" ("b")') == '``a" (``b")'


def test_a_spreadsheet_sees_no_formula_and_numbers_keep_their_sign():
    frame = pd.DataFrame({"=name": ["=1+1", "@a", "\t+b", "-c", "a\r=d", "a-b"], "x": -0.5})
    read = pd.read_csv(io.StringIO(escaping.csv(frame)))
    assert read["'=name"].tolist() == ["'=1+1", "'@a", "'\t+b", "'-c", "a =d", "a-b"]
    assert (read.x == -0.5).all()


def test_a_terminal_gets_no_control_characters():
    assert "\x1b" not in table_text(everything(names=("\x1b[2Ja", "b", "c"), datasets=("\x1b[0m", "two")))


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
@pytest.mark.parametrize(
    ("main", "layout"), [("table.tex", "methods"), ("paper.tex", "datasets"), ("paper.tex", "wide")]
)
def test_latex_compiles_alone_and_inside_a_paper(tmp_path, main, layout):
    results = everything(names=AWKWARD, datasets=AWKWARD)
    results.outline.layout = layout
    results.outline.rows[0].note = "".join(map(chr, range(1, 0x500)))
    (tmp_path / "table.tex").write_text(table_files(results)["table.tex"], encoding="ascii")
    paper = r"\documentclass{article}\usepackage{booktabs}\begin{document}\input{table}\typeout{AFTER}\end{document}"
    (tmp_path / "paper.tex").write_text(paper, encoding="ascii")
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", main]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, timeout=120)
    assert done.returncode == 0, done.stdout[-800:]
    assert b"Output written" in done.stdout
    assert b"Overfull" not in done.stdout
    assert b"Float too large" not in done.stdout
    assert (b"AFTER" in done.stdout) == (main == "paper.tex")
