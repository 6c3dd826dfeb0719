"""The answer to the four questions that users ask, led by the strongest thing that is true.

The terminal, the report and the notebook all show these words.
"""

from math import perm
from typing import NamedTuple

from plident.certificate.design import Drawn
from plident.certificate.evidence import Kruskal, Pieces, Subset, Unproved
from plident.certificate.format import Certificate, Verdict
from plident.certificate.pieces import AcrossTasks
from plident.certificate.proofs import Disconnected, Excess, OpenSet, Threshold
from plident.methods.case import as_checked
from plident.methods.rounded import sample_box
from plident.methods.table import PHRASES, is_decided, largest_decided, shortest_decided
from plident.model.design import Design
from plident.model.numbers import counted, listing
from plident.model.rounding import Rounding
from plident.notes import OnBoundary, Skipped, ZerosReplaced
from plident.reporting.design import ballots_in, design_in, design_name
from plident.reporting.near import firmness, in_brief
from plident.reporting.terms import is_every_identified, unseen_blocs, with_terms

_PROVED_HERE = "Proved here, not peer reviewed."
_CAVEATS = {
    ZerosReplaced: "Printed zeros were replaced by small positive numbers.",
    OnBoundary: "Some estimates lie on the boundary, and count as small positive numbers.",
}


class Line(NamedTuple):
    question: str
    reply: str


class Statement(NamedTuple):
    headline: str
    gloss: str  # what the headline means, if it needs saying
    lines: list[Line]


def statement_of(
    certificate: Certificate, rounding: Rounding | None = None, given: Design | None = None
) -> Statement:
    """`rounding` is that of the table that was read, and `given` the design as it was asked."""
    design = design_in(certificate)
    lines = [
        Line("These numbers", _these_numbers(certificate, design)),
        Line("Nearby mixtures", _nearby(certificate)),
        Line("This size", _this_size(certificate, design)),
        _from_a_sample(certificate, design),
    ]
    if rounding is not None and len(rounding.weights) == len(certificate.mixture.weights):
        lines.insert(1, Line("Before rounding", _before_rounding(certificate, design, rounding)))
    headline = " ".join([f"{_headline(certificate)}.", *caveats_of(certificate)])
    return Statement(headline, _gloss(certificate, given or design), lines)


def caveats_of(certificate: Certificate) -> list[str]:
    kinds = {type(note) for note in certificate.notes}
    caveats = [words for kind, words in _CAVEATS.items() if kind in kinds]
    if certificate.local and (unseen := unseen_blocs(certificate)):
        blocs = f"bloc{'s' * (len(unseen) > 1)} {listing([str(r + 1) for r in unseen])}"
        caveats.append(
            f"The proof rests on the longest ballots, and expects under one from {blocs}. So it "
            "is about these exact numbers, not about the voters."
        )
    return caveats


def _headline(certificate: Certificate) -> str:
    evidence = certificate.evidence
    if not isinstance(evidence, Unproved):
        return certificate.verdict.replace("_", " ").capitalize()
    if certificate.local is False:
        return "Rivals exist, though the verdict stays undecided until one can be shown"
    if evidence.numerical_rival is not None and certificate.mixture.has_terms:
        return "Undecided, and doubtful: a simpler model seems to have a rival"
    if evidence.numerical_rival is not None:
        return "Undecided, and doubtful: the search found what seems to be a rival"
    if isinstance(evidence.generic, Excess):
        return "Almost surely not identifiable, though undecided for these exact numbers"
    is_ordinary = not _has_ties(certificate) and not evidence.timed_out
    if certificate.local and certificate.generic and is_ordinary:
        return "Almost surely identifiable, though undecided for these exact numbers"
    if certificate.local:
        return "Undecided, though no rival lies nearby"
    if certificate.generic:
        return "Undecided, though almost every mixture of this size is identifiable"
    return "Undecided"


def _gloss(certificate: Certificate, design: Design) -> str:
    k, ballots = len(certificate.mixture.weights), ballots_in(certificate, design)
    terms = with_terms(certificate.mixture)
    if certificate.rival is not None:
        return (
            f"Another mixture, of {counted(len(certificate.rival.weights), 'component')}"
            f"{terms or ','} gives exactly the same probabilities to {ballots}, so no amount of "
            "such data can tell the two apart."
        )
    if certificate.verdict is Verdict.UNDECIDED:
        return ""
    others = "single component" if k == 1 else f"mixture of up to {k} components"
    return (
        f"No other {others} on these {design.m} alternatives{terms} gives the same probabilities "
        f"to {ballots}."
    )


def _these_numbers(certificate: Certificate, design: Design) -> str:
    evidence = certificate.evidence
    if isinstance(evidence, Unproved):
        return f"Undecided. {_next_step(certificate, design, evidence)}"
    if evidence.rival is not None:
        exactness = "exactly" if evidence.rival.enclosure is None else "to 40 digits"
        return f"A rival exists. Proved, and given {exactness}."
    if isinstance(evidence, Pieces):
        return f"No rival. Proved by {_pieces(evidence)}."
    if isinstance(evidence, Kruskal):
        ranks = " + ".join(str(factor.rank) for factor in evidence.factors)
        return f"No rival. Proved by Kruskal's theorem, with the ranks {ranks}."
    return f"No rival. Proved by {PHRASES[evidence.method]}."


def _pieces(evidence: Pieces) -> str:
    means = []
    for piece in evidence.pieces:
        if isinstance(piece, AcrossTasks):
            means.append("Kruskal's theorem across one voter's tasks")
        elif isinstance(piece, Subset):
            size = len(piece.alternatives)
            means.append(f"{PHRASES[piece.evidence.method]} on {size} alternatives")
    first = " and ".join(list(dict.fromkeys(means))[:2])
    return first if len(evidence.pieces) == 1 else f"{first}, in {len(evidence.pieces)} pieces"


def _next_step(certificate: Certificate, design: Design, evidence: Unproved) -> str:
    k = len(certificate.mixture.weights)
    if evidence.timed_out:
        return "The time ran out. Raise --time-limit to go on."
    if any(isinstance(note, Skipped) for note in certificate.notes):
        return "A step needs more time than the limit. Raise --time-limit."
    stated = certificate.mixture
    if stated.lengths is not None and certificate.shortest is None:
        return "The shortest ballots may not fix the weights. Try fewer components."
    if stated.has_terms and evidence.numerical_rival is not None:
        return "A simpler model seems to have a rival. Try fewer components."
    if stated.lengths is not None:
        design = Design.drawn(design.m, design.places)
    if len(as_checked(design).groups(task for task in design.kinds if task.top)) > 1:
        return "The places before any tie do not link all the alternatives; untied ballots would."
    if is_decided(design, k):
        sure = max(task.top for task in design.kinds)
        return (
            "Most mixtures of this size are decided, but ties or other coincidences stop every "
            f"method here. Give more digits; {counted((sure + 1) // 2, 'component')} would be "
            "decided."
        )
    step = f"{largest_decided(design, k)} would be decided"
    if places := shortest_decided(design, k):
        step += f", and so would {k} from ballots of {places} places"
    ballots = "" if design.places == design.m - 1 else f" with {design_name(design)}"
    return f"No method reaches {k} components on {design.m} alternatives{ballots}; {step}."


def _nearby(certificate: Certificate) -> str:
    if certificate.local is None:
        return "Not known."
    return "No rival. Proved." if certificate.local else "A continuum of rivals. Proved."


def _this_size(certificate: Certificate, design: Design) -> str:
    k, proof = len(certificate.mixture.weights), certificate.evidence.generic
    if isinstance(proof, Disconnected):
        return "Every mixture has rivals: the tasks do not link all alternatives. Proved."
    has_terms = certificate.mixture.has_terms
    if is_every_identified(certificate):
        return f"Every mixture is identifiable. {_PROVED_HERE if has_terms else _credit(design, k)}"
    if has_terms:
        return f"Almost every mixture is identifiable. {_PROVED_HERE}" if proof else "Not known."
    if isinstance(proof, Excess):
        return "Almost every mixture has rivals. Proved."
    if isinstance(proof, OpenSet):
        return "Not almost all are identifiable: an open set of mixtures has rivals. Proved."
    # Past 20 places the threshold is beyond any k that one would print.
    places = min(design.places, 20) if design.repeats == 1 else 0
    threshold = perm(design.m - 1, places - 1) if places else 0
    if proof is None:
        return "Not known: this k is the threshold itself." if k == threshold else "Not known."
    if k < threshold < 10**12:
        limit = counted(threshold - 1, "component")
        return f"Almost every mixture is identifiable, up to {limit}. {_PROVED_HERE}"
    status = _PROVED_HERE if isinstance(proof, Threshold) else "Proved."
    return f"Almost every mixture is identifiable. {status}"


def _credit(design: Design, k: int) -> str:
    """Whose theorem makes every mixture identifiable. A published one goes first."""
    if k == 1:
        return "Proved."
    if k == 2 and design.places == design.m - 1 >= 3:
        return "Proved by Zhao, Piech and Xia (2016)."
    if isinstance(design.stated, Drawn) and design.repeats >= 2 * k - 1:
        return "Proved by Vandermeulen and Scott (2015)."
    return _PROVED_HERE


def _before_rounding(certificate: Certificate, design: Design, rounding: Rounding) -> str:
    proof, stated = certificate.evidence.generic, certificate.mixture
    is_replaced = stated.lengths and ZerosReplaced in map(type, certificate.notes)
    if is_replaced or any(0 in row for row in rounding.worths):
        return "Not known. A printed zero may be a true one, and then no result here applies."
    if is_every_identified(certificate) and rounding.keeps_components_apart:
        return "Every mixture that rounds to this table is identifiable. Proved."
    if certificate.generic:
        return "Almost every mixture that rounds to this table is identifiable. Proved."
    if isinstance(proof, Excess | Disconnected):
        return "Almost every mixture that rounds to this table has rivals. Proved."
    if not stated.has_terms and (tally := sample_box(rounding, design)):
        return (
            f"{tally.with_rival} of {tally.sampled} random mixtures that round to it had a rival. "
            "Evidence, not proof."
        )
    return "Not known. The verdict is about the printed numbers alone."


def _from_a_sample(certificate: Certificate, design: Design) -> Line:
    precision = certificate.precision
    if precision is None:
        return Line("Your ballots", "Not assessed. --sample-size N says what N voters determine.")
    question = counted(precision["n"], "ballot" if design.repeats == 1 else "voter")
    if certificate.near_rival is not None:
        return Line(question, in_brief(certificate))
    if precision["singular"]:
        return Line(question, "Some changes of the blocs go unnoticed, to first order.")
    errors = precision["standard_errors"]
    rows = (errors["weights"], *errors["components"])
    margin = 1.96 * max((error for row in rows for error in row if error is not None), default=0)
    if margin >= 0.5:
        return Line(question, "Some weights or worths are hardly determined at all.")
    numbers = "number off the boundary" if precision["on_boundary"] else "weight and worth"
    return Line(
        question,
        f"Each {numbers} is known within ±{margin:.2g}, at 95%. {firmness(certificate)}".strip(),
    )


def _has_ties(certificate: Certificate) -> bool:
    return any(len(set(row)) < len(row) for row in certificate.mixture.components)
