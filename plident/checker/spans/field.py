"""Arithmetic modulo a prime, with every denominator guarded and all work counted beforehand."""

from collections.abc import Iterable, Iterator, Sequence

from flint import nmod, nmod_mat

from plident.certificate.parsing import require, within_limit
from plident.certificate.spans import MAX_SPAN_WORK
from plident.checker.claim import OnWork, no_time_limit, require_prime

ENTRY_WORK = 1_500  # to compute one entry in Python, in multiplications by flint
RATIO_WORK = 10_000

Row = Sequence[int | nmod]


class Field:
    """The residues of one proof. `on_work` is told the size of each step before it is taken."""

    def __init__(
        self, prime: int, on_work: OnWork = no_time_limit, limit: int = MAX_SPAN_WORK
    ) -> None:
        require_prime(prime)
        self.prime, self._on_work, self._limit = prime, on_work, limit
        self._work = 0

    def spend(self, work: int) -> None:
        self._work += work
        within_limit(self._work, self._limit, "The work of a span method")
        self._on_work(work)

    def ratio(self, numerator: int, denominator: int) -> int:
        """The only division. So each residue is that of a rational number."""
        self.spend(RATIO_WORK)
        require(denominator % self.prime, "A denominator vanishes modulo the prime")
        return numerator * pow(denominator, -1, self.prime) % self.prime

    def counted(self, rows: Iterable[Row], width: int) -> Iterator[Row]:
        """Pass the rows lazily, so that too many are refused before they are computed."""
        for row in rows:
            self.spend(ENTRY_WORK * width)
            yield row

    def matrix(self, rows: Iterable[Row], width: int) -> nmod_mat:
        entries: list[int | nmod] = []
        height = 0
        for row in self.counted(rows, width):
            entries += row
            height += 1
        return nmod_mat(height, width, entries, self.prime)

    def identity(self, height: int, width: int, shift: int = 0) -> nmod_mat:
        """Ones at (i, i + shift). A product with it pads a matrix, or cuts one."""
        self.spend(10 * height * width)
        result = nmod_mat(height, width, self.prime)
        for i in range(min(height, width - shift)):
            result[i, i + shift] = 1
        return result

    def product(self, left: nmod_mat, right: nmod_mat) -> nmod_mat:
        self.spend(ENTRY_WORK + left.nrows() * left.ncols() * right.ncols())
        return left * right

    def rank(self, matrix: nmod_mat) -> int:
        """At most the rank over the rationals."""
        self._spend_on_elimination(matrix)
        return int(matrix.rank())

    def kernel(self, matrix: nmod_mat) -> nmod_mat:
        """A basis of the kernel, as columns."""
        self._spend_on_elimination(matrix)
        self.spend(10 * matrix.ncols() ** 2)
        padded, nullity = matrix.nullspace()
        return self.product(padded, self.identity(matrix.ncols(), nullity))

    def _spend_on_elimination(self, matrix: nmod_mat) -> None:
        height, width = matrix.nrows(), matrix.ncols()
        self.spend(height * width * min(height, width))
