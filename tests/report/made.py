"""Results made by hand, whose ACC is whatever a test asks for."""

import numpy as np

from mvbench.experiment.config.figures import FIGURES
from mvbench.experiment.results.outline import Cell, DatasetInfo, Outline, Perturbed, RowInfo, RunRef, Trial
from mvbench.experiment.results.records import Record, Truth
from mvbench.experiment.results.results import Results

N = 200
CLASSES = np.arange(N) % 2
POINTS = np.random.default_rng(0).normal(size=(N, 2)) + 4 * CLASSES[:, None]


def add_run(results, acc, seed=0, **fields):
    """Store a run with an ACC from 0.5 to 1 in steps of 0.005, or a failed run for None."""
    key = str(len(results.records))
    if acc is None:
        results.records[key] = Record(status="failed", error="Traceback:\n  in <solve>\nValueError: no luck")
    else:
        labels = np.where(np.arange(N) < round(N * (1 - acc)), 1 - CLASSES, CLASSES)
        results.records[key] = Record(labels=labels, seconds=0.25, **fields)
    return RunRef(key=key, truth="truth", seed=seed)


def made(scores, rows=None, record=None, **outline):
    """``scores`` is {dataset: {label: ACC, a list of them, or None}}; an empty dataset is unavailable."""
    labels = dict.fromkeys(label for row in scores.values() for label in row)
    outline = Outline(
        **{"name": "test", "metrics": ["acc", "nmi"], "runs": 2} | outline,
        datasets=[
            DatasetInfo(name=name, title=name, variant="made up", n_samples=N, n_classes=2, dims=[3, 4])
            for name in scores
        ],
        rows=[RowInfo(**{"label": k, "method": k.lower()} | (rows or {}).get(k, {})) for k in labels],
        cells=[],
    )
    results = Results(outline, {}, {"truth": Truth(labels=CLASSES, centers=np.eye(2), points=POINTS)})
    for dataset in outline.datasets:
        dataset.unavailable = "" if scores[dataset.name] else "offline"
        for label in labels:
            accs = scores[dataset.name].get(label, [])
            accs = accs if isinstance(accs, list) else [accs] * outline.runs
            runs = [add_run(results, acc, seed, **(record or {})) for seed, acc in enumerate(accs)]
            outline.cells.append(
                Cell(dataset=dataset.name, label=label, params={"scaling": "unit"}, runs=runs)
            )
    return results


def add_search(results, dataset, label, trials):
    """``trials`` are (point, ACC) pairs; the best wins."""
    cell = results.cell(dataset, label)
    cell.search = [Trial(point=point, run=add_run(results, acc)) for point, acc in trials]
    cell.chosen = max(trials, key=lambda trial: trial[1] or 0)[0]
    cell.select, cell.n_points = "oracle", len(trials)


def add_levels(results, dataset, label, levels, kind="noise_views"):
    results.cell(dataset, label).perturbed += [
        Perturbed(kind=kind, level=level, runs=[add_run(results, acc, seed) for seed in range(2)])
        for level, acc in levels.items()
    ]


def add_embedding(results, dataset, label):
    """The first run keeps the points of every seventh sample."""
    record, rows = results.records[results.cell(dataset, label).runs[0].key], np.arange(0, N, 7)
    record.embedding, record.embedding_rows, record.embedding_source = POINTS[rows], rows, "embedding_"


def everything(names=("A", "B", "C"), datasets=("one", "two", "three")):
    """An experiment with every table and figure, a failed cell and an unavailable dataset."""
    a, b, c = names
    scores = {name: {a: [0.9, 0.8 + k / 100], b: [0.7, 0.75], c: 0.6} for k, name in enumerate(datasets)}
    scores[datasets[-1]][c] = None
    record = {
        "curves": {"error": 0.5 ** np.arange(20)},
        "view_weights": np.array([0.3, 0.7]),
        "centers": np.array([[0.1, 0.0], [4.0, 4.2]]),
        "affinity": np.kron(np.eye(2), np.ones((10, 10))),
    }
    results = made(scores | {"gone": {}}, record=record, figures=list(FIGURES), resample=0.8, title=a)
    add_embedding(results, datasets[0], a)
    add_search(
        results, datasets[0], a, [({"x": x, b: y}, 0.6 + x * y / 20) for x in (1, 2) for y in (1, 2, 3)]
    )
    for label in names:
        add_levels(results, datasets[0], label, {1: 0.6, 2: None if label == c else 0.55})
        results.cell(datasets[0], label).timing = add_run(results, 0.9, peak_bytes=12_000_000)
    return results
