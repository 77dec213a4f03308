"""Stand-ins for the synthetic sets of the KMPCM paper, fixed from its description."""

from dataclasses import dataclass

import numpy as np

from mvbench.arrays import Array
from mvbench.data.dataset import Dataset

Point = tuple[float, float]


@dataclass(frozen=True)
class Gaussian:
    """A round Gaussian class."""

    center: Point
    variance: float
    size: int

    def draw(self, rng: np.random.Generator) -> Array:
        return self.center + np.sqrt(self.variance) * rng.standard_normal((self.size, 2))

    def describe(self) -> dict[str, str]:
        return {"centre": _point(self.center), "variance": f"{self.variance:g}", "size": str(self.size)}


@dataclass(frozen=True)
class Lattice:
    """A class of side x side evenly spaced points."""

    center: Point
    side: int
    spacing: float = 0.5

    def draw(self, rng: np.random.Generator) -> Array:
        steps = self.spacing * (np.arange(self.side) - (self.side - 1) / 2)
        return self.center + np.array([(x, y) for x in steps for y in steps])

    def describe(self) -> dict[str, str]:
        spread = f"{self.side} × {self.side} grid, spacing {self.spacing:g}"
        return {"centre": _point(self.center), "spread": spread, "size": str(self.side**2)}


@dataclass(frozen=True)
class Noise:
    """Uniform points that are clustered but not scored."""

    name: str
    low: float
    high: float
    size: int

    def draw(self, rng: np.random.Generator) -> Array:
        return rng.uniform(self.low, self.high, (self.size, 2))

    def describe(self) -> dict[str, str]:
        spread = f"uniform on [{self.low:g}, {self.high:g}]²"
        return {"class": f"{self.name} (not scored)", "centre": "", "spread": spread, "size": str(self.size)}


# Classes come before noise.
RECIPES: dict[str, list[Gaussian | Lattice | Noise]] = {
    "square": [
        Lattice((0, 0), 13),
        Lattice((8, 0), 7),
        Noise("noise", -6, 14, 40),
        Noise("outliers", 20, 30, 4),
    ],
    "gauss-2": [Gaussian((0, 0), 1, 150), Gaussian((3, 0), 1, 150)],
    "gauss-3": [Gaussian((0, 0), 1, 100), Gaussian((3.5, 0), 1.5, 150), Gaussian((1.75, 3), 0.75, 100)],
}


def generate(name: str, draw: int) -> Dataset:
    """Return one draw of a synthetic set. The same number always gives the same points."""
    rng = np.random.default_rng(draw)
    blocks = [part.draw(rng) for part in RECIPES[name]]
    centers = np.array([part.center for part in RECIPES[name] if not isinstance(part, Noise)], dtype=float)
    labels = np.repeat(np.arange(len(blocks)), [len(block) for block in blocks])
    scored = labels < len(centers)
    return Dataset(
        name=name,
        views=[np.vstack(blocks)],
        labels=np.where(scored, labels, -1),
        class_names=tuple(str(k + 1) for k in range(len(centers))),
        view_names=("position",),
        feature_names=(("x", "y"),),
        scored=None if scored.all() else scored,
        centers=centers,
    )


def parameters(name: str) -> list[dict[str, str]]:
    """Return a table that describes a synthetic set: one row per class or kind of noise."""
    return [{"class": str(k + 1)} | part.describe() for k, part in enumerate(RECIPES[name])]


def _point(point: Point) -> str:
    return f"({point[0]:g}, {point[1]:g})"
