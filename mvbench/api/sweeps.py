"""``mvbench grid``: a config made from a few options."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from mvbench.errors import InputError
from mvbench.experiment.plan.methods import Method
from mvbench.files import default_folder_name

PAPER = ["paper"]


def sweep_name(method: Method, dataset: str) -> str:
    name = f"grid-{method.ref.name if method.ref.builtin else method.ref.attribute}-{Path(dataset).stem}"
    return default_folder_name(re.sub(r"[^\w.-]", "-", name).lower().replace("_", "-"))


def sweep_config(method: Method, dataset: str, values: Mapping[str, list[Any]]) -> dict[str, Any]:
    """Return the config that sweeps these values, where ``["paper"]`` stands for a parameter's published ones.

    With no list of values at all, the method's whole grid is swept.
    """
    published, label = method.info.grid, method.info.label
    params = {name: listed[0] for name, listed in values.items() if len(listed) == 1 and listed != PAPER}
    grid = {name: listed for name, listed in values.items() if name not in params}
    for name in [name for name, listed in grid.items() if listed == PAPER]:
        if name not in published:
            has = f"its grid has {', '.join(published)}" if published else "it has no grid"
            raise InputError(
                f"{label} has no published values of {name} ({has}); list some: --param NAME=0.1,1"
            )
        grid[name] = list(published[name])
    if not grid and params.keys() & published.keys():
        grid, params = {name: [value] for name, value in params.items()}, {}
    grid = grid or {name: list(listed) for name, listed in published.items()}
    # A method lists its grid in the order in which neighbouring points share the most work.
    grid = {name: grid[name] for name in published if name in grid} | grid
    if not grid:
        raise InputError(f"{label} has no grid; list the values to sweep, as in --param n_neighbors=5,10,20")
    return {
        "datasets": [dataset],
        "methods": [{"name": method.ref.name, "params": params, "grid": grid}],
        "select": "oracle",
        "figures": ["sensitivity"],
    }
