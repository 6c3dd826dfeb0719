"""A certificate's short answer, its details, and the claim that `check` repeats."""

from collections.abc import Iterator, Sequence
from functools import partial

from plident.certificate.evidence import Unproved
from plident.certificate.format import Certificate, Verdict
from plident.certificate.proofs import Excess, FullRank, OpenSet, Theorem
from plident.display import Blocs
from plident.methods.terms import reduced
from plident.model.design import Design
from plident.model.mixture import Mixture
from plident.model.numbers import counted
from plident.model.rounding import Rounding
from plident.notes import Shrunk
from plident.reporting.design import assumptions, ballots_in, design_in, support
from plident.reporting.labels import shortened
from plident.reporting.mixtures import mixture_blocks, profiles
from plident.reporting.near import checked_claim, firm_blocs, near_blocks, pairs
from plident.reporting.page import Answers, Block, Text, text
from plident.reporting.rival import advice, matched, rival_blocks, side_by_side
from plident.reporting.screen import Screen, blocs_table, interval_text, on_one_screen, within
from plident.reporting.statement import Statement, statement_of
from plident.reporting.terms import is_every_identified, left_out, with_terms


def answer(
    certificate: Certificate,
    design: Design | None,
    rounding: Rounding | None,
    bloc_names: Sequence[str] | None = None,
    doubts: Sequence[str] = (),
) -> Screen:
    """What was read, the blocs, the verdict and the answers. `doubts` have been printed."""
    statement = statement_of(certificate, rounding, design)
    forms = [partial(_answer, certificate, statement, bloc_names, brevity) for brevity in range(3)]
    later = [note for note in warnings_of(certificate) if note not in doubts]
    return on_one_screen(forms, len(certificate.mixture.weights), doubts, later, bloc_names)


def warnings_of(certificate: Certificate) -> list[str]:
    """A note that components were merged opens the answer instead."""
    return [note for note in certificate.notes if not isinstance(note, Shrunk)]


def in_full(certificate: Certificate, design: Design, rounding: Rounding | None) -> Iterator[Block]:
    """`design` is as it was given: the certificate keeps only the longest of mixed ballots."""
    statement = statement_of(certificate, rounding, design)
    yield text(*_what_was_read(certificate))
    if certificate.precision is None:
        yield from mixture_blocks(certificate.mixture)
    else:
        from plident.reporting.estimates import Estimates  # numpy is slow to import
        from plident.reporting.precision import estimate_blocks

        yield from estimate_blocks(Estimates.of_certificate(certificate, None))
    yield text(statement.gloss, lead=statement.headline)
    yield Answers(statement.lines)
    yield from rivals(certificate)
    yield text(
        f"Assumes {ballots_in(certificate, design)}.",
        "Takes the numbers as exact, and every worth as positive.",
        *support(design, certificate.mixture),
        *assumptions(design, certificate.mixture),
    )


def rivals(certificate: Certificate) -> Iterator[Block]:
    """Any rival, what a search for one found, and any near rival."""
    if certificate.rival is not None:
        yield from rival_blocks(certificate)
        yield text(*advice(certificate))
    elif isinstance(certificate.evidence, Unproved):
        yield from _search(certificate, certificate.evidence)
    if certificate.near_rival is not None:
        yield from near_blocks(certificate)


def _answer(
    certificate: Certificate, statement: Statement, titles: Sequence[str] | None, brevity: int
) -> list[Block]:
    mixture, near, firm = certificate.mixture, certificate.near_rival, firm_blocs(certificate)
    ends = near.weight_intervals if near is not None and len(mixture.weights) > 1 else ()
    intervals = [interval_text(*each) for each in ends]
    after = [("", ["firm" * is_firm for is_firm in firm])] * any(firm)
    assumed = ["The intervals assume the model."] * (certificate.precision is not None)
    head = [*_what_was_read(certificate), *assumed, *assumptions(design_in(certificate), mixture)]
    blocks: list[Block] = [
        text(*(within(head, 5 - brevity) or head[:1])),
        blocs_table(
            mixture.alternatives, profiles(mixture), titles, mixture.noise, intervals, after
        ),
        text(statement.gloss, lead=statement.headline),
        Answers(statement.lines),
    ]
    if certificate.rival is not None:
        names = shortened(mixture.alternatives, 20)
        *table, changes = side_by_side(
            names, matched(profiles(mixture), profiles(certificate.rival))
        )
        assert isinstance(changes, Text)
        words = [changes.body] * (brevity == 1 or not table)
        blocks += [
            *table * (brevity == 0),
            text(*within([*words, *advice(certificate)], 6 - brevity)),
        ]
    rest = (
        "every number" + ", the rival" * bool(certificate.rival) + ", the near rival" * bool(near)
    )
    return [*blocks, text(f"--details shows {rest} and the assumptions.")]


def _what_was_read(certificate: Certificate) -> list[str]:
    m, k = len(certificate.mixture.alternatives), len(certificate.mixture.weights)
    shrunk = [note for note in certificate.notes if isinstance(note, Shrunk)]
    return [f"{counted(k, 'bloc')} on {m:,} alternatives.", *shrunk]


def with_rivals(certificate: Certificate) -> Blocs:
    """Each bloc, and beside it its match in the rival and in the near rival."""
    given, columns = profiles(certificate.mixture), {}
    matches = {
        "rival": matched(given, profiles(certificate.rival)) if certificate.rival else [],
        "near rival": pairs(certificate) if certificate.near_rival else [],
    }
    for r, bloc in enumerate(given):
        columns[f"bloc {r + 1}"] = bloc
        for kind, found in matches.items():
            if found and (match := found[r][2]):
                columns[f"{kind} {r + 1}"] = match
    return {title: [bloc.weight, *bloc.worths] for title, bloc in columns.items()}


def summary(certificate: Certificate) -> str:
    """What a certificate that was checked claims."""
    claim = _verdict_claim(certificate)
    return claim if certificate.near_rival is None else f"{claim} {checked_claim(certificate)}"


def _verdict_claim(certificate: Certificate) -> str:
    m, k = len(certificate.mixture.alternatives), len(certificate.mixture.weights)
    subject = f"mixture of {counted(k, 'component')} on {m} alternatives"
    ballots, terms = ballots_in(certificate), with_terms(certificate.mixture)
    if certificate.verdict is Verdict.UNDECIDED:
        claim = f"It gives no verdict on its {subject}{terms or ','} for {ballots}."
        return " ".join([claim, *_proved(certificate)])
    verdict = certificate.verdict.replace("_", " ")
    method = certificate.evidence.method
    claim = f"Its {subject}{terms} is {verdict} from {ballots} (method: {method})."
    if not certificate.mixture.covariates:
        return claim
    return " ".join([claim, *assumptions(design_in(certificate), certificate.mixture)])


def _search(certificate: Certificate, evidence: Unproved) -> Iterator[Block]:
    mixture = certificate.mixture
    if evidence.numerical_rival is not None:
        yield text(
            f"Evidence, not proof: leave out {left_out(mixture)}, and another mixture agrees"
            if mixture.has_terms
            else "Evidence, not proof: the search found another mixture whose probabilities agree",
            f"to a relative error of {evidence.residual}. Treat this mixture as doubtful.",
            "The weights below are those among the longest ballots." if mixture.lengths else "",
        )
        plain = reduced(Mixture.of(mixture), design_in(certificate))[0].stated()
        found = matched(profiles(plain), profiles(evidence.numerical_rival))
        yield from side_by_side(mixture.alternatives, found)
    elif evidence.starts:
        yield text(
            f"Evidence, not proof: a search from {counted(evidence.starts, 'start')} found no",
            f"rival, and {evidence.returned} of them ended at this mixture.",
        )


def _proved(certificate: Certificate) -> list[str]:
    """Only what the certificate itself proves."""
    local, generic = certificate.evidence.local, certificate.evidence.generic
    facts = []
    if isinstance(local, FullRank):
        facts.append(f"Proved: no rival lies nearby (the Jacobian has full rank, {local.rank}).")
    elif local is not None:
        facts.append("Proved: a continuum of rivals passes through it, though none is shown.")
    if isinstance(generic, OpenSet):
        facts.append("Proved: an open set of mixtures of this size has rivals.")
    elif certificate.generic is False:
        share = "almost every" if isinstance(generic, Excess) else "every"
        facts.append(f"Proved: {share} mixture of this size has rivals.")
    elif certificate.generic:
        is_every = isinstance(generic, Theorem) and is_every_identified(certificate)
        share = "every" if is_every else "almost every"
        facts.append(f"Proved: {share} mixture of this size is identifiable.")
    return facts
