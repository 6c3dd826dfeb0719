"""Uniqueness from pieces, each of which fixes the weights and some ratios of any rival.

A piece proves that a rival has k components, matched one to one with the given ones so that the
weights agree, and so do the ratios of worths inside some sets. Pieces that are proved to use one
matching, and whose sets link all the alternatives, leave no rival.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import chain, combinations
from math import comb

from flint import nmod, nmod_mat

from plident.certificate import limits
from plident.certificate.base import BaseEvidence
from plident.certificate.design import Answer, Event
from plident.certificate.evidence import Independence, Kruskal, Piece, Pieces, Subset
from plident.certificate.parsing import require, within_limit
from plident.certificate.pieces import AcrossTasks, Extension, Stack
from plident.certificate.records import Indices
from plident.checker.claim import Claim, OnWork, ratios, require_prime
from plident.checker.design import one_ballot, require_set
from plident.checker.events import on_offer, questions_of, require_affordable
from plident.checker.links import Links

_ENTRY_WORK = 100  # to handle one small number in Python

CheckMethod = Callable[[BaseEvidence, Claim], None]


class Matching:
    """What the pieces so far fix, under one matching of a rival's components to the given."""

    def __init__(self, claim: Claim) -> None:
        self.claim, self.links, self.is_empty = claim, Links(claim.m), True

    def can_glue(self, sets: Sequence[Indices]) -> bool:
        """Whether a piece that fixes the ratios inside these sets must use the same matching.

        It must if no two components agree in their weight and in the ratios that both fix.
        """
        claim = self.claim
        if self.is_empty or len(set(claim.weights)) == claim.k:
            return True
        own = Links(claim.m)
        for members in sets:
            own.join(members)
        shared = [
            part for group in own.split(set(chain(*sets))) for part in self.links.split(group)
        ]
        marks = zip(claim.weights, (ratios(row, shared) for row in claim.worths), strict=True)
        return len(set(marks)) == claim.k

    def glue(self, sets: Sequence[Indices]) -> None:
        self.is_empty = False
        for members in sets:
            self.links.join(members)


def check_pieces(evidence: Pieces, claim: Claim, check_method: CheckMethod) -> None:
    """`check_method` checks a proof of uniqueness for one ballot."""
    claim = replace(claim, on_work=_totalled(claim.on_work))
    bits = max(max(row) for row in claim.worths).bit_length()
    claim.on_work(sum(_known_work(piece, claim, bits) for piece in evidence.pieces))
    matching = Matching(claim)
    for piece in evidence.pieces:
        if isinstance(piece, Extension):
            _check_extension(piece, claim, matching.links)
            matching.links.join([*piece.base, piece.alternative])
            continue
        sets = [piece.alternatives] if isinstance(piece, Subset) else offers(piece, claim.m)
        for members in sets:
            require_set(members, claim.m, "A piece's set")
        # So there are fewer than m pieces, which bounds the work.
        is_new = any(len(matching.links.split(members)) > 1 for members in sets)
        require(is_new, "A piece fixes no new ratio")
        if isinstance(piece, Subset):
            check_method(piece.evidence, _restricted(piece, claim))
        else:
            _check_across_tasks(piece, claim)
        require(matching.can_glue(sets), "Two pieces may match the components differently")
        matching.glue(sets)
    require(matching.links.is_whole, "The pieces do not link all the alternatives")


def _totalled(on_work: OnWork) -> OnWork:
    """Each piece is within its own limit, but a few lines can ask for many slow ones."""
    total = 0

    def spend(work: int) -> None:
        nonlocal total
        total += work
        within_limit(total, limits.MAX_PIECES_WORK, "The work of all the pieces")
        on_work(work)

    return spend


def _known_work(piece: Piece, claim: Claim, bits: int) -> int:
    """The work that a piece's sizes foretell. A method reports the rest as it goes.

    `bits` is the length of the largest worth.
    """
    k, shapes = claim.k, []  # each Kruskal rank, with its number of rows
    if isinstance(piece, Extension):
        worths_read = len(piece.orders) * len(piece.base)
    elif isinstance(piece, AcrossTasks):
        answers = [answer for stack in piece.stacks for event in stack.events for answer in event]
        worths_read = sum(len(answer.offered or range(claim.m)) for answer in answers)
        shapes = [(stack.rank, len(stack.events)) for stack in piece.stacks]
    else:
        worths_read = len(piece.alternatives)
        if isinstance(piece.evidence, Independence):
            worths_read += sum(map(len, piece.evidence.functions))
        if isinstance(piece.evidence, Kruskal):
            shapes = [(factor.rank, len(factor.rankings)) for factor in piece.evidence.factors]
            worths_read += sum(map(len, chain(*(f.rankings for f in piece.evidence.factors))))
    # Rank 2 needs no matrix.
    entries = sum(comb(k, rank) * rank * rows for rank, rows in shapes if rank > 2)
    return _ENTRY_WORK * entries + (_ENTRY_WORK + bits) * k * worths_read


def offers(piece: AcrossTasks, m: int) -> list[Indices]:
    """The sets inside which the piece fixes all ratios: first places give them."""
    answers = (answer for stack in piece.stacks for event in stack.events for answer in event)
    return [on_offer(answer, m) for answer in dict.fromkeys(Answer((), a.offered) for a in answers)]


def _require_places(alternatives: Iterable[int], places: int, task: Indices, claim: Claim) -> None:
    """Require that the task shows so many places of these alternatives, though others may lead."""
    require_set(task, claim.m, "A piece's task")
    members = set(alternatives)
    require(members <= set(task), "A piece's alternatives are not in its task")
    needed = places + len(task) - len(members)
    require(claim.design.shows([(task, needed)]), "A piece needs more than the design shows")


def _restricted(piece: Subset, claim: Claim) -> Claim:
    """The mixture on the subset, where a rival's restriction would be a rival or the same."""
    members = piece.alternatives
    _require_places(members, piece.top, piece.task, claim)
    worths = tuple(ratios(row, [members])[0] for row in claim.worths)
    require(len(set(worths)) == claim.k, "Two components agree on a subset")
    return Claim(claim.weights, worths, one_ballot(len(members), piece.top), claim.on_work)


def _check_extension(piece: Extension, claim: Claim, links: Links) -> None:
    """Pr(j first, then an order of the base) is linear in each component's Pr(j first)."""
    base, j = piece.base, piece.alternative
    require_set(base, claim.m, "An extension's base")
    require(len(base) > 1 and len(links.split(base)) == 1, "An extension's base is not fixed yet")
    require(len(piece.orders) == claim.k, "An extension does not have k orders")
    _require_places([*base, j], 1 + max(map(len, piece.orders)), piece.task, claim)
    require(len(links.split([base[0], j])) > 1, "An extension fixes no new ratio")
    events = [(Answer(order, base),) for order in piece.orders]
    require_affordable(events, claim.m, claim.k)
    for event in events:
        questions_of(event, claim.m)
    rank = nmod_mat(_columns(events, claim, piece.prime), piece.prime).rank()
    require(rank == claim.k, "The components' orders of the base are not independent")


def _check_across_tasks(piece: AcrossTasks, claim: Claim) -> None:
    """Kruskal's theorem, for three groups of tasks that one voter answers independently."""
    total = sum(stack.rank for stack in piece.stacks)
    require(total >= 2 * claim.k + 2, "The tasks' Kruskal ranks sum to less than 2k + 2")
    lists = []
    for stack in piece.stacks:
        require_affordable(stack.events, claim.m, claim.k)
        lists.append({questions_of(event, claim.m) for event in stack.events})
        _check_stack(stack, claim, piece.prime)
    require(
        claim.design.shows_every(lists, claim.on_work),
        "No one voter answers the three groups of tasks",
    )


def _check_stack(stack: Stack, claim: Claim, prime: int) -> None:
    """The factor holds every outcome of the events' tasks. The events are some of its rows."""
    k, rank = claim.k, stack.rank
    require(rank <= k, "A group's Kruskal rank is more than k")
    if rank == 2:  # distributions are proportional only if equal
        sets = {on_offer(answer, claim.m) for event in stack.events for answer in event}
        marks = {ratios(row, sets) for row in claim.worths}
        require(len(marks) == k, "Two components agree on a group of tasks")
        return
    work = comb(k, rank) * rank * len(stack.events)
    within_limit(work, limits.MAX_STACK_WORK, "The work of a group's Kruskal rank")
    subsets = combinations(_columns(stack.events, claim, prime), rank)
    independent = (nmod_mat(list(subset), prime).rank() == rank for subset in subsets)
    require(all(independent), f"A group's Kruskal rank is not {rank}")


def _columns(events: Sequence[Event], claim: Claim, prime: int) -> list[list[int]]:
    """For each component, the events' probabilities modulo the prime."""
    require_prime(prime)

    def residue(row: Sequence[int], event: Event) -> int:
        value = nmod(1, prime)
        for answer in event:
            remaining = sum(row[i] for i in on_offer(answer, claim.m))
            for i in answer.order:
                require(remaining % prime, "A piece's denominator vanishes modulo the prime")
                value, remaining = value * row[i] / remaining, remaining - row[i]
        return int(value)

    return [[residue(row, event) for event in events] for row in claim.worths]
