"""The method contract and the registry of built-in methods. Each class is imported when it is first asked for.

>>> from mvbench.methods import MRAWMSC, get
>>> get("mr-awmsc") is MRAWMSC
True
"""

from importlib import import_module
from typing import TYPE_CHECKING

from mvbench.errors import look_up
from mvbench.lazy import exports

if TYPE_CHECKING:
    from mvbench.methods.base import Clusterer

_REGISTRY = {
    "auto": "auto.estimator:Auto",
    "mr-awmsc": "subspace.mrawmsc:MRAWMSC",
    "aw-msc": "subspace.mrawmsc:AWMSC",
    "sl-msc": "subspace.mrawmsc:SLMSC",
    "ssc": "subspace.ssc:SSC",
    "lrr": "subspace.lrr:LRR",
    "dimsc": "subspace.dimsc:DiMSC",
    "lmsc": "subspace.lmsc:LMSC",
    "csmsc": "subspace.csmsc:CSMSC",
    "fcmsc": "subspace.fcmsc:FCMSC",
    "ecmsc": "subspace.ecmsc:ECMSC",
    "armsc": "subspace.armsc:ARMSC",
    "mvctm": "graph.mvctm:MVCTM",
    "sc": "graph.sc:SC",
    "sc-concat": "graph.sc:SCConcat",
    "co-train": "graph.cotrain:CoTrain",
    "co-reg": "graph.coreg:CoReg",
    "wmsc": "graph.wmsc:WMSC",
    "awp": "graph.awp:AWP",
    "mcgc": "graph.mcgc:MCGC",
    "mpac": "graph.mpac:MPAC",
    "gmc": "graph.gmc:GMC",
    "cgd": "graph.cgd:CGD",
    "dgf": "graph.dgf:DGF",
    "sgf": "graph.dgf:SGF",
    "nkss": "graph.nkss:NKSS",
    "mvc-lfa": "graph.mvclfa:MVCLFA",
    "amgl": "graph.amgl:AMGL",
    "snf": "graph.snf:SNF",
    "etlmsc": "graph.etlmsc:ETLMSC",
    "kmeans": "kmeans.concat:KMeansConcat",
    "opmc": "kmeans.opmc:OPMC",
    "fastmice": "kmeans.fastmice:FastMICE",
    "lmvsc": "anchor.lmvsc:LMVSC",
    "smvsc": "anchor.smvsc:SMVSC",
    "fpmvs-cag": "anchor.smvsc:FPMVSCAG",
    "eomsc-ca": "anchor.eomscca:EOMSCCA",
    "fimvc-via": "anchor.fimvcvia:FIMVCVIA",
    "daimc": "factorization.daimc:DAIMC",
    "fcm": "fuzzy.fcm:FCM",
    "pcm": "fuzzy.pcm:PCM",
    "kfcm": "fuzzy.kfcm:KFCM",
    "kpcm": "fuzzy.kpcm:KPCM",
    "kmpcm": "fuzzy.kmpcm:KMPCM",
}
_CONTRACT = {
    "Clusterer": "mvbench.methods.base",
    "Info": "mvbench.methods.base",
    "Solution": "mvbench.methods.base",
    "Trace": "mvbench.numerics.trace",
    "Views": "mvbench.numerics.views",
}
_MODULES = _CONTRACT | {
    cls: f"{__name__}.{module}" for module, cls in (place.split(":") for place in _REGISTRY.values())
}


def names() -> list[str]:
    """Return the name of every built-in method.

    Returns
    -------
    list of str
        As configs and the command line spell them.
    """
    return list(_REGISTRY)


def get(name: str) -> "type[Clusterer]":
    """Return a built-in method's class.

    Parameters
    ----------
    name : str
        One of `names`. Letter case, ``-`` and ``_`` are ignored.

    Returns
    -------
    subclass of Clusterer

    Raises
    ------
    InputError
        If there is no such method. The message suggests the nearest name.
    """
    module, _, cls = _REGISTRY[look_up("method", name, _REGISTRY)].partition(":")
    return getattr(import_module(f"{__name__}.{module}"), cls)


def name_of(target: object) -> str | None:
    """Return the name of a built-in method's class, and None for anything else."""
    place = f"{getattr(target, '__module__', '')}:{getattr(target, '__qualname__', '')}"
    return next((name for name, own in _REGISTRY.items() if f"{__name__}.{own}" == place), None)


__getattr__ = exports(__name__, _MODULES)


def __dir__() -> list[str]:
    return [*_MODULES, "get", "names"]
