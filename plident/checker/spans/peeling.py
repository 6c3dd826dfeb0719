"""Top-3 ballots with k = m − 1: a skew matrix P hides all of a rival's components but one.

The unknowns are P and that component θ. docs/theory/peeling.md has the proof.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import combinations
from math import comb

from plident.certificate.parsing import require
from plident.certificate.spans import Peeling
from plident.checker.claim import Claim
from plident.checker.spans.corank import Equation, Monomial, System, require_spanned
from plident.checker.spans.field import Field
from plident.checker.spans.prefixes import Factors, skew_equations


def check_peeling(evidence: Peeling, claim: Claim) -> None:
    m, k = claim.m, claim.k
    require(k == m - 1, "Peeling needs k = m − 1")
    require(4 <= m <= 7, "Peeling needs 4 to 7 alternatives")
    field = Field(evidence.prime, claim.on_work)
    quadrics, linear = plucker_quadrics(m), peeling_equations(field, claim)
    system = System((comb(m, 2), m), {(2, 0): quadrics, (1, 1): linear})
    # Of 7 alternatives, each θ = e_i − e_j gives a kernel vector too. Worths of a rank below k
    # would let every θ give one, so the corank also shows that the known ones are independent.
    known = k + (comb(m, 2) if m == 7 else 0)
    require_spanned(field, system, (2, evidence.degree), known, "peeling equations")


def plucker_quadrics(m: int) -> Iterator[Equation]:
    """These vanish if P is u∧v."""
    variable = {pair: n for n, pair in enumerate(combinations(range(m), 2))}
    for a, b, c, d in combinations(range(m), 4):
        terms = (((a, b), (c, d), 1), ((a, c), (b, d), -1), ((a, d), (b, c), 1))
        yield {(variable[first], variable[second]): sign for first, second, sign in terms}


def peeling_equations(field: Field, claim: Claim) -> Iterator[Equation]:
    """What ψ(P) meets if it sees the one component θ."""
    m = claim.m
    psi = list(skew_equations(Factors(field, claim, 3)))
    first, second, third = psi[: 2 * m : 2], psi[1 : 2 * m : 2], psi[2 * m :]

    def balance(left: Equation, rest: Iterable[int], right: dict[int, Equation]) -> Equation:
        """left·(the worth of the rest) − Σ right_i·θ_i."""
        total: Counter[Monomial] = Counter()
        for i in rest:
            total.update({(*entry, comb(m, 2) + i): c for entry, c in left.items()})
        for i, form in right.items():
            total.subtract({(*entry, comb(m, 2) + i): c for entry, c in form.items()})
        return total

    yield balance({}, (), dict(enumerate(first)))
    for i in range(m):
        yield balance(second[i], set(range(m)) - {i}, {i: first[i]})
    for form, (i, j) in zip(third, combinations(range(m), 2), strict=True):
        yield balance(form, set(range(m)) - {i, j}, {j: second[i], i: second[j]})
