"""What captions say about the three papers. Only the bundled experiments' tables carry it."""

from collections.abc import Collection

from mvbench.experiment.config.load import bundled_configs
from mvbench.experiment.results.outline import Outline

_METHODS = {
    "armsc": "ARMSC is rebuilt from MR-AWMSC's model and searched on its grid, so it cannot test that paper's claims.",
    "cgd": 'That the MVCTM patent\'s "GDC" means CGD is unconfirmed.',
}
_DATASETS = dict.fromkeys(
    ("square", "gauss-2", "gauss-3"), "a stand-in built from the paper's description, drawn anew for each run"
)


def add(outline: Outline, work: Collection[str]) -> None:
    """Put these notes in place of the general ones, if the work is a bundled config with its own rows and data."""
    if bundled_configs().keys() & set(work):
        for row in outline.rows:
            row.note = _METHODS.get(row.method, row.note)
        for dataset in outline.datasets:
            dataset.variant = _DATASETS.get(dataset.name, dataset.variant)
