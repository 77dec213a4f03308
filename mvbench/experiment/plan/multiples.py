"""Parameters given as multiples of the number of clusters, such as "2c". A method gets the whole number."""

from collections.abc import Mapping
from typing import Any

from mvbench.errors import InputError
from mvbench.experiment.plan.grids import Grid, distinct, order
from mvbench.experiment.plan.methods import Method
from mvbench.methods.base import is_multiple, multiplied_out

Params = Mapping[str, Any]


def _multiples(method: Method, params: Params) -> list[str]:
    """Return the parameters that are multiples. Where the default is other text, so is "2c"."""
    defaults = method.signature.defaults
    words = {name for name, value in defaults.items() if isinstance(value, str) and not is_multiple(value)}
    return [name for name, value in params.items() if is_multiple(value) and name not in words]


def check(method: Method, params: Params) -> dict[str, Any]:
    """Do `Method.check`, but leave the values of multiples until the number of clusters is known."""
    later = _multiples(method, params)
    method.signature.check(dict.fromkeys(later, 1))
    return {**params, **method.check({name: value for name, value in params.items() if name not in later})}


def in_params(method: Method, params: Params, n_clusters: int) -> dict[str, Any]:
    """Return parameters with their multiples worked out and checked.

    ``n_clusters`` is the dataset's. If the parameters ask for another number, the rest are multiples of that.
    """
    asked = multiplied_out(params.get("n_clusters"), n_clusters)
    numbers = {
        name: multiplied_out(
            params[name], asked if isinstance(asked, int) and name != "n_clusters" else n_clusters
        )
        for name in _multiples(method, params)
    }
    try:
        return {**params, **method.check(numbers)}
    except InputError as error:
        given = ", ".join(f"{name}={params[name]}" for name in numbers)
        raise InputError(f"methods: {error} (from {given})") from None


def in_grid(method: Method, grid: Grid, fixed: Params, n_clusters: int) -> dict[str, list[Any]]:
    """Return a grid with its multiples worked out. An axis that had any is sorted, and has each number once.

    Where the number of clusters is searched too, the other axes keep theirs until a point is run.
    """
    axes = {name: list(values) for name, values in grid.items()}
    for name in ["n_clusters"] if "n_clusters" in grid else grid:
        numbers = [in_params(method, {**fixed, name: value}, n_clusters)[name] for value in grid[name]]
        if numbers != axes[name]:
            axes[name] = sorted(distinct(numbers), key=order)
    return axes
