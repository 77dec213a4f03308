"""Stage 3: views are joined by ID, their gaps are settled, and the classes are attached."""

from collections import Counter

import numpy as np

from mvbench.data.assemble.classes import attach
from mvbench.data.assemble.join import join, joined_index
from mvbench.data.assemble.leaks import check_for_classes
from mvbench.data.assemble.missing import Gaps, resolve
from mvbench.data.dataset import Dataset
from mvbench.data.ids import only_counts
from mvbench.data.options import FileOptions
from mvbench.data.parts import Contents
from mvbench.errors import InputError


def assemble(name: str, found: Contents, options: FileOptions, keep_absent: bool) -> Dataset:
    """Return the dataset that oriented views and their classes make."""
    views, notes = join(found.views)
    ids = views[0].ids
    if any(view.ids and not view.numbered and view.ids != ids for view in found.views):
        unnamed = [item.where for item in found.labels if not item.ids or only_counts(item.ids, ids or ())]
        if unnamed:
            raise InputError(
                f"{unnamed[0]} has no IDs, and the views list their samples differently, so the classes cannot be "
                "matched; give them IDs"
            )
    gaps = [Gaps.of(view) for view in views]
    by_default = keep_absent and "missing" not in options.model_fields_set
    resolved = resolve(gaps, "keep" if by_default else options.missing, keep_absent)
    kept = resolved.kept
    labels, class_names, more = attach(found.labels, ids, kept) if found.labels else (None, (), [])
    notes += resolved.notes + more
    for view, lacking in zip(views, gaps) if options.labels != "none" else ():
        rows = kept & ~lacking.absent
        X = view.values if rows.all() else view.values[rows]
        classes = None if labels is None else labels[rows[kept]]
        notes += check_for_classes(view, X, classes, alone=len(views) == 1)

    index = joined_index(found.views, ids)
    if not kept.all():  # without IDs, the numbers of the rows tell which samples are left
        ids = [ids[i] if ids else str(i + 1) for i in np.flatnonzero(kept).tolist()]
    repeats = Counter(view.name for view in views)
    titles = [v.name if repeats[v.name] == 1 else f"{v.name} ({k})" for k, v in enumerate(views, 1)]
    return Dataset(
        name=name,
        title=name,
        views=resolved.views,
        labels=labels,
        class_names=class_names,
        ids=None if ids is None else tuple(ids),
        view_names=tuple(titles),
        feature_names=tuple(None if view.features is None else tuple(view.features) for view in views),
        present=resolved.present,
        scored=labels >= 0 if labels is not None and labels.min() < 0 else None,
        n_imputed=resolved.n_imputed,
        n_dropped=int((~kept).sum()),
        notes=tuple(dict.fromkeys([*(str(part) for part in found.parts if part.is_note), *notes])),
        roles=tuple(found.parts),
        index=None if index is None else index[kept],
    )
