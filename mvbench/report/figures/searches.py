"""A search in one panel: a line, a matrix with a colour bar, or bars in three dimensions."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import Colormap, Normalize
from matplotlib.patches import Rectangle
from matplotlib.ticker import MaxNLocator

from mvbench.arrays import Array
from mvbench.metrics import METRICS
from mvbench.report.figures.canvas import SMALL, panel_width
from mvbench.report.figures.lettering import LINE, Scale, inches, set_categories, short, thinned
from mvbench.report.figures.looks import RED, Look
from mvbench.report.tables.search import Search
from mvbench.report.wording import setting

_RIGHT, _LEFT = np.array([0.55, 0.26]), np.array([-0.45, 0.32])
"""Where the two edges of the floor end, from its nearest corner, in the drawing's width and the walls' height."""
_BAR = 0.36
"""Half of a bar's side, as a share of its square."""
_SHADES = (0.72, 0.88, 1)
"""Of a bar's left face, right face and top."""


@dataclass(frozen=True)
class Surface:
    """A search's scores over its one parameter, or over the two with the most values."""

    names: list[str]
    ticks: list[list[str]]
    scores: Array
    winners: list[tuple[int, ...]]
    scale: Scale

    @classmethod
    def of(cls, search: Search, metric: str) -> "Surface":
        axes = search.axes
        longest = sorted(axes, key=lambda name: -len(axes[name]))[:2]
        names = [name for name in axes if name in longest]
        winners = (search.place(trial, names) for trial in search.cell.search if search.is_winner(trial))
        return cls(
            [short(name, 24) for name in names],
            [[short(setting(value), 12) for value in axes[name]] for name in names],
            search.surface(metric, names),
            list(filter(None, winners)),
            Scale(metric, search.results.outline),
        )

    @property
    def colors(self) -> Colormap:
        """Better is brighter, in greyscale too."""
        return colormaps["viridis" if METRICS[self.scale.metric].higher_is_better else "viridis_r"]

    @property
    def norm(self) -> Normalize:
        low, high = np.nanmin(self.scores), np.nanmax(self.scores)
        spare = 0.01 * (low == high)
        return Normalize(low - spare, high + spare)


def _over_one(ax: Axes, surface: Surface) -> None:
    set_categories(ax, surface.ticks[0], panel_width(ax) - 0.7)
    ax.set(xlabel=surface.names[0], ylabel=surface.scale.title, xlim=(-0.6, len(surface.scores) - 0.4))
    ax.yaxis.set_major_formatter(surface.scale.ticks)


def flat(ax: Axes, surface: Surface) -> None:
    """Draw a line over one parameter, or a matrix over two, with its scores if they fit."""
    scores, scale = surface.scores, surface.scale
    if scores.ndim == 1:
        ax.plot(scores, marker="o")
        for (i,) in surface.winners:
            ax.plot(i, scores[i], "*", color=RED, markersize=10)
        _over_one(ax, surface)
        return
    norm, colors = surface.norm, surface.colors
    image = ax.imshow(scores, cmap=colors, norm=norm, aspect="auto", interpolation="none")
    bar = ax.figure.colorbar(
        image, ax=ax, format=scale.ticks, ticks=MaxNLocator(8, steps=[1, 2, 5]), pad=0.02, aspect=25
    )
    bar.ax.tick_params(labelsize=SMALL)
    width = panel_width(ax) - 0.75 - max(inches(text, SMALL) for text in surface.ticks[0])
    height = 0.5 * panel_width(ax)
    set_categories(ax, surface.ticks[1], width)
    down = thinned(surface.ticks[0], height, LINE)
    ax.set_yticks(list(down), down.values(), size=SMALL)
    ax.set(xlabel=surface.names[1], ylabel=surface.names[0])
    for i, j in surface.winners:
        ax.add_patch(Rectangle((j - 0.5, i - 0.5), 1, 1, fill=False, edgecolor=RED, lw=1.3, clip_on=False))
    longest = max(inches(scale.text(value), SMALL) for value in (norm.vmin or 0, norm.vmax or 0))
    if len(down) == len(scores) and scores.shape[1] * (longest + 0.02) <= width:
        for i, j in np.argwhere(~np.isnan(scores)):
            ink = "black" if colors(norm(scores[i, j]))[1] > 0.68 else "white"
            text = scale.text(scores[i, j])
            ax.text(j, i, text, size=SMALL, color=ink, ha="center", va="center_baseline", in_layout=False)


def solid(ax: Axes, surface: Surface) -> None:
    """Draw a bar from zero for each point.

    The projection is a parallel one, made here: mplot3d sorts faces by their middles, so that short bars show through
    tall ones, and no layout sees its labels. The panel's own y axis is the left edge of the walls.
    """
    scores = surface.scores
    if scores.ndim == 1:
        look = Look(0).bar
        look["color"] = [RED if (i,) in surface.winners else look["color"] for i in range(len(scores))]
        ax.bar(range(len(scores)), scores, **look)
        _over_one(ax, surface)
        return
    levels = MaxNLocator(5, steps=[1, 2, 5]).tick_values(
        min(np.nanmin(scores), 0), max(np.nanmax(scores), 1e-3)
    )
    low, high = levels[0], levels[-1]

    def at(left: float, right: float, z: float = low) -> Array:
        """Project a point that is given by its shares of the floor's two edges, and its score."""
        return ((left - 1) * _LEFT + right * _RIGHT) * [1, high - low] + [0, z]

    lines = [[at(1, 0, z), at(1, 1, z), at(0, 1, z)] for z in levels]
    lines += [[at(*corner), at(*corner, high)] for corner in ((1, 1), (0, 1))]
    ax.add_collection(LineCollection(lines, colors="0.8", lw=0.5, zorder=0, clip_on=False))
    ax.plot(*np.transpose([at(1, 0), at(0, 0), at(0, 1)]), color="black", lw=0.6, clip_on=False)

    faces, fills, (rows, columns) = [], [], scores.shape
    colors, norm = surface.colors, surface.norm
    for i, j in np.argwhere(~np.isnan(scores))[::-1]:  # the farthest first
        (a, b), (c, d) = ((k + 0.5 + np.array([-_BAR, _BAR])) / n for k, n in ((i, rows), (j, columns)))
        foot, top = sorted([0, scores[i, j]])
        faces += [
            [at(a, c, foot), at(b, c, foot), at(b, c, top), at(a, c, top)],
            [at(a, c, foot), at(a, d, foot), at(a, d, top), at(a, c, top)],
            [at(a, c, top), at(b, c, top), at(b, d, top), at(a, d, top)],
        ]
        fill = RED if (i, j) in surface.winners else colors(norm(scores[i, j]))[:3]
        fills += [np.multiply(fill, shade) for shade in _SHADES]
    ax.add_collection(PolyCollection(faces, facecolors=fills, edgecolors="0.1", lw=0.25))

    for side, name, texts in zip((-1, 1), surface.names, surface.ticks):
        places = (np.arange(len(texts)) + 0.5) / len(texts)
        _name_edge(ax, [at(p, 0) if side < 0 else at(0, p) for p in places], name, texts, side)
    ax.set(xlim=(0, 1), ylim=(at(0, 0)[1], at(1, 1, high)[1]), xticks=[], yticks=levels)
    ax.set_ylabel(surface.scale.title)
    ax.yaxis.set_major_formatter(surface.scale.ticks)
    ax.tick_params(labelsize=SMALL)
    ax.spines["bottom"].set_visible(False)
    ax.spines["left"].set_bounds(low, high)


def _name_edge(ax: Axes, places: list[Array], name: str, texts: list[str], side: int) -> None:
    """Write a parameter's values and its name outside the floor's left (-1) or right (1) edge."""
    ticks = thinned(texts, 0.4 * (panel_width(ax) - 0.5), LINE)
    align = "left" if side > 0 else "right"
    outside: dict[str, Any] = {
        "textcoords": "offset points",
        "annotation_clip": False,
        "rotation_mode": "anchor",
    }
    for k, text in ticks.items():
        ax.annotate(
            text,
            tuple(places[k]),
            (2 * side, -3),
            size=SMALL,
            ha=align,
            va="center",
            rotation=-40 * side,
            **outside,
        )
    reach = 72 * max(inches(text, SMALL) for text in ticks.values())
    offset = (side * 0.75 * reach, -10 - 0.65 * reach)
    ax.annotate(name, np.mean(places, axis=0), offset, va="top", ha="center", rotation=18 * side, **outside)
