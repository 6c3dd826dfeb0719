"""From the fits to their result: the verdicts, the intervals and the test of fit."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from plident import progress
from plident.certificate.format import Certificate
from plident.errors import InputError
from plident.fitting import intervals, remarks, resampling
from plident.fitting.effects import covariates_of
from plident.fitting.fit import Fit
from plident.fitting.near.record import as_floats, from_floats
from plident.fitting.near.rival import Found, exact_rivals
from plident.fitting.precision import Precision
from plident.fitting.result import Candidate, Lengths, Result, Rows
from plident.fitting.selection import chosen
from plident.methods.ladder import decide
from plident.model.ballots import Floats
from plident.model.mixture import Mixture
from plident.model.point import class_of
from plident.notes import Doubt, OnBoundary

_NORMAL_DRAWS = 1_000


def assess(fits: Sequence[Fit], time_limit: float, near_rival: bool) -> Result:
    """The fits that are only there for comparison get the quick methods of proof."""
    fit = chosen(fits)
    ballots, settings, point = fit.data.ballots, fit.settings, fit.point
    proofs = {each.k: _judged(each, time_limit, is_thorough=each is fit) for each in fits}
    certificate, found = proofs[fit.k], Found(None)
    if near_rival:
        rivals = exact_rivals(certificate, point)
        found = fit.seek_near_rival(rivals) if rivals else fit.near
        certificate = found.added_to(certificate)
    precision = _precision(fit, found if certificate.near_rival else Found(None))
    certificate = replace(certificate, precision=precision and precision.as_json())
    covariates = None
    if ballots.covariates:
        draws = fit.resamples or resampling.from_curvature(fit.likelihood, point, _NORMAL_DRAWS)
        covariates = covariates_of(fit, draws, found.visited)
    doubts, reading = remarks.doubts_about(ballots), tuple(remarks.reading(fit))
    about_proof = [note for note in certificate.notes if isinstance(note, Doubt)]
    return Result(
        format=2,
        alternatives=ballots.alternatives,
        weights=tuple(point.weights.tolist()),
        components=_rows(point.worths),
        log_likelihood=fit.log_likelihood,
        n=ballots.n,
        voters=ballots.n_voters,
        verdict=certificate.verdict,
        local=certificate.local,
        generic=certificate.generic,
        design=ballots.design.stated,
        partial="top" if ballots.partial == "top" else "subset",
        unobserved=fit.data.unobserved,
        method="emm" if fit.search.moments is None else "gmm",
        moments=None if fit.search.moments is None else len(fit.search.moments.events),
        two_step=settings.two_step,
        prior=float(settings.prior),
        seed=int(settings.seed),
        starts=int(fit.starts),
        starts_at_best=int(fit.reached),
        iterations=int(fit.search.runs[0].iterations),
        converged=bool(fit.converged),
        bic=fit.bic,
        aic=fit.aic,
        models=tuple(_candidate(each, proofs[each.k]) for each in fits),
        precision=precision,
        near_rival=as_floats(certificate.near_rival, precision),
        notes=_plain([*reading, *remarks.methods(fit), *certificate.notes]),
        warnings=_plain([*doubts, *remarks.warnings(fits), *about_proof]),
        criterion=settings.criterion,
        lengths=_lengths(fit),
        goodness=fit.goodness,
        covariates=covariates,
        noise=fit.k - 1 if settings.noise else None,
        is_weighted=ballots.weights is not None,
        plain_steps=None if settings.accelerate else int(settings.mm_steps),
        reading=_plain(reading),
        doubts=_plain(doubts),
        boundary=_plain(remarks.on_boundary(fit)),
        certificate=certificate,
    )


def judged_again(result: Result, mixture: Mixture, time_limit: float, near_rival: bool) -> Result:
    """A result that was read from a file, with a new proof. The file's verdict is not trusted."""
    notes = list(map(OnBoundary, result.boundary))
    proof = decide(mixture, result.asked, time_limit=time_limit, seed=result.seed, notes=notes)
    if near_rival and result.near_rival is not None:
        try:
            rival = from_floats(result.near_rival, result.point)
        except (KeyError, IndexError, TypeError, ValueError):
            raise InputError(
                "The fit file's near rival cannot be read. Call verify(near_rival=False)."
            ) from None
        proof = Found(rival).added_to(proof)
    return replace(
        result,
        verdict=proof.verdict,
        local=proof.local,
        generic=proof.generic,
        models=tuple(
            replace(each, verdict=proof.verdict) if each.k == result.k else each
            for each in result.models
        ),
        certificate=replace(proof, precision=result.precision and result.precision.as_json()),
    )


def _judged(fit: Fit, time_limit: float, is_thorough: bool) -> Certificate:
    with progress.stage(f"Judging k = {fit.k}"):
        return decide(
            fit.mixture,
            fit.data.ballots.design,
            time_limit=time_limit,
            seed=fit.settings.seed,
            hints=fit.hints,
            notes=remarks.on_boundary(fit),
            is_thorough=is_thorough,
        )


def _precision(fit: Fit, found: Found) -> Precision | None:
    point, names = fit.point, fit.data.ballots.alternatives
    if fit.resamples:
        assumed = fit.assumed_precision if fit.k > 1 else None  # one bloc has no flat direction
        return intervals.resampled(point, names, fit.sample, fit.resamples, found.visited, assumed)
    assumed = fit.assumed_precision
    return assumed and intervals.profiled(assumed, point, found.rival, found.visited)


def _candidate(fit: Fit, certificate: Certificate) -> Candidate:
    progress.tell(f"Testing the fit of k = {fit.k}")
    return Candidate(
        k=fit.k,
        log_likelihood=fit.log_likelihood,
        bic=fit.bic,
        aic=fit.aic,
        converged=bool(fit.converged),
        verdict=certificate.verdict,
        icl=fit.icl,
        entropy_r2=fit.entropy_r2,
        misplaced=None if fit.goodness is None else fit.goodness.misplaced,
        lengths="shared" if fit.point.lengths is None else "bloc",
        starts_at_best=int(fit.reached),
    )


def _lengths(fit: Fit) -> Lengths | None:
    point, records = fit.point, fit.data.records
    if point.lengths is None or records.lengths is None:
        return None
    classes = class_of(point.classes, records.lengths)
    places = records.lengths + (records.lengths == point.m - 1)
    means = np.bincount(classes, records.counts * places) / np.bincount(classes, records.counts)
    change = None if fit.shared_bic is None else round(fit.bic - fit.shared_bic, 2)
    by_bloc = tuple((point.lengths @ means).round(3).tolist())
    return Lengths(point.classes, _rows(point.lengths), by_bloc, change)


def _rows(table: Floats) -> Rows:
    return tuple(map(tuple, table.tolist()))


def _plain(sentences: Sequence[str]) -> tuple[str, ...]:
    """Each once, and without its kind."""
    return tuple(dict.fromkeys(map(str, sentences)))
