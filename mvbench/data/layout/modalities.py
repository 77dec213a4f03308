"""Give each matrix and annotation of single-cell data its role."""

from itertools import compress

from mvbench.data.layout import names
from mvbench.data.matrices import as_matrix
from mvbench.data.options import FileOptions
from mvbench.data.parts import CHOOSE_VIEWS, Contents, Labels, Role, View
from mvbench.data.readers.base import Annotated, Modality
from mvbench.data.wording import option
from mvbench.errors import InputError


def interpret_modalities(source: Annotated, options: FileOptions) -> Contents:
    """Return X of each modality, with a view for each type of feature, or else the matrices asked for."""
    found, unused = Contents(), []
    for label, modality in source.modalities.items():
        prefix, own_name = f"{label}/" if label else "", label or source.name
        types = list(dict.fromkeys(modality.feature_types)) if "X" in modality.matrices else []
        types = types if len(types) > 1 else []
        for key in [*types, *modality.matrices]:
            short, is_default = key.rpartition("/")[2], key in (types or ["X"])
            if short in source.modalities and not label:
                continue  # MuData's own record of the cells that each modality has
            spellings = {key, short, prefix + key, prefix + short} | ({own_name} if is_default else set())
            asked = [name for name in options.views or () if name in spellings]
            if asked or (is_default and not options.views and spellings.isdisjoint(options.ignore or ())):
                name = own_name if key == "X" else prefix + short
                found.views.append(_view(modality, key, name, f"{source.where}, '{prefix + key}'", options))
                found.assign(source.where, "array", asked or [prefix + key], Role.VIEWS)
            elif key != "X" or is_default:
                unused.append(label if key == "X" and label else prefix + key)
    if not found.views and not options.views:
        hint = f"; choose another, as with {option('views', unused[0])}" if unused else ""
        raise InputError(f"{source.where} has no matrix X{hint}")
    found.assign(source.where, "array", unused, Role.LEFT_OUT, CHOOSE_VIEWS)

    columns = obs_columns(source)
    classes = options.labels or next(filter(names.names_classes, columns), None)
    hint = "" if classes else "--labels names one to score against"
    roles = dict.fromkeys(columns, (Role.LEFT_OUT, hint))
    if options.id in columns:
        roles[options.id] = Role.IDS, ""
    if classes in columns:
        roles[classes] = Role.CLASSES, "" if options.labels else "--labels none ignores it"
        found.labels.append(obs_labels(source, classes, options))
    found.assign_each(source.where, "obs column", [(name, *roles[name]) for name in columns])
    return found


def obs_columns(source: Annotated) -> list[str]:
    return list(dict.fromkeys(name for modality in source.modalities.values() for name in modality.obs))


def obs_labels(source: Annotated, name: str, options: FileOptions) -> Labels:
    modality = next(modality for modality in source.modalities.values() if name in modality.obs)
    return Labels.of(f"{source.where}, obs['{name}']", modality.obs[name](), modality.ids(options.id))


def _view(modality: Modality, key: str, name: str, where: str, options: FileOptions) -> View:
    """Return a matrix or, if ``key`` is a type of feature, those columns of X."""
    values, features = modality.matrices[key if key in modality.matrices else "X"]()
    values, ids = as_matrix(values, where), modality.ids(options.id)
    if values.shape != (len(ids), len(features) if features else values.shape[1]):
        raise InputError(f"{where} is {values.shape}, which does not fit the names of its cells and features")
    if key not in modality.matrices:
        chosen = [kind == key for kind in modality.feature_types]
        values, features = as_matrix(values[:, chosen], where), [*compress(features or (), chosen)]
    return View(
        name=name,
        where=where,
        values=values,
        ids=ids,
        features=features,
        samples_in="rows",
        index=modality.index,
    )
