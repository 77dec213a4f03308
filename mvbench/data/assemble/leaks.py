"""Stop where classes would be clustered as features, and point out features that may be codes or IDs."""

import numpy as np
from scipy import sparse

from mvbench.arrays import Array
from mvbench.data.layout import names
from mvbench.data.layout.classes import class_vector
from mvbench.data.parts import View
from mvbench.data.wording import option, some
from mvbench.errors import InputError

FEWEST_SAMPLES = 20  # with fewer, a measurement can look like classes by chance
FEW_VALUES = 12  # more whole numbers than these are taken for a measurement without a note


def check_view(view: View, X: Array, labels: Array | None) -> None:
    """Stop if one of several views, whose present rows are X, is a column of classes or their one-hot matrix."""
    vector = class_vector(X) if X.shape[0] >= max(FEWEST_SAMPLES, X.shape[1]) else None
    if vector is None:
        return
    named = names.names_class_variable(view.name) and 1 < len(np.unique(vector)) <= len(vector) / 2
    if named or (_are_codes(vector) if labels is None else _repeating(vector[:, None], labels)):
        remedy = f"give {option('labels', view.handle)}" if view.handle else "pass it as the labels"
        raise InputError(
            f"{view.where} looks like classes, not like a view; {remedy}, leave it out, or give --labels none to "
            "cluster it"
        )


def check_features(view: View, X: Array, labels: Array | None) -> list[str]:
    """Stop if a feature of a file or a table holds classes. Return notes on those that may be codes or IDs."""
    if sparse.issparse(X) or len(X) < FEWEST_SAMPLES or X.shape[1] < 2 or not (view.columns or view.handle):
        return []
    columns, last = view.columns or range(1, X.shape[1] + 1), X.shape[1] - 1
    whole = np.flatnonzero(~(X[: names.GLANCE] % 1 > 0).any(axis=0))
    if labels is not None:
        for j in (j for j in _repeating(X, labels) if view.columns or j in (0, last)):
            remedy = f"leave it out with {option('ignore', columns[j])}" if view.columns else "remove it"
            raise InputError(f"{view.where}: feature {some([columns[j]])} repeats the classes; {remedy}")
    else:
        ends = [j for j in ([last] if view.features else [last, 0]) if j in whole and _are_codes(X[:, j])]
        if ends and sum(_are_codes(X[: names.GLANCE, j]) for j in whole[: names.GLANCE] if j != ends[0]) == 0:
            name = columns[ends[0]]
            remedy = f"give {option('labels', name)}" if view.columns else "save it apart"
            raise InputError(
                f"{view.where}: feature {some([name])} looks like classes; {remedy}, or --labels none to cluster it"
            )
    notes = []
    if view.rows is not None and not view.ids and 0 in whole and len(np.unique(X[:, 0])) == len(X):
        notes.append(
            f"{view.where}: column {some(columns[:1])} holds distinct whole numbers and is used as a feature; if "
            f"they are IDs, give {option('id', columns[0])}"
        )
    measured = view.columns and 2 * len(whole) <= X.shape[1]
    if few := [
        columns[j] for j in whole if measured and 1 < len(np.unique(X[:, j])) <= min(FEW_VALUES, len(X) / 2)
    ]:
        notes.append(
            f"{view.where}: {some(few, 6)} is clustered as a measurement, but holds only a few whole numbers; if "
            f"they are codes, give {option('ignore', *few[:6])}"
        )
    return notes


def _are_codes(values: Array) -> bool:
    """Tell whether numbers recur, and count from 0 or 1 with at most a few gaps, or are -1 and 1."""
    codes = np.unique(values[np.isfinite(values)])
    if not 1 < len(codes) <= len(values) / 4 or (codes % 1).any():
        return False
    return codes[0] in (-1, 0, 1) and codes[-1] <= 1.2 * len(codes)


def _repeating(X: Array, labels: Array) -> list[int]:
    """Return the columns that have one whole number for each class."""
    rows = np.flatnonzero(labels >= 0)
    _, first, classes = np.unique(labels[rows], return_index=True, return_inverse=True)
    codes = X[rows[first]]
    alike = (X[rows[: names.GLANCE]] == codes[classes[: names.GLANCE]]).all(axis=0) & (codes % 1 == 0).all(
        axis=0
    )
    distinct = [j for j in np.flatnonzero(alike) if len(set(codes[:, j])) == len(codes) > 1]
    return [j for j in distinct if (X[rows, j] == codes[classes, j]).all()]
