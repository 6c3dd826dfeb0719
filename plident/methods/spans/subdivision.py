"""Full rankings of five, with up to six components: halve boxes until the checker's tests pass."""

import time
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from threadpoolctl import threadpool_limits

from plident import progress
from plident.certificate.records import Indices
from plident.certificate.spans import MAX_HALVINGS, MAX_SPAN_WORK, Subdivision
from plident.checker.spans import subdivision as checker
from plident.checker.spans.bernstein import CUBE, SHAPE, Floats, Patch, Sides, slopes
from plident.errors import FalseCertificate, MalformedCertificate
from plident.methods.case import Case, Finding

_SAFETY = 3  # times the checker's error, so that a leaf passes however another machine rounds
_SAMPLE = np.ravel_multi_index(np.ix_(*[[0, 1, 3, 5, 7]] * 4), SHAPE)  # of the coefficients
_ROUNDS = 8  # of least squares
_MOST_LOPSIDED = 8  # halvings of one side more than another


class Stuck(Exception):
    """There is another solution or a double one, or the proof would be too long to check."""


def subdivide(case: Case) -> Iterator[Finding]:
    """Prove uniqueness by covering every order of the worths with boxes."""
    random = case.random()
    padding = tuple(tuple(random.sample(range(1, 100), 5)) for _ in range(6 - case.mixture.k))
    try:
        # The products are too small to gain from threads.
        with threadpool_limits(1), np.errstate(all="raise", under="ignore"):
            trees = Search(case, checker.System(case.claim, padding)).trees()
    except (
        FalseCertificate,
        MalformedCertificate,
        Stuck,
        FloatingPointError,
        np.linalg.LinAlgError,
    ):
        return
    yield Finding(Subdivision(padding, trees))


class Search:
    """The trees for one system, within the checker's limits."""

    def __init__(self, case: Case, system: checker.System) -> None:
        self.case, self.system = case, system
        self.work, self.start = 0, time.monotonic()

    def trees(self) -> tuple[tuple[str, ...], ...]:
        trees: dict[Indices, tuple[str, ...]] = {}
        # A search that fails mostly does so beside a component, so those orders go first.
        for order in sorted(checker.ORDERS, key=lambda o: not self.system.gammas_in(o, CUBE)):
            progress.tell(f"Trying the subdivision step: {len(trees)} of 120 orders done")
            trees[order] = tuple(self.tree(order))
        return tuple(trees[order] for order in checker.ORDERS)

    def tree(self, order: Indices) -> Iterator[str]:
        boxes = [(CUBE, self._patch(order, CUBE))]
        while boxes:
            # Leave half of the time, to check the trees or else to look for a rival.
            self.case.budget.check(needed=time.monotonic() - self.start)
            sides, patch = boxes.pop()
            box, gammas = _Box(patch), self.system.gammas_in(order, sides)
            node = box.alone(gammas[0]) if gammas else box.empty()
            if node is None and box.is_blurred():
                node = "refresh"
                boxes.append((sides, self._patch(order, sides)))
            elif node is None:
                axis = box.axis(sides)
                node = f"halve {axis}"
                boxes += checker.halves(sides, patch, axis)
            self.work += checker.work_of(node)
            if self.work > MAX_SPAN_WORK or checker.depth(sides) > MAX_HALVINGS:
                raise Stuck
            yield node

    def _patch(self, order: Indices, sides: Sides) -> Patch:
        patch = self.system.patch(order, sides)
        return patch._replace(sizes=_SAFETY * patch.sizes)


class _Box:
    """Guesses from the floats of one patch. Only the checker's tests make a leaf of one."""

    def __init__(self, patch: Patch) -> None:
        self.patch = patch
        self.tops, self.bottoms = np.split(patch.values, 2)  # N and D
        self.top_errors, bottom_errors = np.split(patch.errors(), 2)
        ratios = self.tops / self.bottoms
        lows, highs = ratios.min(axis=1), ratios.max(axis=1)
        errors = self.top_errors + np.maximum(-lows, highs) * bottom_errors
        self.widths, self.blurs = highs - lows, errors / self.bottoms.min(axis=1)
        lows, self.highs = lows - 2 * self.blurs, highs + 2 * self.blurs
        self.low, self.high = max(1, lows.max()), self.highs.min()
        self.is_apart = self.low >= self.high  # the ratios N/D have no value in common
        if not self.is_apart:
            spare = (self.high - self.low) / 50  # so that the ends can be written short
            self.low, self.high = max(1, 0.98 * self.low, self.low - spare), self.high + spare
            self.factors, self.sums = self._separate()

    def _separate(self) -> tuple[Floats, Floats]:
        """Factors that try to make Σ (N − γ·D) positive, and a scaled sample of that sum."""
        tops, bottoms = self.tops[:, _SAMPLE.ravel()], self.bottoms[:, _SAMPLE.ravel()]
        rows = np.hstack([tops - self.low * bottoms, tops - self.high * bottoms])
        scales = 1 / np.linalg.norm(rows, axis=1)
        rows *= scales[:, np.newaxis]
        rows /= np.linalg.norm(rows, axis=0)
        short, ridge = rows, 1e-11 * np.eye(len(rows))
        for _ in range(_ROUNDS):  # aim at 1, for the coefficients that fall short of it
            factors = np.linalg.solve(short @ short.T + ridge, short.sum(axis=1))
            sums = factors @ rows
            if sums.min() > 0.5:
                break
            short = rows[:, sums < 1]
        factors *= scales
        return factors / np.abs(factors).max(), sums

    def empty(self) -> str | None:
        if self.is_apart:
            middle = max(1, (self.low + self.high) / 2)
            lowest = np.arange(len(self.highs)) == self.highs.argmin()
            numbers = [middle, middle, *(-1 * lowest)]
        elif self.sums.min() > 0:
            numbers = [self.low, self.high, *self.factors]
        else:
            return None
        return _leaf("empty", np.array(numbers, float), partial(checker.is_empty, self.patch))

    def alone(self, gamma: float) -> str | None:
        """Invert the mean Jacobian, and scale the rows of that inverse for dominance."""
        values = self.tops - gamma * self.bottoms
        columns = [*(slopes(values, axis) for axis in range(4)), self.bottoms]
        spreads = self.top_errors + sum(np.ptp(column, axis=1) for column in columns[:4])
        mean = np.transpose([column.mean(axis=1) / spreads for column in columns])
        units = np.abs(mean).max(axis=0)
        rows = np.linalg.pinv(mean / units) / units[:, np.newaxis] / spreads
        # How far each entry strays from the identity. Perron's vector is the best scaling.
        gaps = [np.abs((rows @ columns[j]).T - np.eye(5)[j]).max(axis=0) for j in range(5)]
        roots, vectors = np.linalg.eig(gaps)
        rows *= np.abs(vectors[:, [np.abs(roots).argmax()]])
        test = partial(checker.is_alone, self.patch, gamma=gamma)
        return _leaf("alone", rows.ravel() / np.abs(rows).max(), test)

    def is_blurred(self) -> bool:
        """Whether rounding is in the way, and exact coefficients would leave much less of it."""
        is_noisy = self.blurs > 1e-3 * self.widths
        is_loose = self.patch.sizes[: len(self.tops)] > 1e4 * np.abs(self.tops).max(axis=1)
        return self.patch.halvings >= 4 and bool((is_noisy & is_loose).any())

    def axis(self, sides: Sides) -> int:
        """That along which the best sum varies most."""
        depths = [side.bit_length() for side in sides]
        if self.is_apart or max(depths) - min(depths) >= _MOST_LOPSIDED:
            return depths.index(min(depths))
        grid = self.sums.reshape(2, *_SAMPLE.shape)
        return int(np.argmax([np.square(np.diff(grid, axis=1 + a)).sum() for a in range(4)]))


def _leaf(word: str, numbers: Floats, passes: Callable[[Floats], bool]) -> str | None:
    """The leaf in few digits, if it passes at all."""
    numbers[np.abs(numbers) < 1e-99] = 0  # as the format requires
    if passes(numbers):
        for digits in (3, 6, 17):
            texts = [f"{number:.{digits}g}" for number in numbers]
            if passes(np.array(texts, float)):
                return " ".join([word, *texts])
    return None
