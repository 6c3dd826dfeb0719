"""An adversarial search for up to 2k dependent components, and the families that they form."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from flint import fmpz_mat
from msgspec import Struct

from plident.exploration.pools import POOLS
from plident.exploration.screen import Screen
from plident.exploration.span import EqualMixtures, Worths, basis, equal_mixtures
from plident.model.words import tie_groups

STRATEGIES = (*POOLS, "descent")
MAX_M = 24
MAX_K = 12
MAX_ROUNDS = 100_000

_ZERO = 1e-13
_ANCHOR_CHOICES = 40
_HITS_PER_SHAPE = 3  # in one trial: a whole family's worth would crowd out the rare ones


class Trial(Struct, frozen=True):
    """One job. Its result depends on these fields alone."""

    m: int
    k: int
    top: int | None
    seed: int
    strategy: str
    turn: int


class Findings(Struct, frozen=True):
    """What a trial tried and found. The hits are exact, and `minimum` is a float's word."""

    strategy: str
    sets: int
    hits: tuple[EqualMixtures, ...]
    minimum: float | None = None


class Shape(Struct, frozen=True, order=True):
    """What the components of a hit have in common, whatever the order of the alternatives."""

    components: int
    dimension: int  # of the smallest flat of the simplex that holds them: 1 is a line
    ties: tuple[int, ...]  # the sizes of the groups of alternatives that tie in all of them


class Family(Struct, frozen=True):
    """The hits of one shape, whose two sides have these numbers of components."""

    shape: Shape
    sides: tuple[int, int]
    hits: int
    found_by: tuple[str, ...]
    example: EqualMixtures


class Effort(Struct, frozen=True):
    """What one strategy tried in all. A set that was met twice counts twice."""

    strategy: str
    trials: int
    sets: int
    hits: int
    smallest_singular_value: float | None
    unconfirmed: int  # descents that reached 0 in floats and gave no exact hit


class Hunt(Struct, frozen=True):
    """What a whole hunt tried and found."""

    m: int
    k: int
    top: int | None
    seed: int
    rounds: int
    tried: list[Effort]
    families: list[Family]


def trials(m: int, k: int, top: int | None, seed: int, rounds: int) -> list[Trial]:
    """Each strategy once in each round. More rounds only add trials at the end."""
    top = top if top and top < m - 1 else None
    return [Trial(m, k, top, seed, name, turn) for turn in range(rounds) for name in STRATEGIES]


def attempt(trial: Trial) -> Findings:
    """Run one trial."""
    rng = random.Random(f"{trial.seed} {trial.strategy} {trial.turn}")
    return _search_pool(trial, rng) if trial.strategy in POOLS else _descend(trial, rng)


def confirm(points: Sequence[Worths], top: int | None) -> EqualMixtures | None:
    """Two equal mixtures of some of the components, or None if they are independent. Exact."""
    rows = basis(points, top)
    return equal_mixtures(points, rows) if len(rows) < len(points) else None


def shape_of(points: Sequence[Worths]) -> Shape:
    """The shape of a set of components."""
    ties = tuple(sorted(map(len, tie_groups(points))))
    return Shape(len(points), int(fmpz_mat([list(point) for point in points]).rank()) - 1, ties)


def summary(last: Trial, results: Sequence[Findings]) -> Hunt:
    """Of the results of all the trials up to the last."""
    asked = last.m, last.k, last.top, last.seed, last.turn + 1
    return Hunt(*asked, _efforts(results), _families(results))


def _families(results: Iterable[Findings]) -> list[Family]:
    """The distinct hits, grouped. Each family's example is its hit with the smallest worths."""
    hits: dict[tuple[Shape, tuple[int, int]], set[EqualMixtures]] = defaultdict(set)
    finders = defaultdict(set)
    for result in results:
        for hit in result.hits:
            key = shape_of(hit.points), (len(hit.first.weights), len(hit.second.weights))
            hits[key].add(hit)
            finders[key].add(result.strategy)
    return [
        Family(
            *key,
            hits=len(hits[key]),
            found_by=tuple(name for name in STRATEGIES if name in finders[key]),
            example=min(hits[key], key=lambda hit: (sum(map(sum, hit.points)), hit.points)),
        )
        for key in sorted(hits)
    ]


def _efforts(results: Sequence[Findings]) -> list[Effort]:
    """The totals of each strategy."""
    totals = []
    for name in STRATEGIES:
        own = [result for result in results if result.strategy == name]
        minima = [result.minimum for result in own if result.minimum is not None]
        hits = {hit for result in own for hit in result.hits}
        sets = sum(result.sets for result in own)
        missed = [result.minimum for result in own if not result.hits]
        zeros = sum(minimum is not None and minimum < _ZERO for minimum in missed)
        totals.append(Effort(name, len(own), sets, len(hits), min(minima, default=None), zeros))
    return totals


def _search_pool(trial: Trial, rng: random.Random) -> Findings:
    pool = POOLS[trial.strategy](trial.m, trial.turn, rng)
    screen = Screen(pool, 2 * trial.k, trial.top, rng)
    anchor_count = max(min(2 * trial.k, len(pool)) - 2, 0)
    choices = (rng.sample(range(len(pool)), anchor_count) for _ in range(_ANCHOR_CHOICES))
    sets = 0
    kept: Counter[Shape] = Counter()
    hits = []
    for anchors in dict.fromkeys(tuple(sorted(choice)) for choice in choices):
        tested, suspects = screen.suspects(anchors)
        sets += tested
        for points in suspects:
            shape = shape_of(points)
            if kept[shape] < _HITS_PER_SHAPE and (hit := confirm(sorted(points), trial.top)):
                kept[shape] += 1
                hits.append(hit)
    return Findings(trial.strategy, sets, tuple(dict.fromkeys(hits)))


def _descend(trial: Trial, rng: random.Random) -> Findings:
    from plident.exploration.descent import descend  # scipy is slow to import

    minimum, points = descend(trial.m, 2 * trial.k, trial.top, rng)
    hit = confirm(sorted(points), trial.top) if points else None
    return Findings(trial.strategy, 1, (hit,) if hit else (), minimum)
