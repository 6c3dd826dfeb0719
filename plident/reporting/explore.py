"""Ranks and hunts, in the terminal and as JSON."""

from collections.abc import Iterable, Sequence
from string import ascii_lowercase

import msgspec
from flint import arb, fmpq

from plident.certificate.cell import ballots_name
from plident.exploration.hunt import Effort, Family, Hunt
from plident.exploration.independence import Combination, Product, Span
from plident.exploration.span import EqualMixtures, Side
from plident.model.mixture import Mixture
from plident.model.numbers import counted
from plident.reporting.text import say, show_table

_SHOWN = 12  # functions, factors or outcomes; the JSON has them all
_EXACT_LENGTH = 24
_FLATS = {1: "on a line", 2: "in a plane"}


def span_document(mixture: Mixture, top: int | None, span: Span) -> dict[str, object]:
    """The rank and its proof as JSON. Each side of a dependency is a parameter file."""
    names = mixture.alternatives
    pair = span.dependency
    return {
        "format": 1,
        "kind": "independence",
        "alternatives": names,
        "components": [list(map(str, row)) for row in mixture.components],
        "top": top,
        "independent": span.rank == mixture.k,
        **msgspec.to_builtins(span),
        "dependency": None if pair is None else _pair_document(pair, alternatives=names),
        "notes": mixture.notes,
    }


def show_span(mixture: Mixture, top: int | None, span: Span) -> None:
    """Print the rank, then the separating functions or the two equal mixtures."""
    rank = (
        f"F has rank {span.rank} for {counted(mixture.k, 'distinct component')}, "
        f"on {ballots_name(top)} of {mixture.m} alternatives."
    )
    if span.dependency is not None:
        say(rank, "These two mixtures have exactly the same distribution:", lead="Dependent.")
        numbers = {point: r for r, point in enumerate(mixture.worths, 1)}
        rows = [
            (name, str(numbers[point]), _short(weight))
            for name, side in _sides(span.dependency)
            for weight, point in zip(side.weights, side.components, strict=True)
        ]
        show_table(["mixture", "component", "weight"], rows)
    elif span.rank < mixture.k:
        say(rank, "The weights of the equal mixtures are too long to write out.", lead="Dependent.")
    else:
        say(rank, "No two mixtures of them have the same distribution.", lead="Independent.")
        _show_functions(mixture.alternatives, span)


def hunt_document(hunt: Hunt) -> dict[str, object]:
    """What a hunt tried and found, as JSON."""
    found = [
        {
            "form": _form(family.shape.ties),
            **msgspec.to_builtins(family.shape),
            "sides": family.sides,
            "gives_rival": family.sides[1] <= hunt.k,
            "hits": family.hits,
            "found_by": family.found_by,
            "example": _pair_document(family.example),
        }
        for family in hunt.families
    ]
    return {"format": 1, "kind": "hunt", **msgspec.to_builtins(hunt), "families": found}


def show_hunt(hunt: Hunt) -> None:
    """Print the families of hits, and what was tried."""
    ballots = ballots_name(hunt.top)
    subject = f"up to {2 * hunt.k} components, on {ballots} of {hunt.m} alternatives"
    if count := len(hunt.families):
        lead = "1 family." if count == 1 else f"{count} families."
        say(f"Dependent sets of {subject}. Every hit is confirmed exactly.", lead=lead)
    else:
        say(f"No dependent set was found among {subject}.", _outlook(hunt), lead="No hit.")
    for number, family in enumerate(hunt.families, 1):
        say()
        say(_described(family, hunt), lead=f"Family {number}.")
        rows = [
            (name, " ".join(map(str, point)), _short(weight))
            for name, side in _sides(family.example)
            for weight, point in zip(side.weights, side.components, strict=True)
        ]
        show_table(["mixture", "worths", "weight"], rows, labels=2)
    say("What was tried:")
    header = ["strategy", "trials", "sets screened", "hits", "least singular value"]
    show_table(header, map(_effort_row, hunt.tried))
    if zeros := sum(effort.unconfirmed for effort in hunt.tried):
        say(f"{counted(zeros, 'descent')} reached 0 in floats only. Such a zero is not a hit.")


def _show_functions(names: Sequence[str], span: Span) -> None:
    if not span.functions:
        say("Their separating functions are too long to write out.")
        return
    say("Each function h of the ranking has mean 0 under every component but its own.")
    shown = list(enumerate(span.functions[:_SHOWN], 1))
    if products := [(r, h) for r, h in shown if isinstance(h, Product)]:
        say("[x] is 1 if x beats every alternative that is in no earlier factor, and else 0.")
        say("Long constants are rounded here, and exact with --json.")
        rows = [(str(r), _formula(h, names), _short(h.mean)) for r, h in products]
        show_table(["component", "h", "own mean"], rows, labels=2)
    else:
        say("Its own mean is 1. It takes these values, and is 0 on every other ballot.")
        ballots = [" > ".join(names[i] for i in outcome) for outcome in span.basis[:_SHOWN]]
        rows = [
            (str(r), ballot, _short(value))
            for r, h in shown
            if isinstance(h, Combination)
            for ballot, value in zip(ballots, h.values, strict=False)
        ]
        show_table(["component", "ballot starts with", "h"], rows, labels=2)
    if span.rank > _SHOWN:
        say(f"Only the first {_SHOWN} functions, and their first terms, are shown. Use --json.")


def _formula(function: Product, names: Sequence[str]) -> str:
    constants = [(i, _short(value).removeprefix("≈")) for i, value in function.factors[:_SHOWN]]
    factors = [f"([{names[i]}]−{constant})" for i, constant in constants]
    if len(function.factors) > _SHOWN:
        factors.append("…")
    return " ".join(factors) if factors else "1"


def _described(family: Family, hunt: Hunt) -> str:
    shape, (fewer, more) = family.shape, family.sides
    flat = _FLATS.get(shape.dimension, f"in {shape.dimension} dimensions")
    tied = f"of the form {_form(shape.ties)}" if max(shape.ties) > 1 else "with no common tie"
    sentences = [f"{shape.components} components {tied}, {flat}."]
    sentences.append(f"A mixture of {fewer} equals one of {more}.")
    if more > hunt.k:
        sentences.append(f"That gives a rival only from k = {more} on.")
    if shape.ties == (1, hunt.m - 1) and shape.components == hunt.m + 1:
        sentences.append("This is the family of Theorem 1 of Zhao, Piech and Xia (2016).")
    sentences.append(f"{counted(family.hits, 'hit')}, by {', '.join(family.found_by)}. Such as:")
    return " ".join(sentences)


def _outlook(hunt: Hunt) -> str:
    size = 2 * hunt.k
    if hunt.m >= size and (hunt.top or hunt.m) >= size - 1:
        return "That is as it must be: the independence theorem proves that there is none."
    return "That is evidence and no proof. Try more --rounds."


def _effort_row(effort: Effort) -> list[str]:
    value = effort.smallest_singular_value
    counts = (f"{count:,}" for count in (effort.trials, effort.sets, effort.hits))
    return [effort.strategy, *counts, "" if value is None else f"{value:.1e}"]


def _form(ties: Sequence[int]) -> str:
    letters = (ascii_lowercase[group] for group, size in enumerate(ties) for _ in range(size))
    return f"({', '.join(letters)})"


def _sides(pair: EqualMixtures) -> Iterable[tuple[str, Side]]:
    return (("first", pair.first), ("second", pair.second))


def _pair_document(pair: EqualMixtures, **shared: object) -> list[dict[str, object]]:
    """Two parameter files. Worths are strings, since JSON's readers round long integers."""
    return [
        {
            **shared,
            "weights": side.weights,
            "components": [list(map(str, x)) for x in side.components],
        }
        for _, side in _sides(pair)
    ]


def _short(fraction: str) -> str:
    """The exact number if it is short, and otherwise six digits of it."""
    if len(fraction) <= _EXACT_LENGTH:
        return fraction
    return "≈" + str(arb(fmpq(fraction)).str(6, radius=False))
