"""A near rival in plain words: how far away it is, which blocs are firm, and what would tell."""

from collections.abc import Iterator

from plident.certificate.design import Listed
from plident.certificate.format import Certificate
from plident.certificate.near import MOST_DEVIANCE, NearRival
from plident.model.numbers import counted, listing
from plident.reporting.design import design_in
from plident.reporting.mixtures import profiles
from plident.reporting.page import Block, Table, text
from plident.reporting.rival import Pair, side_by_side

FIRM_MEANS = (
    "A bloc is firm if, in every near rival that was found and in 95% of any resamples, its weight "
    "moves by at most 0.05 and does not halve, and its worths move by at most 0.1 in half the sum "
    "of their differences. That is evidence, not proof."
)


def pairs(certificate: Certificate) -> list[Pair]:
    """Each bloc with its match in the near rival."""
    given, rival = profiles(certificate.mixture), profiles(_near(certificate))
    return [(r, bloc, rival[r] if r < len(rival) else None) for r, bloc in enumerate(given)]


def near_blocks(certificate: Certificate) -> Iterator[Block]:
    """It beside the mixture, and then each bloc's range."""
    yield text(finding(certificate), lead="Near rival.")
    yield from side_by_side(certificate.mixture.alternatives, pairs(certificate))
    yield text(voters_to_tell(certificate))
    yield range_table(certificate)
    yield text(FIRM_MEANS, *caveats(certificate))


def in_brief(certificate: Certificate) -> str:
    """The answer to the question of what so many voters determine."""
    distance = _near(certificate).distance
    return f"Blocs that differ by {distance:.2g} fit as well. {firmness(certificate)}".strip()


def firm_blocs(certificate: Certificate) -> list[bool]:
    """Whether each bloc is firm. Empty if the certificate does not say."""
    firm = (certificate.precision or {}).get("firm")
    is_whole = isinstance(firm, list | tuple) and len(firm) == len(certificate.mixture.weights)
    return list(map(bool, firm or ())) if is_whole else []


def firmness(certificate: Certificate) -> str:
    """Which blocs are firm, if that is known."""
    blocs = firm_blocs(certificate)
    firm = [str(r) for r, is_firm in enumerate(blocs, 1) if is_firm]
    if len(blocs) < 2:
        return f"The one bloc is {'firm' if firm else 'not firm'}." if blocs else ""
    if len(firm) in (0, len(blocs)):
        return f"{'Every' if firm else 'No'} bloc is firm."
    if len(firm) == 1:
        return f"Only bloc {firm[0]} is firm."
    return f"Only blocs {listing(firm, len(firm))} are firm."


def finding(certificate: Certificate) -> str:
    """What the near rival is, and where its deviance comes from."""
    near, voters = _near(certificate), voters_text(certificate, _near(certificate).voters)
    sample, deviance = {
        "ballots": (
            f"the {voters}",
            f"Its deviance, or twice its loss of log-likelihood, is {near.deviance:g}",
        ),
        "outcomes": (voters, f"Its expected deviance is proved to be at most {near.deviance:g}"),
        "simulation": (
            voters,
            f"On simulated voters, its expected deviance is about {near.deviance:g}",
        ),
    }[near.basis]
    return (
        f"Of the mixtures that {sample} cannot rule out, the farthest that was found is "
        f"{near.distance:g} away, on a scale from 0 to 1. {deviance}, and a test at 95% allows "
        f"{MOST_DEVIANCE}."
    )


def voters_to_tell(certificate: Certificate) -> str:
    """Le Cam's bound."""
    near = _near(certificate)
    status = "proved" if near.basis == "outcomes" else "estimated"
    bound = (
        f"Telling the two apart, with both error rates below 5%, takes at least "
        f"{voters_text(certificate, near.voters_needed)} (Le Cam's bound, {status})."
    )
    if near.basis == "ballots" and near.voters_needed < near.voters:
        return f"{bound} That is few: the two predict different ballots, yet these fit both."
    return bound


def range_table(certificate: Certificate) -> Table:
    """What the near rivals make of each bloc."""
    near, firm = _near(certificate), firm_blocs(certificate)
    blocs = zip(
        profiles(certificate.mixture), near.weight_intervals, near.worth_shifts, strict=True
    )
    rows = [
        [
            f"bloc {r + 1}",
            f"{bloc.weight:.3f}",
            f"{low:.3f} to {high:.3f}",
            f"{shift:.3f}",
            ("firm" if firm[r] else "not firm") if firm else "",
        ]
        for r, (bloc, (low, high), shift) in enumerate(blocs)
    ]
    return Table(["", "weight", "in the near rivals", "a worth moves by", ""], rows)


def caveats(certificate: Certificate) -> list[str]:
    """What makes the ranges less sure than usual."""
    near, sentences = _near(certificate), []
    if near.basis == "simulation":
        sentences.append("These ranges rest on simulated voters too.")
    blocs = zip(profiles(certificate.mixture), near.weight_intervals, strict=True)
    if any(not low - 1e-5 <= bloc.weight <= high + 1e-5 for bloc, (low, high) in blocs):
        sentences.append(
            "A weight lies outside its range, since the estimate is not the peak of the "
            "likelihood, as with a prior or GMM."
        )
    if not near.is_finished:
        sentences.append("The search used up its work, so the true ranges may be wider.")
    return sentences


def checked_claim(certificate: Certificate) -> str:
    """What the checker has proved about the near rival."""
    near = _near(certificate)
    distance = f"Its near rival is at least {near.distance} away"
    if near.basis != "outcomes":
        source = "the ballots" if near.basis == "ballots" else "a simulation"
        return f"{distance}. That rival's deviance comes from {source}, and was not checked."
    voters = voters_text(certificate, near.voters)
    if isinstance(near.design or certificate.design, Listed):  # the verdict names only the longest
        voters += " in the proportions that the certificate lists, which may be mostly short ones"
    return (
        f"{distance}, with a deviance of at most {near.deviance} for {voters}. "
        f"{voters_to_tell(certificate)}"
    )


def _near(certificate: Certificate) -> NearRival:
    assert certificate.near_rival is not None
    return certificate.near_rival


def voters_text(certificate: Certificate, count: int) -> str:
    return counted(count, "ballot" if design_in(certificate).repeats == 1 else "voter")
