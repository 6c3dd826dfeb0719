from collections import Counter
from itertools import permutations

from hypothesis import assume, given
from hypothesis import strategies as st

from plident import Mixture
from plident.methods.independence import separating_function
from plident.theorems.conjecture import mean, mean_over_ballots
from plident.theorems.symbolic import as_fraction
from tests.theorems.helpers import chance, proof_of


@given(st.lists(st.tuples(*[st.integers(1, 3)] * 4), min_size=2, max_size=4))
def test_a_function_of_the_top_places_has_the_product_as_its_mean(points):
    assume(Mixture([1] * len(points), points).k == len(points))
    function = separating_function(points[0], points[1:])
    means = [mean_over_ballots(function, point, len(points) - 1) for point in points]
    assert means == [mean(function, point) for point in points]
    assert means[0] != 0 and not any(means[1:])


def test_the_replay_holds_with_and_without_brute_force():
    small, large = proof_of("conjecture"), proof_of("conjecture", k=6, m=13)
    assert small.holds and "all ballots" in small["construction"].statement
    assert large.holds and "product formula" in large["construction"].statement


def test_shorter_ballots_really_hide_a_rival():
    vector = proof_of("conjecture", k=2)["shorter"].facts[0].value
    seen = {2: Counter(), 3: Counter()}
    for r, entry in enumerate(vector, 1):
        for ranking in permutations(range(4)):
            for top, totals in seen.items():
                totals[ranking[:top]] += as_fraction(entry) * chance([3 * r, *[5 - r] * 3], ranking)
    assert not any(seen[2].values()) and any(seen[3].values())
