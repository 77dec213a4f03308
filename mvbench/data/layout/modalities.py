"""Give each matrix and annotation of single-cell data its role."""

import numpy as np

from mvbench.data.layout import names
from mvbench.data.matrices import as_matrix
from mvbench.data.options import FileOptions
from mvbench.data.parts import CHOOSE_VIEWS, Contents, Labels, Role, View
from mvbench.data.readers.base import Annotated, Modality
from mvbench.data.wording import option, some
from mvbench.errors import InputError


def interpret_modalities(source: Annotated, options: FileOptions) -> Contents:
    """Return X of each modality, with a view for each type of feature, or else the matrices that were asked for."""
    found, unused = Contents(), []
    for label, modality in source.modalities.items():
        prefix = f"{label}/" if label else ""
        types = list(dict.fromkeys(modality.feature_types)) if "X" in modality.matrices else []
        types = types if len(types) > 1 else []
        for key in [*modality.matrices, *types]:
            short = key.rpartition("/")[2]
            if short in source.modalities and not label:
                continue  # MuData's own record of the cells that each modality has
            spellings = {prefix + key, prefix + short, key, short}
            if is_default := key in (types or ["X"]):
                spellings.add(label or source.name)
            asked = [name for name in options.views or () if name in spellings]
            if asked or (is_default and not options.views):
                name = (label or source.name) if key == "X" else prefix + short
                found.views.append(_view(modality, key, name, f"{source.where}, '{prefix + key}'"))
                found.assign(source.where, "array", asked or [prefix + key], Role.VIEWS)
            elif key != "X" or not types:
                unused.append(label if key == "X" and label else prefix + key)
    if not found.views and not options.views:
        hint = (
            f"choose among {some(unused, 6)}, as with {option('views', unused[0])}"
            if unused
            else "nor any other"
        )
        raise InputError(f"{source.where} has no matrix X; {hint}")
    found.assign(source.where, "array", unused, Role.LEFT_OUT, CHOOSE_VIEWS)

    columns = obs_columns(source)
    customary = filter(names.names_classes, columns) if options.labels is None else iter(())
    classes = options.labels if options.labels in columns else next(customary, None)
    if classes:
        found.labels.append(obs_labels(source, classes))
        found.assign(
            source.where,
            "obs column",
            [classes],
            Role.CLASSES,
            "" if options.labels else "--labels none ignores it",
        )
    hint = "" if classes or options.labels else "--labels names one to score against"
    found.assign(
        source.where, "obs column", [name for name in columns if name != classes], Role.LEFT_OUT, hint
    )
    return found


def obs_columns(source: Annotated) -> list[str]:
    return list(dict.fromkeys(name for modality in source.modalities.values() for name in modality.obs))


def obs_labels(source: Annotated, name: str) -> Labels:
    modality = next(modality for modality in source.modalities.values() if name in modality.obs)
    return Labels.of(f"{source.where}, obs['{name}']", modality.obs[name](), modality.obs_names)


def _view(modality: Modality, key: str, name: str, where: str) -> View:
    values, features = modality.matrices.get(key, modality.matrices.get("X"))()  # type: ignore[misc]
    values = as_matrix(values, where)
    if values.shape != (len(modality.obs_names), len(features) if features else values.shape[1]):
        raise InputError(f"{where} is {values.shape}, which does not fit the names of its cells and features")
    if key not in modality.matrices:
        columns = np.flatnonzero(np.array(modality.feature_types) == key).tolist()
        values, features = as_matrix(values[:, columns], where), features and [features[j] for j in columns]
    ids, index = modality.obs_names, modality.index
    return View(
        name=name, where=where, values=values, ids=ids, features=features, samples_in="rows", index=index
    )
