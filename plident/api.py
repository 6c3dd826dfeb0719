"""`plident.verify`, `plident.plan` and `plident.check`."""

import os
from collections.abc import Iterable, Mapping
from numbers import Real
from typing import TYPE_CHECKING, Any

from msgspec.structs import asdict, replace

from plident import progress
from plident.certificate import format as stored
from plident.certificate.limits import MAX_BYTES, TIME_LIMIT
from plident.certificate.parsing import parse_document
from plident.certificate.records import Record, as_document
from plident.checker.core import check_certificate
from plident.errors import InputError, MalformedCertificate
from plident.files import PathLike
from plident.fitting import planning
from plident.methods.ladder import decide
from plident.model.design import Design
from plident.model.mixture import Mixture
from plident.model.noise import with_noise
from plident.model.numbers import quoted, whole
from plident.readers.designs import asked_design, read_design
from plident.readers.source import read_source
from plident.results import Certificate, Plan

if TYPE_CHECKING:
    from plident.theorems.steps import Proof


def verify(
    weights: Any,
    components: Any = None,
    *,
    alternatives: Iterable[object] | None = None,
    top: int | None = None,
    offer: int | None = None,
    repeats: int | None = None,
    design: Any = None,
    best_worst: bool = False,
    sample_size: int | None = None,
    near_rival: bool = True,
    log: bool = False,
    noise: bool = False,
    time_limit: float = TIME_LIMIT,
    seed: int = 0,
) -> Certificate:
    """Decide whether any other mixture, of no more components, has the same distribution.

    Pass weights and components (lists, arrays or a DataFrame of numbers, Fractions or strings),
    or one Mixture, dict, or DataFrame with a "weight" row or column. `log` says that worths are
    logarithms. `noise` says that the component with equal worths is a noise bloc, which a rival
    must have too.

    By default each voter ranks all the alternatives once. `top` is the number of places that a
    ballot shows, `offer` the size of the set that each task offers, and `repeats` the number of
    tasks that each voter answers. Or else `design` is a `Ballots`, or anything that `read_ballots`
    takes, whose questionnaires are those asked. If it has no answers, voters rank each offer, or
    with `best_worst` pick its best and its worst. `sample_size` adds the standard errors that so
    many voters would leave and, unless `near_rival` is False, the most different mixture found
    that they could not rule out.

    The checker has accepted the certificate that is returned. Bad input raises InputError.

    >>> plident.verify([3, 2], [[4, 3, 2, 1], [1, 2, 3, 4]])
    <Certificate: identifiable, m=4, k=2, method=kruskal>
    >>> plident.verify([3, 2], [[4, 3, 2, 1], [1, 2, 3, 4]], top=1).verdict.value
    'not_identifiable'
    """
    from plident.readers.parameters import as_mixture

    if not isinstance(time_limit, Real) or not float(time_limit) >= 0:
        raise InputError(f"time_limit is {quoted(time_limit)}. Give a number of seconds.")
    if not isinstance(weights, Mixture):
        mixture = as_mixture(weights, components, alternatives, log)
    elif components is None and alternatives is None and not log:
        mixture = weights
    else:
        raise InputError("A Mixture is complete. Pass no components, alternatives or log with it.")
    asked = _design(mixture, design, best_worst, top=top, offer=offer, repeats=repeats)
    mixture = (with_noise(mixture) if noise else mixture).under(asked)
    size = None if sample_size is None else whole(sample_size, "sample_size", 1)
    return judge(mixture, asked, size, near_rival, time_limit, whole(seed, "seed", least=0))


def judge(
    mixture: Mixture,
    design: Design,
    sample_size: int | None,
    near_rival: bool,
    time_limit: float,
    seed: int,
) -> Certificate:
    """`verify`, once its arguments are read."""
    precision = None
    if sample_size is not None:
        from plident.fitting.information import precision_of

        precision = precision_of(mixture, sample_size, design)
    record = decide(mixture, design, time_limit=time_limit, seed=seed)
    if precision is not None and near_rival:
        from plident.fitting.near.rival import assessed

        progress.tell("Seeking the near rival")
        record = assessed(record, mixture, design, precision, seed)
    elif precision is not None:
        record = replace(record, precision=precision.as_json())
    return Certificate.of(record, design, mixture.rounding)


def plan(
    guess: Any = None,
    *,
    m: int | None = None,
    k: int | None = None,
    design: Any = None,
    top: int | None = None,
    repeats: int | None = None,
    best_worst: bool = False,
    margin: float = planning.MARGIN,
) -> Plan:
    """Say which of the usual designs would identify k components on m alternatives.

    Give m and k, or a guess at the mixture as `verify` takes it in one argument. A guess adds the
    voters that each design needs to know every weight and worth within ±`margin`. With a guess,
    `design` is your own questionnaires, which are judged instead. It and the next three are as for
    `verify`.

    >>> first = plident.plan(m=4, k=2).designs[0]
    >>> first.top, first.repeats, first.identifiable.value
    (1, 1, 'almost_never')
    """
    from plident.readers.parameters import as_mixture

    if guess is not None and not isinstance(guess, Mixture):
        guess = as_mixture(guess, None, None, False)
    if not isinstance(margin, Real) or not 0 < float(margin) < 1:
        raise InputError(f"margin is {quoted(margin)}. Give a number between 0 and 1.")
    m, k = _size(guess, m, k)
    if design is None and not (top or repeats or best_worst):
        return Plan(**asdict(planning.plan(m, k, guess, float(margin))))
    if guess is None:
        raise InputError("Judging your own questionnaires needs a guess at the mixture. Give one.")
    asked = (
        design
        if isinstance(design, Design)
        else _design(guess, design, best_worst, top=top, repeats=repeats)
    )
    return Plan(m, k, True, (planning.judged(guess, asked, float(margin)),), float(margin))


def _size(guess: Mixture | None, m: int | None, k: int | None) -> tuple[int, int]:
    """The size that was asked for, in one way or the other."""
    if guess is None and m is not None and k is not None:
        return whole(m, "m", least=2), whole(k, "k", least=1)
    if guess is None:
        raise InputError("A plan needs a size. Give --m and --k, or a guess at the mixture.")
    if m not in (None, guess.m) or k not in (None, guess.k):
        raise InputError(
            f"The guess has {guess.m} alternatives and {guess.k} components. Leave out --m and --k."
        )
    return guess.m, guess.k


def check(certificate: "Record | Proof | Mapping[str, Any] | PathLike") -> bool:
    """Re-prove a certificate, a cell of the map, or the record of a theorem.

    It may be a result of `verify` or `theorems.replay`, JSON as text or a dict, or a file. Returns
    True. One that does not prove its claim raises FalseCertificate, and one that cannot be read
    raises MalformedCertificate, so neither can pass unnoticed.

    >>> plident.check(plident.verify([3, 2], [[4, 3, 2, 1], [1, 2, 3, 4]]).to_json())
    True
    """
    if isinstance(certificate, str) and certificate.lstrip().startswith("{"):
        checked(parse_document(certificate))
    elif isinstance(certificate, str | os.PathLike):
        checked_file(certificate)
    else:
        checked(certificate)
    return True


def checked_file(path: PathLike) -> stored.Certificate | str:
    """`checked`, for a file or standard input."""
    source = read_source(path, MAX_BYTES)
    try:
        return checked(parse_document(source.text))
    except MalformedCertificate as error:
        raise MalformedCertificate(f"{source.name}: {error}") from None


def checked(proof: object) -> stored.Certificate | str:
    """Check any stored proof. Returns a mixture's certificate, or else the claim in words."""
    if not isinstance(proof, Mapping | stored.Certificate):
        proof = _as_document(proof)
    match proof.get("kind") if isinstance(proof, Mapping) else None:
        case "cell":
            from plident.checker.cell import check_cell

            return check_cell(proof)
        case "proof":
            from plident.theorems.records import recheck

            return recheck(proof)
    return check_certificate(proof)


def _as_document(proof: object) -> object:
    if isinstance(proof, Record):  # such as the certificate of a cell
        return as_document(proof)
    from plident.theorems import records, steps  # sympy is slow to import

    return records.to_document(proof) if isinstance(proof, steps.Proof) else proof


def _design(mixture: Mixture, source: Any, best_worst: bool, **drawn: int | None) -> Design:
    numbers = {name: whole(value, name, 1) for name, value in drawn.items() if value is not None}
    if source is None:
        return asked_design(mixture.alternatives, None, best_worst=best_worst, **numbers)
    return read_design(source, mixture.alternatives, best_worst=best_worst, **numbers)
