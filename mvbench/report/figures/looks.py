"""Colours, markers, dashes and hatches. A method has the same in every figure, and differs in greyscale too."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from matplotlib import colormaps

Color = tuple[float, float, float]
_PALETTE = colormaps["tab20"].colors  # type: ignore[attr-defined]
RED = _PALETTE[6]
"""For the focus, and for the point that a search chose."""
_OTHERS = [strong for strong in _PALETTE[::2] if strong != RED]
# The numbers of markers and of dashes have no common factor, so 52 methods pass before a pair comes again.
_MARKERS = "os^DvPX<>p*hd"
_DASHES = ["-", (0, (4, 1.5)), (0, (1, 1)), (0, (5, 1.2, 1, 1.2))]
_HATCHES = ["", "//////", "....", "\\" * 6, "xxxxx", "-----", "///", "+++", "\\" * 3, "ooo", "|||||", "xx"]
MOST_METHODS = len(_HATCHES)
"""More curves or bars than this cannot be told apart by a legend."""


def color(k: int) -> Color:
    """Return the colour of the k-th class or cluster: ten strong ones, then ten pale, then round again."""
    return _PALETTE[2 * (k % 10) + k // 10 % 2]


@dataclass(frozen=True)
class Look:
    index: int
    is_focus: bool = False

    @property
    def color(self) -> Color:
        return RED if self.is_focus else _OTHERS[self.index % len(_OTHERS)]

    @property
    def line(self) -> dict[str, Any]:
        usual = {
            "color": self.color,
            "marker": _MARKERS[self.index % len(_MARKERS)],
            "mew": 0.7,
            "ls": _DASHES[self.index % len(_DASHES)],
        }
        return usual | ({"ls": "-", "lw": 1.9, "ms": 5, "zorder": 3} if self.is_focus else {})

    @property
    def bar(self) -> dict[str, Any]:
        """The focus is dark and plain; the others are pale enough to show their hatch."""
        fill = self.color if self.is_focus else tuple(0.45 + 0.55 * part for part in self.color)
        hatch = "" if self.is_focus else _HATCHES[self.index % len(_HATCHES)]
        return {"color": fill, "hatch": hatch, "edgecolor": "0.15", "lw": 0.4}


def looks(labels: Sequence[str], focus: str) -> dict[str, Look]:
    """Return each method's look. The first labels differ the most."""
    return {label: Look(k, label == focus) for k, label in enumerate(dict.fromkeys(labels))}
