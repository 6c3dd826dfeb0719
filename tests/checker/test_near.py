"""Each reason to refuse a near rival, and the checker's sums against brute force."""

import json
from itertools import combinations, product
from math import ceil, log

import pytest

import plident
from plident import MalformedCertificate
from plident.api import checked
from plident.certificate import limits
from plident.certificate.design import Task
from plident.model.point import Point
from plident.reporting.verdict import summary
from tests.checker.documents import cases, edited, mixture, numbers, refuse, refuse_size, shorter
from tests.conftest import ROOT
from tests.fitting.brute import compared

SAMPLE = json.loads((ROOT / "tests/samples/certificate-2-near.json").read_text(encoding="utf-8"))
UNDECIDED = {"verdict": "undecided", "evidence": {"method": "none"}, "local": None, "generic": None}
NEAR = "near_rival"
ALL = [0, 1, 2, 3]


def rival(weights, components):
    return {f"{NEAR}.{key}": value for key, value in numbers(weights, components).items()}


def lengths(*tasks, voters):
    """A design of one ballot from each voter, from each task's `top`, `reach` and `ties`."""
    keys = ("top", "reach", "ties")
    listed = [{"offered": ALL, **dict(zip(keys, task, strict=False))} for task in tasks]
    lists = [[i] for i in range(len(tasks))]
    return {"kind": "listed", "tasks": listed, "questionnaires": lists, "voters": voters}


def drawn(offer, top, repeats):
    design = {"kind": "drawn", "offer": offer, "top": top, "repeats": repeats}
    return UNDECIDED | {"design": design, "top": None if top == offer - 1 else top}


@cases(
    ("has another size", rival([1, 1, 1], [(1, 1, 1, e) for e in (1, 2, 3)])),
    ("has another size", rival([1, 1], [(1, 1, 1), (1, 2, 3)])),
    ("do not sum to 1", {f"{NEAR}.weights.0": "0.5"}),
    ("describe each component once", {f"{NEAR}.prices": shorter}),
    ("describe each component once", {f"{NEAR}.weight_intervals": shorter}),
    ("describe each component once", {f"{NEAR}.worth_shifts": shorter}),
    ("design is not the certificate's", {f"{NEAR}.design": lengths((1, 1), voters=[1])}),
    ("design is not the certificate's", {f"{NEAR}.design": drawn(4, 3, 2)["design"]}),
    ("design is not the certificate's", {f"{NEAR}.design": lengths((3, 3), (1, 1), voters=[0, 1])}),
    ("design has no voters", UNDECIDED | {"design": lengths((3, 3), voters=[0])}),
    ("a tie or a gap", {f"{NEAR}.design": lengths((3, 3), (0, 2, [2]), voters=[1, 1])}),
    ("so far away", {f"{NEAR}.distance": lambda distance: distance + 0.001}),
    ("so far away", {f"{NEAR}.distance": 0.5, f"{NEAR}.basis": "ballots"}),
    ("so far away", {f"{NEAR}.prices": ["0", "0"]}),
    ("deviance is more than stated", {f"{NEAR}.deviance": lambda deviance: deviance - 0.011}),
    ("deviance is more than stated", {f"{NEAR}.voters": 510}),
    ("so many voters", {f"{NEAR}.voters_needed": lambda needed: needed + 2}),
)
def test_a_false_near_rival_is_refused(reason, changes):
    refuse(edited(SAMPLE, changes), reason)


@pytest.mark.parametrize(
    "changes",
    [
        {f"{NEAR}.deviance": 3.85},
        {f"{NEAR}.deviance": float("nan")},
        {f"{NEAR}.distance": float("nan")},
        {f"{NEAR}.voters": 0},
        {"format": 1, "design": None},
    ],
)
def test_a_malformed_near_rival_is_refused(changes):
    with pytest.raises(MalformedCertificate):
        plident.check(edited(SAMPLE, changes))


def test_costly_near_rivals_are_refused(monkeypatch):
    refuse_size(edited(SAMPLE, drawn(2, 1, 8)), "listing the near rival's outcomes")
    rows = [range(1, 31), range(30, 0, -1)]
    wide = mixture([1, 1], rows) | rival([1, 2], rows) | {f"{NEAR}.distance": 0}
    refuse_size(edited(SAMPLE, wide | drawn(5, 1, 1)), "The number of sets on offer")
    refuse_size(edited(SAMPLE, wide | drawn(30, 29, 10_000)), "listing the near rival's outcomes")
    monkeypatch.setattr(limits, "MAX_TRANSPORT_WORK", 15)
    refuse_size(SAMPLE, "The near rival's size")


def test_a_long_questionnaire_is_refused_before_its_outcomes_are_multiplied(monkeypatch):
    design, factors = lengths((3, 3), voters=[1]) | {"questionnaires": [[0] * 1000]}, []
    monkeypatch.setattr("plident.checker.near.perm", lambda *sizes: factors.append(sizes) or 24)
    refuse_size(edited(SAMPLE, UNDECIDED | {"design": design}), "the near rival's outcomes")
    assert 0 < len(factors) < 100


def test_check_says_when_its_figures_are_for_other_ballots_than_the_verdict():
    # This rival has the first places of the mixture, and full rankings soon tell the two apart.
    claims = {f"{NEAR}.distance": 0, f"{NEAR}.voters": 10**6, f"{NEAR}.voters_needed": 1}
    false = edited(SAMPLE, rival([1], [(28, 26, 24, 22)]) | claims)
    refuse(false, "deviance is more than stated")
    short = edited(false, {f"{NEAR}.design": lengths((3, 3), (1, 1), voters=[1, 10**9])})
    assert "may be mostly short ones" in summary(checked(short))
    assert "short ones" not in summary(checked(SAMPLE))


def test_check_does_not_round_what_it_proved():
    claims = {f"{NEAR}.distance": 0.14499999, f"{NEAR}.deviance": 3.83000001}
    said = summary(checked(edited(SAMPLE, claims)))
    assert "at least 0.14499999 away" in said and "at most 3.83000001 for" in said


def test_the_mixture_itself_needs_any_number_of_voters():
    given = {f"{NEAR}.{key}": SAMPLE["mixture"][key] for key in ("weights", "components")}
    claims = {f"{NEAR}.distance": 0, f"{NEAR}.deviance": 1e-9, f"{NEAR}.voters_needed": 10**15}
    assert plident.check(edited(SAMPLE, given | claims))


def in_floats(stored):
    exact = plident.Mixture(stored["weights"], stored["components"])
    return Point.of(exact)


PAIRS = [Task(pair, 1, 1) for pair in combinations(ALL, 2)]
TOP = [Task(tuple(ALL), top, top) for top in range(4)]


@pytest.mark.parametrize(
    ("changes", "questionnaires"),
    [
        ({}, [(1, [TOP[3]])]),
        (drawn(4, 2, 1), [(1, [TOP[2]])]),
        (drawn(2, 1, 2), [(1 / 36, both) for both in product(PAIRS, PAIRS)]),
        (
            {f"{NEAR}.design": lengths((3, 3), (1, 1), (0, 3), voters=[1, 3, 0])},
            [(1 / 4, [TOP[3]]), (3 / 4, [TOP[1]])],
        ),
    ],
)
def test_the_checker_accepts_exactly_what_brute_force_gives(changes, questionnaires):
    given, other = in_floats(SAMPLE["mixture"]), in_floats(SAMPLE[NEAR])
    divergence, log_affinity = compared(given, other, questionnaires)
    deviance, needed = float(200 * divergence), ceil(log(0.19) / (2 * log_affinity))
    claims = {"voters": 100, "deviance": deviance * (1 + 1e-9), "voters_needed": needed}
    true = edited(SAMPLE, changes | {f"{NEAR}.{key}": value for key, value in claims.items()})
    assert plident.check(true)
    refuse(edited(true, {f"{NEAR}.deviance": deviance * (1 - 1e-9)}), "deviance is more")
    refuse(edited(true, {f"{NEAR}.voters_needed": needed + 1}), "so many voters")
