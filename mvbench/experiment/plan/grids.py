"""The points of a grid, within a budget."""

import itertools
import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

Grid = Mapping[str, Sequence[Any]]


def size(grid: Grid) -> int:
    return math.prod(len(values) for values in grid.values())


def distinct(values: Sequence[Any]) -> list[Any]:
    return list({repr(value): value for value in values}.values())


def order(value: Any) -> tuple[bool, float]:
    """Sort numbers in rising order, and leave any other values after them as they are."""
    return (False, value) if isinstance(value, int | float) else (True, 0)


def points(grid: Grid, defaults: Mapping[str, Any], budget: int | None) -> list[dict[str, Any]]:
    """Return every point of a grid or, under a budget, the default and then the points farthest apart.

    Distances are in grid steps, and ties go to the earlier point. A default that is not on the grid stands
    at its nearest value; a parameter without one starts in the middle.
    """
    if budget is None:
        return [dict(zip(grid, values)) for values in itertools.product(*grid.values())]
    first = {name: defaults.get(name, values[len(values) // 2]) for name, values in grid.items()}
    steps = np.indices([len(values) for values in grid.values()]).reshape(len(grid), size(grid)).T
    start = [_position(first[name], values) for name, values in grid.items()]
    distance = ((steps - start) ** 2).sum(axis=1).astype(float)
    if any(first[name] not in values for name, values in grid.items()):
        distance += 0.5  # so that the grid point beside the default can still be taken
    chosen = [first]
    while len(chosen) < budget and distance.max() > 0:
        far = steps[distance.argmax()]
        chosen.append({name: values[step] for (name, values), step in zip(grid.items(), far)})
        distance = np.minimum(distance, ((steps - far) ** 2).sum(axis=1))
    return chosen


def _position(value: Any, values: Sequence[Any]) -> int:
    if value in values:
        return values.index(value)
    if all(isinstance(item, int | float) for item in (value, *values)):
        return int(np.abs(np.subtract(values, value)).argmin())
    return len(values) // 2
