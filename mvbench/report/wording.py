"""Names, numbers and lists as every table prints them."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from mvbench.experiment.results.outline import Outline
from mvbench.metrics import METRICS

DECIMALS = 3
"""Scores that agree to this many places are tied: in bolding, ranks, tests and claims."""


def metric_title(metric: str) -> str:
    return METRICS[metric].title


def merit(values: Any, metric: str) -> Any:
    """Return scores as they are printed, with the sign that makes higher better."""
    return np.round(values, DECIMALS) * (1 if METRICS[metric].higher_is_better else -1)


def dataset_titles(outline: Outline) -> dict[str, str]:
    """Return each dataset's title by its name; the name itself where two variants share a title."""
    titles = [dataset.title for dataset in outline.datasets]
    return {d.name: d.title if titles.count(d.title) == 1 else d.name for d in outline.datasets}


def number(value: float) -> str:
    return "n/a" if np.isnan(value) else f"{np.round(value, DECIMALS) + 0.0:.{DECIMALS}f}"


def score_text(value: float, metric: str, outline: Outline) -> str:
    """Return a score as this experiment's tables and figures print it."""
    return number(value)


def mean_std(mean: float, std: float) -> str:
    return number(mean) + ("" if np.isnan(std) else f"±{number(std)}")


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
