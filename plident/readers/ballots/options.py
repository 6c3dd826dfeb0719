"""What the caller says about the ballots. It settles whatever the table leaves in doubt."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from numbers import Integral

from plident.errors import InputError
from plident.model.numbers import quoted
from plident.model.orders import PARTIAL, check_alternatives

Names = tuple[str, ...]

WHICH_PARTIAL = (
    "Give --partial subset if what a ballot leaves out was not on offer, as in a race, or "
    "--partial top if it is worse than what the ballot lists, as in an election."
)


@dataclass(frozen=True)
class ReadOptions:
    """The keywords of `read_ballots`. A column is given by its title or its number."""

    rows: str | None = None
    partial: str | None = None
    best: str | None = None
    alternatives: Names | None = None
    columns: Names = ()
    question: str | None = None
    roles: dict[str, Names] = field(default_factory=dict)  # columns, under "voter" and the like
    voter_ids: Names | None = None  # one for each row, in place of a column
    no_voter: bool = False
    is_design: bool = False  # only what was asked matters, so the answers may be missing
    are_top: bool = False  # as a fit's were, unless the table says what was on offer

    def __post_init__(self) -> None:
        choices = {"best": ("first", "last"), "rows": ("ordering", "ranking"), "partial": PARTIAL}
        for name, (one, other) in choices.items():
            if (value := getattr(self, name)) not in (None, one, other):
                raise InputError(f"{name} is {quoted(value)}. Choose {one!r} or {other!r}.")


def names_of(alternatives: Iterable[object] | int | None) -> Names | None:
    """The names that a caller gave, or 1 to m for a number."""
    if alternatives is None:
        return None
    if isinstance(alternatives, str):
        raise InputError("alternatives is one string. Give a list of names, or their number.")
    if isinstance(alternatives, int | Integral):
        check_alternatives(int(alternatives))
        return tuple(str(i + 1) for i in range(int(alternatives)))
    names = tuple(str(name) for name in alternatives)
    check_alternatives(len(names))
    return names
