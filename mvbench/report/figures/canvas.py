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
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from mvbench.report.render.blocks import Picture

COLUMN, PAGE = 3.48, 7.13
"""In inches: just under the 252 and 516 points of IEEEtran, which are called 3.5 and 7.16 inches."""
TEXT, SMALL = 8, 7
"""In points. Nothing is set smaller."""
_DPI = 170
_PIXELS_PER_INCH = 140
"""On the HTML page, which then has room for `PAGE`."""
_STYLE = {
    "text.parse_math": False,
    "font.family": ["STIXGeneral", "DejaVu Sans"],  # a Times, as in the papers; matplotlib ships both
    "font.size": TEXT,
    "axes.titlesize": TEXT + 0.5,
    "axes.titlepad": 4,
    "axes.labelpad": 2.5,
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.useoffset": False,
    "figure.constrained_layout.wspace": 0.04,
    "hatch.linewidth": 0.4,
    "legend.frameon": False,
    "legend.borderpad": 0.1,
    "legend.labelspacing": 0.3,
    "legend.columnspacing": 1,
    "legend.handletextpad": 0.2,
    "legend.handlelength": 2.6,
    "lines.markersize": 4,
    "lines.linewidth": 1.1,
    "pdf.fonttype": 42,  # publishers refuse Type 3
    **{
        f"{axis}tick.major.{key}": v
        for axis in "xy"
        for key, v in (("size", 2.5), ("width", 0.6), ("pad", 2))
    },
}


@contextlib.contextmanager
def style() -> Iterator[None]:
    """Make and render every figure inside this, whatever the user's matplotlibrc says."""
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", message="Glyph .* missing from")  # drawn as a box
        warnings.filterwarnings("ignore", message="constrained_layout not applied")  # under a very long name
        yield


def grid(n: int, most: int) -> tuple[int, int]:
    """Return the rows and columns that hold n panels evenly, with at most ``most`` in a row."""
    rows = math.ceil(n / most)
    return rows, math.ceil(n / rows)


def panels(n: int, size: tuple[float, float] = (COLUMN, 2.6), most: int = 2) -> tuple[Figure, list[Axes]]:
    """Return a figure of n panels, each of ``size`` inches."""
    rows, columns = grid(n, most)
    figure = Figure(figsize=(size[0] * columns, size[1] * rows), dpi=_DPI, layout="constrained")
    FigureCanvasAgg(figure)
    return figure, [figure.add_subplot(rows, columns, k + 1) for k in range(n)]


def panel_width(ax: Axes) -> float:
    """Return the inches that a panel has, with its labels."""
    return ax.figure.bbox.width / _DPI / ax.get_gridspec().ncols  # type: ignore[union-attr]


def lay_out(figure: Figure) -> None:
    """Place the panels once. Left to matplotlib, that would be done anew for every file."""
    if engine := figure.get_layout_engine():
        engine.execute(figure)
        figure.set_layout_engine(None)


def as_pdf(figure: Figure) -> bytes:
    lay_out(figure)
    figure.savefig(pdf := io.BytesIO(), format="pdf", metadata={"CreationDate": None})
    return pdf.getvalue()


def render(figure: Figure, name: str, caption: str) -> Picture:
    """Return a figure as PNG and PDF."""
    lay_out(figure)
    png, raster = io.BytesIO(), FigureCanvasAgg(figure)
    raster.draw()
    pixels = Image.fromarray(np.asarray(raster.buffer_rgba())).convert("RGB")
    pixels.quantize(dither=Image.Dither.NONE).save(png, "png", dpi=(_DPI, _DPI))  # a third of the size
    width = round(_PIXELS_PER_INCH * figure.get_figwidth())
    return Picture(name, caption, png.getvalue(), as_pdf(figure), width)
