"""The rules that choose a grid point. To add one, add it to `RULES`."""

from collections.abc import Callable
from dataclasses import dataclass

from mvbench.arrays import Array
from mvbench.metrics import score

DEFAULT = "default"
"""The rule that searches nothing."""


@dataclass(frozen=True, kw_only=True)
class Rule:
    """A way to choose among the clusterings of a search: the highest merit wins, and ties go to the earlier."""

    how: str
    """What captions say of it."""
    merit: Callable[[Array, Array], float]
    """Takes a guide and one grid point's clusters."""
    guide: str = ""
    """The built-in method whose clusters are the guide. Without one, the true classes are."""

    @property
    def uses_labels(self) -> bool:
        return not self.guide


def _agreement(metric: str) -> Callable[[Array, Array], float]:
    return lambda guide, clusters: score(guide[guide >= 0], clusters[guide >= 0])[metric]


RULES = {
    "oracle": Rule(how="the best ACC, which uses the labels", merit=_agreement("acc")),
    "label-free": Rule(how="without the labels", merit=_agreement("nmi"), guide="auto"),
}
