"""Every public name is documented in NumPy style."""

import dataclasses
import inspect
import re

import pytest

from mvbench import methods
from mvbench.methods import Clusterer, Info, Solution, Trace, Views
from mvbench.methods.base import as_views
from mvbench.methods.fuzzy._base import CMeans
from mvbench.numerics.views import cached, join
from tests.methods.cases import every_method

FUNCTIONS = [methods.get, methods.names, as_views, join, cached]
FUNCTIONS += [
    getattr(cls, name)
    for cls in (Clusterer, Info, Trace, Views, CMeans)
    for name in vars(cls)
    if not name.startswith("_") and inspect.isroutine(getattr(cls, name))
]


def entries(thing, section):
    """The names that a section of a docstring describes."""
    found = re.search(rf"^{section}\n-+\n(.*?)(\n\n|\Z)", inspect.getdoc(thing), re.M | re.S)
    return re.findall(r"^(\w+) : ", found[1], re.M) if found else []


@every_method
def test_a_method_is_described(name):
    cls = methods.get(name)
    summary = inspect.getdoc(cls).split("\n\n")[0]
    assert summary.endswith(".")
    assert "\n" not in summary
    assert cls.info.label
    assert cls.info.source
    assert "\nReferences\n" in inspect.getdoc(cls)
    assert sorted(entries(cls, "Parameters")) == sorted(cls().get_params())
    assert "labels_" in entries(cls, "Attributes")


@pytest.mark.parametrize("function", FUNCTIONS, ids=lambda function: function.__qualname__)
def test_a_function_describes_its_arguments_and_result(function):
    signature = inspect.signature(function)
    assert entries(function, "Parameters") == [name for name in signature.parameters if name != "self"]
    assert ("\nReturns\n" in inspect.getdoc(function)) == (signature.return_annotation is not None)


@pytest.mark.parametrize("cls", [Info, Solution, Trace])
def test_a_record_describes_its_fields(cls):
    assert entries(cls, "Attributes") == [field.name for field in dataclasses.fields(cls)]
