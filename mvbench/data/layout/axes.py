"""Put a view's samples in its rows, and give its two axes their roles."""

from dataclasses import replace
from itertools import compress

import numpy as np

from mvbench.data.layout import names
from mvbench.data.matrices import as_matrix, is_symmetric
from mvbench.data.parts import Contents, Role, View

GRAPH = "it is a kernel or a graph, so each sample is described by its similarities to all samples"


def oriented(view: View, turn: bool, remark: str) -> Contents:
    """Return the view as a matrix with samples in rows. To ``turn`` it makes its last axis the samples."""
    found = Contents()
    if turn and view.features:
        view = _without_annotations(view, found)
    values = view.values
    if turn:
        values = values.T if values.ndim == 2 else np.moveaxis(values, -1, 0)
        view = replace(view, ids=view.features, features=view.ids, columns=view.ids, ends=(-1, 0))
        view = replace(view, numbered=False, rows=None, index=None)
    if values.ndim > 2:
        remark = f"each is an array of {' x '.join(map(str, values.shape[1:]))}, flattened to its features"
        values = values.reshape(len(values), -1)
    if turn or view.values.ndim > 2:
        view = replace(view, values=as_matrix(values, view.where))
    samples, features = ("column", "row") if turn else ("row", "column")
    found.assign(view.where, samples, view.ids or range(1, view.shape[0] + 1), Role.SAMPLES, remark)
    found.assign(
        view.where, features, view.feature_labels, Role.FEATURES, GRAPH if is_symmetric(values) else ""
    )
    found.views.append(view)
    return found


def _without_annotations(view: View, found: Contents) -> View:
    """Leave out of a table with samples in columns what describes its features, and rows of group codes."""
    headings, ids = view.features or [], view.ids or [""] * view.shape[0]
    about = np.array([names.names_annotation(name) or names.names_features(name) for name in headings])
    about &= not about.all()
    codes = np.array([names.names_groups(name) or names.names_class_row(name) for name in ids])
    codes[codes] = ~(view.values[codes][:, ~about] % 1 > 0).any(axis=1)
    found.assign(view.where, "column", [*compress(headings, about)], Role.LEFT_OUT, "about the features")
    found.assign(view.where, "row", [*compress(ids, codes)], Role.LEFT_OUT, "codes of groups")
    view = replace(view, values=view.values[~codes][:, ~about], features=[*compress(headings, ~about)])
    return replace(view, ids=view.ids and [*compress(ids, ~codes)])
