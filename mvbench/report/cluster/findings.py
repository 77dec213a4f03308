"""The report on one clustering of a user's data: a summary for the terminal, two tables and a page."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from mvbench.arrays import Array
from mvbench.data import Dataset
from mvbench.methods.auto.estimator import Survey
from mvbench.methods.auto.number import Evidence
from mvbench.metrics import METRICS, score
from mvbench.report.cluster.markers import markers
from mvbench.report.render import escaping
from mvbench.report.render.blocks import Block, Files, Heading, Paragraph, Picture, Table, picture_files
from mvbench.report.render.html import as_html
from mvbench.text import plain

_LISTED = 20
"""The summary lists the sizes of at most this many clusters."""
_MOST_CROSSED = 30
"""Clusters are crossed with classes if there are at most this many of each."""


@dataclass(frozen=True, kw_only=True)
class Findings:
    """Everything that the report shows."""

    data: Dataset
    model: Any
    """Fitted: it has ``labels_``, and any of the optional attributes."""
    method: str
    params: dict[str, Any]
    survey: Survey
    scalings: list[str]
    evidence: Evidence | None
    """Present if the number of clusters was estimated."""
    warnings: list[str]

    @property
    def sizes(self) -> pd.Series:
        return pd.Series(self.model.labels_).value_counts().sort_index()

    @property
    def view_weights(self) -> Array | None:
        weights = getattr(self.model, "view_weights_", None)
        if weights is None or len(weights) != len(self.data.views) or weights.sum() <= 0:
            return None
        return weights / weights.sum()


def view_names(data: Dataset) -> list[str]:
    return list(data.view_names or (f"view {v + 1}" for v in range(len(data.views))))


def label_frame(found: Findings) -> pd.DataFrame:
    """Return each sample's ID, or its row from 1, its cluster, and its confidence or memberships."""
    data, model = found.data, found.model
    columns = {"id": data.ids or np.arange(1, data.n_samples + 1), "cluster": model.labels_}
    if hasattr(model, "confidence_"):
        columns["confidence"] = model.confidence_.round(4)
    if hasattr(model, "membership_"):
        columns |= {f"membership_{k}": column for k, column in enumerate(model.membership_.T)}
    return pd.DataFrame(columns, index=data.index)


def summary(found: Findings) -> list[str]:
    """Return the result in a few sentences."""
    sizes, n = found.sizes, found.data.n_samples
    listed = ", ".join(f"{size:,}" for size in sizes[:_LISTED]) + (", ..." if len(sizes) > _LISTED else "")
    outcome = f"{len(sizes)} clusters of sizes {listed}" if len(sizes) > 1 else "one cluster"
    lines = [f"{found.method} put {n:,} samples into {outcome}."]
    if found.evidence is not None:
        lines.append(verdict(found.evidence))
    if found.view_weights is not None and not found.view_weights.all():
        unused = [name for name, weight in zip(view_names(found.data), found.view_weights) if not weight]
        lines.append(f"These views got no weight, and played no part: {plain(', '.join(unused))}.")
    if found.data.labels is not None:
        scores = score(*_classified(found))
        shown = ", ".join(
            f"{METRICS[key].title} {scores[key]:.3f}" for key in ("acc", "nmi", "ari", "fscore")
        )
        lines.append(f"Against the given labels, which the method did not see: {shown}.")
    return lines


def verdict(evidence: Evidence) -> str:
    """Say which number of clusters won and which came next, or that none did."""
    if not len(evidence.candidates):
        return "Found no stable structure: there are too few samples to tell. --clusters K forces a split."
    if not evidence.stable:
        return "Found no stable structure: the data cannot be told from noise. --clusters K forces a split."
    best, *others = evidence.ranking[:4]
    runners_up = f"; the runners-up are {', '.join(map(str, others))}" if others else ""
    return f"The number of clusters, {best}, is an estimate{runners_up}. --clusters K sets it."


def _classified(found: Findings) -> tuple[Array, Array]:
    """Return the classes and the clusters of the samples that have a class."""
    assert found.data.labels is not None
    known = found.data.labels >= 0
    return found.data.labels[known], found.model.labels_[known]


def report_files(found: Findings) -> tuple[Files, Picture]:
    """Return markers.csv, figures/ and report.html; and the picture of the samples."""
    from mvbench.report.cluster import figures  # matplotlib is slow to import

    names = view_names(found.data)
    marks = markers(found.data, names, found.model.labels_, found.survey.scalings)
    notes = [*found.data.notes, *found.warnings]
    blocks: list[Block] = [*map(Paragraph, summary(found)), *(Paragraph(f"Note: {note}") for note in notes)]
    blocks += [
        Heading("Clusters"),
        samples := figures.samples(found.survey, found.model.labels_),
        figures.sizes(found.sizes, getattr(found.model, "confidence_", None)),
    ]
    if found.evidence is not None and len(found.evidence.candidates):
        blocks += [Heading("How many clusters"), Paragraph(verdict(found.evidence))]
        blocks.append(figures.number(found.evidence))
    blocks += [Heading("Views"), _views_table(found, names)]
    if len(names) > 1:
        blocks.append(figures.views(names, found.view_weights, found.survey.agreement))
    if len(found.sizes) > 1:
        blocks += [Heading("Features that mark each cluster"), _markers_table(marks, found.sizes, names)]
    if found.data.labels is not None:
        blocks += [Heading("Against the given labels"), *_score_tables(found)]
    settings = ", ".join(f"{key}={value}" for key, value in sorted(found.params.items()))
    blocks += [Heading("Settings"), Paragraph(f"{found.method}: {settings}")]
    page = as_html(f"Clusters of {found.data.name}", blocks)
    return {"markers.csv": escaping.csv(marks), **picture_files(blocks), "report.html": page}, samples


def _views_table(found: Findings, names: list[str]) -> Table:
    data, weights = found.data, found.view_weights
    counts = [data.n_samples] * len(names) if data.present is None else data.present.sum(axis=0)
    header = ["View", "Scaling", "Samples", "Features"]
    rows = [
        [name, scaling, f"{count:,}", f"{X.shape[1]:,}"]
        for name, scaling, count, X in zip(names, found.scalings, counts, data.views)
    ]
    if weights is not None:
        header.append("Weight")
        rows = [[*row, f"{weight:.2f}"] for row, weight in zip(rows, weights)]
    return Table("", header, rows, left=2)


def _markers_table(marks: pd.DataFrame, sizes: pd.Series, names: list[str]) -> Table:
    cells = {
        key: ", ".join(f"{row.feature} ({row.effect:+.1f})" for row in group.head(3).itertuples())
        for key, group in marks.groupby(["cluster", "view"])
    }
    rows = [[str(k), *(cells.get((k, name), "") for name in names)] for k in sizes.index]
    note = (
        "In brackets: the cluster's mean less that of all other samples, in standard deviations of the feature. "
        "Counts are taken as shares of each sample's total. The clusters were formed from these same features, so "
        "this describes them and tests nothing. markers.csv has more."
    )
    return Table("", ["Cluster", *names], rows, [note], left=1 + len(names))


def _score_tables(found: Findings) -> list[Table]:
    classes, clusters = _classified(found)
    scores = score(classes, clusters)
    note = f"On the {len(classes):,} samples that have a class. NMI divides by the mean of the two entropies."
    values = [f"{scores[key]:.3f}" for key in scores]
    tables = [Table("Scores", [METRICS[key].title for key in scores], [values], [note], left=0)]
    crossed = pd.crosstab(classes, clusters)
    if max(crossed.shape) <= _MOST_CROSSED:
        names = found.data.class_names
        rows = [[names[k] if names else str(k), *map(str, row)] for k, row in crossed.iterrows()]
        tables.append(Table("Samples by class and cluster", ["Class", *map(str, crossed.columns)], rows))
    return tables
