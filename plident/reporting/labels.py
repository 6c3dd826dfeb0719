"""The user's own names for alternatives and blocs, and long names made short."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence

from msgspec.structs import replace
from rich.cells import cell_len

from plident.certificate.format import Certificate
from plident.display import printable
from plident.errors import InputError
from plident.model.numbers import counted, listing, quoted

_BLOCS = re.compile(r"\b[Bb]locs? (\d+(?:(?:, | and )\d+)*)\b(?![.,]\d)")
_WORTHS = re.compile(r"(?<=the worth of ).+?(?= in bloc \d)")
_RIVAL = re.compile(r"\brival (\d+)$")


def renamed(names: Sequence[str], changes: Mapping[str, str] | None) -> tuple[str, ...]:
    """The names, with each key of `changes` replaced by its value."""
    changes = {str(old): str(new) for old, new in dict(changes or {}).items()}
    if unknown := [old for old in changes if old not in names]:
        raise InputError(
            f"No alternative is named {quoted(unknown[0])}. Rename one of {listing(names)}."
        )
    return _distinct([changes.get(name, name) for name in names], "alternatives")


def with_names(certificate: Certificate, changes: Mapping[str, str] | None) -> Certificate:
    """Its proof does not depend on the names."""
    mixture = certificate.mixture
    names = renamed(mixture.alternatives, changes)
    notes = tuple(type(note)(with_worths(note, changes)) for note in certificate.notes)
    return replace(certificate, mixture=replace(mixture, alternatives=names), notes=notes)


def with_worths(text: str, changes: Mapping[str, str] | None) -> str:
    """With the new names in each "the worth of A and B in bloc 2"."""
    new = {str(old): str(name) for old, name in dict(changes or {}).items()}

    def named(match: re.Match[str]) -> str:
        parts = re.split("(, | and )", match[0])
        return new.get(match[0]) or "".join(new.get(part, part) for part in parts)

    return _WORTHS.sub(named, text)


def checked_bloc_names(names: Iterable[str] | None, k: int) -> tuple[str, ...] | None:
    if names is None:
        return None
    given = _distinct([names] if isinstance(names, str) else list(map(str, names)), "blocs")
    if len(given) != k:
        raise InputError(
            f"There are {counted(len(given), 'bloc name')} for {counted(k, 'bloc')}. "
            "Give one for each, in the order of the output."
        )
    return given


def with_blocs(names: Sequence[str] | None) -> Callable[[str], str]:
    """A function that puts the blocs' names in place of "bloc 2" or "blocs 1 and 3"."""
    if not names:
        return lambda text: text
    by_number = {str(r): name for r, name in enumerate(names, 1)}

    def named(match: re.Match[str]) -> str:
        numbers = re.findall(r"\d+", match[1])
        is_known = all(number in by_number for number in numbers)
        return listing([by_number[n] for n in numbers], len(numbers)) if is_known else match[0]

    return lambda text: _BLOCS.sub(named, _RIVAL.sub(r"rival of bloc \1", text))


def shortened(names: Sequence[str], width: int) -> list[str]:
    """Within so many columns and still distinct: the start, both ends, the end, or a number."""
    full = list(map(printable, names))
    short = [_cut(name, width, 1) for name in full]
    for start in (0.5, 0):
        alike = _repeated(short)
        short = [
            _cut(a, width, start) if b in alike else b for a, b in zip(full, short, strict=True)
        ]
    alike = _repeated(short)
    return [
        f"{_cut(name, width - len(f' #{i}'), 1)} #{i}" if cut in alike else cut
        for i, (name, cut) in enumerate(zip(full, short, strict=True), 1)
    ]


def _cut(name: str, width: int, start: float) -> str:
    """`start` is the share of what is kept that comes from the start of the name."""
    cut, kept = name, width
    while cell_len(cut) > width and kept:
        kept -= 1
        head = round(start * kept)
        cut = f"{name[:head].rstrip()}…{name[max(head, len(name) - kept + head) :].lstrip()}"
    return cut


def _repeated(names: Sequence[str]) -> set[str]:
    return {name for name, times in Counter(names).items() if times > 1}


def _distinct(names: list[str], what: str) -> tuple[str, ...]:
    if not all(name.strip() for name in names):
        raise InputError(f"One of the {what} would have an empty name. Give each a name.")
    if alike := _repeated(names):
        raise InputError(f"Two {what} would be named {quoted(min(alike))}. Give each its own name.")
    return tuple(names)
