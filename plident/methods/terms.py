"""Lengths, covariates and a noise bloc: judge a plain mixture, and keep what holds of the model."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from random import Random

from flint import fmpq_mat, nmod
from msgspec.structs import replace

from plident.algebra import modular
from plident.algebra.balls import rational
from plident.certificate.evidence import Evidence, Kernel, Search, Unproved
from plident.certificate.format import Certificate, Verdict
from plident.certificate.proofs import FullRank, GenericProof, RivalProof, Theorem
from plident.certificate.terms import Shortest
from plident.checker.generic import is_always
from plident.checker.terms import LengthClass, generic_passes, keeps_noise, length_classes
from plident.errors import InputError
from plident.methods.case import Case, Finding, as_checked, parameters
from plident.model.design import Design
from plident.model.events import sample_outcomes
from plident.model.mixture import Mixture, as_text
from plident.model.probability import Outcome, probability

_MOST_SAMPLED = 2_000_000  # outcomes × places × components, in the search for a rank
_MOST_IN_A_KERNEL = 40  # components. With more, an exact rival has too many digits


def reduced(mixture: Mixture, design: Design) -> tuple[Mixture, Design]:
    """The plain mixture that the voters of the longest class follow on average, and its design."""
    if not mixture.has_terms:
        return mixture, design.simplest()
    if mixture.lengths is None:
        return mixture.replace(covariates=(), noise=None), design.simplest()
    longest = Mixture(_masses(mixture)[-1], mixture.worths, mixture.alternatives)
    return longest, Design.drawn(mixture.m, design.places)


@dataclass(frozen=True)
class Whole:
    """A mixture with further terms, under a design in which they have a meaning."""

    mixture: Mixture
    design: Design

    @cached_property
    def classes(self) -> list[LengthClass]:
        return length_classes(self.mixture.stated(), as_checked(self.design))

    @cached_property
    def shortest(self) -> Shortest | None:
        """The proof that the shortest class fixes its weights, if there are lengths and it does."""
        if self.mixture.lengths is None:
            return None
        prime, basis = _independent_outcomes(self.mixture, self.classes[0].places)
        return Shortest(prime, basis) if len(basis) == self.mixture.k else None

    def kernel(self, _case: Case) -> Iterator[Finding]:
        """Move the weights of the class that shows least, in a way that it cannot see."""
        mixture, masses = self.mixture, _masses(self.mixture)
        if mixture.covariates or mixture.k > _MOST_IN_A_KERNEL:
            return
        reach, g = min((shown.reach, g) for g, shown in enumerate(self.classes))
        _, basis = _independent_outcomes(mixture, reach)
        if len(basis) == mixture.k:
            return
        masses[g] = _halfway_to_zero(masses[g], _null_vector(mixture, basis))
        rows = list(zip(*masses, strict=True))
        weights = [sum(row) for row in rows]
        chances = ([x / weight for x in row] for row, weight in zip(rows, weights, strict=True))
        # Past the limit of digits there is an InputError, or Python refuses to print a number.
        with suppress(InputError, ValueError):
            evidence = Kernel(as_text(chances), rival=RivalProof("continuum"))
            yield Finding(evidence, parameters(Mixture(weights, mixture.worths)))

    def lifted(self, plain: Certificate) -> Certificate:
        """The certificate of the whole model, from that of the reduced mixture."""
        design = self.design.simplest() if self.mixture.lengths is None else self.design
        evidence, generic = self._evidence(plain), self._generic(plain)
        local = plain.evidence.local if isinstance(plain.evidence.local, FullRank) else None
        return replace(
            plain,
            verdict=Verdict.UNDECIDED if isinstance(evidence, Unproved) else plain.verdict,
            mixture=self.mixture.stated(),
            top=design.top,
            design=design.stated,
            local=False if isinstance(evidence, Kernel) else plain.local or None,
            generic=None if generic is None else True,
            rival=None if evidence.rival is None else plain.rival,
            evidence=replace(evidence, local=local, generic=generic),
            shortest=self.shortest,
        )

    def _evidence(self, plain: Certificate) -> Evidence:
        """A rival of the reduced mixture is only evidence, unless it is one of the model's."""
        rival, proof, mixture = plain.rival, plain.evidence.rival, self.mixture
        if rival is None or proof is None or isinstance(plain.evidence, Kernel):
            return plain.evidence
        if mixture.lengths or mixture.covariates or not keeps_noise(rival, proof, mixture.stated()):
            return Unproved(numerical_rival=rival, residual="0")
        is_free = proof.enclosure is None and proof.extent == "continuum"
        return Search(rival=RivalProof("unknown") if is_free else proof)

    def _generic(self, plain: Certificate) -> GenericProof | None:
        stated, design = self.mixture.stated(), as_checked(self.design)
        proofs = [plain.evidence.generic, Theorem() if is_always(design, self.mixture.k) else None]
        return next((p for p in proofs if p and generic_passes(p, stated, design)), None)


def _masses(mixture: Mixture) -> list[list[Fraction]]:
    """α_r·λ_r(g), with a row for each class g."""
    assert mixture.lengths is not None
    columns = zip(*mixture.lengths.probabilities, strict=True)
    return [[a * p for a, p in zip(mixture.weights, column, strict=True)] for column in columns]


def _independent_outcomes(mixture: Mixture, places: int) -> tuple[int, tuple[Outcome, ...]]:
    """A prime, and as many outcomes of up to so many places as were found independent modulo it."""
    for prime in modular.PRIMES:
        with suppress(ZeroDivisionError):
            return prime, _basis(mixture, places, prime)
    return modular.PRIME, ((),)


def _basis(mixture: Mixture, places: int, prime: int) -> tuple[Outcome, ...]:
    points = [([nmod(x, prime) for x in row], nmod(sum(row), prime)) for row in mixture.worths]
    count, random, work = max(mixture.m, 4 * mixture.k, 60), Random(0), 0
    basis: list[Outcome] = [()]
    for length in range(1, places + 1):
        work += count * length * mixture.k
        if len(basis) == mixture.k or (length > 1 and work > _MOST_SAMPLED):
            break
        sample = basis + sample_outcomes(mixture.m, length, count, random)
        rows = [[int(probability(x, outcome, total)) for x, total in points] for outcome in sample]
        basis = [sample[i] for i in modular.independent_rows(rows, prime)]
    return tuple(basis)


def _null_vector(mixture: Mixture, basis: Sequence[Outcome]) -> list[Fraction]:
    """A combination of the components that gives each of these outcomes the probability 0."""
    rows = [[rational(probability(x, outcome)) for x in mixture.worths] for outcome in basis]
    echelon, rank = fmpq_mat(rows).rref()
    free = next((r for r in range(rank) if echelon[r, r] == 0), rank)
    vector = [-Fraction(int(echelon[r, free].p), int(echelon[r, free].q)) for r in range(free)]
    return vector + [Fraction(r == free) for r in range(free, mixture.k)]


def _halfway_to_zero(masses: Sequence[Fraction], direction: Sequence[Fraction]) -> list[Fraction]:
    """The masses, moved until one has halved. They go the way in which they can go farther."""
    pairs = list(zip(masses, direction, strict=True))
    forward = min(-mass / slope for mass, slope in pairs if slope < 0)
    backward = max(-mass / slope for mass, slope in pairs if slope > 0)
    step = max(forward, backward, key=abs) / 2
    return [mass + step * slope for mass, slope in pairs]
