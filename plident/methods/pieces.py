"""Uniqueness by pieces: fix the ratios inside one set after another, and glue them."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import combinations, islice
from math import comb

from plident.algebra import modular
from plident.certificate.design import Drawn, Task
from plident.certificate.evidence import Piece, Pieces, Subset, Uniqueness
from plident.certificate.pieces import Extension
from plident.certificate.records import Indices
from plident.checker.claim import ratios
from plident.checker.core import check_piece
from plident.checker.pieces import Matching, offers
from plident.errors import FalseCertificate, MalformedCertificate
from plident.methods.across_tasks import across_tasks, splits
from plident.methods.case import Case, Finding
from plident.methods.kruskal_ranks import independent_outcomes
from plident.model.design import Design, places_among, task
from plident.model.events import sample_outcomes
from plident.model.mixture import Mixture
from plident.model.probability import probability

_FAILURES = 12  # of one shape of subset, before it is given up
_SPLIT_FAILURES = 300
_DRAWN_TRIES = 20  # tasks that are drawn to add one alternative
_SMALL_SETS = (5, 4)  # for which there are special methods

Propose = Callable[[Case], Iterable[Finding]]


def glued(case: Case, on_subset: Propose) -> Iterator[Finding]:
    """Glue pieces until their ratios link all the alternatives."""
    if len(case.asked.groups(t for t in case.asked.tasks if t.top)) > 1:
        return
    gluer = _Gluer(case, on_subset)
    gluer.add_across_tasks()
    count = None
    while count != len(gluer.pieces) and not gluer.links.is_whole:
        count = len(gluer.pieces)
        for asked in case.budget.limit(gluer.tasks()):
            gluer.add_from(asked)
    if gluer.links.is_whole:
        yield Finding(Pieces(tuple(gluer.pieces)))


def _uniqueness(part: Case, on_subset: Propose) -> Uniqueness | None:
    """The first method's proof for a subset, unless it finds a rival there."""
    for finding in on_subset(part):
        if finding.rival is not None or not isinstance(finding.evidence, Uniqueness):
            return None
        if not finding.is_guess or _is_accepted(finding.evidence, part):
            return finding.evidence
    return None


def _is_accepted(evidence: Uniqueness, part: Case) -> bool:
    try:
        check_piece(evidence, part.claim)
    except (FalseCertificate, MalformedCertificate):
        return False
    return True


class _Gluer:
    """The pieces so far, and the ways to add one."""

    def __init__(self, case: Case, on_subset: Propose) -> None:
        self.case, self.on_subset, self.random = case, on_subset, case.random()
        self.matching = Matching(case.claim)
        self.links = self.matching.links
        self.pieces: list[Piece] = []
        self.failures: Counter[tuple[int, int]] = Counter()
        self.tried: set[Indices] = set()

    def add_across_tasks(self) -> None:
        failures = 0
        for split in self.case.budget.limit(splits(self.case, self.random)):
            sets = [asked.offered for group in split for tasks in group for asked in tasks]
            if not self._is_useful(sets):
                continue
            if piece := across_tasks(self.case, split, self.random):
                self._glue(piece, offers(piece, self.case.mixture.m))
            else:
                failures += 1
            if self.links.is_whole or failures == _SPLIT_FAILURES:
                return

    def tasks(self) -> Iterator[Task]:
        """The tasks worth a try: the longest first or, if they are drawn, one for each new item."""
        design = self.case.design
        if not isinstance(design.stated, Drawn):
            yield from sorted(design.kinds, key=lambda asked: -asked.top)
            return
        size, top = design.stated.offer, design.stated.top
        for attempt in range(_DRAWN_TRIES):
            if not self.pieces:
                offer = self.random.sample(range(design.m), size) if attempt else range(size)
                yield task(offer, top)
        fixed = [*max(self.links.split(range(design.m)), key=len)]
        for new in sorted(set(range(design.m)) - set(fixed)) if len(fixed) >= size - 1 else ():
            for attempt in range(_DRAWN_TRIES):
                base = self.random.sample(fixed, size - 1) if attempt else fixed[: size - 1]
                yield task([*base, new], top)
                if len(self.links.split([fixed[0], new])) == 1:
                    fixed.append(new)
                    break

    def add_from(self, asked: Task) -> None:
        """Fix what this task can. Extending is cheaper than a new piece, so it goes first."""
        self._extend_within(asked)
        for members in self._subsets(asked):
            if len(self.links.split(asked.offered)) == 1:
                return
            if piece := self._subset(asked, members):
                self._glue(piece, [members])
                self._extend_within(asked)

    def _is_useful(self, sets: Sequence[Indices]) -> bool:
        is_new = any(len(self.links.split(members)) > 1 for members in sets)
        return is_new and self.matching.can_glue(sets)

    def _glue(self, piece: Piece, sets: Sequence[Indices]) -> None:
        self.pieces.append(piece)
        self.matching.glue(sets)

    def _subsets(self, asked: Task) -> Iterator[Indices]:
        """The task's offer, and then small parts of it, which may escape a tie."""
        if len(asked.offered) < self.case.mixture.m:  # on all of them the ladder tries each method
            yield asked.offered
        for size in _SMALL_SETS:
            if size < len(asked.offered) and places_among(asked, size) > 1:
                parts = combinations(asked.offered, size)
                yield from islice(parts, min(comb(len(asked.offered), size), 5 * _FAILURES))

    def _subset(self, asked: Task, members: Indices) -> Subset | None:
        mixture, top = self.case.mixture, places_among(asked, len(members))
        shape = len(members), top
        if top == 0 or self.failures[shape] == _FAILURES or members in self.tried:
            return None
        worths = [ratios(row, [members])[0] for row in mixture.worths]
        if len(set(worths)) < mixture.k or not self._is_useful([members]):
            return None
        self.tried.add(members)
        part = self.case.about(Mixture(mixture.weights, worths), Design.drawn(len(members), top))
        if evidence := _uniqueness(part, self.on_subset):
            return Subset(asked.offered, members, top, evidence)
        self.failures[shape] += 1
        return None

    def _extend_within(self, asked: Task) -> None:
        base = max(self.links.split(asked.offered), key=len)
        for new in asked.offered if len(base) > 1 else ():
            if len(self.links.split([base[0], new])) == 1:
                continue
            orders = self._independent_orders(base, places_among(asked, len(base) + 1) - 1)
            if orders is None:
                return
            self.pieces.append(Extension(asked.offered, base, new, modular.PRIME, orders))
            self.links.join([base[0], new])

    def _independent_orders(self, base: Indices, places: int) -> tuple[Indices, ...] | None:
        """k orders of the base, of so many places, on which the components are independent."""
        k = self.case.mixture.k
        if places < 1:
            return None
        orders = sample_outcomes(len(base), places, 2 * k + 24, self.random)
        worths = [[row[i] for i in base] for row in self.case.mixture.worths]
        chosen = independent_outcomes(worths, orders, probability)
        return (
            tuple(tuple(base[i] for i in order) for order in chosen) if len(chosen) == k else None
        )
