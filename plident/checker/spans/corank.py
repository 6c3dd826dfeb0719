"""The corank rule: homogeneous equations have no solution outside the span of the known ones.

Multiply the equations up to some degree. Each solution's vector of monomials is in the kernel of
that Macaulay matrix. Its corank modulo a prime is at least its corank over the rationals, which is
at least the number of independent kernel vectors that are known. If the two meet, those span it.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, combinations_with_replacement, pairwise, product
from math import comb, prod

from flint import nmod_mat

from plident.certificate.parsing import require, within_limit
from plident.certificate.spans import MAX_MONOMIALS, MAX_SMALL_PRIME
from plident.checker.spans.field import ENTRY_WORK, Field

Monomial = tuple[int, ...]  # its variables in order, numbered on through all the groups
Equation = Mapping[Monomial, int]
Degrees = tuple[int, ...]  # one for each group of variables


@dataclass(frozen=True)
class System:
    """The number of variables in each group, and the equations of each degree, to be read once."""

    sizes: tuple[int, ...]
    equations: Mapping[Degrees, Iterable[Equation]]


def require_spanned(field: Field, system: System, degrees: Degrees, known: int, name: str) -> None:
    """Require that the known kernel vectors of these degrees span the kernel.

    The caller proves that `known` independent ones exist over the rationals. They need not come
    from solutions. A smaller corank would show a mistake in that proof, so it is refused too.
    """
    found = corank(field, system, degrees, known)
    require(found == known, f"The {name} have corank {found}, and not {known}")


def corank(field: Field, system: System, degrees: Degrees, least: int = 0) -> int:
    """Of the Macaulay matrix. Past the equations' own, the last degree rises one at a time.

    Rows may be left out once the corank is down to `least`, which can only raise the result.
    """
    for own in system.equations:
        is_within = all(low <= high for low, high in zip(own, degrees, strict=True))
        require(is_within, "The degree is less than that of the equations")
    start = (*degrees[:-1], max(own[-1] for own in system.equations))
    columns = {monomial: j for j, monomial in enumerate(_monomials(system.sizes, start))}
    rows = _macaulay_rows(field, system, start, columns)
    if field.prime <= MAX_SMALL_PRIME and start[-1] == 1 < degrees[-1]:
        from plident.checker.spans.raising import raised_corank  # which needs numpy

        return raised_corank(field, rows, len(columns), system.sizes[-1], degrees[-1], least)
    matrix = field.matrix(rows, len(columns))
    if start == degrees:
        return len(columns) - field.rank(matrix)

    # Row j of a kernel's basis is the class of monomial j in the quotient by the equations.
    kernel = field.kernel(matrix)
    field.spend(ENTRY_WORK * kernel.nrows() * kernel.ncols())
    classes = kernel.tolist()
    lower = _monomials(system.sizes, (*start[:-1], start[-1] - 1))
    maps = [
        field.matrix((classes[columns[_times(b, (x,))]] for b in lower), kernel.ncols())
        for x in _groups(system.sizes)[-1]
    ]
    for _ in range(start[-1], degrees[-1]):
        maps = next_degree(field, maps)
    return int(maps[0].ncols())


def _groups(sizes: Sequence[int]) -> list[range]:
    return [range(first, end) for first, end in pairwise(accumulate(sizes, initial=0))]


def _monomials(sizes: Sequence[int], degrees: Degrees) -> list[Monomial]:
    count = prod(comb(size + n - 1, n) for size, n in zip(sizes, degrees, strict=True))
    within_limit(count, MAX_MONOMIALS, "The number of monomials")
    factors = map(combinations_with_replacement, _groups(sizes), degrees)
    return [sum(parts, ()) for parts in product(*factors)]


def _times(first: Monomial, second: Monomial) -> Monomial:
    return tuple(sorted(first + second)) if second else first


def _macaulay_rows(
    field: Field, system: System, degrees: Degrees, columns: Mapping[Monomial, int]
) -> Iterator[list[int]]:
    for own, equations in system.equations.items():
        lacking = tuple(high - low for low, high in zip(own, degrees, strict=True))
        multipliers = _monomials(system.sizes, lacking)
        for equation in equations:
            for multiplier in multipliers:
                row = [0] * len(columns)
                for monomial, coefficient in equation.items():
                    row[columns[_times(monomial, multiplier)]] = coefficient % field.prime
                yield row


def next_degree(field: Field, maps: list[nmod_mat]) -> list[nmod_mat]:
    """From multiplication by each variable into the quotient Q, to multiplication out of it.

    The next quotient is a copy x·Q for each variable x, less the relations x·(y·b) = y·(x·b).
    Taking in one variable at a time keeps the matrices narrow.
    """
    size = maps[0].ncols()
    images = [field.identity(size, size)]
    for new, by_new in enumerate(maps[1:], 1):
        width = images[0].ncols()
        # What is left of the old copies, and of the new one, after the relations so far.
        old = field.identity(width, width + size)
        copy = field.identity(size, width + size, shift=width)
        for by_old, image in zip(maps[:new], images, strict=True):
            one_way = field.product(field.product(by_new, image), old)
            relations = one_way - field.product(by_old, copy)
            if relations:
                kernel = field.kernel(relations)
                old, copy = field.product(old, kernel), field.product(copy, kernel)
        images = [*(field.product(image, old) for image in images), copy]
    return images
