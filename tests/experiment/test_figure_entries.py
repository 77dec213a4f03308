"""The entries of ``figures``, and what runs store for them."""

from types import SimpleNamespace

import numpy as np
import pytest

from mvbench.experiment.execute import embeddings
from mvbench.experiment.results.store import Store

pytestmark = pytest.mark.usefixtures("undrawn")
EMBEDS = """
import pathlib
class Embeds:
    def __init__(self, n_clusters, random_state, shift=0):
        self.n_clusters = n_clusters
    def fit_predict(self, views):
        with open(pathlib.Path(__file__).with_name("calls.log"), "a") as log:
            print("fit", file=log)
        self.embedding_ = 1e9 * views[0][:, :3]
        return views[0][:, 0].argsort().argsort() * self.n_clusters // len(views[0])
"""


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        (
            {"name": "bars", "methods": ["halve"]},
            "figures: bars: unknown method 'halve'; did you mean 'halves'?",
        ),
        ({"name": "bars", "datasets": "iris"}, "figures: bars: unknown dataset 'iris'; known: toy"),
        ({"name": "bars", "metrics": ["nmii"]}, "unknown metric 'nmii'; did you mean 'nmi'?"),
        ({"name": "t-SNE", "metrics": ["acc"]}, "figures: tsne: it shows no scores"),
        ({"name": "bars", "method": "halves"}, "unknown key 'method'; did you mean 'methods'?"),
        ({"methods": "halves"}, "figures, entry 1: name: unknown figure ''; known: affinity"),
    ],
)
def test_a_bad_entry_is_refused_before_anything_runs(project, entry, message):
    assert message in project.run_here(project.config("mine.py:halves", figures=[entry]), status=2).err
    assert not project.calls()


def test_report_draws_tsne_from_a_run_that_did_not_ask_for_it(project):
    project.write("embeds.py", EMBEDS)
    row = {"name": "embeds.py:Embeds", "grid": {"shift": [0, 1]}}
    project.run_here(project.config(row, select="oracle", scaling="none"))
    assert len(project.calls()) == 3  # the winner's first run is the search's
    assert "drawing figures/tsne.png" in project.call("report", "exp", "--set", "figures=tsne").err
    assert (
        "unknown method 'x'" in project.call("report", "exp", "--set", "figures={name: tsne, methods: x}").err
    )
    assert len(project.calls()) == 3
    with Store(project.folder / "results", writable=False) as store:
        [kept] = [record for record in store.results("exp").records.values() if record.embedding is not None]
    X = project.views[0][kept.embedding_rows, :3]
    X = X - X.mean(axis=0)
    np.testing.assert_allclose(kept.embedding, X / np.abs(X).max(), atol=1e-3)


def test_a_run_is_made_again_for_an_embedding_only_if_a_figure_needs_it(project):
    project.write("embeds.py", EMBEDS)
    rows = [{"name": "embeds.py:Embeds", "grid": {"shift": [0, 1]}}, "fcm"]
    for picked, fits in (("FCM", 2), ("Embeds", 5)):
        figures = [{"name": "tsne", "methods": picked}]
        assert (
            "No t-SNE"
            not in project.run_here(project.config(*rows, select="oracle", runs=1, figures=figures)).err
        )
        assert len(project.calls()) == fits  # in this process, every command searches anew


def test_what_is_kept_is_bounded_and_keeps_the_distances():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(1500, 5)) @ rng.normal(size=(5, 80))
    kept = embeddings.kept(SimpleNamespace(embedding_=X, membership_=X), 1500, 3, is_asked=False)
    assert (kept["embedding"].shape, kept["embedding_source"]) == ((1000, 50), "embedding_")
    distances = [np.linalg.norm(Y[:1000] - Y[0], axis=1) for Y in (X, kept["embedding"].astype(float))]
    assert np.corrcoef(distances)[0, 1] > 0.9999


def test_a_graph_is_kept_as_its_spectral_embedding_and_a_large_one_only_on_request(monkeypatch):
    classes = np.arange(30) % 3
    model = SimpleNamespace(affinity_=-np.triu(classes[:, None] == classes).astype(float))
    points = embeddings.kept(model, 30, 3, is_asked=False)["embedding"].astype(float)
    is_near = np.linalg.norm(points[:, None] - points, axis=2) < 0.01
    np.testing.assert_array_equal(is_near, classes[:, None] == classes)
    monkeypatch.setattr(embeddings, "_CHEAP_GRAPH_SAMPLES", 29)
    assert embeddings.kept(model, 30, 3, is_asked=False) == {}
    assert embeddings.kept(model, 30, 3, is_asked=True)["embedding_source"] == "affinity_"
    assert embeddings.kept(SimpleNamespace(), 30, 3, is_asked=True)["embedding"].size == 0
