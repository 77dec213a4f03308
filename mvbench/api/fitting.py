"""One fit of any method on a user's data: here if it is built in, and in a process of its own if it is not."""

import warnings
from collections.abc import Mapping
from types import SimpleNamespace
from typing import Any

import numpy as np

from mvbench.errors import InputError
from mvbench.experiment.execute.messages import Data, Request
from mvbench.experiment.execute.sharing import packed
from mvbench.experiment.execute.tasks import fit_once, warning_texts
from mvbench.experiment.execute.worker import Worker
from mvbench.experiment.plan.methods import Method
from mvbench.experiment.plan.variants import shuffled_order
from mvbench.numerics.views import Views
from mvbench.plugins import adapter
from mvbench.plugins.loading import load

_SAMPLE_AXES = {
    **dict.fromkeys(["labels_", "confidence_", "embedding_", "membership_"], 1),
    **dict.fromkeys(["affinity_", "graphs_", "relevance_"], 2),
}
"""How many leading axes of each fitted attribute, or of each item if it is a list, run over the samples."""


class FittedPlugin(SimpleNamespace):
    """A plug-in's parameters and fitted attributes. The object itself stays in the process that fitted it."""


def fit(method: Method, params: Mapping[str, Any], views: Views, worker: Worker) -> tuple[Any, list[str]]:
    """Return the fitted method, with its attributes in the order of the input, and its warnings.

    The method sees the samples shuffled, as in an experiment. `Auto` puts them in an order of its own.
    """
    order = None if method.ref.name == "auto" else shuffled_order(views.n_samples)
    if not method.info.incomplete:
        views = views.filled()
    if order is not None:
        present = None if views.present is None else views.present[order]
        views = Views.of([X[order] for X in views], present, keep_single=True)
    model: Any
    if method.ref.builtin:
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", UserWarning)
            model = adapter.build(load(method.ref), params, method.info.label).fit(views)
        flaws = warning_texts(caught)
    else:
        data = Data("views", lambda: packed(views, views.present))
        answer = worker.call(Request(fit_once, method.ref, (params,), is_fit=True), data)
        if answer.status != "ok":
            *frames, cause = answer.error.splitlines()
            raise InputError("\n".join([f"{method.info.label} failed: {cause}", *frames[1:]]))
        learned, flaws = answer.value
        model = FittedPlugin(**{**params, **learned})
    if order is not None:
        back = np.argsort(order)
        for name in _SAMPLE_AXES.keys() & vars(model).keys():
            setattr(model, name, _reordered(getattr(model, name), back, _SAMPLE_AXES[name]))
        if hasattr(model, "view_embeddings_"):
            model.view_embeddings_ = model.view_embeddings_[:, back]
    return model, flaws


def _reordered(value: Any, order: np.ndarray, axes: int) -> Any:
    if isinstance(value, list | tuple):
        return [_reordered(item, order, axes) for item in value]
    return value[order] if axes == 1 else value[order][:, order]
