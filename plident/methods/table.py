"""The methods, in the order in which they are tried, and the sizes that they decide."""

from collections.abc import Callable, Iterable
from math import comb
from typing import NamedTuple

from plident.certificate.design import Drawn, Task
from plident.certificate.proofs import generic_truth
from plident.methods.case import Case, Finding, as_checked
from plident.methods.continuum import continua
from plident.methods.cubic import cubic
from plident.methods.dimension import dimension
from plident.methods.direct import guarantee, projectors, single, unseen
from plident.methods.flattening import flattening
from plident.methods.generic import prove_generic
from plident.methods.independence import independence
from plident.methods.jacobian import full_rank
from plident.methods.kruskal import kruskal, shapes
from plident.methods.pencil import pencil
from plident.methods.pieces import glued
from plident.methods.search import search
from plident.methods.spans import prefixes, quadrics
from plident.methods.spans.collinear import collinear
from plident.methods.spans.peeling import peeling
from plident.model.design import Design

_MOST_ACROSS_TASKS = 12  # components, past which a Kruskal rank below k has too many subsets


class Method(NamedTuple):
    """One row of the table."""

    name: str
    propose: Callable[[Case], Iterable[Finding]]
    # For a method of one ballot: the m, k and places at which it proves uniqueness, as a rule.
    # It is tried at no others. Such methods also serve on subsets, as pieces.
    sizes: Callable[[int, int, int], bool] | None = None
    phrase: str = ""  # completes "Proved by"
    is_slow: bool = False  # it takes seconds, so only a thorough case tries it
    when: Callable[[Case], bool] = lambda _case: True

    def applies(self, case: Case) -> bool:
        fits = self.sizes is None or self.sizes(case.mixture.m, case.mixture.k, case.places)
        return fits and self.when(case) and (case.is_thorough or not self.is_slow)


def _generic(case: Case) -> Iterable[Finding]:
    case.generic = prove_generic(case.design, case.mixture.k, case.budget)
    return ()


def _local(case: Case) -> Iterable[Finding]:
    case.local = full_rank(case) or next(continua(case), None)
    return ()


def _subdivision(case: Case) -> Iterable[Finding]:
    from plident.methods.spans.subdivision import subdivide  # numpy is slow to import

    return subdivide(case)


def _pieces(case: Case, with_slow: bool = False) -> Iterable[Finding]:
    def on_subset(part: Case) -> Iterable[Finding]:
        for method in METHODS:
            if method.sizes and method.applies(part) and (with_slow or not method.is_slow):
                yield from method.propose(part)

    return glued(case, on_subset)


def _needs_pieces(case: Case) -> bool:
    """Where one ballot says most of what there is, pieces are a last resort."""
    return case.places == 0 or case.design.repeats > 1


_PEELING = "isolating one component at a time"

GENERIC = Method("generic identifiability", _generic)
METHODS = (
    GENERIC,
    Method("single", single, lambda m, k, top: k == 1, "its first-place probabilities"),
    # Kruskal's theorem is published and the independence theorem is not, so it goes first.
    Method(
        "kruskal",
        kruskal,
        lambda m, k, top: top == m - 1 and bool(shapes(m, k)),
        "Kruskal's theorem",
    ),
    Method(
        "independence", independence, lambda m, k, top: top >= 2 * k - 1, "the independence theorem"
    ),
    Method("pieces", _pieces, when=_needs_pieces),
    Method(
        "guarantee",
        guarantee,
        phrase="a theorem that covers every mixture of this size",
        when=_needs_pieces,
    ),
    # These three are quicker than the Jacobian, which the local test needs.
    Method("prefixes", prefixes.prefixes, prefixes.reaches, "linear algebra on the first places"),
    Method(
        "quadrics",
        quadrics.quadrics,
        quadrics.reaches,
        "linear algebra on the orders within one block",
    ),
    Method(
        "unseen",
        unseen,
        lambda m, k, top: (m, top) == (6, 5) and k in (7, 8),
        "recovering what one table of probabilities leaves unseen",
    ),
    Method("local identifiability", _local),
    Method("dimension", dimension),
    Method(
        "flattening",
        flattening,
        lambda m, k, top: (m, top) == (5, 4) and k <= 5,
        "exact elimination",
    ),
    Method(
        "pencil",
        pencil,
        lambda m, k, top: (m, k, top) == (4, 3, 3),
        "ruling out the four other candidate mixtures",
    ),
    Method(
        "cubic",
        cubic,
        lambda m, k, top: (m, k, top) == (3, 2, 2),
        "ruling out every other root of a cubic",
    ),
    Method(
        "collinear",
        collinear,
        lambda m, k, top: (m, k, top) == (4, 3, 3),
        "an argument for three components on a line",
    ),
    Method("peeling", peeling, lambda m, k, top: top >= 3 and k == m - 1 <= 5, _PEELING),
    Method("pieces", _pieces, when=lambda case: not _needs_pieces(case)),
    Method("search", search, when=lambda case: case.is_thorough or not generic_truth(case.generic)),
    # The slow ones come last, so that they never take the time that a rival needs.
    Method(
        "projectors",
        projectors,
        lambda m, k, top: (m, k, top) == (4, 4, 3),
        "linear algebra on the projectors onto the components",
        is_slow=True,
    ),
    Method(
        "subdivision",
        _subdivision,
        lambda m, k, top: (m, top) == (5, 4) and k <= 6,
        "ruling out every other component, box by box",
        is_slow=True,
    ),
    Method(
        "peeling", peeling, lambda m, k, top: top >= 3 and k == m - 1 == 6, _PEELING, is_slow=True
    ),
    Method(
        "pieces",
        lambda case: _pieces(case, with_slow=True),
        when=lambda case: 4 <= case.mixture.k <= 8,
        is_slow=True,
    ),
)
PHRASES = {method.name: method.phrase for method in METHODS}


def reaches(m: int, k: int, places: int) -> bool:
    """Whether a method decides almost every mixture, from one ballot with so many places."""
    return places > 0 and any(method.sizes(m, k, places) for method in METHODS if method.sizes)


def is_decided(design: Design, k: int) -> bool:
    """The same for any design. It may miss what Kruskal's theorem proves on listed tasks."""
    shapes_reached = {
        shape: reaches(shape[0], k, shape[1])
        for shape in {(len(task.offered), task.top) for task in design.kinds}
    }

    def is_piece(task: Task) -> bool:
        return shapes_reached[len(task.offered), task.top]

    if len(as_checked(design).groups(filter(is_piece, design.kinds))) == 1:
        return True
    if not isinstance(design.stated, Drawn) or design.repeats < 3:
        return False
    # One task spans at least the first places and, unless that is all it shows, the pairs.
    span = design.m if design.places == 1 else 1 + comb(design.m, 2)
    is_spanned = k <= span or (k <= _MOST_ACROSS_TASKS and 3 * span >= 2 * k + 2)
    return is_spanned or design.repeats >= 2 * k - 1


def largest_decided(design: Design, below: int) -> int | None:
    """The most components, fewer than `below`, that are decided under this design."""
    return next((k for k in range(below - 1, 0, -1) if is_decided(design, k)), None)


def shortest_decided(design: Design, k: int) -> int | None:
    """The fewest places that would do, if the largest offers showed more of them."""
    size = max(len(task.offered) for task in design.kinds)
    shown = max(task.top for task in design.kinds if len(task.offered) == size)
    if size < design.m and not isinstance(design.stated, Drawn):
        return None
    lengths = range(shown + 1, min(size, 2 * k))
    return next((places for places in lengths if reaches(size, k, places)), None)
