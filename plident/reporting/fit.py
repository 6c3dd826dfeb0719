"""A fit's short answer and its details, and the sentences that its report shares."""

import json
from collections.abc import Iterable, Iterator, Mapping
from functools import partial

from msgspec.structs import replace

from plident.certificate.format import Verdict
from plident.fitting.remarks import BEST_AND_WORST, PARTIAL
from plident.fitting.result import Candidate, Result
from plident.model.numbers import counted
from plident.reporting import goodness, term_tables, verdict
from plident.reporting.design import assumptions, support
from plident.reporting.estimates import Estimates
from plident.reporting.labels import checked_bloc_names, renamed, shortened, with_names, with_worths
from plident.reporting.mixtures import Profile
from plident.reporting.page import Answers, Block, Table, text
from plident.reporting.precision import estimate_blocks
from plident.reporting.rival import advice
from plident.reporting.screen import Screen, blocs_table, interval_text, on_one_screen, within
from plident.reporting.statement import statement_of

_SHARE_COLUMNS = 4  # blocs in one table of shares
_DETAILS = "--details shows every estimate, each k, the worst cells and the near rival."


def labelled(
    result: Result, names: Mapping[str, str] | None, bloc_names: Iterable[str] | None
) -> Result:
    """With the user's labels. What is said about the file keeps the names that it has."""
    new: dict[str | None, str] = dict(
        zip(result.alternatives, renamed(result.alternatives, names), strict=True)
    )
    found = result.goodness
    if found is not None:
        cells = (replace(c, first=new.get(c.first), second=new.get(c.second)) for c in found.worst)
        found = replace(found, worst=tuple(cells))
    precision = result.precision
    if precision is not None and precision.worst_direction is not None:
        precision = replace(
            precision, worst_direction=with_worths(precision.worst_direction, names)
        )
    return replace(
        result,
        alternatives=tuple(new.values()),
        precision=precision,
        notes=tuple(with_worths(note, names) for note in result.notes),
        warnings=tuple(with_worths(warning, names) for warning in result.warnings),
        goodness=found,
        certificate=with_names(result.proof, names),
        bloc_names=checked_bloc_names(bloc_names, result.k) or result.bloc_names,
    )


def fit_file(result: Result) -> str:
    """A parameter file that also describes the fit."""
    document = result.to_builtins() | {"assumptions": assumption_sentences(result)}
    return json.dumps(document, indent=2, allow_nan=False) + "\n"


def answer(result: Result) -> Screen:
    """What was read, the blocs, the verdict and the answers."""
    forms = [partial(_answer, result, brevity) for brevity in range(5)]
    # The verdict says that estimates lie on the boundary. The warning stays if it has a remedy.
    said = {*result.doubts, *(note for note in result.boundary if "--prior" not in note)}
    later = [warning for warning in result.warnings if warning not in said]
    return on_one_screen(forms, result.k, result.doubts, later, result.bloc_names)


def in_full(result: Result) -> Iterator[Block]:
    """The answer, and then the rest."""
    yield text(size_sentence(result), *result.reading, lead="Ballots.")
    yield _blocs(result)
    statement = statement_of(result.proof, given=result.asked)
    yield text(statement.gloss, lead=statement.headline)
    yield Answers(answers(result, brevity=1))
    yield text(*fit_sentences(result), lead="Fit.")
    if len(result.models) > 1:
        yield comparison(result)
    yield from estimate_blocks(Estimates.of_result(result))
    if result.lengths is not None:
        yield text(term_tables.lengths_sentence(result.lengths), lead="Lengths.")
        yield term_tables.lengths_table(result.lengths, len(result.alternatives))
    if result.covariates is not None:
        yield text(term_tables.SHARES_MEAN, term_tables.COEFFICIENTS_MEAN, lead="Covariates.")
        yield from term_tables.shares_tables(result.covariates, _SHARE_COLUMNS)
        yield from term_tables.coefficient_tables(result.covariates, _SHARE_COLUMNS - 1)
    if result.goodness is not None:
        yield text(*goodness.method_sentences(result), lead="Test of fit.")
        yield goodness.worst_table(result)
    yield from verdict.rivals(result.proof)
    yield text(*assumption_sentences(result), lead="Assumptions.")


def _answer(result: Result, brevity: int) -> list[Block]:
    statement = statement_of(result.proof, given=result.asked)
    head = [size_sentence(result), choice_sentence(result)]
    reading = sorted(
        result.reading, key=lambda note: (note != BEST_AND_WORST, note.startswith("Parties"))
    )
    blocks: list[Block] = [
        text(*within([*head, *reading], min(4, 6 - brevity))),
        _blocs(result),
    ]
    if result.covariates is not None and not brevity and 1 < result.k <= _SHARE_COLUMNS:
        blocks += term_tables.shares_tables(result.covariates, _SHARE_COLUMNS)
    has_shares = len(blocks) > 2
    meaning = [statement.gloss, *within(advice(result.proof), 2)] * (brevity < 4)
    blocks.append(text(*meaning, lead=statement.headline))
    return [*blocks, Answers(answers(result, brevity, has_shares)), text(_DETAILS)]


def answers(result: Result, brevity: int, has_shares: bool = False) -> list[tuple[str, str]]:
    """Each question with its reply. A higher `brevity` leaves more to the details."""
    lines = [("The model", goodness.in_brief(result, with_worst=brevity < 2))]
    these, *wider, sample = statement_of(result.proof).lines
    lines += [these, *wider * (brevity < 4), *[sample] * (result.precision is not None)]
    if brevity < 4 and (reply := about_the_choice(result)):
        lines.append(("Number of blocs", reply))
    if (covariates := result.covariates) is None:
        return lines
    if brevity > 2:
        earning = sum(effect.bic_change < 0 for effect in covariates.effects)
        reply = f"By BIC, those that earn their parameters: {earning} of {len(covariates.effects)}."
        lines.append(("Covariates", reply))
    elif has_shares or brevity > 1 or result.k == 1:
        lines.append(("Covariates", term_tables.which_matter(covariates)))
    else:
        names = shortened([effect.coding.name for effect in covariates.effects], 15)
        replies = (
            f"{term_tables.earns(e)} {term_tables.largest_shift(e)}" for e in covariates.effects
        )
        lines += zip(names, replies, strict=True)
    through = ", except through the bloc" * (result.lengths is not None)
    return [
        *lines,
        ("Assumed", f"A ballot's offer and length do not depend on the covariates{through}."),
    ]


def _blocs(result: Result) -> Table:
    precision, after = result.precision, []
    intervals = [interval_text(*ends) for ends in Estimates.of_result(result).weight_intervals]
    if result.lengths is not None:
        after.append(("places", [f"{places:.1f}" for places in result.lengths.places]))
    if precision is not None and precision.firm and any(precision.firm):
        after.append(("", ["firm" * is_firm for is_firm in precision.firm]))
    blocs = list(map(Profile, result.weights, result.components))
    return blocs_table(
        result.alternatives, blocs, result.bloc_names, result.noise, intervals, after
    )


def size_sentence(result: Result) -> str:
    voters = f" from {counted(result.voters, 'voter')}" * (result.voters < result.n)
    return f"{counted(result.n, 'ballot')}{voters} on {len(result.alternatives):,} alternatives."


def choice_sentence(result: Result) -> str:
    """Such as "BIC picks 7 blocs, each with its own ballot lengths."."""
    blocs = counted(result.k, "bloc")
    start = (
        f"{result.criterion.upper()} picks {blocs}" if len(result.models) > 1 else f"Fitted {blocs}"
    )
    return f"{start}{', each with its own ballot lengths' * (result.lengths is not None)}."


def about_the_choice(result: Result) -> str:
    """What the other numbers of blocs have to offer."""
    sentences = []
    fewest = min(result.models, key=lambda model: model.icl or 0)
    if fewest.icl is not None and fewest.k < result.k:
        r2 = next(model.entropy_r2 for model in result.models if model.k == result.k)
        sentences.append(f"They overlap (entropy R² {r2:.2f}), and ICL would pick {fewest.k}.")
    proved = [model.k for model in result.models if model.verdict is Verdict.IDENTIFIABLE]
    if result.verdict is not Verdict.IDENTIFIABLE and proved:
        sentences.append(f"The largest k that is proved identifiable is {max(proved)}.")
    return " ".join(sentences)


def assumption_sentences(result: Result) -> list[str]:
    """All that the estimates and the verdict take for granted."""
    design, mixture = result.asked, result.proof.mixture
    sentences = ["Voters are independent, and each follows the Plackett-Luce model of one bloc."]
    if any(task.top < design.m - 1 for task in design.kinds):
        sentences.append(f"{PARTIAL[result.partial]}.")
    exact = "The verdict takes the estimates as exact, and every worth as positive."
    return [*sentences, *assumptions(design, mixture), exact, *support(design, mixture)]


def fit_sentences(result: Result) -> list[str]:
    """How the chosen one was found."""
    chosen = f", chosen by {result.criterion.upper()}," if len(result.models) > 1 else ""
    ending = "converged" if result.converged else "stopped without converging"
    sentences = [
        f"{counted(result.k, 'component')}{chosen} by {method_name(result)}.",
        f"Log-likelihood {result.log_likelihood:.3f}, BIC {result.bic:.2f}.",
        f"It {ending} after {counted(result.iterations, 'iteration')}.",
    ]
    if result.starts > 1:
        sentences.append(f"{result.starts_at_best} of {result.starts} starts did as well.")
    said = {*result.reading, *result.warnings}
    return [*sentences, *(note for note in result.notes if note not in said)]


def method_name(result: Result) -> str:
    if result.moments is not None:
        return f"{'two-step ' * result.two_step}GMM on {result.moments:,} moments"
    if result.plain_steps is None:
        return "accelerated EMM"
    return f"plain EMM-{result.iterations}-{result.plain_steps}"


def comparison(result: Result) -> Table:
    """A row for each k."""

    def cells(model: Candidate) -> dict[str, str]:
        def shown(value: float | None, form: str) -> str:
            return "" if value is None else format(value, form)

        return {
            "k": f"{model.k}{'*' * (model.k == result.k)}",
            "log-likelihood": f"{model.log_likelihood:.3f}",
            "BIC": f"{model.bic:.2f}",
            "AIC": f"{model.aic:.2f}" * (result.criterion == "aic"),
            "ICL": shown(model.icl, ".2f"),
            "entropy R²": shown(model.entropy_r2, ".2f"),
            "misplaced": shown(model.misplaced, ".1%"),
            "lengths": model.lengths * any(each.lengths == "bloc" for each in result.models),
            "verdict": (model.verdict or "").replace("_", " "),
        }

    rows = list(map(cells, result.models))
    header = [title for title in rows[0] if any(row[title] for row in rows)]
    return Table(header, [[row[title] for title in header] for row in rows])
