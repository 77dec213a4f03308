"""What is drawn in one panel of each kind of figure."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from matplotlib.ticker import FuncFormatter, MaxNLocator, NullFormatter, NullLocator

from mvbench.arrays import Array
from mvbench.experiment.results.records import Truth
from mvbench.report.figures.canvas import color
from mvbench.report.tables.search import Search
from mvbench.report.wording import merit, metric_title, setting
from mvbench.text import plain

_MARKERS = "osD^vP<>Xh"
_MOST_POINTS = 2000
"""Above this, a PDF holds a scatter plot's points as pixels."""


def short(text: str, most: int = 28) -> str:
    return plain(text if len(text) <= most else text[: most - 1] + "…")


def _key(text: str) -> str:
    """Return a legend's label. The space stops matplotlib from hiding a name that starts with an underscore."""
    return " " + short(text)


def shared_legend(figure: Figure) -> None:
    """Put one legend under all panels, for what is labelled in those that have none of their own."""
    axes = [ax for ax in figure.axes if not ax.get_legend()]
    handles = {text: handle for ax in axes for handle, text in zip(*ax.get_legend_handles_labels())}
    if handles:
        columns = max(1, int(figure.get_figwidth() / (0.55 + 0.06 * max(map(len, handles)))))
        figure.legend(handles.values(), handles, loc="outside lower center", ncols=columns)


def affinity(ax: Axes, W: Array) -> None:
    W = np.nan_to_num(W) * ~np.eye(len(W), dtype=bool)
    top = np.percentile(W[W > 0], 99) if W.any() else 1
    shades = np.rint(15 * np.minimum(W / top, 1)) * top / 15  # sixteen shades keep the files small
    image = ax.imshow(shades, cmap="Blues", vmin=0, vmax=top, interpolation="none")
    ax.figure.colorbar(image, ax=ax, shrink=0.8, format="%.2g", ticks=MaxNLocator(4))
    ax.set(xticks=[], yticks=[])
    ax.spines[:].set(visible=True, linewidth=0.4)


def convergence(ax: Axes, curves: Mapping[str, Array]) -> None:
    """Draw one curve against its name, or several with a legend."""
    for name, curve in curves.items():
        label = _key(name) if len(curves) > 1 else None
        ax.plot(np.arange(1, len(curve) + 1), curve, marker="." if len(curve) <= 60 else "", label=label)
    ax.set(xlabel="iteration", ylabel=short(next(iter(curves)), 40) if len(curves) == 1 else "")
    if len(curves) > 1:
        ax.legend()
    values = np.concatenate(list(curves.values()))
    ax.xaxis.set_major_locator(MaxNLocator(6, integer=True, min_n_ticks=1))
    if values.min() > 0 and values.max() > 100 * values.min():
        ax.set_yscale("log")
        ax.yaxis.set_major_formatter(FuncFormatter(lambda y, _: f"{y:g}"))  # the default needs mathtext
        ax.yaxis.set_minor_locator(NullLocator())


def sensitivity(ax: Axes, search: Search, metric: str) -> None:
    """Draw a line over one parameter, or a matrix over the two with the most values."""
    axes = search.axes
    longest = sorted(axes, key=lambda name: -len(axes[name]))[:2]
    names = [name for name in axes if name in longest]
    scores = search.surface(metric, names)
    winners = filter(
        None, (search.place(trial, names) for trial in search.cell.search if search.is_winner(trial))
    )
    ticks = [[short(setting(value), 12) for value in axes[name]] for name in names]
    ax.set_xticks(range(len(ticks[-1])), ticks[-1], fontsize=7, rotation=45 * (len("".join(ticks[-1])) > 45))
    ax.set_xlabel(short(names[-1]))
    if len(names) == 1:
        ax.plot(scores, marker="o")
        ax.set_ylabel(metric_title(metric))
        for (i,) in winners:
            ax.plot(i, scores[i], "o", color="red", markersize=7)
        return
    image = ax.imshow(merit(scores, metric), cmap="viridis", aspect="auto", interpolation="none")
    ax.set_yticks(range(len(ticks[0])), ticks[0], fontsize=7)
    ax.set_ylabel(short(names[0]))
    for i, j in winners:
        ax.add_patch(Rectangle((j - 0.5, i - 0.5), 1, 1, fill=False, edgecolor="red", lw=1.5, clip_on=False))
    if max(scores.shape) > 12:
        ax.figure.colorbar(image, ax=ax, format=FuncFormatter(lambda y, _: f"{merit(y, metric):g}"))
        return
    brightness = np.asarray(image.norm(merit(scores, metric)))
    for i, j in np.argwhere(~np.isnan(scores)):
        ink = "black" if brightness[i, j] > 0.55 else "white"
        ax.text(j, i, f"{scores[i, j]:.3f}", size=6, color=ink, ha="center", va="center", in_layout=False)


def _bar_positions(groups: int, k: int, n: int) -> Array:
    return np.arange(groups) + 0.8 * (k - (n - 1) / 2) / n


def bars(ax: Axes, mean: pd.DataFrame, std: pd.DataFrame, statuses: Array) -> None:
    """Draw a group of bars per dataset, each under its score or the reason that it has none."""
    groups, n = mean.shape
    for k, label in enumerate(mean.columns):
        x, heights, spread = (
            _bar_positions(groups, k, n),
            mean[label].fillna(0),
            std[label].fillna(0).to_numpy(),
        )
        drawn = ax.bar(
            x, heights, 0.8 / n, yerr=spread, color=color(k), label=_key(label), error_kw={"lw": 0.7}
        )
        texts = [
            f"{m:.3f}" if m == m else s.replace("ok", "n/a") for m, s in zip(mean[label], statuses[:, k])
        ]
        ax.bar_label(drawn, texts, rotation=90, padding=2, size=6.5)
    ax.set_xticks(range(groups), [short(title, 18) for title in mean.index])
    ax.margins(y=0.18)


def weights(ax: Axes, by_label: Mapping[str, Array], views: Sequence[str], labels: list[str]) -> None:
    for k, (label, values) in enumerate(by_label.items()):
        x, shares = _bar_positions(len(views), k, len(by_label)), values / (values.sum() or 1)
        ax.bar(x, shares, 0.8 / len(by_label), color=color(labels.index(label)), label=_key(label))
    ax.axhline(1 / len(views), color="0.3", lw=0.7, ls=":")
    names = [short(view, 14) for view in views]
    ax.set_xticks(range(len(views)), names, rotation=45 * (len("".join(names)) > 30))
    ax.set(xlabel="view", ylabel="weight")


def scatter(ax: Axes, truth: Truth, found: Array, centers: Array | None = None) -> None:
    """Draw the samples by their matched cluster; grey for those that have none."""
    points = np.asarray(truth.points)
    dots: dict[str, Any] = {"ls": "", "rasterized": len(points) > _MOST_POINTS}
    for k in np.unique(found):
        ax.plot(*points[found == k].T, marker="o", ms=2.5, mew=0, color="0.6" if k < 0 else color(k), **dots)
    if (wrong := (found != truth.labels) & (found >= 0) & (truth.labels >= 0)).any():
        ax.plot(
            *points[wrong].T,
            marker="o",
            ms=3.5,
            mew=0.5,
            mfc="none",
            color="black",
            label="wrong cluster",
            **dots,
        )
    if truth.centers is not None and not truth.projected:
        ax.plot(*truth.centers.T, "+", ms=10, mew=1.3, color="black", label="true centre")
    if centers is not None and centers.shape[1:] == (2,):
        ax.plot(*centers.T, "X", ms=7, mew=0.6, mec="white", color="red", label="found centre")
    ax.set_aspect("equal", adjustable="datalim")
    ax.locator_params(nbins=4)


def curves(ax: Axes, frame: pd.DataFrame, labels: list[str], x: str, y: str) -> None:
    for label, curve in frame.groupby("method", sort=False):
        k, mean, std = labels.index(label), curve["mean"], curve["std"].fillna(0)
        ax.plot(curve.level, mean, marker=_MARKERS[k % len(_MARKERS)], color=color(k), label=_key(label))
        ax.fill_between(curve.level, mean - std, mean + std, color=color(k), alpha=0.15, lw=0)
    ax.xaxis.set_major_locator(MaxNLocator(5, integer=bool((frame.level % 1 == 0).all())))
    ax.set(xlabel=x, ylabel=y)


def times(ax: Axes, frame: pd.DataFrame, labels: list[str]) -> None:
    """Draw seconds against samples on logarithmic axes, over a line of slope 1."""
    for label, curve in frame.groupby("method", sort=False):
        k = labels.index(label)
        ax.plot(
            curve.samples,
            curve.seconds,
            marker=_MARKERS[k % len(_MARKERS)],
            color=color(k),
            label=_key(label),
        )
    ends = np.array([frame.samples.min(), frame.samples.max()])
    ax.plot(ends, ends * (frame.seconds / frame.samples).min() / 2, color="0.3", lw=0.7, ls=":")
    ax.set(xscale="log", yscale="log", xlabel="samples", ylabel="seconds")
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,.10g}"))
        axis.set_minor_formatter(NullFormatter())


def cliques(ranks: Array, difference: float) -> list[tuple[int, int]]:
    """Return the first and last position of each longest run of rising ranks within ``difference``."""
    last = np.searchsorted(ranks, ranks + difference, side="right") - 1
    return [(i, int(j)) for i, j in enumerate(last) if j > i and (i == 0 or j > last[i - 1])]


def critical_difference(ax: Axes, ranks: pd.Series, difference: float) -> None:
    """Draw Demšar's diagram from mean ranks in rising order."""
    n, groups = len(ranks), cliques(ranks.to_numpy(), difference)
    for row, (i, j) in enumerate(groups):
        ax.plot(ranks.iloc[[i, j]] + [-0.03, 0.03], [-0.5 * (row + 1)] * 2, color="black", lw=3, zorder=3)
    top = -0.5 * len(groups) - 0.8
    for k, (label, rank) in enumerate(ranks.items()):
        left = k < n / 2
        edge, y = (0.8, top - k) if left else (n + 0.2, top - (n - 1 - k))
        ax.plot([rank, rank, edge], [0, y, y], color="0.4", lw=0.7)
        ax.text(edge, y, f" {short(label)} ({rank:.2f}) ", ha="right" if left else "left", va="center")
    ax.set(xlim=(0.8, n + 0.2), ylim=(top - n / 2, 0), xticks=range(1, n + 1), yticks=[])
    ax.set_xlabel(f"critical difference {difference:.2f}")
    ax.xaxis.set_ticks_position("top")
    ax.xaxis.set_label_position("top")
    ax.spines[:].set_visible(False)
    ax.spines["top"].set(visible=True, bounds=(1, n))
