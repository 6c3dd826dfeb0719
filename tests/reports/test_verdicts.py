import re
from fractions import Fraction
from functools import cache
from random import Random
from typing import get_args

import pytest
import sympy
from msgspec.structs import replace

from plident import Certificate, Mixture, read_ballots, verify
from plident.certificate.evidence import Evidence, Unproved
from plident.certificate.parsing import convert, parse_document
from plident.certificate.proofs import Parameters
from plident.reporting.latex import exhibits, formats, verdict_report
from plident.reporting.latex.proof import proof_report
from tests.conftest import ROOT
from tests.terms import C, judged
from tests.theorems.helpers import chance, proof_of


def random_mixture(m, k, digits=2):
    random = Random(1)
    rows = [[random.randrange(1, 10**digits) for _ in range(m + 1)] for _ in range(k)]
    return Mixture([row[0] for row in rows], [row[1:] for row in rows])


APART = read_ballots([["a1", "a2"], ["a4", "a3"]], partial="subset")
QUESTIONS = {
    "single": (random_mixture(3, 1), {}),
    "kruskal": (random_mixture(7, 8), {}),
    "independence": (random_mixture(100, 26, digits=17), {"top": 51}),
    "flattening": (random_mixture(5, 4, digits=60), {}),
    "pencil": (random_mixture(4, 3), {}),
    "cubic": (Mixture([1, 1], [(1, 2, 3), (2, 1, 3)]), {}),
    "prefixes": (random_mixture(7, 5), {"top": 3}),
    "prefixes, by a chain": (random_mixture(100, 4), {"top": 2}),
    "quadrics": (random_mixture(7, 9), {}),
    "peeling": (random_mixture(5, 4), {"top": 3}),
    "unseen": (random_mixture(6, 8), {}),
    "collinear": (Mixture([1, 2, 3], [(5, 3, 8, 9), (3, 3, 5, 7), (11, 3, 17, 15)]), {}),
    "dimension": (Mixture([15, 140, 42], [(1, 1, 1, 1, e) for e in (2, 4, 6)]), {}),
    "search": (Mixture([5, 4, 2], [(1, 1, 1, 2), (1, 1, 2, 5), (1, 1, 3, 4)]), {}),
    "none": (random_mixture(5, 10), {"time_limit": 0}),
    "pieces": (random_mixture(7, 3), {"offer": 4}),
    "pieces, of flattening": (random_mixture(6, 4), {"offer": 5}),
    "pieces, across tasks": (random_mixture(7, 3), {"offer": 2, "repeats": 3}),
    "guarantee": (Mixture([1, 1], [[1] * 400, [2] + [1] * 399]), {"offer": 2, "repeats": 3}),
    "dimension, on pairs": (random_mixture(4, 2), {"offer": 2}),
    "dimension, not linked": (random_mixture(4, 1), {"design": APART}),
    "none, on triples": (random_mixture(6, 4), {"offer": 3}),
    "kruskal, nested": (Mixture([1, 1], [(1, 1, 1, 1), (2, 1, 1, 1)]), {}),
    "kruskal, m = 100": (random_mixture(100, 20, digits=17), {}),
    "dimension, top 1": (random_mixture(30, 2), {"top": 1}),
}
NOISY = [(1, 1, 1, 1, 1), (9, 1, 4, 2, 7), (1, 8, 3, 9, 2)]
QUESTIONS |= {
    "prefixes, with noise": (Mixture([1, 2, 3], NOISY, noise=0), {}),
    "search, with noise": (Mixture([1, 2, 3], NOISY, noise=0), {"top": 1}),
    "pieces, with covariates": (Mixture([1, 2, 3], NOISY, covariates=["a_&"]), {"offer": 4}),
    "none, with covariates": (Mixture([1, 2, 3], NOISY, covariates=["age"]), {"top": 1}),
    "kernel": (C, None),
    "kruskal, with lengths": ([(1,) * 6, *C[:2]], None),
}
SLOW = ("projectors", "subdivision")  # whose certificates are read from their samples


@cache
def certificate_of(name):
    if name in SLOW:
        sample = ROOT / f"tests/samples/slow/certificate-2-{name}.json"
        return convert(parse_document(sample.read_text(encoding="utf-8")), Certificate)
    mixture, options = QUESTIONS[name]
    return judged(mixture) if options is None else verify(mixture, **options)


def test_the_questions_cover_every_method():
    assert {method.__struct_config__.tag for method in get_args(Evidence)} <= {*QUESTIONS, *SLOW}


@pytest.mark.parametrize("name", [*QUESTIONS, *SLOW])
def test_each_method_has_a_report_that_opens_with_its_verdict(name):
    certificate = certificate_of(name)
    assert certificate.evidence.method == name.split(",")[0]
    source = verdict_report(certificate)
    abstract = " ".join(source.split(r"\end{abstract}")[0].split())
    openings = {
        "identifiable": "The mixture is identifiable: no other",
        "not_identifiable": "The mixture is not identifiable: another",
        "undecided": "is undecided.",
    }
    assert [key for key, words in openings.items() if words in abstract] == [certificate.verdict]
    assert (r"\section{The rival}" in source) == (certificate.rival is not None)
    assert source.index("plident check") < source.index(r"\bibitem")


@pytest.mark.parametrize("name", [*QUESTIONS, *SLOW])
def test_each_report_compiles_within_its_margins(tex, name):
    assert tex(verdict_report(certificate_of(name)))[1] == []


def test_a_numerical_rival_is_shown_as_evidence_only():
    certificate = certificate_of("none")
    near = Parameters(("1",), (("0.1", "0.2", "0.3", "0.15", "0.25"),))
    evidence = Unproved(starts=3, numerical_rival=near, residual="2e-31")
    source = verdict_report(replace(certificate, evidence=evidence))
    assert "not a proof" in source and "0.15" in source and r"\begin{claim}" not in source


@pytest.mark.parametrize(
    ("theorem", "parameters"),
    [
        ("theorem-1", {"k": 50, "m": 60}),
        ("theorem-3", {"m": 100}),
        ("conjecture", {"k": 6, "m": 13}),
    ],
)
def test_large_proofs_stay_on_the_page(tex, theorem, parameters):
    assert tex(proof_report(proof_of(theorem, **parameters)))[1] == []


def test_the_printed_kruskal_minor_is_the_true_one():
    mixture, evidence = QUESTIONS["kruskal"][0], certificate_of("kruskal").evidence
    factor = exhibits.kruskal_factors(evidence, mixture)[0]
    block, minor = evidence.blocks[0], factor["minor"]
    rankings = [[block[i] for i in factor["rankings"][row]] for row in minor.rows]
    rows = [[chance(mixture.worths[r], ranking) for r in minor.columns] for ranking in rankings]
    assert minor.value == sympy.Matrix(rows).det() != 0
    scale = sympy.prod(mixture.worths[r][i] for r in minor.columns for i in block)
    scaled = minor.value / int(scale)
    assert (scaled.numerator - minor.residue * scaled.denominator) % evidence.prime == 0
    assert formats.number(minor.value) in verdict_report(certificate_of("kruskal"))


def test_the_printed_jacobian_is_the_derivative():
    mixture, proof = QUESTIONS["search"][0], certificate_of("search").evidence.local
    x = sympy.symbols("x0:4")
    a, b, c = proof.events[0][0].order
    share = x[a] * x[b] / (sum(x) - x[a]) * x[c] / (sum(x) - x[a] - x[b])
    point = {x[i]: mixture.weights[0] * mixture.components[0][i] for i in range(4)}
    printed = re.split(r"\n| & ", exhibits.jacobian(proof, mixture).matrix)[1:5]
    assert list(map(Fraction, printed)) == [share.diff(entry).subs(point) for entry in x]


def test_a_rounded_table_is_followed_by_the_exact_parameter():
    mixture = QUESTIONS["flattening"][0]
    source = verdict_report(certificate_of("flattening")).replace(r"\allowbreak{}", "")
    assert all(str(worth) in source for row in mixture.worths for worth in row)
