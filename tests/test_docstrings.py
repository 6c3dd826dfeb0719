"""Each public docstring has an example, which gives what it shows."""

import doctest
import inspect

import pytest

import plident
from plident import exploration, ratings, theorems
from plident.results import Plan

HOMES = plident, theorems, exploration, ratings
PUBLIC = [getattr(home, name) for home in HOMES for name in home.__all__]


@pytest.mark.parametrize("thing", [*PUBLIC, Plan.to_frame], ids=lambda thing: thing.__qualname__)
def test_the_examples(thing, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert ">>>" in thing.__doc__
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS)
    names = {"plident": plident}
    if thing.__name__ in theorems.__all__:
        names |= vars(inspect.getmodule(thing))
    for examples in doctest.DocTestFinder().find(thing):  # a class first, and then its methods
        examples.globs = names
        assert runner.run(examples, clear_globs=False).failed == 0


def test_each_method_of_the_estimator_has_one():
    methods = inspect.getmembers(plident.PlackettLuceMixture, inspect.isroutine)
    assert [name for name, each in methods if name[0] != "_" and ">>>" not in each.__doc__] == []
