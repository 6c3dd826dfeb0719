"""Each reason to refuse a design, or a claim that its design does not bear out."""

import json

import pytest

import plident
from plident.certificate import limits
from tests.checker.designs import certificate, drawn, event, identifiable, listed, task, under
from tests.checker.documents import (
    PRIME,
    SAMPLES,
    cases,
    edited,
    numbers,
    refuse,
    refuse_size,
    repeating,
    shorter,
    sized,
)

CHAIN = identifiable([1], [(1, 2, 3)], listed(["01"], ["12"]), {"method": "single"})
TASK = "design.tasks.0"


@cases(
    ("`top` is not that of the design", {"top": 1}),
    ("do not fit the alternatives", {"design": drawn(4, 1)}),
    ("do not fit the alternatives", {"design": drawn(2, 2)}),
    ("A task is missing", {"design.questionnaires.1": [1, 2]}),
    ("in no questionnaire", {"design.questionnaires.1": [0]}),
    ("one count of voters for each questionnaire", {"design.voters": shorter}),
    ("A task's offer is not a set", {f"{TASK}.offered": [1, 0]}),
    ("A task's offer is not a set", {f"{TASK}.offered": [0, 0]}),
    ("A task's offer is not a set", {f"{TASK}.offered": [0, 3]}),
    ("places do not fit its offer", {TASK: task("01", 2)}),
    ("places do not fit its offer", {TASK: task("01", 0)}),
    ("places do not fit its offer", {TASK: task("012", 2, 1)}),
    ("ties go past its reach", {TASK: task("012", 0, 1) | {"ties": [2]}}),
    ("do not link all the alternatives", {TASK: task("01", 0, 1)}),
    ("do not link all the alternatives", {TASK: task("12")}),
)
def test_a_false_design_is_refused(reason, changes):
    assert plident.check(CHAIN)
    refuse(edited(CHAIN, changes), reason)


def test_a_large_design_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "MAX_DESIGN_ENTRIES", 5)
    refuse_size(CHAIN, "The design's size")


def test_a_questionnaire_with_no_voters_proves_no_uniqueness():
    design = listed(["0123"], [task("0123", 1)])
    answered = plident.verify(*TWO).to_builtins() | {"design": design}
    assert plident.check(answered)
    unanswered = edited(answered, {"design.voters": [0, 5000]})
    refuse(unanswered, "`top` is not that of the design")
    refuse(unanswered | {"top": 1}, "needs full rankings")
    refuse(edited(CHAIN, {"design.voters": [0, 1]}), "do not link all the alternatives")


def test_a_questionnaire_with_no_voters_shows_no_event():
    design = listed(["01"] * 3, ["01"]) | {"voters": [0, 1]}
    refuse(REGULAR | under(design, 2), "not one that the design shows")
    refuse(TANGENT | under(listed(["01"] * 4, ["01"]) | {"voters": [0, 1]}, 2), "design shows")


def test_verify_reads_no_voters_as_the_checker_does(cli):
    design = listed(["0123"], [task("0123", 1)]) | {"voters": [0, 5000]}
    file = plident.verify(*TWO).to_builtins() | {"design": design}
    assert cli("verify", "-", stdin=json.dumps(file)).exit_code == 4


TWO = ([1, 1], [(1, 2, 3, 4), (4, 1, 3, 2)])


def test_a_guarantee_needs_its_theorem():
    evidence = {"method": "guarantee", "generic": {"proof": "theorem"}}
    document = identifiable(*TWO, drawn(2, 1, repeats=3), evidence, generic=True)
    assert plident.check(document)
    refuse(document | under(drawn(3, 2, repeats=2), 4), "The theorem needs")
    refuse(document | under(listed(["01", "12", "23"]), 4), "The theorem needs")
    weaker = under(drawn(4, 2), 4) | {"evidence.generic": {"proof": "threshold"}}
    refuse(edited(document, weaker), "The theorem's proof is missing")


@pytest.mark.parametrize(
    ("proof", "holds", "fails", "reason"),
    [
        ("threshold", drawn(4, 2), drawn(3, 2), "does not reach k"),
        ("threshold", listed([task("0123", 2)]), listed([task("0123", 1, 3)]), "does not reach k"),
        ("excess", drawn(2, 1), drawn(2, 1, repeats=2), "no more parameters"),
        ("excess", listed([task("0123", 1)]), listed([task("0123", 1, 2)]), "no more parameters"),
        ("disconnected", listed(["01", "23"]), listed(["01", "23"], ["12"]), "link all"),
        ("disconnected", listed(["012"]), listed(["012"], [task("23", 0, 1)]), "link all"),
    ],
)
def test_generic_goes_with_its_design(proof, holds, fails, reason):
    claim = {"generic": proof == "threshold"}
    assert plident.check(certificate(*TWO, holds, {"generic": {"proof": proof}}, **claim))
    refuse(certificate(*TWO, fails, {"generic": {"proof": proof}}, **claim), reason)


def test_linked_tasks_are_not_disconnected():
    evidence = {"local": {"proof": "disconnected"}}
    assert plident.check(certificate(*TWO, listed(["01", "23"]), evidence, local=False))
    refuse(certificate(*TWO, drawn(2, 1), evidence, local=False), "The tasks link all")


# One pair, asked three times. The empty event is certain.
POWERS = [event(*["0/01"] * times) for times in range(4)]
PAIR = ([1, 1], [(1, 1), (1, 3)])
FULL_RANK = {"proof": "full_rank", "prime": PRIME, "rank": 4, "outcomes": [], "events": POWERS}
REGULAR = certificate(*PAIR, listed(["01"] * 3), {"local": FULL_RANK}, local=True)


@cases(
    ("An answer's offer is not a set", {"evidence.local.events.1": event("0/02")}),
    ("no order of what is on offer", {"evidence.local.events.1": event("2/01")}),
    ("no order of what is on offer", {"evidence.local.events.1": event("00/01")}),
    ("no order of what is on offer", {"evidence.local.events.1": event("/01")}),
    ("not one that the design shows", under(listed(["01"] * 2, ["01"]), 2)),
    ("not one that the design shows", under(listed(["01", "01", task("01", 0, 1)]), 2)),
    ("not one that the design shows", under(drawn(2, 1, repeats=2), 2)),
    ("rank is less than stated", {"evidence.local.events": repeating}),
)
def test_false_events_are_refused(reason, changes):
    assert plident.check(REGULAR)
    refuse(edited(REGULAR, changes), reason)


def test_costly_events_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "MAX_EVENT_WORK", 23)
    refuse_size(REGULAR, "The size of the events")


TIES = "evidence.local.ties"
BASIS = {"components": [0, 1], "groups": [[0], [1]], "words": [], "events": POWERS[:3]}
CONTINUUM = {"proof": "continuum", "prime": PRIME, "rank": 3, "ties": BASIS}
FLAT = certificate(*PAIR, listed(["01"] * 2), {"local": CONTINUUM}, local=False)


@cases(
    ("go with no ties", {f"{TIES}.groups": [[1], [0]]}),
    ("not one that the design shows", {f"{TIES}.events": POWERS[1:]}),
    ("do not determine all others", under(listed(["01"] * 3), 2)),
    ("do not determine all others", under(listed(["01", "01", task("01", 0, 1)]), 2)),
    ("do not determine all others", under(drawn(2, 1, repeats=3), 2)),
    (
        "One ballot does not show the whole design",
        {f"{TIES}.events": [], f"{TIES}.words": [[0], [1]], "evidence.local.rank": 2},
    ),
)
def test_a_continuum_must_cover_the_design(reason, changes):
    assert plident.check(FLAT)
    refuse(edited(FLAT, changes), reason)


def test_a_basis_of_too_many_events_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "MAX_WORDS", 2)
    refuse_size(FLAT, "The number of events")


@pytest.mark.parametrize(
    "design",
    [
        listed(["01"] * 3),
        listed(["01"] * 2, ["01"] * 3) | {"voters": [1, 0]},
        listed(["01"], ["01", "01", task("01", 0, 1)]),
        drawn(2, 1, repeats=3),
    ],
)
def test_a_rival_must_match_all_that_a_voter_may_say(design):
    evidence = {"method": "search", "rival": {"extent": "unknown"}}
    claims = {"verdict": "not_identifiable", "rival": numbers([4, 1], [(5, 11), (5, 3)])}
    assert plident.check(certificate(*PAIR, listed(["01"] * 2), evidence, **claims))
    refuse(certificate(*PAIR, design, evidence, **claims), "probabilities differ")


@pytest.mark.parametrize("design", [listed([task("012", 1, 2)]), drawn(2, 1)])
def test_an_enclosed_rival_is_not_isolated_on_a_design_that_shows_less(design):
    evidence = {"method": "search", "rival": SAMPLES["isolated"]["evidence"]["rival"]}
    bare = {"evidence": evidence, "local": None, "generic": None}
    document = SAMPLES["isolated"] | bare | under(design, 3)
    refuse(document, "not proved to be isolated")
    assert plident.check(edited(document, {"evidence.rival.extent": "unknown"}))


TANGENCY = {
    "proof": "tangency",
    "prime": 33_554_393,
    "points": [[3, 5], [2, 11]],
    "outcomes": [],
    "mixing": 7,
    "events": [event(*["0/01"] * times) for times in range(5)],
}
TANGENT = certificate(*PAIR, drawn(2, 1, repeats=4), {"generic": TANGENCY}, generic=True)


def test_a_tangency_test_needs_events_that_are_shown():
    assert plident.check(TANGENT)
    refuse(TANGENT | under(drawn(2, 1, repeats=3), 2), "not one that the design shows")


@pytest.mark.parametrize(
    ("subject", "longest"),
    [("The tangency test's number of factors", 2_000), ("The gradients' cost", 600)],
)
def test_one_long_event_makes_a_tangency_test_too_costly(subject, longest):
    events = [event(*["0/01"] * longest), *[event("0/01")] * 2_000]
    refuse_size(edited(TANGENT, sized(2, 1_000) | {"evidence.generic.events": events}), subject)


def test_a_tangency_test_with_too_many_sets_is_refused(monkeypatch):
    changes = {"evidence.generic.events.4": event("0/01", "1/01")}
    monkeypatch.setattr(limits, "MAX_HESSIAN_WORK", 39)
    refuse_size(edited(TANGENT, changes), "The tangency test's sets")
