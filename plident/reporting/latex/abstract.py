"""The abstract of a report, in whole sentences that an author could keep."""

from plident.display import decimal
from plident.fitting.remarks import BEST_AND_WORST
from plident.fitting.result import Result
from plident.model.numbers import counted, listing
from plident.reporting import goodness, term_tables
from plident.reporting.estimates import Estimates
from plident.reporting.labels import with_blocs
from plident.reporting.latex.claims import claim_sentences, sample_sentences
from plident.reporting.screen import interval_text
from plident.version import __version__


def fit_abstract(result: Result) -> list[str]:
    return [
        *_model_sentences(result),
        *_weight_sentences(result),
        *claim_sentences(result.proof, _ballots(result)),
        *_goodness_sentences(result),
        *map(with_blocs(result.bloc_names), sample_sentences(result.proof)),
    ]


def _model_sentences(result: Result) -> list[str]:
    voters = f" from {counted(result.voters, 'voter')}" * (result.voters < result.n)
    weighted = ", with survey weights" * result.is_weighted
    method = "maximum likelihood" if result.method == "emm" else "the generalised method of moments"
    if result.prior:
        method = f"the posterior mode under a Gamma prior of shape {1 + result.prior:g}"
    sentences = [
        f"We fitted a mixture of {counted(result.k, 'Plackett-Luce model')} to "
        f"{counted(result.n, 'ballot')}{voters} on {len(result.alternatives):,} alternatives"
        f"{weighted}, by {method}, using plident {__version__}."
    ]
    sentences += [BEST_AND_WORST] * (BEST_AND_WORST in result.reading)
    sizes = [model.k for model in result.models]
    if len(sizes) == 1:
        sentences.append("The number of components, or blocs, was fixed in advance.")
    else:
        is_range = len(sizes) > 2 and sizes[-1] - sizes[0] == len(sizes) - 1
        tried = (
            f"{sizes[0]} to {sizes[-1]}" if is_range else listing(list(map(str, sizes)), len(sizes))
        )
        criterion = result.criterion.upper()
        sentences.append(f"Of {tried} components, or blocs, {result.k} had the lowest {criterion}.")
    if (lengths := result.lengths) is not None:
        sentences.append(
            "Each bloc has its own distribution of ballot lengths, with means from "
            f"{min(lengths.places):.1f} to {max(lengths.places):.1f} places."
        )
    sentences += ["The last bloc ranks at random."] * (result.noise is not None)
    if (covariates := result.covariates) is not None:
        sentences += ["Covariates predict a voter's bloc.", term_tables.which_matter(covariates)]
    return sentences


def _weight_sentences(result: Result) -> list[str]:
    if result.k == 1:
        return []
    estimates = Estimates.of_result(result)
    parts = [decimal(weight, 2) for weight in result.weights]
    for r, ends in enumerate(estimates.weight_intervals):
        parts[r] += f" ({'95% interval ' * (r == 0)}{interval_text(*ends)})"
    for r, name in enumerate(result.bloc_names or ()):
        parts[r] += f" for {name}"
    sentences = [f"The blocs' weights are {listing(parts, result.k)}."]
    if result.precision is not None:
        resamples = result.precision.resamples
        how = (
            f"come from {resamples:,} resamples of the voters" if resamples else "assume the model"
        )
        sentences.append(f"The intervals {how}.")
    return sentences


def _goodness_sentences(result: Result) -> list[str]:
    if (found := result.goodness) is None:
        return []
    sentences = [f"The model {goodness.grade(found)}: it {goodness.misplacing(found)}."]
    if goodness.is_rejected(found):
        sentences += [goodness.spread_sentence(found), goodness.ABOUT_THE_MODEL]
    return sentences


def _ballots(result: Result) -> str:
    """What the verdict is for."""
    design = result.asked
    if design.repeats > 1:
        return "sets of answers like these"
    if design.is_one_ballot and len(design.kinds) == 1:
        return "full rankings" if design.top is None else f"top-{design.top} ballots"
    return "ballots like these"
