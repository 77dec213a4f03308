"""Empty cells and absent samples: count them, and drop, fill or keep them only when told to."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from mvbench.arrays import Array, Matrix
from mvbench.data.blocks import Block, counted, some
from mvbench.data.memory import ensure_room
from mvbench.errors import InputError


@dataclass(frozen=True)
class Gaps:
    """What one view lacks."""

    block: Block
    absent: Array
    """Marks the samples of which it has nothing."""
    rows: Array
    columns: Array
    """The places of the other empty cells."""

    @classmethod
    def of(cls, block: Block) -> "Gaps":
        """Find the gaps. An infinite value is an error."""
        X = block.values
        absent = np.zeros(X.shape[0], dtype=bool) if block.absent is None else block.absent
        stored = X.data if sparse.issparse(X) else X
        if np.isfinite(stored).all():
            return cls(block, absent, np.empty(0, dtype=int), np.empty(0, dtype=int))
        if sparse.issparse(X):
            X = X.tocoo()
            rows, columns, values = (part[~np.isfinite(X.data)] for part in (X.row, X.col, X.data))
        else:
            rows, columns = np.nonzero(~np.isfinite(X))
            values = X[rows, columns]
        if (infinite := np.isinf(values) & ~absent[rows]).any():
            place = _place(block, rows[infinite][0], columns[infinite][0])
            raise InputError(
                f"{block.where} has {counted(infinite.sum(), 'infinite value')}, the first at {place}; "
                "features must be finite"
            )
        absent = absent | (np.bincount(rows, minlength=X.shape[0]) == X.shape[1])
        return cls(block, absent, rows[~absent[rows]], columns[~absent[rows]])

    def cells(self) -> list[str]:
        """Describe the empty cells, if there are any."""
        if not len(self.rows):
            return []
        return [
            f"{self.block.where} has {counted(len(self.rows), 'empty cell')} (NaN) in "
            f"{counted(len(np.unique(self.rows)), 'sample')}, the first at "
            f"{_place(self.block, self.rows[0], self.columns[0])}"
        ]

    def samples(self) -> list[str]:
        """Describe the absent samples, if there are any."""
        if not self.absent.any():
            return []
        return [
            f"{self.block.where} lacks {counted(self.absent.sum(), 'sample')} ({_samples(self.block, self.absent)})"
        ]

    def zeroed(self) -> Matrix:
        """Return the view with zeros in its gaps."""
        X = self.block.values
        if not self.absent.any() and not len(self.rows):
            return X
        X = X.copy()
        if sparse.issparse(X):
            X.data[np.isnan(X.data) | np.repeat(self.absent, np.diff(X.indptr))] = 0
            X.eliminate_zeros()
        else:
            X[self.absent] = X[self.rows, self.columns] = 0
        return X

    def imputed(self) -> Matrix:
        """Return the view with each feature's mean in its gaps."""
        X = self.zeroed()
        if X is self.block.values:
            return X
        known = (~self.absent).sum() - np.bincount(self.columns, minlength=X.shape[1])
        means = X.sum(axis=0) / np.maximum(known, 1)
        if not sparse.issparse(X):
            X[self.absent], X[self.rows, self.columns] = means, means[self.columns]
            return X
        ensure_room(
            24 * int(self.absent.sum()) * int(np.count_nonzero(means)), f"imputing {self.block.where}"
        )
        cells = sparse.csr_array((means[self.columns], (self.rows, self.columns)), shape=X.shape)
        return (
            X
            + cells
            + sparse.csr_array(self.absent[:, None].astype(float)) @ sparse.csr_array(means[None, :])
        )


def presence(gaps: list[Gaps], remedy: str) -> Array | None:
    """Return which views each sample has, or None if all have all. Every sample must have one."""
    present = ~np.column_stack([view.absent for view in gaps])
    if (nowhere := present.sum(axis=1) == 0).any():
        which = _samples(gaps[0].block, nowhere)
        raise InputError(
            f"every view is empty (NaN) for {counted(nowhere.sum(), 'sample')} ({which}); {remedy}"
        )
    return None if present.all() else present


def complete_samples(gaps: list[Gaps]) -> Array:
    """Mark the samples that lack nothing."""
    complete = ~np.any([view.absent for view in gaps], axis=0)
    for view in gaps:
        complete[view.rows] = False
    return complete


def resolve(blocks: list[Block], policy: str, notes: list[str]) -> tuple[list[Matrix], Array | None, Array]:
    """Apply the option ``missing``. Return finite views, which views each sample has, and the samples kept."""
    gaps = [Gaps.of(block) for block in blocks]
    complete = complete_samples(gaps)
    everyone = np.ones_like(complete)
    if complete.all():
        return [block.values for block in blocks], None, everyone
    for view in gaps:
        if view.absent.all():
            raise InputError(f"{view.block.where} holds no values: every cell is empty (NaN)")

    found = "; ".join(line for view in gaps for line in view.cells() + view.samples())
    has_cells, left = any(len(view.rows) for view in gaps), f"{complete.sum():,} of {len(complete):,} samples"
    if policy == "impute":
        notes.append(f"filled with the mean of each feature: {found}")
        return [view.imputed() for view in gaps], None, everyone
    if policy == "drop":
        if not complete.any():
            raise InputError(
                f"{found}. No sample is complete, so --missing drop leaves none; try --missing impute"
            )
        notes.append(
            f"dropped {counted((~complete).sum(), 'incomplete sample')}, which leaves {left}: {found}"
        )
        return [block.values[complete] for block in blocks], None, complete
    if policy == "keep" and not has_cells:
        notes.append(f"kept {counted((~complete).sum(), 'sample')} without all views: {found}")
        return (
            [view.zeroed() for view in gaps],
            presence(gaps, "give --missing drop, or remove them"),
            everyone,
        )
    keep = (
        ""
        if has_cells or len(gaps) == 1
        else ", or --missing keep with a method that can use them, such as auto"
    )
    raise InputError(
        f"{found}. Give --missing drop to use the complete {left}, or --missing impute to fill in each "
        f"feature's mean{keep}"
    )


def _place(block: Block, row: int, column: int) -> str:
    sample = f"sample '{block.ids[row]}'" if block.ids else f"sample {row + 1}"
    if block.rows is not None:
        sample = f"row {block.rows[row]}" + (f" ({sample})" if block.ids else "")
    heading = block.columns[column] if block.columns else ""
    return f"{sample}, " + (
        f"{'feature' if block.rows is None else 'column'} '{heading}'" if heading else f"feature {column + 1}"
    )


def _samples(block: Block, marked: Array) -> str:
    first = np.flatnonzero(marked)[:4]
    return (
        some([block.ids[i] for i in first])
        if block.ids
        else "number " + some(list(first + 1)).replace("'", "")
    )
