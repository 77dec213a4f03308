"""Reading a stored affinity, whose samples are ordered by class and may have been pooled."""

import numpy as np

from mvbench.arrays import Array
from mvbench.experiment.results.outline import Cell
from mvbench.experiment.results.results import Results


def stored_affinity(results: Results, cell: Cell) -> tuple[Array, Array] | None:
    """Return the magnitudes of the first run's affinity, and the class at the middle of each of its rows."""
    if results.status(cell) != "ok":
        return None
    record, truth = results.records[cell.runs[0].key], results.truths[cell.runs[0].truth]
    if record.affinity is None or not record.affinity.size or record.labels is None:
        return None
    classes, size = np.sort(truth.labels[record.labels >= 0]), len(record.affinity)
    return np.abs(record.affinity, dtype=float), classes[
        ((np.arange(size) + 0.5) * len(classes) / size).astype(int)
    ]


def block_structure(W: Array, classes: Array) -> tuple[float, float]:
    """Return the share of weight within classes, and the mean weight within over the mean between.

    The diagonal is left out.
    """
    between = classes[:, None] != classes
    inside, outside = W[~between & ~np.eye(len(W), dtype=bool)], W[between]
    with np.errstate(divide="ignore", invalid="ignore"):
        return float(inside.sum() / (inside.sum() + outside.sum())), float(inside.mean() / outside.mean())
