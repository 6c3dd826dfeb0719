"""Each reason to refuse a certificate with lengths, covariates or a noise bloc."""

import json

import pytest

import plident
from plident import Mixture
from plident.certificate import limits
from plident.certificate.parsing import convert
from plident.checker.core import check_near_rival
from plident.methods.ladder import decide
from tests.checker.documents import cases, edited, numbers, refuse, refuse_size, repeating, shorter
from tests.conftest import ROOT
from tests.terms import C, ballots, judged, with_lengths


def sample(name):
    return json.loads((ROOT / f"tests/samples/certificate-{name}.json").read_bytes())


def document(certificate):
    return json.loads(certificate.to_json())


def verified(weights, components, **design):
    return document(plident.verify(weights, components, **design))


def with_halves(plain, *shapes):
    """The same evidence, for blocs that cast ballots of two lengths equally often."""
    m, k = len(plain["mixture"]["alternatives"]), len(plain["mixture"]["weights"])
    blank = decide(with_lengths([range(1, m + 1)]), ballots(m, *shapes))
    lengths = {"classes": [[1, 1], [m - 1, m - 1]], "probabilities": [["1/2", "1/2"]] * k}
    return edited(plain, {"design": document(blank)["design"], "mixture.lengths": lengths})


LENGTHS, KERNEL = sample("3-lengths"), sample("3-kernel")
CLASSES, CHANCES = "mixture.lengths.classes", "mixture.lengths.probabilities"
ONE_BALLOT = "Lengths need a listed design, with one ballot"
UNDECIDED = {"verdict": "undecided", "evidence": {"method": "none"}, "local": None, "generic": None}


@pytest.mark.parametrize("name", ["plain", "lengths", "kernel", "covariates", "noise"])
def test_the_stored_samples_stay_valid(name):
    stored = sample(f"3-{name}")
    assert plident.check(stored)
    stated = convert(stored, plident.Certificate).mixture
    assert Mixture.of(stated).stated() == stated


@cases(
    (ONE_BALLOT, {"design": {"kind": "drawn", "offer": 4, "top": 3, "repeats": 1}}),
    (ONE_BALLOT, {"design.questionnaires": [[0, 1], [1]]}),
    ("offer every alternative", {"design.tasks.0.offered": [0, 1, 2]}),
    ("not in order", {CLASSES: [[3, 3], [1, 1]]}),
    ("not in order", {CLASSES: [[1, 1], [3, 4]]}),
    ("not in order", {CLASSES: [[1, 3], [3, 3]]}),
    ("in no class", {CLASSES: [[2, 2], [3, 3]]}),
    ("A class has no voters", {CLASSES: [[0, 0], [1, 3]]}),
    ("A class has no voters", {"design.voters": [0, 100]}),
    ("one probability for each bloc and class", {CHANCES: shorter}),
    ("one probability for each bloc and class", {f"{CHANCES}.0": ["1"]}),
    ("is not positive", {f"{CHANCES}.1": ["1", "0"]}),
    ("is not positive", {f"{CHANCES}.1": ["0", "1"]}),
    ("do not sum to 1", {f"{CHANCES}.1": ["1", "1"]}),
    ("shortest class is missing", {"shortest": None}),
    ("is not prime", {"shortest.prime": 2**61 - 3}),
    ("denominator vanishes", {"shortest.prime": 5}),
    ("repeats or is out of range", {"shortest.outcomes.1": [4]}),
    ("does not show an outcome", {"shortest.outcomes.1": [0, 1]}),
    ("not independent in the shortest class", {"shortest.outcomes": repeating}),
    ("not independent in the shortest class", {"shortest.outcomes": []}),
    ("the model has none", {"mixture.lengths": None}),
    ("does not have equal worths", {"mixture.noise": 0}),
    ("does not have equal worths", {"mixture.noise": 2}),
)
def test_a_damaged_proof_with_lengths(reason, changes):
    refuse(edited(LENGTHS, changes), reason)


def test_the_limit_on_the_shortest_class(monkeypatch):
    monkeypatch.setattr(limits, "MAX_FACTOR_WORK", 5)
    refuse_size(edited(LENGTHS, UNDECIDED), "The size of the shortest class's outcomes")


def test_the_limit_on_the_digits_of_the_longest_class():
    rows = [[f"1/{n}", f"{n - 1}/{n}"] for n in (10**600, 10**600 + 1)]
    refuse_size(edited(LENGTHS, {CHANCES: rows}), "A row's number of digits")


@cases(
    ("Covariates may tell", {"mixture.covariates": ["group"]}),
    ("the model has none", {"mixture.lengths": None}),
    ("not stated to be on a continuum", {"evidence.rival.extent": "isolated"}),
    ("has other components", {"rival.components": lambda rows: rows[::-1]}),
    ("probabilities differ", {"design.tasks.0.reach": 3, "design.tasks.0.ties": [2]}),
    (
        "probabilities differ",
        {
            "design.tasks": lambda tasks: [*tasks, tasks[0] | {"reach": 2}],
            "design.questionnaires": [[0], [1], [2]],
            "design.voters": [1, 1, 0],
        },
    ),
    (
        "just one class",
        {"rival.weights": ["1/3"] * 3, "evidence.probabilities": [["1/2", "1/2"]] * 3},
    ),
    ("just one class", {"evidence.probabilities": [["1/2", "1/2"]] * 3}),
    ("`local` is not", {"local": None}),
)
def test_a_damaged_rival_along_the_kernel(reason, changes):
    refuse(edited(KERNEL, changes), reason)


def test_the_longest_class_alone_proves_nothing():
    forged = with_halves(verified([1] * 3, C), 1, 5)
    refuse(forged, "shortest class is missing")
    outcomes = [[i] for i in range(6)]
    refuse(forged | {"shortest": LENGTHS["shortest"] | {"outcomes": outcomes}}, "not independent")


def test_the_evidence_must_be_about_the_weights_of_the_longest_class():
    rows = [(49, 17, 25), (91, 6, 11)]
    honest = document(judged(rows, weights=[99, 1]))
    assert honest["verdict"] == "identifiable"
    refuse(edited(honest, {CHANCES: [["4933/4950", "17/4950"], ["57/100", "43/100"]]}))


def test_a_rival_of_the_longest_class_is_none_of_the_model():
    plain = edited(verified([34, 43], [(49, 17, 25), (91, 6, 11)]), {"evidence.local": None})
    plain = edited(plain, {"local": None, "generic": None, "evidence.generic": None})
    assert plident.check(plain)
    refuse(with_halves(plain, 1, 2), "Shorter ballots may tell")
    refuse(edited(plain, {"mixture.covariates": ["age"]}), "Covariates may tell")


def test_what_does_not_pass_to_a_noise_bloc():
    free = edited(verified([2, 15], [(1, 1, 1, 1), (3, 1, 1, 1)], top=2), {"mixture.noise": 0})
    refuse(free, "The continuum may leave the model")
    bare = {"evidence.method": "search", "evidence.local": None, "local": None}
    bare |= {"evidence.generic": None, "generic": None}
    refuse(edited(free, bare), "The rival has no noise")

    first = edited(verified([2, 1], [(1, 1, 1), (3, 1, 1)], top=1), bare | {"mixture.noise": 0})
    refuse(first, "The rival has no noise")
    second = edited(verified([2, 1], [(3, 1, 1), (1, 1, 1)], top=1), bare | {"mixture.noise": 1})
    refuse(second, "The rival's continuum may leave")


def test_proofs_about_the_size_that_do_not_pass():
    rows = [(1, 1, 1, 1, 1), (9, 1, 4, 2, 7), (1, 8, 3, 9, 2)]
    uncovered = "does not cover the model"
    refuse(edited(verified([1, 2, 3], rows), {"mixture.noise": 0}), uncovered)

    def alone(plain):
        evidence = {"method": "none", "generic": plain["evidence"]["generic"]}
        return (
            plain | UNDECIDED | {"evidence": evidence, "generic": plain["generic"], "rival": None}
        )

    excess = alone(verified([1, 2, 3], rows, top=1))
    refuse(edited(excess, {"mixture.covariates": ["age"]}), uncovered)
    six = [[1 + i * (r + i + 1) for i in range(5)] for r in range(6)]
    unproved = plident.verify([1] * 6, six, time_limit=0)
    threshold = document(unproved) | {"generic": True}
    threshold["evidence"]["generic"] = {"proof": "threshold"}
    assert plident.check(threshold)
    refuse(with_halves(threshold, 1, 4), uncovered)

    every = document(judged([(1,) * 6, *C[:2]], shortest=2, noise=0))
    assert every["evidence"]["generic"] == {"proof": "theorem"}
    first = {"design.tasks.0.top": 1, "design.tasks.0.reach": 1, f"{CLASSES}.0": [1, 2]}
    refuse(edited(every, first), uncovered)


NEAR = sample("2-near")
NEAR_LENGTHS = edited(
    with_halves(NEAR | UNDECIDED, 1, 3),
    {"near_rival.basis": "simulation", "near_rival.lengths": [["1/2", "1/2"]] * 2},
)


@cases(
    ("outcomes are not those of the model", {"near_rival.basis": "outcomes"}),
    ("no design of its own", {"near_rival.design": NEAR_LENGTHS["design"]}),
    ("lengths do not fit the classes", {"near_rival.lengths": shorter}),
    ("lengths do not fit the classes", {"mixture.lengths": None}),
)
def test_a_damaged_near_rival_with_lengths(reason, changes):
    assert plident.check(NEAR_LENGTHS)
    refuse(edited(NEAR_LENGTHS, changes), reason)


def test_a_near_rival_must_be_of_the_model():
    refuse(edited(NEAR, {"mixture.covariates": ["age"]}), "outcomes are not those of the model")
    noisy = numbers([1, 1], [(1, 1, 1, 1), (4, 3, 2, 1)]) | {
        "alternatives": list("ABCD"),
        "noise": 0,
    }
    with pytest.raises(plident.FalseCertificate, match="has no noise bloc"):
        check_near_rival(NEAR | {"mixture": noisy})
