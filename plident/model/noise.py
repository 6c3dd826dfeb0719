"""Find the noise bloc of a table: the one component whose worths are equal."""

from plident.errors import InputError
from plident.model.mixture import Mixture, normalised
from plident.model.numbers import listing


def with_noise(mixture: Mixture) -> Mixture:
    """The mixture with that component as its noise bloc, and its worths exactly equal."""
    if mixture.noise is not None:
        return mixture
    rounded = _rounded_from_uniform(mixture)
    found = [r for r, row in enumerate(mixture.components) if len(set(row)) == 1 or row in rounded]
    if not found:
        raise InputError(
            "No component has equal worths, so none is a noise bloc. Add it with its weight and "
            f"1/{mixture.m} for each worth, or leave out --noise."
        )
    if len(found) > 1:
        raise InputError(
            f"Components {listing([str(r + 1) for r in found])} could each be the noise bloc, as "
            "rounded. Give more digits."
        )
    noise, rows, notes = found[0], list(mixture.worths), list(mixture.notes)
    if len(set(rows[noise])) > 1:
        rows[noise] = (1,) * mixture.m
        notes.append(
            f"Component {noise + 1} is the noise bloc: each worth is read as 1/{mixture.m}."
        )
    return mixture.replace(components=rows, notes=notes, noise=noise)


def _rounded_from_uniform(mixture: Mixture) -> list[object]:
    """The components that were printed like (0.333, 0.333, 0.334), so as to sum to 1 or 100."""
    if mixture.rounding is None:
        return []
    last_place = 2 * mixture.rounding.worth_slack
    rows = (row for row in mixture.rounding.worths if sum(row) in (1, 100))
    return [normalised(row) for row in rows if max(row) - min(row) <= last_place]
