"""Print every target with its figure: ``python -m benchmarks [WORD...]`` runs those whose name has a word."""

import importlib
import inspect
import operator
import pkgutil
import sys

import sklearn.cluster  # noqa: F401  (loads the thread pools that are to be limited)
from threadpoolctl import threadpool_limits

import benchmarks
from benchmarks.harness import Figure, unit
from mvbench.errors import DatasetUnavailable


def line(figure: Figure) -> str:
    bounds = [(">=", operator.ge, figure.at_least), ("<=", operator.le, figure.at_most)]
    stated = {
        f"{sign} {bound:g}": holds(figure.value, bound) for sign, holds, bound in bounds if bound is not None
    }
    target = f"{', '.join(stated)} {'met' if all(stated.values()) else 'MISSED'}" if stated else ""
    return f"{figure.name:<64} {figure.value:>9.4g} {figure.unit:<4} {target:<16} {figure.note}".rstrip()


def main(words: list[str]) -> None:
    print(f"U = {unit():.3f} s of CPU time, on one thread")
    for found in pkgutil.iter_modules(benchmarks.__path__):
        if not found.name.startswith("bench_"):
            continue
        for name, bench in inspect.getmembers(importlib.import_module(f"benchmarks.{found.name}")):
            if name.startswith("bench_") and (not words or any(w in f"{found.name}.{name}" for w in words)):
                try:
                    for figure in bench():
                        print(line(figure), flush=True)
                except DatasetUnavailable as error:
                    print(f"{name}: not run: {error}")


if __name__ == "__main__":
    with threadpool_limits(1):
        main(sys.argv[1:])
