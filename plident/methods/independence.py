"""The independence theorem: any N ≤ m distinct components have independent distributions."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from plident.certificate import limits
from plident.certificate.evidence import Independence
from plident.methods.case import Case, Finding

Worths = Sequence[int | Fraction]


def independence(case: Case) -> Iterator[Finding]:
    """With m ≥ 2k a mixture and any rival have at most m components, so there is no rival."""
    k, worths = case.mixture.k, case.mixture.worths
    if k > limits.MAX_SEPARATED:  # the theorem alone is the proof
        yield Finding(Independence(functions=()))
        return
    functions = []
    for r, target in case.budget.limit(enumerate(worths)):
        function = separating_function(target, worths[:r] + worths[r + 1 :])
        functions.append(tuple((i, str(constant)) for i, constant in function))
    yield Finding(Independence(tuple(functions)))


def separating_function(target: Worths, others: Sequence[Worths]) -> list[tuple[int, Fraction]]:
    """Pairs (i, c) for h = ∏ (1[i leads the alternatives not yet used] − c).

    The mean of h is 0 under each of the others, and not under the target. There may be at most
    m − 1 others, and none may be proportional to the target.
    """
    if len(others) >= len(target):
        raise ValueError("the construction separates a component from at most m − 1 others")
    left = list(range(len(target)))
    total = sum(target)
    pending = [(point, sum(point)) for point in others]  # each with its sum over what is left
    function = []
    while pending:
        for i in left:
            apart = ((p, rest) for p, rest in pending if p[i] * total != target[i] * rest)
            victim = next(apart, None)
            if victim is None:
                continue
            point, rest = victim
            survivors = [(p, s - p[i]) for p, s in pending if p[i] * rest != point[i] * s]
            kept = [j for j in left if j != i]
            if not any(_proportional(p, target, kept) for p, _ in survivors):
                break
        else:
            raise ValueError("one of the other components is proportional to the target")
        function.append((i, Fraction(point[i], rest)))
        pending, left, total = survivors, kept, total - target[i]
    return function


def _proportional(point: Worths, target: Worths, alternatives: list[int]) -> bool:
    first = alternatives[0]
    return all(point[j] * target[first] == target[j] * point[first] for j in alternatives)
