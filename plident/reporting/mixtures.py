"""Small tables of mixtures for the terminal."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from plident.certificate.format import NamedParameters
from plident.certificate.near import NearRival
from plident.certificate.proofs import Parameters
from plident.display import decimal
from plident.reporting.page import Block, Table, text

MAX_ROWS = 12
MAX_COLUMNS = 8


class Profile(NamedTuple):
    """One component, in floats for display."""

    weight: float
    worths: tuple[float, ...]

    @property
    def favourite(self) -> int:
        return self.worths.index(max(self.worths))

    def distance(self, other: "Profile") -> float:
        pairs = zip((self.weight, *self.worths), (other.weight, *other.worths), strict=True)
        return max(abs(a - b) for a, b in pairs)


def profiles(
    mixture: NamedParameters | Parameters | NearRival, limit: int | None = None
) -> list[Profile]:
    rows = list(zip(mixture.weights, mixture.components, strict=True))[:limit]
    return [Profile(_float(weight), tuple(map(_float, row))) for weight, row in rows]


def mixture_blocks(mixture: NamedParameters) -> Iterator[Block]:
    shown = profiles(mixture, MAX_COLUMNS)
    titles = [f"bloc {r}" for r in range(1, len(shown) + 1)]
    return columns_of(mixture.alternatives, titles, shown, hidden=len(mixture.weights) - len(shown))


def columns_of(
    names: Sequence[str],
    titles: Sequence[str],
    columns: Sequence[Profile | None],
    hidden: int,
    decimals: int = 3,
) -> Iterator[Block]:
    """Alternatives in rows and components in columns, as papers print them."""
    rows = [["weight", *(decimal(c.weight, decimals) if c else "" for c in columns)]]
    for i, name in enumerate(names[:MAX_ROWS]):
        rows.append([name, *(decimal(c.worths[i], decimals) if c else "" for c in columns)])
    yield Table(["", *titles], rows)
    left_out = {"alternatives": len(names) - MAX_ROWS, "blocs": hidden}
    if parts := [f"{count:,} of the {noun}" for noun, count in left_out.items() if count > 0]:
        yield text(f"The table leaves out {' and '.join(parts)}; --json has them all.")


def listed(names: Sequence[str], most: int = 6) -> str:
    rest = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(names[:most]) + rest


def _float(number: str) -> float:
    return float(Fraction(number))
