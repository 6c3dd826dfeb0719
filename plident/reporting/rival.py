"""A rival in plain words: the two mixtures side by side, what changes, and what would help."""

from collections.abc import Iterator, Sequence
from itertools import product
from math import floor, log10

from plident.certificate.evidence import Kernel
from plident.certificate.format import Certificate
from plident.certificate.proofs import Continuum, Disconnected, Excess
from plident.display import decimal
from plident.model.words import tie_groups
from plident.reporting.design import design_in
from plident.reporting.mixtures import Profile, columns_of, listed, profiles
from plident.reporting.page import Block, text

MAX_PAIRS = 4

_EXTENT = {
    "isolated": "The rival is isolated: no other lies near it.",
    "continuum": "The rival is one of a continuum.",
    "unknown": "It is not known whether the rival is isolated or one of a continuum.",
}

Pair = tuple[int, Profile, Profile | None]  # a bloc's index, the bloc, and its match in the rival


def rival_blocks(certificate: Certificate) -> Iterator[Block]:
    rival, proof, mixture = certificate.rival, certificate.evidence.rival, certificate.mixture
    assert rival is not None and proof is not None
    yield from side_by_side(mixture.alternatives, matched(profiles(mixture), profiles(rival)))
    if isinstance(certificate.evidence, Kernel):
        yield text("The worths stay the same. The blocs' ballot lengths change with their weights.")
    yield text(_EXTENT[proof.extent])


def advice(certificate: Certificate) -> list[str]:
    """What to do about a rival, if there is one."""
    if certificate.rival is None:
        return []
    if ties := _ties(certificate):
        return [
            f"The rival rests on exact ties ({ties}).",
            "If they come from rounding, give more digits: the verdict may change.",
            _remedy(certificate),
        ]
    return [_remedy(certificate)]


def side_by_side(names: Sequence[str], pairs: list[Pair]) -> Iterator[Block]:
    """The blocs that change most, each beside its match, and last the largest changes in words."""
    changed = [pair for pair in pairs if _change(pair) > 0]
    if not changed:
        yield text("The two differ by too little to print; --json has the digits.")
        return
    shown = sorted(sorted(changed, key=_change, reverse=True)[:MAX_PAIRS])
    decimals = decimals_for(shown)
    titles = [f"{side} {r + 1}" for r, _, _ in shown for side in ("bloc", "rival")]
    columns = [profile for _, old, new in shown for profile in (old, new)]
    yield from columns_of(names, titles, columns, len(changed) - len(shown), decimals)
    unchanged = "The rest of the mixture stays the same." if len(changed) < len(pairs) else ""
    yield text(*changes(names, changed, decimals), unchanged)


def matched(given: list[Profile], rival: list[Profile]) -> list[Pair]:
    """Each given bloc with a rival's, the closest pairs first. Some may be left without one."""
    kept = {profile: s for s, profile in enumerate(rival)}
    matches = {r: kept[old] for r, old in enumerate(given) if old in kept}
    old_left = [r for r in range(len(given)) if r not in matches]
    new_left = sorted(set(range(len(rival))) - set(matches.values()))
    for r, s in sorted(
        product(old_left, new_left), key=lambda p: given[p[0]].distance(rival[p[1]])
    ):
        if r not in matches and s not in matches.values():
            matches[r] = s
    return [(r, old, rival[matches[r]] if r in matches else None) for r, old in enumerate(given)]


def decimals_for(pairs: list[Pair]) -> int:
    """Enough to show two digits of the largest change."""
    return min(15, max(3, 1 - floor(log10(max(1e-15, *map(_change, pairs))))))


def _change(pair: Pair) -> float:
    _, old, new = pair
    return old.weight if new is None else old.distance(new)


def changes(names: Sequence[str], pairs: list[Pair], decimals: int) -> list[str]:
    """The largest changes, in words."""

    def moves(before: float, after: float) -> str:
        return f"goes from {decimal(before, decimals)} to {decimal(after, decimals)}"

    both = [(r + 1, old, new) for r, old, new in pairs if new is not None]
    sentences = [f"Bloc {r + 1} has no counterpart." for r, _, new in pairs if new is None][:2]
    if not both:
        return sentences
    r, old, new = max(both, key=lambda pair: abs(pair[1].weight - pair[2].weight))
    if decimal(old.weight, decimals) != decimal(new.weight, decimals):
        sentences.append(f"Bloc {r}'s weight {moves(old.weight, new.weight)}.")
    shifts = [
        (r, i, a, b)
        for r, old, new in both
        for i, (a, b) in enumerate(zip(old.worths, new.worths, strict=True))
    ]
    r, i, before, after = max(shifts, key=lambda shift: abs(shift[2] - shift[3]))
    if decimal(before, decimals) != decimal(after, decimals):
        sentences.append(f"In bloc {r} the worth of {names[i]} {moves(before, after)}.")
    switches = [
        f"Bloc {r}'s favourite changes from {names[old.favourite]} to {names[new.favourite]}."
        for r, old, new in both
        if new.worths[old.favourite] < max(new.worths)
    ]
    if not switches and len(both) == len(pairs):
        return [*sentences, "Each bloc keeps its favourite."]
    return sentences + switches[:2]


def _ties(certificate: Certificate) -> str:
    """The ties among the blocs that change, unless a mixture without them would have rivals too."""
    mixture, evidence = certificate.mixture, certificate.evidence
    if isinstance(evidence.generic, Excess | Disconnected) or certificate.rival is None:
        return ""
    if mixture.has_terms and not certificate.generic:  # then that is not known
        return ""
    if isinstance(evidence.local, Continuum):
        groups = evidence.local.ties.groups
    else:
        pairs = matched(profiles(mixture), profiles(certificate.rival))
        groups = tie_groups([mixture.components[pair[0]] for pair in pairs if _change(pair) > 0])
    tied = [[mixture.alternatives[i] for i in group] for group in groups if len(group) > 1]
    return "; ".join(f"among {listed(group)}" for group in tied[:3])


def _remedy(certificate: Certificate) -> str:
    """What the independence theorem guarantees."""
    design, k = design_in(certificate), len(certificate.mixture.weights)
    m, places = design.m, design.places
    if isinstance(certificate.evidence, Kernel):
        return "What would help: fewer components, or lengths that do not depend on the bloc."
    if isinstance(certificate.evidence.generic, Disconnected):
        return "What would help: tasks that compare the groups of alternatives with each other."
    if not design.is_one_ballot:
        plan = f"`plident plan --m {m} --k {k}`"
        return f"What would help: fewer components, or one of the designs that {plan} lists."
    needs = [f"more alternatives (at least {2 * k})"] if m < 2 * k else []
    if places < min(m - 1, 2 * k - 1):
        needs.append(f"longer ballots (at least {2 * k - 1} places)")
    return (
        f"What would help: fewer components (at most {(places + 1) // 2}), or "
        f"{' and '.join(needs)}. "
        "Either makes every mixture identifiable."
    )
