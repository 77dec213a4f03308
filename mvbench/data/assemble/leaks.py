"""Stop where classes would be clustered as features, and point out features that may be codes or IDs."""

import numpy as np
from scipy import sparse

from mvbench.arrays import Array, Matrix
from mvbench.data.layout.classes import class_vector
from mvbench.data.layout.names import GLANCE, is_placeholder, names_class_variable
from mvbench.data.parts import View
from mvbench.data.wording import option, some
from mvbench.errors import InputError

FEWEST_SAMPLES = 20  # with fewer, a measurement can look like classes by chance
FEW_VALUES = 12  # more whole numbers than these are taken for a measurement without a note
SKIPPED_CODES = 1.2  # the largest code may exceed their number by this factor
UNLABELLED = 0.2  # one-hot classes mark all but this share of the samples; rare binary features do not
OTHER_CODES = 0.25  # where more of the features are codes, one at the end does not stand out


def check_for_classes(view: View, X: Matrix, labels: Array | None, alone: bool) -> list[str]:
    """Raise an InputError if a view, whose present rows are X, holds classes. Return notes on doubtful features."""
    n, d = X.shape
    if n < FEWEST_SAMPLES:
        return []
    if not alone and d <= n and (vector := class_vector(X)) is not None:
        named = names_class_variable(view.name) and 1 < len(np.unique(vector)) <= n / 2
        if named or (_are_codes(vector) if labels is None else _repeating(vector[:, None], labels)):
            remedy = f"give {option('labels', view.handle)}" if view.handle else "pass it as the labels"
            raise InputError(f"{view.where} looks like classes; {remedy}, or --labels none if it is a view")
    if sparse.issparse(X) or d < 2 or not (view.columns or view.handle):
        return []

    names, whole = view.feature_labels, np.flatnonzero(~(X[:GLANCE] % 1 > 0).any(axis=0)).tolist()
    for j in [] if labels is None else _repeating(X, labels):
        if view.columns or j in (0, d - 1):
            remedy = f"leave it out with {option('ignore', names[j])}" if view.columns else "remove it"
            raise InputError(f"{view.where}: feature {some([names[j]])} repeats the classes; {remedy}")
    for j in view.ends if labels is None else ():
        if j % d in whole and _are_codes(X[:, j]) and sum(map(_are_codes, X.T[whole])) - 1 < OTHER_CODES * d:
            remedy = f"give {option('labels', names[j])}" if view.columns else "save it apart"
            raise InputError(
                f"{view.where}: feature {some([names[j]])} looks like classes; {remedy}, or --labels none if it is "
                "a measurement"
            )
    _check_for_one_hot_end(view, X, labels)
    return _doubts(view, X, whole) if view.rows is not None else []


def _check_for_one_hot_end(view: View, X: Array, labels: Array | None) -> None:
    """Stop if the last features mark one class each, and either repeat the classes or have no names to judge by."""
    is_binary: Array = np.asarray(np.isin(X[:GLANCE], (0, 1)).all(axis=0))
    width = int(is_binary[::-1].argmin())  # 0 if all of them are binary, or none at the end
    if width < 2 or width < is_binary.sum() or (vector := class_vector(X[:, -width:])) is None:
        return
    unnamed = all(map(is_placeholder, (view.features or [])[-width:]))
    if (
        (unnamed and np.isnan(vector).mean() < UNLABELLED)
        if labels is None
        else _repeating(vector[:, None], labels)
    ):
        names = view.feature_labels[-width:]
        remedy = f"leave them out with {option('ignore', *names)}" if view.columns else "save them apart"
        raise InputError(
            f"{view.where}: features {some(names, 6)} look like one-hot classes; {remedy}, or give --labels none if "
            "they are measurements"
        )


def _doubts(view: View, X: Array, whole: list[int]) -> list[str]:
    """Return notes on a table's columns of whole numbers that may be IDs or codes."""
    (n, d), names, notes = X.shape, view.feature_labels, []
    if (view.numbered or not view.ids) and 0 in whole and len(np.unique(X[:, 0])) == n:
        notes.append(
            f"{view.where}: column {some([names[0]])} holds distinct whole numbers and is used as a feature; if "
            f"they are IDs, give {option('id', names[0])}"
        )
    among_measurements = whole if len(whole) <= d / 2 else []
    if few := [names[j] for j in among_measurements if 1 < len(np.unique(X[:, j])) <= FEW_VALUES]:
        notes.append(
            f"{view.where}: {some(few, 6)} holds only a few whole numbers and is used as a feature; if they are "
            f"codes, give {option('ignore', *few[:6])}"
        )
    return notes


def _are_codes(values: Array) -> bool:
    """Tell whether whole numbers recur, and count from 0 or 1 with few gaps, or are -1 and 1."""
    codes = np.unique(values[np.isfinite(values)])
    recur = 1 < len(codes) <= len(values) / 4 and not (codes % 1).any()
    return recur and codes[0] in (-1, 0, 1) and codes[-1] <= SKIPPED_CODES * len(codes)


def _repeating(X: Array, labels: Array) -> list[int]:
    """Return the columns that have one whole number for each class."""
    rows = np.flatnonzero(labels >= 0)
    representative = np.zeros(labels.max() + 1, dtype=int)
    representative[labels[rows]] = rows
    codes, some_rows = X[representative], rows[:GLANCE]
    alike = (X[some_rows] == codes[labels[some_rows]]).all(axis=0) & (codes % 1 == 0).all(axis=0)
    distinct = [j for j in np.flatnonzero(alike).tolist() if len(set(codes[:, j])) == len(codes) > 1]
    return [j for j in distinct if (X[rows, j] == codes[labels[rows], j]).all()]
