"""What is drawn in one panel of curves, points or ranks."""

from collections.abc import Collection, Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.ticker import LogLocator, MaxNLocator, NullLocator

from mvbench.arrays import Array
from mvbench.experiment.results.records import Truth
from mvbench.report.figures.canvas import COLUMN, SMALL, panel_width
from mvbench.report.figures.lettering import (
    LINE,
    Scale,
    WholeTicks,
    fitted,
    inches,
    key,
    power_text,
    row_names,
    set_rows,
    short,
)
from mvbench.report.figures.looks import RED, Look, color

FILLED_MARK = "a"
"""The tables' mark for a method that was given mean-filled views."""
_MOST_POINTS = 2000
"""Above this, a PDF holds a scatter plot's points as pixels."""
_MOST_MARKERS = 30
_LOGARITHMIC_FROM = 100
"""The ratio of a curve's largest value to its smallest."""
_MOST_TICKS = 7
_Y_LABEL_INCHES = 1.35
_RANK_INCHES = 0.12
"""Demšar's diagram is drawn if the names on both sides leave each rank this much of the axis."""


def affinity(ax: Axes, W: Array) -> None:
    W = np.nan_to_num(W) * ~np.eye(len(W), dtype=bool)
    top = np.percentile(W[W > 0], 99) if W.any() else 1
    shades = np.rint(15 * np.minimum(W / top, 1)) * top / 15  # sixteen shades keep the files small
    image = ax.imshow(shades, cmap="Blues", vmin=0, vmax=top, interpolation="none")
    beside = ax.inset_axes((1.03, 0, 0.04, 1))
    ax.figure.colorbar(image, cax=beside, format=WholeTicks(), ticks=MaxNLocator(4))
    _frame(ax)


def _frame(ax: Axes) -> None:
    ax.set(xticks=[], yticks=[])
    ax.spines[:].set(visible=True, linewidth=0.4)


def _logarithmic(axis: Axis) -> None:
    """Give a logarithmic axis a few ticks, however many or few decades it spans."""
    low, high = axis.get_view_interval()
    if high < 5 * low:
        axis.set(major_locator=MaxNLocator(4), major_formatter=WholeTicks())
    else:
        steps = (1, 2, 5) if high < 100 * low else (1,)
        axis.set_major_locator(LogLocator(subs=steps, numticks=_MOST_TICKS))
        axis.set_major_formatter(power_text)
    axis.set_minor_locator(NullLocator())


def convergence(ax: Axes, curves: Mapping[str, Array]) -> None:
    """Draw one curve against its name, or several with a legend."""
    for k, (name, curve) in enumerate(curves.items()):
        look: dict[str, Any] = Look(k).line | {"ms": 2.5, "markevery": -(-len(curve) // _MOST_MARKERS)}
        ax.plot(np.arange(1, len(curve) + 1), curve, label=key(name) if len(curves) > 1 else None, **look)
    ax.set(xlabel="iteration", ylabel=fitted(next(iter(curves)), _Y_LABEL_INCHES) if len(curves) == 1 else "")
    if len(curves) > 1:
        ax.legend(fontsize=SMALL).set_in_layout(False)
    ax.xaxis.set_major_locator(MaxNLocator(5, integer=True, min_n_ticks=1, steps=[1, 2, 5]))
    values = np.concatenate([curve[np.isfinite(curve)] for curve in curves.values()])
    if len(values) and values.min() > 0 and values.max() > _LOGARITHMIC_FROM * values.min():
        ax.set_yscale("log")
        _logarithmic(ax.yaxis)
    else:
        ax.yaxis.set_major_formatter(WholeTicks())


def dots(ax: Axes, points: Array, groups: Array) -> None:
    """Draw points in their order, so that no group covers another, on axes without units; grey for group -1."""
    size = np.clip(1000 / len(points), 2, 8) * panel_width(ax)
    colors = [(0.6, 0.6, 0.6) if k < 0 else color(k) for k in groups]
    ax.scatter(points[:, 0], points[:, 1], c=colors, s=size, linewidths=0)
    _frame(ax)


def scatter(ax: Axes, truth: Truth, found: Array, centers: Array | None = None) -> None:
    """Draw the samples by their matched cluster; grey for those that have none."""
    points = np.asarray(truth.points)
    dot: dict[str, Any] = {"ls": "", "marker": "o", "rasterized": len(points) > _MOST_POINTS}
    for k in np.unique(found):
        ax.plot(*points[found == k].T, ms=2.5, mew=0, color="0.6" if k < 0 else color(k), **dot)
    if (wrong := (found != truth.labels) & (found >= 0) & (truth.labels >= 0)).any():
        ax.plot(*points[wrong].T, ms=3.5, mew=0.5, mfc="none", color="black", label="wrong cluster", **dot)
    if truth.centers is not None and not truth.projected:
        ax.plot(*truth.centers.T, "+", ms=10, mew=1.3, color="black", label="true centre")
    if centers is not None and centers.shape[1:] == (2,):
        ax.plot(*centers.T, "X", ms=7, mew=0.6, mec="white", color="red", label="found centre")
    ax.set_aspect("equal", adjustable="datalim")
    for axis in (ax.xaxis, ax.yaxis):
        axis.set(major_locator=MaxNLocator(4, steps=[1, 2, 5]), major_formatter=WholeTicks())


def curves(
    ax: Axes, frame: pd.DataFrame, x: str, scale: Scale, looks: Mapping[str, Look], filled: Collection[str]
) -> None:
    """Draw scores against a level, for the methods in ``looks``, on axes that would hold all in ``frame``.

    The methods in ``filled`` have hollow markers, and their mark.
    """
    ax.update_datalim(frame[["level", "mean"]].dropna())
    for label, curve in frame.groupby("method", sort=False):
        if label not in looks or curve["mean"].isna().all():
            continue
        look, mean, std = looks[label], curve["mean"], curve["std"].fillna(0)
        mark, fill = (f" [{FILLED_MARK}]", "white") if label in filled else ("", look.color)
        ax.plot(curve.level, mean, label=key(label, mark), mfc=fill, **look.line)
        ax.fill_between(curve.level, mean - std, mean + std, color=look.color, alpha=0.12, lw=0)
    levels = np.unique(frame.level)
    if np.diff(levels).min() * 1.5 * _MOST_TICKS >= levels[-1]:
        ax.set_xticks(levels)
    else:
        ax.xaxis.set_major_locator(MaxNLocator(5, integer=bool((levels % 1 == 0).all())))
    ax.yaxis.set_major_formatter(scale.ticks)
    ax.set(xlabel=x, ylabel=scale.title)


def times(ax: Axes, frame: pd.DataFrame, looks: Mapping[str, Look]) -> None:
    """Draw seconds against samples on logarithmic axes, over a line of slope 1. `curves` explains ``looks``."""
    ax.update_datalim(frame[["samples", "seconds"]])
    for label, curve in frame[frame.method.isin(looks)].groupby("method", sort=False):
        ax.plot(
            *curve.sort_values("samples")[["samples", "seconds"]].T.values,
            label=key(label),
            **looks[label].line,
        )
    ends = np.array([frame.samples.min(), frame.samples.max()])
    guide = ends * (frame.seconds / frame.samples).min() / 2
    ax.plot(ends, guide, color="0.65", lw=0.6, label=key("linear growth"))
    ax.set(xscale="log", yscale="log", xlabel="samples", ylabel="fit time (s)")
    ax.grid(color="0.92", lw=0.5)
    for axis in (ax.xaxis, ax.yaxis):
        _logarithmic(axis)


def cliques(ranks: Array, difference: float) -> list[tuple[int, int]]:
    """Return the first and last position of each longest run of rising ranks within ``difference``."""
    last = np.searchsorted(ranks, ranks + difference, side="right") - 1
    return [(i, int(j)) for i, j in enumerate(last) if j > i and (i == 0 or j > last[i - 1])]


def _ranked_names(ranks: pd.Series) -> list[str]:
    return [f" {short(label)} ({rank:.2f}) " for label, rank in ranks.items()]


def _has_two_sides(ranks: pd.Series) -> bool:
    sides = np.array_split([inches(name) for name in _ranked_names(ranks)], 2)
    return COLUMN - sum(map(max, sides)) >= max(_RANK_INCHES * len(ranks), 1)


def critical_difference_height(ranks: pd.Series, difference: float) -> float:
    if _has_two_sides(ranks):
        return 0.7 + 0.15 * (len(ranks) + len(cliques(ranks.to_numpy(), difference))) / 2 + LINE
    return 0.7 + len(ranks) * row_names(list(ranks.index))[1]


def critical_difference(ax: Axes, ranks: pd.Series, difference: float, focus: str) -> None:
    """Draw mean ranks, given in rising order, and join the methods within the critical difference."""
    n, groups = len(ranks), cliques(ranks.to_numpy(), difference)
    (_two_sided if _has_two_sides(ranks) else _one_to_a_row)(ax, ranks, groups, focus)
    step = next(step for step in (1, 2, 5, 10, 20, 50, n) if n <= (_MOST_TICKS + 1) * step)
    ax.set_xticks([1, *range(max(step, 2), n + 1, step)])
    ax.set_xlabel(f"critical difference {difference:.2f}")
    ax.xaxis.set(ticks_position="top", label_position="top")
    ax.spines[:].set_visible(False)
    ax.spines["top"].set(visible=True, bounds=(1, n))


def _two_sided(ax: Axes, ranks: pd.Series, groups: list[tuple[int, int]], focus: str) -> None:
    """Draw Demšar's diagram."""
    n, top = len(ranks), -0.5 * len(groups) - 0.8
    for row, (i, j) in enumerate(groups):
        ax.plot(ranks.iloc[[i, j]] + [-0.03, 0.03], [-0.5 * (row + 1)] * 2, color="black", lw=2.2, zorder=3)
    for k, ((label, rank), name) in enumerate(zip(ranks.items(), _ranked_names(ranks))):
        left = k < n / 2
        edge, y = (0.8, top - k) if left else (n + 0.2, top - (n - 1 - k))
        ax.plot([rank, rank, edge], [0, y, y], color=RED if label == focus else "0.4", lw=0.7)
        weight = "bold" if label == focus else "normal"
        ax.text(edge, y, name, ha="right" if left else "left", va="center", weight=weight)
    ax.set(xlim=(0.8, n + 0.2), ylim=(top - n / 2, 0), yticks=[])


def _one_to_a_row(ax: Axes, ranks: pd.Series, groups: list[tuple[int, int]], focus: str) -> None:
    """Draw a dot beside each name, and the bars upright, to the right of the axis."""
    n, rows = len(ranks), np.arange(len(ranks))
    ax.scatter(
        ranks, rows, s=12, c=[RED if label == focus else (0, 0, 0) for label in ranks.index], clip_on=False
    )
    for row, rank in enumerate(ranks):
        side, box = 1 if rank < n / 2 else -1, {"fc": "white", "lw": 0, "pad": 0.5}
        align: dict[str, Any] = {
            "ha": "left" if side > 0 else "right",
            "va": "center_baseline",
            "in_layout": False,
        }
        ax.annotate(
            f"{rank:.2f}",
            (rank, row),
            (4 * side, 0),
            textcoords="offset points",
            size=SMALL,
            bbox=box,
            **align,
        )
    gap = (n - 1) * min(0.04, 0.6 / (len(groups) + 1))
    for column, (i, j) in enumerate(groups, 1):
        ax.plot([n + column * gap] * 2, [i - 0.25, j + 0.25], color="black", lw=1.3, solid_capstyle="butt")
    ax.hlines(rows, 1, n + len(groups) * gap, "0.85", lw=0.5, zorder=0)
    set_rows(ax, list(ranks.index), focus)
    ax.set_xlim(1 - gap, n + (len(groups) + 1) * gap)
