"""Five alternatives: each 6×6 flattening gives quartics that every rival's components meet."""

from collections.abc import Iterator, Sequence
from itertools import combinations, permutations, product
from typing import Any

from flint import fmpq, fmpq_mat, fmpq_mpoly, fmpq_mpoly_ctx, fmpq_poly, fmpz_mat

from plident.certificate import limits
from plident.certificate.evidence import Chain, Flattening, Quartic, Ratio
from plident.methods.case import Budget, Case, Finding
from plident.model.probability import outcomes, probability

_RING = fmpq_mpoly_ctx.get(("x", 5))
_SECONDS_A_UNIT = 3e-6
_FACTORING_DEGREE = 12  # an eliminant of higher degree is cheaper to shrink than to factor

Known = dict[int, fmpq]


def flattening(case: Case) -> Iterator[Finding]:
    """Prove uniqueness by showing that the positive solutions are few, and independent."""
    worths = case.mixture.worths
    triples = case.budget.limit(combinations(range(5), 3))
    quartics = [q for triple in triples for q in _quartics(worths, triple)]
    for base in case.budget.limit(range(5)):
        solver = _Solver(worths, quartics, base, case.budget)
        if ratios := solver.solve():
            yield Finding(Flattening(base, tuple(quartics), ratios, solver.has_strays))


def _quartic_map(x: Sequence[Any]) -> list[Any]:
    """f₃ with its denominators cleared, so that unknown worths give polynomials."""
    return [x[a] * x[b] * (x[a] + x[b]) * (x[a] + x[c]) for a, b, c in permutations(range(3))]


def _quartics(worths: Sequence[Sequence[int]], triple: tuple[int, int, int]) -> list[Quartic]:
    """The equations of the span of the components' f₃, if the flattening has rank k."""
    inside = [[row[i] for i in triple] for row in worths]
    rest = [[w for i, w in enumerate(row) if i not in triple] for row in worths]
    merged = [[sum(block), *others] for block, others in zip(inside, rest, strict=True)]
    kernel, nullity = fmpz_mat([_quartic_map(x) for x in inside]).nullspace()
    inside_rank = 6 - nullity
    merged_rank = fmpz_mat([_quartic_map(x) for x in merged]).rank()
    if min(inside_rank, merged_rank) < len(worths):
        return []
    quartics = []
    for vector in kernel.transpose().tolist()[:nullity]:
        content = fmpq_poly(vector).numer().content()
        a, b, c, d, e, f = (str(entry // content) for entry in vector)
        quartics.append(Quartic(triple, (a, b, c, d, e, f)))
    return [quartic for quartic in quartics if _digits(quartic) <= limits.MAX_COEFFICIENT_DIGITS]


def _digits(quartic: Quartic) -> int:
    return max(map(len, quartic.coefficients))


def _polynomial(quartic: Quartic) -> fmpq_mpoly:
    """The quartic without its factors that are positive on positive worths."""
    orders = _quartic_map([_RING.gen(i) for i in quartic.triple])
    total, result = _RING.constant(0), _RING.constant(1)
    for text, order in zip(quartic.coefficients, orders, strict=True):
        total += fmpq(text) * order
    for factor, _ in total.factor()[1]:
        if min(factor.coeffs()) < 0 < max(factor.coeffs()):
            result *= factor
    return result


class _Solver:
    """Fixes the base's worth at 1, and finds the possible values of one worth after another."""

    def __init__(
        self, worths: Sequence[Sequence[int]], quartics: list[Quartic], base: int, budget: Budget
    ) -> None:
        self.quartics, self.base, self.budget = quartics, base, budget
        self.components = [{i: fmpq(w, row[base]) for i, w in enumerate(row)} for row in worths]
        self.has_strays = False
        self.polynomials = [_polynomial(quartic) for quartic in quartics]

    def solve(self) -> tuple[Ratio, Ratio, Ratio, Ratio] | None:
        points, ratios = [{self.base: fmpq(1)}], []
        for _ in range(4):
            step = self._any_step(points)
            if step is None:
                return None
            ratio, points = step
            ratios.append(ratio)
        self.has_strays = len(points) > len(self.components)
        if self.has_strays and not _are_independent(points):
            return None
        first, second, third, fourth = ratios
        return first, second, third, fourth

    def _any_step(self, points: list[Known]) -> tuple[Ratio, list[Known]] | None:
        """The first unknown worth that can be found, and the points with it."""
        for target in sorted(set(range(5)) - set(points[0])):
            if step := self._step(points, target):
                return step
        return None

    def _step(self, points: list[Known], target: int) -> tuple[Ratio, list[Known]] | None:
        """Add chains until, at every point, the target has only rational positive values."""
        systems = [[_at(polynomial, point) for polynomial in self.polynomials] for point in points]
        eliminants, used = [fmpq_poly()] * len(points), []
        for chain in self._chains(target, set(points[0])):
            cost = len(points) * self._cost(chain)
            if 2 * cost > limits.MAX_ELIMINATION_COST:  # one chain alone settles nothing
                continue
            self.budget.check(needed=cost * _SECONDS_A_UNIT)
            pairs = zip(eliminants, systems, strict=True)
            smaller = [old.gcd(_eliminant(chain, system, target)) for old, system in pairs]
            if smaller == eliminants:
                continue
            eliminants = smaller
            used.append(chain)
            roots = [self._positive_roots(eliminant, target) for eliminant in eliminants]
            if None not in roots:
                return self._branch(points, [found or [] for found in roots], target, used)
            if len(used) == limits.MAX_CHAINS:
                break
        return None

    def _cost(self, chain: Chain) -> int:
        used = (chain.start, *(index for index, _ in chain.steps))
        return limits.chain_cost(max(_digits(self.quartics[i]) for i in used), len(chain.steps))

    def _branch(
        self, points: list[Known], roots: list[list[fmpq]], target: int, chains: list[Chain]
    ) -> tuple[Ratio, list[Known]]:
        longer = [p | {target: x} for p, found in zip(points, roots, strict=True) for x in found]
        survivors = [point for point in longer if self._fits(point)]
        values = sorted({point[target] for point in longer})
        return Ratio(target, tuple(chains), tuple(map(str, values))), survivors

    def _fits(self, point: Known) -> bool:
        values = (_at(polynomial, point) for polynomial in self.polynomials)
        return not any(value.is_constant() and not value.is_zero() for value in values)

    def _chains(self, target: int, known: set[int]) -> Iterator[Chain]:
        """Chains that end in the target alone, the shortest first."""

        def on(*alternatives: int) -> list[int]:
            triple = {self.base, *alternatives}
            return [i for i, quartic in enumerate(self.quartics) if set(quartic.triple) == triple]

        solved = sorted(known - {self.base})
        unknown = [i for i in range(5) if i != target and i not in known]
        for j in solved:
            yield from (Chain(index, ()) for index in on(j, target))
        for y in unknown:
            partners = [index for j in (*solved, target) for index in on(j, y)]
            for start, other in product(on(target, y), partners):
                if start != other:
                    yield Chain(start, ((other, y),))
        for y, z in combinations(unknown, 2):
            sides = on(y, z), on(target, y), on(target, z)
            for start, first, second in zip(*sides, strict=False):
                yield Chain(start, ((first, y), (second, z)))

    def _positive_roots(self, eliminant: fmpq_poly, target: int) -> list[fmpq] | None:
        """All the positive roots, or None unless they are known to be rational."""
        if eliminant.is_zero():
            return None
        roots = []
        for value in {fmpq(-1), fmpq(0), fmpq(1), *(point[target] for point in self.components)}:
            eliminant, is_root = _deflate(eliminant, value)
            if is_root:
                roots.append(value)
        if eliminant.degree() > _FACTORING_DEGREE:
            return None
        for value, _ in eliminant.roots():
            eliminant, _ = _deflate(eliminant, value)
            roots.append(value)
        signs = (eliminant * fmpq_poly([1, 1]) ** 64).coeffs()  # Descartes' rule, after Pólya
        if min(signs) < 0 < max(signs):
            return None
        return [root for root in roots if root > 0]


def _are_independent(points: list[Known]) -> bool:
    worths = [[point[i] for i in range(5)] for point in points]
    rows = [[probability(row, ranking) for ranking in outcomes(5)] for row in worths]
    return bool(fmpq_mat(rows).rank() == len(points))


def _at(polynomial: fmpq_mpoly, point: Known) -> fmpq_mpoly:
    return polynomial.subs(dict(point.items()))


def _deflate(polynomial: fmpq_poly, value: fmpq) -> tuple[fmpq_poly, bool]:
    """The polynomial without the root, and whether it had it."""
    degree = polynomial.degree()
    while polynomial(value) == 0:
        polynomial //= fmpq_poly([-value, 1])
    return polynomial, polynomial.degree() < degree


def _eliminant(chain: Chain, system: list[fmpq_mpoly], target: int) -> fmpq_poly:
    result = system[chain.start]
    for index, variable in chain.steps:
        # Never take a resultant in an absent variable: it would be 1.
        if result.degrees()[variable] <= 0:
            continue
        other = system[index]
        result = result.resultant(other, variable) if other.degrees()[variable] > 0 else other
    by_power = {powers[target]: coefficient for powers, coefficient in result.terms()}
    return fmpq_poly([by_power.get(n, 0) for n in range(max(by_power, default=-1) + 1)])
