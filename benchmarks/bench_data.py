"""Loading: a large CSV beside `pandas.read_csv` alone, and the embedded digits."""

import functools
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.harness import Figure, cpu_seconds
from mvbench.data import load_dataset

ROWS = 100_000


def bench_csv() -> Iterator[Figure]:
    rng = np.random.default_rng(0)
    numbers = pd.DataFrame(rng.normal(size=(ROWS, 20)).round(6)).add_prefix("x")
    named = numbers.assign(label=rng.choice(["a", "b", "c"], ROWS)).set_axis(
        [f"cell{i}" for i in range(ROWS)]
    )
    coded = numbers.assign(label=rng.integers(0, 3, ROWS)).set_axis(
        pd.Index(rng.permutation(ROWS) + 1000, name="id")
    )
    cases = {
        "20 features": (numbers, False, {}),
        "20 features, IDs and classes": (named, True, {}),
        "20 features, IDs and classes as numbers": (coded, True, {}),
        "20 features, pandas' index, decimal commas": (numbers, True, {"sep": ";", "decimal": ","}),
    }
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "view.csv"
        for name, (frame, index, dialect) in cases.items():
            frame.to_csv(path, index=index, encoding="utf-8", **dialect)
            readers = functools.partial(load_dataset, path), functools.partial(pd.read_csv, path, **dialect)
            ours, theirs = np.min([[cpu_seconds(read) for read in readers] for _ in range(5)], axis=0)
            title = f"load a CSV of {ROWS:,} rows: {name}"
            yield Figure(title, ours / theirs, "x pandas.read_csv", at_most=1.5, note=f"{ours:.2f} s")


def bench_embedded() -> Iterator[Figure]:
    yield Figure("load hw", cpu_seconds(lambda: load_dataset("hw"), repeats=3), "s")
