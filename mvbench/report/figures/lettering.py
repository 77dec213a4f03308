"""The text of a figure: names that fit, ticks without an offset, and the legend."""

import math
import re
import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path
from matplotlib.ticker import Formatter

from mvbench.experiment.results.outline import Outline
from mvbench.report.figures.canvas import SMALL, TEXT
from mvbench.report.wording import is_percentage, metric_title, score_text
from mvbench.text import plain

LINE = 0.125
"""The inches that a line of text needs."""
MOST_LINES = 56
"""The names under one another that fit on a page."""
_NAME_INCHES = 1.5
"""Names beside an axis leave it more than half of a column."""
_KEY_INCHES = 0.45
"""A legend's sample, with the gaps around it."""
_POSITIONAL = (1e-4, 1e7)
"""Outside this range a tick is shorter with an exponent."""


def inches(text: str, size: float = TEXT) -> float:
    font = FontProperties(size=size)
    return max(text_to_path.get_text_width_height_descent(s, font, False)[0] for s in text.split("\n")) / 72


def short(text: str, most: int = 56) -> str:
    """Cut a name in the middle, as variants of a method differ at the end."""
    return plain(text if len(text) <= most else f"{text[: most // 2]}…{text[-((most - 1) // 2) :]}")


def fitted(text: str, width: float, lines: int = 2) -> str:
    """Return text on as few lines of this width as will do, cut short if there would be too many."""
    text = short(text, 60 * lines)
    if (needed := inches(text)) <= width:
        return text
    letters = max(int(len(text) * width / needed), 4)
    breaks_words = longest_word([text]) > width
    while len(wrapped := textwrap.wrap(text, letters, break_long_words=breaks_words)) > lines:
        text = short(text, len(text) - 1)
    return "\n".join(wrapped)


def longest_word(texts: Iterable[str]) -> float:
    """Return the inches of the longest part of any text that `fitted` would keep on one line."""
    return max(
        (inches(word) for text in texts for word in re.split(r"\s|(?<=[a-zA-Z]-)", plain(text))), default=0
    )


def row_names(labels: Sequence[str]) -> tuple[list[str], float]:
    """Return names to list beside an axis, and the inches from one to the next."""
    names = [fitted(label, _NAME_INCHES, 2 if 2 * len(labels) <= MOST_LINES else 1) for label in labels]
    return names, LINE * (1 + any("\n" in name for name in names))


def set_rows(ax: Axes, labels: Sequence[str], focus: str) -> None:
    """Name the rows of a panel from the top down."""
    ax.set_yticks(range(len(labels)), row_names(labels)[0], linespacing=0.95)
    ax.set_ylim(len(labels) - 0.4, -0.6)
    ax.tick_params(axis="y", length=0)
    if focus in labels:
        ax.get_yticklabels()[labels.index(focus)].set_fontweight("bold")


def thinned(texts: Sequence[str], room: float, each: float) -> dict[int, str]:
    """Return every k-th of some ticks by its place, so that ``each`` inches apiece fit in ``room``."""
    return dict(list(enumerate(texts))[:: math.ceil(len(texts) * each / room)])


def set_categories(ax: Axes, texts: Sequence[str], room: float) -> None:
    """Name the places 0, 1, ... of the x axis: upright if they fit in ``room`` inches, and else slanted."""
    if len(texts) * (max(inches(text, SMALL) for text in texts) + 0.02) <= room:
        ax.set_xticks(range(len(texts)), texts, size=SMALL)
    else:
        ticks = thinned(texts, room, 1.2 * LINE)
        ax.set_xticks(
            list(ticks), ticks.values(), size=SMALL, rotation=45, ha="right", rotation_mode="anchor"
        )


def _tidy(text: str) -> str:
    return re.sub(r"e\+?(-?)0*(?=\d)", r"e\1", re.sub(r"^0[.0]*e.*", "0", text)).replace("-", "−")


def power_text(value: float, _: object = None) -> str:
    """Return a tick of a logarithmic axis. matplotlib's own needs mathtext, and has small exponents."""
    return _tidy(f"{value:,.10g}" if _POSITIONAL[0] <= value < _POSITIONAL[1] else f"{value:.0e}")


class WholeTicks(Formatter):
    """Prints each tick in full, with the digits that the ticks need: no offset or factor stands beside the axis."""

    def __init__(self, unit: float = 1) -> None:
        self.unit = unit

    def __call__(self, x: float, pos: int | None = None) -> str:
        return self.format_ticks([x])[0]

    def format_ticks(self, values: Sequence[float]) -> list[str]:
        ticks = self.unit * np.asarray(values, dtype=float)
        largest = np.abs(ticks).max(initial=0)
        tolerance = np.abs(np.diff(ticks)).min(initial=largest) / 1000
        ticks[np.abs(ticks) < tolerance] = 0
        form = "f" if _POSITIONAL[0] <= largest < _POSITIONAL[1] else "e"
        for digits in range(17):
            if all(abs(float(f"{tick:.{digits}{form}}") - tick) <= tolerance for tick in ticks):
                break
        return [_tidy(f"{tick:z,.{digits}{form}}") for tick in ticks]


@dataclass(frozen=True)
class Scale:
    """A metric as an experiment's tables print it."""

    metric: str
    outline: Outline

    def text(self, score: float) -> str:
        return score_text(score, self.metric, self.outline)

    @property
    def ticks(self) -> WholeTicks:
        return WholeTicks(unit=100 if is_percentage(self.metric, self.outline) else 1)

    @property
    def title(self) -> str:
        return metric_title(self.metric) + " (%)" * is_percentage(self.metric, self.outline)


def key(text: str, suffix: str = "") -> str:
    """Return a legend's label. The space stops matplotlib from hiding a name that starts with an underscore."""
    return f" {short(text)}{suffix}"


def shared_legend(figure: Figure, note: str = "") -> None:
    """Add one legend under all panels, for what is labelled in those that have none of their own."""
    axes = [ax for ax in figure.axes if not ax.get_legend()]
    handles = {text: handle for ax in axes for handle, text in zip(*ax.get_legend_handles_labels())}
    if not handles:
        return
    widths = [inches(text) + _KEY_INCHES for text in handles]

    def fits(columns: int) -> bool:
        return sum(map(max, np.array_split(widths, columns))) <= figure.get_figwidth()

    most = max(filter(fits, range(1, len(widths) + 1)), default=1)
    columns = math.ceil(len(widths) / math.ceil(len(widths) / most))
    legend = figure.legend(
        handles.values(),
        handles,
        loc="outside lower center",
        ncols=columns if fits(columns) else most,
        title=note,
    )
    figure.set_figheight(figure.get_figheight() + legend.get_window_extent().height / figure.dpi + 0.08)
