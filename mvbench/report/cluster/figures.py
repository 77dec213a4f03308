"""The figures of a clustering's report. This module imports matplotlib."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator
from scipy import sparse

from mvbench.arrays import Array
from mvbench.methods.auto.estimator import Survey
from mvbench.methods.auto.features import joint_coordinates, principal_components
from mvbench.methods.auto.number import Evidence
from mvbench.report.figures.canvas import COLUMN, panels, render, style
from mvbench.report.figures.lettering import short
from mvbench.report.figures.looks import color
from mvbench.report.figures.plots import dots
from mvbench.report.figures.tsne import tsne
from mvbench.report.render.blocks import Picture

_DRAWN = 1000
_GREY = "0.6"


@style()
def samples(survey: Survey, labels: Array) -> Picture:
    """Draw a random sample in two dimensions, by projections that do not know the clusters."""
    data = survey.data.head(_DRAWN)
    n = len(data.present)
    everyone = sparse.eye_array(n, format="csr")
    X = joint_coordinates([everyone[:, has] @ Z for Z, has in zip(data.views, data.present.T)], data.weights)
    flat = principal_components(X, 2)
    layouts = {"Principal components": np.pad(flat, ((0, 0), (0, 2 - flat.shape[1])))}
    if X.shape[1] > 2 and n >= 20:
        layouts["t-SNE"] = tsne(X)
    figure, axes = panels(len(layouts), (COLUMN, 3.3))
    for ax, (title, points) in zip(axes, layouts.items()):
        _scatter(ax, points, labels[survey.order[:n]])
        ax.set_title(title)
    which = "The samples" if n == len(labels) else f"{n:,} random samples of {len(labels):,}"
    caption = f"{which}, coloured by cluster. The positions do not depend on the clusters."
    if not data.present.all():
        caption += " In this picture only, a view that a sample lacks counts as zeros after scaling."
    return render(figure, "samples", caption)


def _scatter(ax: Axes, points: Array, labels: Array) -> None:
    dots(ax, points, labels)
    if len(clusters := np.unique(labels)) <= 30:
        box = {"boxstyle": "round,pad=0.15", "facecolor": "white", "edgecolor": "none", "alpha": 0.75}
        for k in clusters:
            x, y = np.median(points[labels == k], axis=0)
            ax.text(x, y, str(k), ha="center", va="center", weight="bold", bbox=box)


@style()
def sizes(counts: pd.Series, confidence: Array | None) -> Picture:
    """Draw the clusters' sizes and, if there is one, the spread of the confidence."""
    figure, axes = panels(1 if confidence is None else 2, (COLUMN, 2.1))
    bars = axes[0].bar(counts.index, counts, color=[color(k) for k in counts.index])
    axes[0].set(xlabel="cluster", ylabel="samples")
    if len(counts) <= 12:
        axes[0].bar_label(bars, [f"{size:,}" for size in counts])
        axes[0].set_xticks(counts.index)
    caption = "The size of each cluster."
    if confidence is not None:
        axes[1].hist(confidence.clip(0, 1), bins=20, range=(0, 1), color=_GREY)
        axes[1].set(xlabel="confidence", ylabel="samples")
        caption += " Confidence ranks the samples, so look at the lowest first; it is not a probability."
    for ax in axes:
        ax.yaxis.set_major_locator(MaxNLocator(6, integer=True))
    return render(figure, "sizes", caption)


@style()
def number(evidence: Evidence) -> Picture:
    """Draw the score of each number of clusters, and the comparison with noise."""
    figure, (left, right) = panels(2, (COLUMN, 2.2))
    named = evidence.ranking[:4] if evidence.stable else []
    shown = evidence.candidates <= max([20, *(c + 5 for c in named)])
    colors = [color(0) if c in named[:1] else color(10) if c in named else _GREY for c in evidence.candidates]
    bars = left.bar(evidence.candidates[shown], evidence.scores[shown], color=colors[: shown.sum()])
    left.bar_label(bars, [str(c) if c in named else "" for c in evidence.candidates[shown]])
    left.set(xlabel="number of clusters", ylabel="score")
    steps = np.arange(len(evidence.cohesion)) + 2
    right.plot(steps, evidence.cohesion, "o-", color=color(0), label="these data")
    right.plot(steps, evidence.noise, "_--", color=_GREY, label="bound for noise")
    right.set(xlabel="eigenvalue", ylabel="cohesion")
    right.legend()
    for ax in (left, right):
        ax.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    caption = (
        "Left: the gap in the spectrum of the neighbour graph after each number, with a bonus where the clusters "
        "are islands. Right: that spectrum, beside what the data reach with every feature shuffled. Structure is "
        "called stable if it rises above that bound or has islands. A continuum of correlated features rises "
        "above it too, so check the picture of the samples."
    )
    return render(figure, "number", caption)


@style()
def views(names: Sequence[str], weights: Array | None, agreement: Array) -> Picture:
    """Draw the views' weights, if the method has any, and their agreement."""
    m = len(names)
    ticks, names = np.arange(m), [short(name, 24) for name in names]
    figure, axes = panels(1 if weights is None else 2, (COLUMN, min(2.0 + 0.2 * m, 5)))
    caption = (
        "Agreement is 1 where two views give a sample the same neighbours, and 0 where they are unrelated."
    )
    if weights is not None:
        axes[0].barh(ticks, weights, color=color(0))
        axes[0].set(xlabel="weight", yticks=ticks, yticklabels=names, ylim=(m - 0.5, -0.5))
        caption = f"The weight that the method gave to each view. {caption}"
    ax = axes[-1]
    figure.colorbar(ax.imshow(agreement, vmin=0, vmax=1, cmap="Blues"), label="agreement")
    ax.set_yticks(ticks, names)
    ax.set_xticks(ticks, names, rotation=30, ha="right")
    for (i, j), value in np.ndenumerate(agreement if m <= 7 else agreement[:0]):
        ax.text(j, i, f"{value:z.2f}", ha="center", va="center", color="w" if value > 0.6 else "k", size=7)
    return render(figure, "views", caption)
