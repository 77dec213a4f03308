"""What figures show, and that it fits a paper."""

import itertools

import numpy as np
import pytest
from matplotlib.text import Text

from mvbench.report import page_files, table_text
from mvbench.report.figures import canvas, lettering, searches
from mvbench.report.figures.looks import RED, looks
from mvbench.report.figures.tsne import tsne
from mvbench.report.render.blocks import Picture
from mvbench.report.tables.search import Search
from tests.report.made import CLASSES, add_embedding, add_levels, add_run, add_search, made

CURVE = {"curves": {"objective": 123456 + 0.01 * 0.5 ** np.arange(9)}}
MANY = [f"Method {k}" for k in range(43)] + ["Ours, with a very long name for its variant (λ = 0.1)"]


@pytest.fixture
def drawn(monkeypatch):
    """Return an experiment's figures by name, without rendering them. Single panels are under "panels"."""

    def draw(results, notify=print):
        figures = {"panels": []}

        def render(figure, name, caption):
            figures[name] = figure
            return Picture(name, caption, b"", b"", 1)

        monkeypatch.setattr(canvas, "render", render)
        monkeypatch.setattr(canvas, "as_pdf", figures["panels"].append)
        page_files(results, notify)
        return figures

    with canvas.style():
        yield draw


def texts(artists):
    return [artist.get_text().strip() for artist in artists]


def titles(figure):
    return [ax.get_title() for ax in figure.axes]


def assert_legible(figure, width=canvas.COLUMN):
    """It fits a page, its text is large enough and inside it, and no two ticks of an axis touch."""
    canvas.lay_out(figure)
    assert figure.get_figwidth() <= width + 1e-9
    assert figure.get_figheight() < 9
    assert min(text.get_fontsize() for text in figure.findobj(Text) if text.get_text()) >= 7
    used = figure.get_tightbbox()
    assert figure.bbox_inches.padded(0.01).count_contains(used.corners()) == 4
    for axis in (axis for ax in figure.axes for axis in (ax.xaxis, ax.yaxis)):
        boxes = [text.get_window_extent().padded(-1) for text in axis.get_ticklabels()]
        assert not any(a.overlaps(b) for a, b in itertools.pairwise(boxes))


def test_an_entry_picks_its_methods_metrics_and_datasets(drawn):
    scores = {name: {"A": 0.6, "B": 0.7, "C": 0.8 + k / 20} for k, name in enumerate(["x", "y", "z"])}
    entry = {"name": "bars", "methods": ["c", "A"], "metrics": ["purity"], "datasets": ["z", "x"]}
    ranks = {"name": "critical-difference", "metrics": ["nmi"]}
    figures = drawn(made(scores, figures=[entry, "bars", "bars", ranks], metrics=["acc"]))
    assert list(figures) == ["panels", "bars", "bars-2", "critical-difference"]
    [ax] = figures["bars"].axes
    assert (ax.get_ylabel(), texts(ax.get_xticklabels())) == ("Purity", ["z", "x"])
    assert texts(figures["bars"].legends[0].texts) == ["C", "A"]
    assert [bar.get_height() for bar in ax.patches] == pytest.approx([0.9, 0.8, 0.6, 0.6])
    assert ax.patches[0].get_facecolor() == figures["bars-2"].axes[0].patches[-1].get_facecolor()
    assert titles(figures["critical-difference"]) == ["Mean rank by NMI over 3 datasets"]


def test_a_figure_about_one_method_shows_the_focus_unless_it_picks(drawn):
    entries = ["convergence", {"name": "convergence", "methods": ["A", "C"]}, "sensitivity"]
    results = made({"x": dict.fromkeys("ABC", 0.7)}, record=CURVE, figures=entries, focus="B")
    figures = drawn(results, (said := []).append)
    assert titles(figures["convergence"]) == ["B on x"]
    assert titles(figures["convergence-2"]) == ["A on x", "C on x"]
    assert [titles(panel) for panel in figures["panels"]] == [["A on x"], ["C on x"]]
    assert said[-1].startswith("There is no sensitivity figure of B, the focus")
    assert_legible(figures["panels"][0])
    assert_legible(figures["convergence-2"], canvas.PAGE)
    axis = figures["convergence"].axes[0].yaxis
    ticks = [float(text.replace(",", "")) for text in texts(axis.get_ticklabels())]
    assert ticks == pytest.approx(axis.get_ticklocs(), abs=1e-6)


@pytest.mark.parametrize(
    ("ticks", "printed"),
    [
        ([-0.25, 1e-17, 0.25], ["−0.25", "0.00", "0.25"]),
        ([99999.5, 100000], ["99,999.5", "100,000.0"]),
        ([0, 5e-9, 1e-8], ["0", "5e−9", "1e−8"]),
        ([1e12, 1.001e12], ["1.000e12", "1.001e12"]),
    ],
)
def test_a_tick_is_printed_in_full(ticks, printed):
    assert lettering.WholeTicks().format_ticks(ticks) == printed


def test_bars_print_the_tables_numbers(drawn):
    # Means that end in 5 after three places, where formatting and rounding part ways.
    scores = {f"M{k}": [0.8 + k / 200, 0.805 + k / 200] for k in range(8)} | {"Lost": None}
    results = made({"x": scores}, figures=["bars"], metrics=["acc"])
    in_table = [
        line.split()[1].strip("*_").split("±")[0] for line in table_text(results).splitlines() if "±0" in line
    ]
    assert in_table != [f"{mean:.3f}" for mean in results.summary["mean"].dropna()]
    assert texts(drawn(results)["bars"].axes[0].texts) == [*in_table, "failed"]


def test_scores_and_their_axes_follow_the_tables_unit(drawn):
    style = {"percent": True, "digits": 1}
    results = made({"x": {"A": 0.9}}, figures=["bars", "sensitivity"], metrics=["acc"], table=style)
    add_search(results, "x", "A", [({"a": a, "b": b}, 0.5 + a * b / 10) for a in (1, 2) for b in (1, 2)])
    figures = drawn(results)
    [bars], (matrix, colours) = figures["bars"].axes, figures["sensitivity"].axes
    assert (texts(bars.texts), bars.get_xlabel()) == (["90.0"], "ACC (%)")
    assert texts(bars.get_xticklabels())[:2] == ["0", "20"]
    assert texts(matrix.texts) == ["60.0", "70.0", "70.0", "90.0"]
    assert {"70", "80"} <= set(texts(colours.get_yticklabels()))


def test_a_quoted_score_has_a_bar_that_says_so(drawn):
    scores = {name: {"A": 0.9, "B": []} for name in "xy"}
    results = made(scores, rows={"B": {"quoted": True, "method": ""}}, figures=["bars"], metrics=["acc"])
    results.cell("x", "B").quoted, results.cell("y", "B").quoted = {"acc": [0.75]}, {}
    assert texts(drawn(results)["bars"].axes[0].texts) == ["0.900", "0.900", "0.750 (quoted)", "not quoted"]


def test_a_bar_in_three_dimensions_is_as_tall_as_its_score():
    results, scores = made({"x": {"A": 0.9}}), {(2, 2): 0.6, (2, 1): None, (1, 2): 0.9, (1, 1): 0.7}
    add_search(results, "x", "A", [({"a": a, "b": b}, acc) for (a, b), acc in scores.items()])
    _, (ax,) = canvas.panels(1)
    searches.solid(ax, searches.Surface.of(Search(results, results.cell("x", "A")), "acc"))
    faces = ax.collections[-1]
    sides = [path.vertices for path in faces.get_paths()[::3]]
    assert [side[3, 1] - side[0, 1] for side in sides] == pytest.approx([0.6, 0.9, 0.7])  # the farthest first
    assert [tuple(fill[:3]) == RED for fill in faces.get_facecolors()[2::3]] == [False, True, False]


def test_44_methods_fit_a_column(drawn):
    scores = {name: {label: 0.995 - k / 100 for k, label in enumerate(MANY)} for name in "xyz"}
    entries = [{"name": "bars", "datasets": ["x"]}]
    figures = drawn(made(scores, figures=entries, metrics=["acc"], runs=1, focus=MANY[-1]))
    for name in ("bars", "critical-difference"):
        assert_legible(figures[name])
        names = texts(figures[name].axes[0].get_yticklabels())
        assert names[:-1] == MANY[:-1]
        assert names[-1].endswith("0.1)")


def test_curves_differ_without_colour():
    lines = [look.line for look in looks(MANY, "").values()]
    assert len({(line["marker"], line["ls"]) for line in lines}) == len(MANY)


def test_many_curves_are_spread_over_figures_that_each_have_the_focus(drawn):
    results = made({"x": dict.fromkeys(MANY[:13], 0.9)}, metrics=["acc"], focus=MANY[0])
    for label in MANY[:13]:
        add_levels(results, "x", label, {1: 0.8})
    figures = drawn(results)
    shown = [texts(figures[name].legends[0].texts) for name in ("perturbation", "perturbation-2")]
    assert shown == [MANY[:7], [MANY[0], *MANY[7:13]]]


@pytest.mark.parametrize(("kind", "label", "is_hollow"), [("missing", "B [a]", True), ("noise", "B", False)])
def test_a_row_with_mean_filled_views_is_told_apart(drawn, kind, label, is_hollow):
    results = made({"x": {"A": 0.9, "B": 0.8}}, rows={"A": {"incomplete": True}}, metrics=["acc"])
    for name in "AB":
        add_levels(results, "x", name, {0.5: 0.7}, kind)
    figure = drawn(results)["perturbation"]
    assert texts(figure.legends[0].texts) == ["A", label]
    assert ("filled with their means" in figure.legends[0].get_title().get_text()) == is_hollow
    assert [line.get_markerfacecolor() == "white" for line in figure.axes[0].lines] == [False, is_hollow]


def test_scaling_draws_times_against_sizes_and_names_what_is_missing(drawn):
    results = made({name: {"A": 0.9, "B": 0.8} for name in "xy"}, figures=["scaling"])
    for dataset, n in zip(results.outline.datasets, (1_000_000, 1000)):
        dataset.n_samples = n
        for label in "AB":
            results.cell(dataset.name, label).timing = add_run(
                results, None if (label, n) == ("B", 1e6) else 0.9
            )
    figure = drawn(results, (said := []).append)["scaling"]
    assert figure.axes[0].lines[0].get_xydata().tolist() == [[1000, 0.25], [1e6, 0.25]]
    assert said[-1] == "No time of B at 1,000,000 samples: failed."
    assert_legible(figure)


def test_tsne_is_coloured_by_the_classes_of_its_own_samples(drawn):
    results = made({"x": dict.fromkeys("ABC", 0.6)}, figures=["tsne"])
    add_embedding(results, "x", "A")
    results.records[results.cell("x", "B").runs[0].key].embedding = np.zeros((0, 0))
    [ax] = drawn(results, (said := []).append)["tsne"].axes
    points, colours = ax.collections[0].get_offsets(), ax.collections[0].get_facecolors()
    classes = (colours != colours[0]).any(axis=1)
    assert classes.tolist() == CLASSES[::7].tolist()
    nearest = np.linalg.norm(points[:, None] - points, axis=2).argsort(axis=1)[:, 1]
    assert (classes[nearest] == classes).all()
    assert said[-2].startswith("No t-SNE of B: it hands back no embedding_")
    assert said[-1].startswith("No t-SNE of C: no run stored an embedding")


@pytest.mark.parametrize("X", [np.eye(2)[np.arange(12) % 2], np.zeros((2, 1))])
def test_tsne_is_seeded_and_parts_equal_points(X):
    points = tsne(X)
    np.testing.assert_array_equal(points, tsne(X))
    assert len(np.unique(points, axis=0)) == len(X)
