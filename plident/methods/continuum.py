"""Sets of components with more parameters than their distribution has dimensions."""

from collections.abc import Iterator
from math import comb

from flint import nmod

from plident.algebra import modular
from plident.certificate import limits
from plident.certificate.proofs import Continuum, Disconnected, Ties
from plident.checker.bounds import dimension_bound
from plident.methods.case import Case
from plident.methods.jacobian import independent_events
from plident.model.events import event_of, sample_events
from plident.model.words import Equations, Groups, Word, tie_groups, words_of

MAX_PATTERNS = 300


def continua(case: Case) -> Iterator[Continuum | Disconnected]:
    """Proofs of a continuum of rivals, from few and heavy components where that is enough."""
    mixture, cover = case.mixture, case.design.cover
    heaviest = sorted(range(mixture.k), key=lambda r: (r == case.noise, -mixture.weights[r]))
    singles = tuple((i,) for i in range(mixture.m))
    if len(case.asked.groups(case.asked.tasks)) > 1:
        yield Disconnected()
        return
    if cover == 1:
        if mixture.k > 1:
            ties = Ties(tuple(heaviest[:2]), singles, tuple(map(event_of, singles)))
            yield Continuum(modular.PRIME, mixture.m, ties)
        return
    if system := spanning_events(case, below=mixture.k * mixture.m):
        yield from _continuum(case, heaviest, singles, *system)
    for groups, words in _patterns(case, cover) if cover else ():
        sharing = [r for r in heaviest if _has_ties(mixture.worths[r], groups)]
        equations = Equations([len(group) for group in groups], list(map(event_of, words)))
        dimension = _dimension(equations, len(sharing) * len(groups), case)
        yield from _continuum(case, sharing, groups, equations, dimension)


def spanning_events(case: Case, below: int) -> tuple[Equations, int] | None:
    """Events that should span all that the design may show, and a bound on that dimension.

    None if the bound is not below the given one, or if one ballot's words do the job.
    """
    bound = dimension_bound(case.asked)
    if bound is None or bound >= min(below, limits.MAX_WORDS + 1):
        return None
    widened = case.design.widened()
    if widened.is_one_ballot:
        return None
    events = sample_events(widened, 6 * bound, widened.repeats, case.random())
    return Equations([1] * widened.m, events), bound


def _continuum(
    case: Case, sharing: list[int], groups: Groups, equations: Equations, dimension: int
) -> Iterator[Continuum]:
    """The first few of these components whose Jacobian is onto, with parameters to spare."""
    fewest = dimension // len(groups) + 1
    for count in sorted({fewest, fewest + 1, 2 * fewest, len(sharing)}):
        if not fewest <= count <= len(sharing) or count * len(groups) > limits.MAX_UNKNOWNS:
            continue
        chosen = tuple(sorted(sharing[:count]))
        points = [[case.mixture.worths[r][group[0]] for group in groups] for r in chosen]
        prime, basis = independent_events(equations, points, case.budget)
        if len(basis) == dimension:
            yield Continuum(prime, dimension, Ties(chosen, groups, basis))
            return


def _has_ties(worths: tuple[int, ...], groups: Groups) -> bool:
    return all(worths[i] == worths[group[0]] for group in groups for i in group)


def _patterns(case: Case, places: int) -> Iterator[tuple[Groups, list[Word]]]:
    """No ties, and the ties that some set of components shares, each with its words."""
    worths = case.mixture.worths
    queue = [tie_groups([range(case.mixture.m)])]
    queue += [g for g in dict.fromkeys(tie_groups([row]) for row in worths) if g not in queue]
    for groups in case.budget.limit(queue):  # the queue grows as patterns are refined
        words = words_of([len(group) for group in groups], places, limits.MAX_WORDS)
        if words is None:
            continue  # and finer patterns have more words still
        if sum(_has_ties(row, groups) for row in worths) > 1:
            yield groups, words
        label = {i: g for g, group in enumerate(groups) for i in group}
        labels = [label[i] for i in range(case.mixture.m)]
        for row in worths:
            if len(queue) < MAX_PATTERNS and (finer := tie_groups([labels, row])) not in queue:
                queue.append(finer)


def _dimension(equations: Equations, unknowns: int, case: Case) -> int:
    """The dimension that the words span, or any number from `unknowns` up if it is that large.

    Random points give a lower bound that is almost surely exact. The checker proves the upper.
    """
    sizes, count = equations.sizes, len(equations.events)
    if max(sizes) == 1 or not _can_be_bounded(equations):
        return count
    random, columns = case.random(), []
    for _ in case.budget.limit(range(min(count, unknowns))):
        point = [nmod(random.randrange(1, 2**40), modular.PRIME) for _ in sizes]
        columns.append(equations.evaluate(point)[0])
    return modular.rank(columns)


def _can_be_bounded(equations: Equations) -> bool:
    """Whether the words' numerators are small enough for the checker to expand."""
    words, groups = [answer.order for (answer,) in equations.events], len(equations.sizes)
    sums = {tuple(sorted(word[:place])) for word in words for place in range(1, len(word))}
    if len(sums) > limits.MAX_NUMERATOR_DEGREE:
        return False
    return len(words) * comb(len(sums) + groups, groups - 1) <= limits.MAX_NUMERATOR_TERMS
