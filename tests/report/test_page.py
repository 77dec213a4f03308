from html.parser import HTMLParser

import numpy as np
import pytest

from mvbench.experiment.config.figures import FIGURES
from mvbench.experiment.results.records import Truth
from mvbench.report import index_page, page_files
from mvbench.report.figures import canvas, plots, searches
from mvbench.report.figures import sheets as figures
from mvbench.report.tables.search import Search
from tests.report.made import add_run, add_search, everything, made

NAMES = ("<script>alert(1)</script>", r"$\nomath{ ../方法$", '_"><img src=x>')
ON_ONE = ("affinity", "convergence", "bars", "weights", "scatter")
PANELS = ("classes", "script-alert-1-script", "nomath", "img-src-x")


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(text)

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))

    def handle_data(self, data):
        self.text += data

    def values(self, attribute):
        return [attrs[attribute] for _, attrs in self.tags if attribute in attrs]


@pytest.mark.slow
@pytest.mark.filterwarnings("error")
def test_a_page_with_every_figure_is_self_contained_and_keeps_names_as_text():
    results, said = everything(NAMES, NAMES), []
    results.outline.figures = [{"name": k, "datasets": NAMES[:1]} if k in ON_ONE else k for k in FIGURES]
    results.outline.datasets[1].n_samples *= 10
    results.cell(NAMES[1], NAMES[0]).timing = add_run(results, 0.9)
    results.outline.focus, results.outline.metrics = NAMES[0], ["acc"]
    files = page_files(results, said.append)
    sheets = {f"figures/{n}.{e}" for n in FIGURES for e in ("png", "pdf")}
    panels = {f"figures/panels/scatter-script-alert-1-script-{n}.pdf" for n in PANELS}
    assert set(files) - {"report.html"} == sheets | panels
    page = Page(files["report.html"])
    assert sum(line.startswith("drawing") for line in said) == len(page.values("src")) == len(FIGURES)
    assert all(source.startswith("data:image/png") for source in page.values("src"))
    assert not page.values("href")
    assert "script" not in dict(page.tags)
    assert all(text in page.text for text in (*NAMES, "in <solve>\nValueError: no luck"))


def test_the_same_results_give_the_same_bytes(monkeypatch):
    def written(time):
        monkeypatch.setenv("SOURCE_DATE_EPOCH", time)
        return page_files(made({"one": {"A": 0.7, "B": 0.8}}, figures=["bars"], metrics=["acc"]), print)

    first = written("0")
    assert len(first) == 3
    assert first == written("1000000")


def test_a_figure_that_cannot_be_drawn_is_explained():
    results = made({"one": {"A": None}, "gone": {}}, figures=list(FIGURES), resample=0.8)
    files = page_files(results, print)
    assert Page(files["report.html"]).text.count("There is no ") == len(FIGURES)
    assert list(files) == ["report.html"]


def test_the_sensitivity_matrix_is_the_best_over_a_third_parameter():
    results = made({"one": {"A": 0.9}})
    points = [{"z": z, "x": x, "y": y} for z in (0, 1) for x in (1, 2, 3) for y in (3, 2, 1)]
    add_search(results, "one", "A", [(p, 0.5 + p["x"] / 10 + p["y"] / 100 + p["z"] / 200) for p in points])
    _, (ax,) = canvas.panels(1)
    searches.flat(ax, searches.Surface.of(Search(results, results.cell("one", "A")), "acc"))
    assert (ax.get_ylabel(), ax.get_xlabel()) == ("x", "y")
    np.testing.assert_allclose(
        ax.images[0].get_array(), 0.505 + np.add.outer([0.1, 0.2, 0.3], [0.01, 0.02, 0.03])
    )
    assert ax.patches[0].get_xy() == (1.5, 1.5)
    assert ax.images[0].colorbar


def test_a_scatter_plot_rings_the_wrong_points_and_never_the_unscored_ones():
    truth = Truth(labels=np.array([0, 0, 0, 1, 1, -1, 1]), points=np.arange(14.0).reshape(7, 2))
    found = figures.as_classes(truth.labels, np.array([1, 1, 0, 0, 0, 1, -1]))
    assert found.tolist() == [0, 0, 1, 1, 1, 0, -1]
    _, (ax,) = canvas.panels(1)
    plots.scatter(ax, truth, found)
    assert [line.get_xydata().tolist() for line in ax.lines if line.get_label() == "wrong cluster"] == [
        [[4, 5]]
    ]


def test_the_index_links_to_every_page():
    page = Page(index_page({"claims": "Claims"}, {"a #1": NAMES[0]}, {"rna": "Clusters"}))
    assert page.values("href") == ["claims.html", "a%20%231/report.html", "rna/report.html"]
    assert NAMES[0] in page.text
