"""Names, numbers and lists as every table prints them."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from mvbench.experiment.results.outline import Outline
from mvbench.metrics import METRICS

DECIMALS = 3
"""Scores that agree to this many places are tied in the papers' claims, and wherever ``table`` asks for no others."""


def metric_title(metric: str) -> str:
    return METRICS[metric].title


def decimals(outline: Outline) -> int:
    """Return the places to which an experiment prints its scores, counted in the score as a fraction."""
    return outline.table.digits + 2 * outline.table.percent


def is_percentage(metric: str, outline: Outline) -> bool:
    """Tell whether a metric is printed times 100. One without an upper limit of 1 is no share, and never is."""
    return outline.table.percent and METRICS[metric].bounds[1] == 1


def merit(values: Any, metric: str, outline: Outline | None = None) -> Any:
    """Return scores as they are printed, by default to `DECIMALS`, with the sign that makes higher better."""
    return np.round(values, decimals(outline) if outline else DECIMALS) * (
        1 if METRICS[metric].higher_is_better else -1
    )


def dataset_titles(outline: Outline) -> dict[str, str]:
    """Return each dataset's title by its name; the name itself where two variants share a title."""
    titles = [dataset.title for dataset in outline.datasets]
    return {d.name: d.title if titles.count(d.title) == 1 else d.name for d in outline.datasets}


def number(value: float, places: int = DECIMALS) -> str:
    return "n/a" if np.isnan(value) else f"{np.round(value, places) + 0.0:.{places}f}"


def score_text(value: float, metric: str, outline: Outline) -> str:
    """Return a score as this experiment's tables and figures print it."""
    if is_percentage(metric, outline):  # rounded first as `merit` rounds, so that ties are what is printed
        return number(100 * np.round(value, decimals(outline)), outline.table.digits)
    return number(value, decimals(outline))


def mean_std(mean: float, std: float, metric: str, outline: Outline) -> str:
    shown = [mean, std] if outline.table.std and not np.isnan(std) else [mean]
    return "±".join(score_text(value, metric, outline) for value in shown)


def setting(value: Any) -> str:
    return f"{value:g}" if isinstance(value, float) else str(value)


def settings(params: Mapping[str, Any]) -> str:
    return ", ".join(f"{name}={setting(value)}" for name, value in params.items())


def listed(names: Iterable[str]) -> str:
    """Return "a, b and c", each name once."""
    *first, last = dict.fromkeys(names)
    return f"{', '.join(first)} and {last}" if first else last


def sentence(text: str) -> str:
    return text.strip().rstrip(".") + "."
