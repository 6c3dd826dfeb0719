"""Whatever the input, no two proofs may contradict each other."""

from hypothesis import given, settings
from hypothesis import strategies as st

import plident
from plident import Mixture
from plident.methods.case import Case
from plident.methods.continuum import continua
from plident.methods.jacobian import full_rank
from plident.methods.ladder import accepted
from plident.methods.table import METHODS
from tests.methods import rows_for
from tests.mixtures import line_mixture, tied_mixture
from tests.oracle import assert_is_rival, distribution

NAMES = {method.name for method in METHODS if not method.is_slow} - {"generic identifiability"}
randoms = st.randoms(use_true_random=True)
# Group sizes, and the fewest components that have more parameters than dimensions.
FAMILIES = [((1, 1), 2), ((1, 1, 1), 3), ((2, 2), 3), ((1, 1, 2), 5), ((2, 3), 5)]


@st.composite
def round_mixtures(draw):
    """Small whole numbers, where ties and other coincidences are common."""
    m, k = draw(st.sampled_from([(3, 2), (3, 3), (4, 2), (4, 3), (5, 2), (5, 3), (5, 4)]))
    rows = st.lists(st.integers(1, 4), min_size=m, max_size=m)
    weights = draw(st.lists(st.integers(1, 5), min_size=k, max_size=k))
    return Mixture(weights, draw(st.lists(rows, min_size=k, max_size=k, unique_by=tuple)))


def verdicts_of_every_method(mixture, top=None):
    case = Case.of_ballots(mixture, top)
    case.local = full_rank(case) or next(continua(case), None)
    found = [
        next(accepted(case, method), None)
        for method in rows_for(case, *NAMES)
        if not method.is_slow
    ]
    for certificate in found:
        if certificate and certificate.rival:
            assert_is_rival(certificate)
    return {certificate.verdict for certificate in found if certificate}


@given(round_mixtures(), st.sampled_from([None, None, 1, 2]))
def test_no_mixture_gets_both_verdicts(mixture, top):
    assert len(verdicts_of_every_method(mixture, top)) <= 1


@settings(max_examples=12)
@given(st.integers(2, 6), st.integers(0, 1), st.integers(0, 2), randoms)
def test_no_method_calls_a_theorem_1_line_identifiable(m, spare, others, random):
    mixture = line_mixture(m, m // 2 + 1 + spare, random, others)
    assert verdicts_of_every_method(mixture) == {"not_identifiable"}


@settings(max_examples=10)
@given(st.sampled_from(FAMILIES), st.integers(0, 1), randoms)
def test_no_method_calls_a_tied_family_identifiable(family, others, random):
    mixture = tied_mixture(*family, random, others)
    assert verdicts_of_every_method(mixture) == {"not_identifiable"}


@settings(max_examples=8)
@given(st.lists(st.integers(1, 9), min_size=3, max_size=6), st.integers(1, 9))
def test_a_mixture_that_equals_one_component_is_never_identifiable(centre, shift):
    shifted = [[w + shift * (i == j) for j, w in enumerate(centre)] for i in range(len(centre))]
    assert distribution(centre, shifted) == distribution([1], [centre])
    assert plident.verify(centre, shifted).verdict == "not_identifiable"


@given(round_mixtures(), randoms)
def test_reordering_and_rescaling_never_reverse_a_verdict(mixture, random):
    rows = random.sample(range(mixture.k), mixture.k)
    columns = random.sample(range(mixture.m), mixture.m)
    components = [[(r + 2) * mixture.worths[r][i] for i in columns] for r in rows]
    moved = plident.verify([7 * mixture.weights[r] for r in rows], components)
    assert len({moved.verdict, plident.verify(mixture).verdict} - {"undecided"}) <= 1
