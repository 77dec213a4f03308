import contextlib
import re
import shlex
from pathlib import Path

import pytest

import mvbench
from mvbench import papers
from mvbench.cli import app
from mvbench.data import FileOptions
from mvbench.experiment.config.load import bundled_configs
from tools import reference_pages

ROOT = Path(__file__).parents[1]


@pytest.mark.parametrize("page", reference_pages.PAGES)
def test_a_reference_page_is_in_step_with_the_code(page):
    assert (reference_pages.DOCS / page).read_text(encoding="utf-8") == reference_pages.text(page), (
        "run `make docs`"
    )


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))], ids=lambda p: p.name
)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#\s]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
    for target, anchor in re.findall(
        r"\]\((?!https?:)([^)#\s]*)#([^)]+)\)", page.read_text(encoding="utf-8")
    ):
        headings = re.findall(
            r"^#+ (.*)", (page.parent / (target or page.name)).read_text(encoding="utf-8"), re.M
        )
        assert anchor in [re.sub(r"[^\w\- ]", "", heading).lower().replace(" ", "-") for heading in headings]


def test_every_public_name_has_a_docstring():
    items = [item for items in reference_pages.public_names().values() for item in items]
    assert [item for item in items if not item.__doc__] == []
    assert set(mvbench.__all__) - {item.__name__ for item in items} == {"methods"}


@pytest.mark.slow
def test_the_readmes_python_example_runs(capsys):
    [code] = re.findall(r"```python\n(.*?)```", (ROOT / "README.md").read_text(encoding="utf-8"), re.DOTALL)
    exec(code, {})
    assert float(capsys.readouterr().out) > 0.9


@pytest.mark.slow
def test_the_notebook_guide_runs(project, undrawn):
    text, names = (ROOT / "docs/guide/notebook.md").read_text(encoding="utf-8"), {"__name__": "__main__"}
    with contextlib.chdir(project.folder):
        for code in re.findall(r"```python\n(.*?)```", text, re.DOTALL):
            exec(code, names)
    assert names["summary"].query("metric == 'acc'")["mean"].notna().sum() == 6
    assert names["labels"].shape == (3, 300)
    assert "<table" in names["results"]._repr_html_()
    assert "<img" in names["found"]._repr_html_()


def test_cluster_offers_every_file_option():
    import typer.main

    assert set(FileOptions.model_fields) <= {
        o.name for o in typer.main.get_command(app).commands["cluster"].params
    }


def test_reproduce_covers_the_papers_configs():
    assert set(papers.CONFIGS) == {
        name
        for name in bundled_configs()
        if not name.startswith(("quickstart", "label-free", "missing-views", "scaling-up"))
    }


@pytest.mark.slow
def test_the_tutorial_takes_a_method_to_a_latex_table(project):
    text = (ROOT / "docs/guide/own-method.md").read_text(encoding="utf-8")
    for name, code in re.findall(r"Save this as `(.+?)`.*?```\w+\n(.*?)```", text, re.DOTALL):
        project.write(name, code)
    printed = []
    for line in re.findall(r"^mvbench .*", text, re.M):
        ran = project.call(*shlex.split(line)[1:], "--jobs", "1")
        assert ran.status == 0, ran.err
        printed.append(ran.out)
    assert all(word in project.output("table.tex", "mine") for word in (r"\toprule", "Ours", "GMC"))
    assert project.frame(name="mine").query("metric == 'acc'")["mean"].min() > 0.6
    assert [line.split(" on ")[0] for line in printed[3].splitlines() if "winner" in line] == [
        "Ours",
        "Ours (not centred)",
    ]
    assert set(project.frame("perturbed.csv", name="checks")["kind"]) == {"noise"}

    study = project.frame(name="study")
    assert study["mean"].notna().sum() == 3 * 7 * 2
    assert set(project.frame("pairs.csv", name="study")["method"]) == {"Ours"}
    assert project.frame("perturbed.csv", name="missing").groupby("method").acc.count().tolist() == [6] * 3
    assert "tasks to do" not in project.run("study.yaml").err
    table = project.output("table.tex", "study")
    assert all(rf"\label{{tab:study:{name}}}" in table for name in ("scores", "timing"))
    section = text.partition("`\\input` or include")[2].partition("\n\n")[0]
    files = re.findall(r"`((?:study|missing)/\S*)`", section)
    files += [f"study/figures/{kind}.pdf" for kind in ("convergence", "sensitivity-3d", "tsne")]
    assert len(files) == 9
    assert [file for file in files if not (project.folder / "results" / file).exists()] == []
