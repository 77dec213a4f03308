"""The matrix factorisation baseline, DAIMC."""

from collections.abc import Iterator

from benchmarks.harness import Figure, fit_in_units


def bench_daimc() -> Iterator[Figure]:
    yield fit_in_units("daimc", "hdigit", at_most=8)
