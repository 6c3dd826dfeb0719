"""Ties the numbers that Coq proves to plident's. `make proofs` checks the proof itself."""

import ast
import re
from fractions import Fraction

import pytest

from plident.model.events import event_of
from plident.model.mixture import Mixture
from plident.model.probability import mixture_probability, outcomes
from tests.conftest import ROOT

COQ = ROOT / "proofs" / "coq"
STATEMENT = (COQ / "Statement.v").read_text("utf-8")


def as_list(text):
    return ast.literal_eval(text.replace("[::", "[").replace(";", ","))


def mixtures(source):
    found = re.findall(r"mixture (\[::[\d; ]+\])(?:%N)? (\[:: \[.*?\]\])", source)
    return [Mixture(as_list(weights), as_list(components)) for weights, components in found]


def test_the_probability_that_coq_computes_is_plidents():
    (example,) = mixtures(STATEMENT)
    claim = re.search(r"mixture_probability example (\[.*\])%N = (\d+)%:R / (\d+)%:R", STATEMENT)
    assert (example.m, example.k) == (6, 3)
    assert mixture_probability(example, event_of(as_list(claim[1]))) == Fraction(
        int(claim[2]), int(claim[3])
    )


@pytest.mark.parametrize(("theorem", "m"), [("sharpness", 3), ("top_sharpness", 4)])
def test_the_rivals_in_coq_are_rivals_for_plident(theorem, m):
    proof = re.search(
        rf"Theorem {theorem} .*?Qed", (COQ / "Examples.v").read_text("utf-8"), re.DOTALL
    )
    first, second = mixtures(proof[0])
    assert not set(first.worths) & set(second.worths)
    for outcome in outcomes(m, 2):
        assert mixture_probability(first, event_of(outcome)) == mixture_probability(
            second, event_of(outcome)
        )


def test_the_assumptions_of_every_claim_are_printed():
    audit = (COQ / "Audit.v").read_text("utf-8")
    names = re.findall(r"^Definition (\w+)_claim", STATEMENT, re.MULTILINE)
    assert {"conjecture", "top_conjecture"} <= set(names)
    for name in names:
        assert f"Definition {name} : Statement.{name}_claim :=" in audit
        assert f"Print Assumptions {name}." in audit
