"""What to tell of a fit: how its ballots were read, and any reasons to distrust it."""

from collections.abc import Iterator, Sequence

import numpy as np

from plident.fitting import information, resampling
from plident.fitting.effects import is_separated
from plident.fitting.fit import Fit
from plident.fitting.precision import boundary
from plident.fitting.selection import chosen
from plident.model.ballots import EMPTY, Ballots
from plident.model.numbers import counted, listing
from plident.notes import Doubt, OnBoundary

PARTIAL = {
    "top": "What a ballot leaves out counts as worse than what it lists",
    "subset": "Each ballot ranks a subset: what it leaves out was not on offer",
}
BEST_AND_WORST = (
    "Best-and-worst tasks are fitted as Plackett-Luce rankings with the middle unseen, and not by "
    "the reciprocal-worth model of most MaxDiff software."
)
_ALIKE = 1e-4  # the most that two blocs' worths differ, to count as equal
_UNSEEN = 0.01  # expected voters, below which a bloc's chance of a length counts as 0


def doubts_about(ballots: Ballots) -> list[str]:
    """The notes on reading that are warnings of their own."""
    return [note for note in ballots.notes if isinstance(note, Doubt)]


def reading(fit: Fit) -> Iterator[str]:
    """How the ballots were taken."""
    ballots = fit.data.ballots
    if ballots.weights is not None:
        yield f"With their survey weights, the voters are worth {fit.sample.voters:,} equal ones."
        if zeros := np.count_nonzero(ballots.weights == 0):
            yield f"Left out {counted(int(zeros), 'row')} of weight 0."
    yield from (note for note in ballots.notes if not isinstance(note, Doubt))
    if not ballots.is_complete.all():
        yield f"{PARTIAL[ballots.partial]} (--partial {ballots.partial})."
    if _is_best_and_worst(ballots):
        yield BEST_AND_WORST
    elif tied := _with_ties(ballots):
        yield f"Ties, on {counted(tied, 'ballot')}, count as any of their orders."


def methods(fit: Fit) -> Iterator[str]:
    """What was done that the numbers do not show."""
    settings, point = fit.settings, fit.point
    if settings.method == "gmm" and settings.ridge and fit.k > 1:
        yield "A faint ridge pulls the estimate away from the boundary (--no-ridge removes it)."
    if settings.prior:
        yield (
            f"A Gamma prior of shape {1 + settings.prior:g} on each worth was used. "
            "The log-likelihood leaves it out."
        )
    if joined := [f"{least} to {most}" for least, most in point.classes if least < most]:
        yield (
            f"Ballots of {listing(joined)} places count as one length, since {fit.k} blocs need "
            "more outcomes or voters than each has alone."
        )
    if settings.n_resamples and fit.data.ballots.n_voters < resampling.FEWEST_VOTERS:
        yield (
            f"Resampling says little with under {resampling.FEWEST_VOTERS} voters, so it was not "
            "done, and the intervals assume the model."
        )
    elif (
        settings.n_resamples
        and settings.method == "emm"
        and resampling.is_one_step(fit.likelihood, fit.k)
    ):
        yield "With so many distinct ballots, each resample takes one Newton step from the fit."


def warnings(fits: Sequence[Fit]) -> list[str]:
    """About the ballots, the chosen fit, and the choice."""
    best = chosen(fits)
    found = [*best.data.warnings, *_about_search(best), *_about_choice(fits, best)]
    if best.search.moments is not None and (doubt := best.search.moments.doubt(best.k)):
        found.append(doubt)
    found += on_boundary(best)
    gaps = np.abs(best.point.worths[:, None] - best.point.worths).max(axis=2)
    if len(alike := np.argwhere(np.triu(gaps < _ALIKE, 1))):
        found.append(
            f"The worths of {_blocs(alike[0].tolist())} are next to equal, so the verdict rests "
            "on their last digits. Try fewer blocs."
        )
    if is_separated(best):
        found.append(
            "The covariates separate the blocs: some voters have no chance of one. Coefficients "
            "then run to infinity, so quote the shares, which stay finite."
        )
    if (
        too_large := information.size_problem(best.point.m, best.k)
    ) and not best.settings.n_resamples:
        found.append(f"{too_large} Resampling has no such limit.")
    return found


def on_boundary(fit: Fit) -> list[OnBoundary]:
    """The verdict is about small positive numbers that stand for 0."""
    point, names = fit.point, fit.data.ballots.alternatives
    no_weight, no_worth = boundary(point, fit.sample)
    places = [f"the weight of bloc {r + 1}" for r in np.flatnonzero(no_weight)]
    for r in np.flatnonzero(no_worth.any(axis=1)):
        zeros = [names[i] for i in np.flatnonzero(no_worth[r])]
        places.append(f"the worth of {listing(zeros)} in bloc {r + 1}")
    if point.lengths is not None:
        is_zero = fit.sample.voters * point.weights[:, None] * point.lengths < _UNSEEN
        if len(blocs := np.flatnonzero(is_zero.any(axis=1))):
            places.append(f"the chance of some lengths in {_blocs(blocs.tolist())}")
    if not places:
        return []
    remedy = (
        " EMM with --prior 0.1 keeps worths off it."
        if no_worth.any() and not fit.settings.prior
        else ""
    )
    return [
        OnBoundary(
            f"The estimate lies on the boundary, with next to 0 for {'; '.join(places)}. "
            f"The verdict is about the small positive numbers where the fit stopped.{remedy}"
        )
    ]


def _blocs(indices: list[int]) -> str:
    return f"bloc{'s' * (len(indices) > 1)} {listing([str(r + 1) for r in indices], 20)}"


def _about_search(fit: Fit) -> Iterator[str]:
    if not fit.converged:
        iterations = counted(fit.search.runs[0].iterations, "iteration")
        yield f"The best start did not converge in {iterations}."
    if fit.settings.accelerate and fit.starts > 1 and fit.reached == 1:
        yield f"Only 1 of {fit.starts} starts reached the best fit. Give more --starts."
    if fit.hints:
        yield "Two starts reached about the same distribution with different parameters."


def _about_choice(fits: Sequence[Fit], best: Fit) -> Iterator[str]:
    if unfinished := [str(fit.k) for fit in fits if not fit.converged and fit is not best]:
        yield f"The fit with k = {listing(unfinished)} did not converge."
    if len(fits) > 1 and best is fits[-1]:
        criterion = best.settings.criterion.upper()
        yield f"{criterion} is lowest at the largest k that was tried. Try larger ones with -k."


def _is_best_and_worst(ballots: Ballots) -> bool:
    """Whether every ballot has one best and one worst, and on some the middle is a tie."""
    shapes = [(len(t.offered), t.top, t.ties) for t in ballots.shapes.kinds if t.top or t.ties]
    fits = [(top, ties) == (1, (size - 2,)) or top == size - 1 <= 2 for size, top, ties in shapes]
    return all(fits) and any(ties for _, _, ties in shapes)


def _with_ties(ballots: Ballots) -> int:
    """How many ballots have a tie. What was on offer and was not chosen is none."""
    tied = ballots.tied
    if ballots.partial == "subset":
        places = np.cumsum(~tied & (ballots.orders != EMPTY), axis=1, dtype=np.int16)
        tied = tied & (places < places[:, -1:])
    return int(ballots.counts[tied.any(axis=1)].sum())
