"""Empty cells and absent samples: count them, and drop, fill or keep them only when told to."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from mvbench.arrays import Array, Matrix
from mvbench.data.matrices import ensure_sparse_room
from mvbench.data.parts import View
from mvbench.data.wording import some
from mvbench.errors import InputError
from mvbench.text import counted


@dataclass(frozen=True)
class Gaps:
    """What one view lacks."""

    view: View
    absent: Array
    """Marks the samples of which it has nothing."""
    rows: Array
    columns: Array
    """The places of the other empty cells."""

    @classmethod
    def of(cls, view: View) -> "Gaps":
        """Find the gaps. An infinite value is an error."""
        X = view.values
        absent = np.zeros(X.shape[0], dtype=bool) if view.absent is None else view.absent
        if np.isfinite(X.data if sparse.issparse(X) else X).all():
            return cls(view, absent, np.empty(0, dtype=int), np.empty(0, dtype=int))
        entries = sparse.coo_array(X if sparse.issparse(X) else np.where(np.isfinite(X), 0, X))
        gaps = ~np.isfinite(entries.data) & ~absent[entries.row]
        rows, columns = entries.row[gaps], entries.col[gaps]
        if (infinite := np.isinf(entries.data[gaps])).any():
            raise InputError(
                f"{view.where} has {counted(infinite.sum(), 'infinite value')}, the first at "
                f"{_place(view, rows[infinite][0], columns[infinite][0])}; features must be finite"
            )
        absent = absent | (np.bincount(rows, minlength=X.shape[0]) == X.shape[1])
        if absent.all():
            raise InputError(f"{view.where} holds no values: every cell is empty (NaN)")
        return cls(view, absent, rows[~absent[rows]], columns[~absent[rows]])

    def filled(self, with_means: Array | None = None) -> Matrix:
        """Return the view with zeros in its gaps or, in the samples that are marked, each feature's mean."""
        X = self.view.values
        if not self.absent.any() and not len(self.rows):
            return X
        X = X.copy()
        if sparse.issparse(X):
            X.data[np.isnan(X.data) | np.repeat(self.absent, np.diff(X.indptr))] = 0
            X.eliminate_zeros()
        else:
            X[self.absent] = X[self.rows, self.columns] = 0
        if with_means is None:
            return X
        known = (~self.absent).sum() - np.bincount(self.columns, minlength=X.shape[1])
        means, whole_rows = X.sum(axis=0, dtype=float) / np.maximum(known, 1), self.absent & with_means
        if not sparse.issparse(X):
            X[whole_rows], X[self.rows, self.columns] = means, means[self.columns]
            return X
        ensure_sparse_room(X.shape, int(whole_rows.sum()) * int(np.count_nonzero(means)), self.view.where)
        cells = sparse.csr_array((means[self.columns], (self.rows, self.columns)), shape=X.shape)
        return (
            X + cells + sparse.csr_array(whole_rows[:, None].astype(float)) @ sparse.csr_array(means[None, :])
        )


@dataclass(frozen=True)
class Resolved:
    views: list[Matrix]
    present: Array | None
    kept: Array
    """Marks the samples that were not dropped."""
    n_imputed: int
    notes: list[str]


def resolve(gaps: list[Gaps], policy: str, keep_absent: bool) -> Resolved:
    """Apply the option ``missing``. With ``keep_absent``, "impute" leaves absent views absent."""
    absent = np.column_stack([view.absent for view in gaps])
    holed = np.bincount(np.concatenate([view.rows for view in gaps]), minlength=len(absent)) > 0
    complete, everyone = ~holed & ~absent.any(axis=1), np.ones(len(absent), dtype=bool)
    if complete.all():
        return Resolved([view.view.values for view in gaps], None, everyone, 0, [])
    cells = describe_cells(gaps)
    found = "; ".join(cells + _describe_absent(gaps, everyone))
    left = f"{complete.sum():,} of {len(complete):,} samples"
    if policy == "drop" and not complete.any():
        raise InputError(f"{found}. No sample is complete, so none would be left; try --missing impute")
    if policy == "drop":
        note = f"dropped {counted((~complete).sum(), 'incomplete sample')}, which leaves {left}: {found}"
        return Resolved([view.view.values[complete] for view in gaps], None, complete, 0, [note])
    if policy == "error" or (policy == "keep" and cells):
        remedy = (
            f"--missing drop to use the complete {left}, or --missing impute to fill in each feature's mean"
        )
        if not cells and len(gaps) > 1:
            remedy += ", or --missing keep with a method that can use them, such as auto"
        raise InputError(f"{found}. Give {remedy}")

    viewless = absent.sum(axis=1) == len(gaps)
    if policy == "keep" and viewless.any():
        samples = _samples(gaps[0].view, viewless)
        raise InputError(f"every view is empty (NaN) for {samples}; remove them, or give --missing drop")
    to_fill = everyone if policy == "impute" and not keep_absent else viewless
    present, notes = ~absent | to_fill[:, None], []
    if filled := "; ".join(cells + _describe_absent(gaps, to_fill)):
        notes.append(f"filled with the mean of each feature: {filled}")
    if lacking := "; ".join(_describe_absent(gaps, ~to_fill)):
        notes.append(f"kept {counted((~present).any(axis=1).sum(), 'sample')} without all views: {lacking}")
    views = [view.filled(to_fill if filled else None) for view in gaps]
    n_imputed = int((holed | (to_fill & ~complete)).sum())
    return Resolved(views, present if lacking else None, everyone, n_imputed, notes)


def describe_cells(gaps: list[Gaps]) -> list[str]:
    return [
        f"{g.view.where} has {counted(len(g.rows), 'empty cell')} (NaN) in {counted(len(set(g.rows)), 'sample')}, "
        f"the first at {_place(g.view, g.rows[0], g.columns[0])}"
        for g in gaps
        if len(g.rows)
    ]


def _describe_absent(gaps: list[Gaps], among: Array) -> list[str]:
    lacking = {g.view: g.absent & among for g in gaps}
    return [f"{view.where} lacks {_samples(view, rows)}" for view, rows in lacking.items() if rows.any()]


def _samples(view: View, marked: Array) -> str:
    names = [view.ids[i] if view.ids else i + 1 for i in np.flatnonzero(marked).tolist()]
    return f"{counted(len(names), 'sample')} ({'' if view.ids else 'number '}{some(names)})"


def _place(view: View, row: int, column: int) -> str:
    sample = f"sample {some([view.ids[row] if view.ids else row + 1])}"
    feature = some([view.feature_labels[column]])
    if view.rows is None:
        return f"{sample}, feature {feature}"
    return f"row {view.rows[row]}{f' ({sample})' if view.ids else ''}, column {feature}"
