"""Bars of scores and of view weights."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from mvbench.arrays import Array
from mvbench.metrics import METRICS
from mvbench.report.figures.canvas import SMALL, panel_width
from mvbench.report.figures.lettering import (
    Scale,
    fitted,
    inches,
    key,
    longest_word,
    set_categories,
    set_rows,
    short,
)
from mvbench.report.figures.looks import Look

_AXIS_INCHES = 3.0
_MOST_SLOTS = 27
"""The bars and gaps that fit on that axis, when each bar stands under its score."""


class Bar(NamedTuple):
    mean: float
    std: float
    text: str
    """The score as the table has it, or why there is none."""


def most_groups(n_methods: int, titles: Iterable[str]) -> int:
    """Return how many datasets fit in one panel, with their bars and their names."""
    return min(_MOST_SLOTS // (n_methods + 1), int(_AXIS_INCHES / np.clip(longest_word(titles), 0.3, 1)))


def _positions(groups: int, k: int, n: int) -> Array:
    """Return the place of the k-th of n bars in each group. The gap between groups is one bar wide."""
    return np.arange(groups) + (k - (n - 1) / 2) / (n + 1)


def _draw(ax: Axes, places: Array, bars: Sequence[Bar], *, upright: bool, **look: Any) -> None:
    means, stds = np.nan_to_num([bar[:2] for bar in bars]).T
    (ax.bar if upright else ax.barh)(places, means, **look)
    has = stds > 0
    (ax.vlines if upright else ax.hlines)(places[has], (means - stds)[has], (means + stds)[has], "k", lw=0.7)
    for place, end, bar in zip(places, np.maximum(means + stds, 0), bars):
        point, offset = ((place, end), (0, 2)) if upright else ((end, place), (2, 0))
        turn: dict[str, Any] = {
            "rotation": 90 * upright,
            "rotation_mode": "anchor",
            "ha": "left",
            "va": "center_baseline",
        }
        ax.annotate(bar.text, point, offset, textcoords="offset points", size=SMALL, in_layout=False, **turn)


def _score_axis(ax: Axes, bars: Sequence[Bar], scale: Scale, room: float, *, upright: bool) -> None:
    """Start at zero, and end where the last text does on an axis of at least ``room`` inches."""
    means, stds = np.nan_to_num([bar[:2] for bar in bars]).T
    low, ends = min((means - stds).min(), 0), np.maximum(means + stds, 0)
    shares = np.array([(inches(bar.text, SMALL) + 0.05) / room for bar in bars])
    high = low + (((ends - low) / (1 - shares)).max() or 1)
    last = min(high, METRICS[scale.metric].bounds[1])
    ticks = [
        tick for tick in MaxNLocator(6, steps=[1, 2, 5]).tick_values(low, last) if low <= tick <= last + 1e-9
    ]
    axis = ax.yaxis if upright else ax.xaxis
    axis.set(ticks=ticks, major_formatter=scale.ticks, label_text=scale.title)
    (ax.set_ylim if upright else ax.set_xlim)(low, high)


def grouped(
    ax: Axes,
    bars: Mapping[str, Sequence[Bar]],
    titles: Sequence[str],
    scale: Scale,
    looks: Mapping[str, Look],
) -> None:
    """Draw a group for each dataset, with a bar for each method."""
    n, room = len(bars), _AXIS_INCHES / len(titles)
    for k, (label, own) in enumerate(bars.items()):
        places = _positions(len(titles), k, n)
        _draw(ax, places, own, upright=True, width=1 / (n + 1), label=key(label), **looks[label].bar)
    ax.set_xticks(
        range(len(titles)), [fitted(title, room, lines=3) for title in titles], size=SMALL, linespacing=1
    )
    ax.set_xlim(-0.5, len(titles) - 0.5)
    _score_axis(ax, [bar for own in bars.values() for bar in own], scale, 1.25, upright=True)


def listed(ax: Axes, bars: Mapping[str, Bar], scale: Scale) -> None:
    """Draw one dataset, with a bar beside the name of each method."""
    focus = scale.outline.focus
    colors = [Look(0, label == focus).bar["color"] for label in bars]
    _draw(
        ax,
        np.arange(len(bars)),
        list(bars.values()),
        upright=False,
        height=0.75,
        **Look(0).bar | {"color": colors},
    )
    set_rows(ax, list(bars), focus)
    _score_axis(ax, list(bars.values()), scale, 1.8, upright=False)


def weights(ax: Axes, by_label: Mapping[str, Array], views: Sequence[str], looks: Mapping[str, Look]) -> None:
    for k, (label, values) in enumerate(by_label.items()):
        x, shares = _positions(len(views), k, len(by_label)), values / (values.sum() or 1)
        ax.bar(x, shares, 1 / (len(by_label) + 1), label=key(label), **looks[label].bar)
    ax.axhline(1 / len(views), color="0.3", lw=0.7, ls=":")
    set_categories(ax, [short(view, 14) for view in views], panel_width(ax) - 0.55)
    ax.set(xlabel="view", ylabel="weight")
