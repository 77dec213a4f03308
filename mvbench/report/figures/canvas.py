"""Making and rendering figures: one style, no global state, names as plain text, the same bytes each time.

This module imports matplotlib, so import it only when about to draw.
"""

import contextlib
import io
import math
import warnings
from collections.abc import Iterator

import matplotlib.style
import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from mvbench.report.render.blocks import Picture

_DPI = 150
_STYLE = {
    "text.parse_math": False,
    "font.size": 8,
    "axes.titlesize": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    "lines.markersize": 4,
    "lines.linewidth": 1.3,
    "pdf.fonttype": 42,  # publishers refuse Type 3
}
_PALETTE = colormaps["tab20"].colors  # type: ignore[attr-defined]


@contextlib.contextmanager
def style() -> Iterator[None]:
    """Make and render every figure inside this, whatever the user's matplotlibrc says."""
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", message="Glyph .* missing from")  # drawn as a box
        warnings.filterwarnings("ignore", message="constrained_layout not applied")  # under a very long name
        yield


def color(k: int) -> tuple[float, float, float]:
    """Return the colour of the k-th method or cluster: ten strong ones, then ten pale, then round again."""
    return _PALETTE[2 * (k % 10) + k // 10 % 2]


def panels(n: int, size: tuple[float, float] = (3.0, 2.6), most: int = 3) -> tuple[Figure, list[Axes]]:
    """Return a figure of n panels, each of ``size`` inches, in even rows of at most ``most``."""
    rows = math.ceil(n / most)
    columns = math.ceil(n / rows)
    figure = Figure(figsize=(size[0] * columns, size[1] * rows), dpi=_DPI, layout="constrained")
    return figure, [figure.add_subplot(rows, columns, k + 1) for k in range(n)]


def render(figure: Figure, name: str, caption: str) -> Picture:
    """Return a figure as PNG and PDF."""
    png, pdf, raster = io.BytesIO(), io.BytesIO(), FigureCanvasAgg(figure)
    raster.draw()
    pixels = Image.fromarray(np.asarray(raster.buffer_rgba())).convert("RGB")
    pixels.quantize(dither=Image.Dither.NONE).save(png, "png")  # a third of the size
    figure.set_layout_engine(None)  # the layout is settled
    figure.savefig(pdf, format="pdf", metadata={"CreationDate": None})
    return Picture(name, caption, png.getvalue(), pdf.getvalue(), round(110 * figure.get_figwidth()))
