"""Probabilities of words: the outcomes of components that share groups of tied alternatives.

A component is x = weight × worths, with one entry for each group. Its share of an outcome is
ψ(x) = x[first] · ∏ x[next] / (the sum of what is left). With no ties, a word is an outcome.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice
from math import comb, prod
from typing import Any

from flint import fmpz_mat, fmpz_mpoly_ctx

from plident.certificate import limits
from plident.certificate.parsing import require, within_limit
from plident.certificate.proofs import Ties
from plident.checker.bounds import dimension_bound
from plident.checker.claim import Claim, require_distinct
from plident.checker.events import event_share, require_shown

Word = tuple[int, ...]
Share = Callable[[Sequence[Any]], tuple[Any, list[Any]]]  # ψ and its gradient, at a component


def all_words(sizes: Sequence[int], places: int) -> Iterator[Word]:
    """Every word, in lexicographic order."""
    word: list[int] = []
    left, group = list(sizes), 0
    while True:
        while group < len(left) and left[group] == 0:
            group += 1
        if group < len(left) and len(word) < places:
            word.append(group)
            left[group] -= 1
            group = 0
            continue
        if len(word) == places:
            yield tuple(word)
        if not word:
            return
        group = word.pop()
        left[group] += 1
        group += 1


def share(word: Word, sizes: Sequence[int], x: Sequence[Any]) -> tuple[Any, list[Any]]:
    """ψ(x) and its gradient, in any field: modulo a prime, or in balls."""
    left = list(sizes)
    for group in word:
        left[group] -= 1
    # Sums grow from the last place up, since a subtraction would widen a ball.
    total = sum(count * entry for count, entry in zip(left, x, strict=True))
    inverses = []
    for group in word[:0:-1]:
        total += x[group]
        inverses.append(1 / total)
    exposure = sum(inverses)
    slopes = [-count * exposure for count in left]
    value, exposure = 1, 0
    for group, inverse in zip(word, [None, *reversed(inverses)], strict=True):
        value *= x[group]
        if inverse is not None:
            value, exposure = value * inverse, exposure + inverse
        slopes[group] += 1 / x[group] - exposure
    return value, [value * slope for slope in slopes]


def shares_of(ties: Ties) -> list[Share]:
    """The function ψ of each event."""
    if not ties.is_one_ballot:
        return [partial(event_share, event) for event in ties.events]
    sizes = [len(group) for group in ties.groups]
    return [partial(share, answer.order, sizes) for (answer,) in ties.events]


def check_ties(ties: Ties, claim: Claim) -> list[Share]:
    """Require that the ties hold, and return outcomes that determine all those of the design.

    The caller must show that they are independent.
    """
    require_distinct(ties.components, claim.k, "A tied component")
    members = sorted(i for group in ties.groups for i in group)
    require(members == list(range(claim.m)) and all(ties.groups), "The groups are no partition")
    for r in ties.components:
        tied = all(claim.worths[r][i] == claim.worths[r][g[0]] for g in ties.groups for i in g)
        require(tied, f"Component {r} does not have the stated ties")
    if ties.is_one_ballot:
        _require_basis_of_words(ties, claim)
    else:
        _require_basis_of_events(ties, claim)
    return shares_of(ties)


def _require_basis_of_events(ties: Ties, claim: Claim) -> None:
    """Independent outcomes span all others if they are as many as a bound on the dimension."""
    is_untied = ties.groups == tuple((i,) for i in range(claim.m))
    require(is_untied, "Events of the design go with no ties")
    within_limit(len(ties.events), limits.MAX_WORDS, "The number of events")
    require_shown(ties.events, claim.design.widened, len(ties.components))
    is_basis = len(ties.events) == dimension_bound(claim.design)
    require(is_basis, "The events do not determine all others")


def _require_basis_of_words(ties: Ties, claim: Claim) -> None:
    sizes, places = [len(group) for group in ties.groups], claim.design.cover or 0
    require(places, "One ballot does not show the whole design")
    limit = claim.m if places == 1 else limits.MAX_WORDS
    words = list(islice(all_words(sizes, places), limit + 1))
    within_limit(len(words), limit, "The number of words")
    basis = {answer.order for (answer,) in ties.events}
    require(len(basis) == len(ties.events) and basis <= set(words), "A word repeats or is invalid")
    if len(basis) < len(words):
        require(_dimension(words, sizes) == len(basis), "The words do not determine all others")


def _dimension(words: list[Word], sizes: Sequence[int]) -> int:
    """The dimension of the span of ψ: the rank of its numerators over a common denominator."""
    chains = [list(_what_is_left(word, sizes)) for word in words]
    counts = {left for chain in chains for left in chain}
    within_limit(len(counts), limits.MAX_NUMERATOR_DEGREE, "The numerators' degree")
    monomials = comb(len(counts) + len(sizes), len(sizes) - 1)
    within_limit(len(words) * monomials, limits.MAX_NUMERATOR_TERMS, "The numerators' size")
    ring = fmpz_mpoly_ctx.get(("x", len(sizes)))
    x = ring.gens()
    sums = {left: sum(n * entry for n, entry in zip(left, x, strict=True)) for left in counts}
    common: Any = prod(sums.values(), start=ring.constant(1))
    numerators = []
    for word, chain in zip(words, chains, strict=True):
        cofactor = common / prod(sums[left] for left in chain)
        numerators.append((cofactor * prod(x[group] for group in word)).to_dict())
    support = {powers for numerator in numerators for powers in numerator}
    return int(fmpz_mat([[row.get(powers, 0) for powers in support] for row in numerators]).rank())


def _what_is_left(word: Word, sizes: Sequence[int]) -> Iterator[tuple[int, ...]]:
    """How many of each group are unranked before the second place, the third, and so on."""
    left = list(sizes)
    for group in word[:-1]:
        left[group] -= 1
        yield tuple(left)
