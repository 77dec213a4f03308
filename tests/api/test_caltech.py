"""The Caltech101 files cannot be shipped, so their configs run on generated files of the same layout and shape."""

import numpy as np
import pytest
from scipy.io import savemat

from mvbench.data import catalog
from tests.support import planted


@pytest.mark.slow
@pytest.mark.parametrize(
    ("config", "dataset"),
    [("table8", "caltech101-20"), ("mvctm-caltech7", "caltech101-7"), ("mvctm-caltech20", "caltech101-20")],
)
def test_a_caltech_config(project, config, dataset):
    entry = catalog()[dataset]
    views, labels = planted(entry.samples, entry.dims, entry.classes)
    cell = np.empty((1, len(views)), dtype=object)
    for index, X in enumerate(views):
        cell[0, index] = X.astype(np.float32)
    savemat(project.folder / entry.file, {"X": cell, "Y": labels[:, None] + 1})

    planned = project.run(config, "--data-dir", ".", "--dry-run").out
    assert "LMSC on Caltech101" in planned
    assert "then the winner's 10 runs" in planned
    if config == "mvctm-caltech7":
        assert "local copy" in " ".join(
            project.run_here(config, "--data-dir", ".", "--set", "rows=GMC,WMSC").out.split()
        )
        assert project.frame(name=f"{config}-2")["mean"].min() > 0.99
