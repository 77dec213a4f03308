"""What all the graph, spectral and kernel methods share."""

from dataclasses import dataclass

from mvbench.methods.base import Clusterer
from mvbench.numerics.views import Views


@dataclass(repr=False, eq=False, kw_only=True)
class GraphClusterer(Clusterer):
    """Base of the methods that take their widths and weights from the data, so that any unit serves."""

    def _unscaled(self, views: Views) -> Views:
        return views.in_ordinary_units(together=self._joins_views())

    def _values_per_sample(self, n_views: int, n_features: int) -> float:
        """A neighbour graph for each view, and the copies that the search makes of one."""
        return 3.5 * n_features if self._joins_views() else 300 * n_views + n_features / n_views
