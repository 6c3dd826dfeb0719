from fractions import Fraction
from itertools import permutations
from random import Random

import pytest

import plident
from plident import Mixture
from plident.methods.ladder import decide
from tests.mixtures import TRAPS, line_mixture, random_mixture, tied_mixture
from tests.oracle import assert_is_rival, distribution, gap


def assert_continuum(result, visible=0.01):
    assert (result.verdict, result.local) == ("not_identifiable", False)
    assert result.evidence.rival.extent == "continuum"
    assert gap(result) > visible
    if len(result.mixture.alternatives) <= 7:
        assert_is_rival(result)


@pytest.mark.parametrize("name", TRAPS)
def test_traps_get_their_true_verdict_in_every_order(name):
    weights, components, top, truth = TRAPS[name]
    for columns in set(permutations(zip(*components, strict=True))):
        result = plident.verify(weights, list(zip(*columns, strict=True)), top=top)
        assert result.verdict == truth
        if result.rival:
            assert_is_rival(result)


def test_a_rational_rival_is_exact():
    weights, components, _, _ = TRAPS["isolated rival"]
    result = plident.verify(weights, components)
    rival, known = result.rival, Mixture((8, 1, 2), [(1, 1, 2, 4), (2, 2, 1, 4), (2, 2, 2, 3)])
    assert sorted(map(Fraction, rival.weights)) == sorted(known.weights)
    assert distribution(rival.weights, rival.components) == distribution(weights, components)
    assert result.evidence.rival.extent == "isolated"


def test_a_rival_with_fewer_components(cli):
    table = "weight,A,B,C,D\n1,2,1,1,1\n1,1,2,1,1\n1,1,1,2,1\n1,1,1,1,2"
    result = plident.verify([1] * 4, [(2, 1, 1, 1), (1, 2, 1, 1), (1, 1, 2, 1), (1, 1, 1, 2)])
    assert result.rival.components == (("1/4",) * 4,)
    assert_is_rival(result)
    assert "has no counterpart" in cli("verify", "-", "--details", stdin=table).stdout


def test_a_known_irrational_rival():
    rival = plident.verify((34, 43), [(49, 17, 25), (91, 6, 11)]).rival
    rows = sorted(
        [float(w), *map(float, row)] for w, row in zip(rival.weights, rival.components, strict=True)
    )
    assert rows[0] == pytest.approx([0.3557, 0.9210, 0.0271, 0.0520], abs=1e-4)
    assert rows[1] == pytest.approx([0.6443, 0.5909, 0.1612, 0.2479], abs=1e-4)


@pytest.mark.parametrize("m", range(2, 20))
def test_theorem_1_lines_have_rivals(m):
    random = Random(m)
    assert_continuum(plident.verify(line_mixture(m, m // 2 + 1, random, others=m % 3)))


@pytest.mark.parametrize("m", [2, 3, 6, 11])
def test_ten_components_on_a_shorter_line_have_rivals(m):
    assert_continuum(plident.verify(line_mixture(m, 10, Random(m))))


@pytest.mark.parametrize(("sizes", "k"), [((2, 2), 3), ((2, 3), 5), ((1, 1, 2), 5), ((3, 3), 6)])
def test_other_tie_patterns_have_rivals(sizes, k):
    assert_continuum(plident.verify(tied_mixture(sizes, k, Random(k), others=1)))


@pytest.mark.parametrize(
    ("m", "k", "top"),
    [(2, 2, None), (3, 3, None), (4, 7, None), (5, 25, None), (6, 2, 1), (4, 4, 2)],
)
def test_too_many_components_have_rivals(m, k, top):
    result = plident.verify(random_mixture(m, k, Random(k)), top=top, time_limit=600)
    assert_continuum(result)
    assert result.generic is False


def test_first_places_alone_have_an_exact_rival_at_any_size():
    result = plident.verify(random_mixture(300, 2, Random(0)), top=1)
    assert result.evidence.rival.enclosure is None
    assert_is_rival(result)


def test_the_search_encloses_a_rival_of_a_square_system():
    result = plident.verify(random_mixture(4, 6, Random(0)))
    assert (result.evidence.method, result.local, result.generic) == ("search", True, False)
    assert_is_rival(result)


def test_a_rival_that_cannot_be_proved_is_only_evidence():
    # With one tie, four components fill their 12 dimensions: rivals are isolated and irrational.
    result = plident.verify(tied_mixture((1, 1, 2), 4, Random(0)))
    assert (result.verdict, result.rival) == ("undecided", None)
    assert Fraction(result.evidence.residual) < Fraction(1, 10**30)
    found, given = result.evidence.numerical_rival, result.mixture
    ours, theirs = (distribution(side.weights, side.components) for side in (given, found))
    assert all(abs(theirs[ranking] / p - 1) < 1e-15 for ranking, p in ours.items())


def test_a_hint_that_is_no_rival_changes_nothing():
    mixture = random_mixture(4, 5, Random(0))
    result = decide(mixture, hints=[mixture, random_mixture(4, 5, Random(1))])
    assert (result.verdict, result.evidence.numerical_rival) == ("undecided", None)


def test_a_seed_fixes_the_certificate():
    mixture = random_mixture(3, 3, Random(0))
    assert plident.verify(mixture, seed=4) == plident.verify(mixture, seed=4)
