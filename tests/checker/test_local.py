"""Each reason to refuse a proof of `local`."""

from plident.certificate import limits
from tests.checker.documents import (
    SAMPLES,
    cases,
    edited,
    mixture,
    refuse,
    refuse_size,
    repeating,
    shorter,
    sized,
)

PROOF = "evidence.local"
TIES = "evidence.local.ties"


@cases(
    ("The modulus 91 is not prime", {f"{PROOF}.prime": 91}),
    ("A denominator vanishes", {f"{PROOF}.prime": 3}),
    ("The rank is not k·m", {f"{PROOF}.rank": 15}),
    ("The rank is not k·m", {f"{PROOF}.rank": 15, f"{PROOF}.outcomes": shorter}),
    ("not one that the design shows", {"top": 2}),
    ("no order of what is on offer", {f"{PROOF}.outcomes.0": [0, 0, 1]}),
    ("no order of what is on offer", {f"{PROOF}.outcomes.0": [0, 1, 4]}),
    ("rank is less than stated", {f"{PROOF}.outcomes": repeating}),
    ("rank is less than stated", mixture([1] * 4, [(e, 1, 1, 1) for e in range(2, 6)])),
)
def test_a_false_full_rank_is_refused(reason, changes):
    refuse(edited(SAMPLES["undecided"], changes), reason)


def test_a_large_jacobian_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNKNOWNS", 15)
    refuse_size(SAMPLES["undecided"], "The Jacobian's size")


# The six words have one linear relation, and the word that is left out is not in it.
DEPENDENT = [[0, 0, 1], [0, 1, 0], [0, 1, 1], [1, 0, 0], [1, 0, 1]]


@cases(
    ("not the number of events", {f"{PROOF}.rank": 4}),
    ("No parameter is to spare", {f"{TIES}.components": shorter}),
    ("A tied component repeats", {f"{TIES}.components": repeating}),
    ("The groups are no partition", {f"{TIES}.groups": [[0, 1], [2]]}),
    ("The groups are no partition", {f"{TIES}.groups": [[0, 1], [2, 3], []]}),
    ("Component 3 does not have the stated ties", {f"{TIES}.components": [0, 1, 3]}),
    ("Component 0 does not have the stated ties", {f"{TIES}.groups": [[0, 2], [1, 3]]}),
    ("A word repeats or is invalid", {f"{TIES}.words": repeating}),
    ("A word repeats or is invalid", {f"{TIES}.words.0": [0, 0, 0]}),
    ("do not determine all others", {f"{PROOF}.rank": 4, f"{TIES}.words": shorter}),
    ("rank is less than stated", {f"{TIES}.words": DEPENDENT}),
)
def test_a_false_continuum_is_refused(reason, changes):
    refuse(edited(SAMPLES["continuum"], changes), reason)


def untied(m, top):
    ties = {"components": [0, 1], "groups": [[i] for i in range(m)], "words": [list(range(top))]}
    return sized(m, 2) | {"top": top, f"{PROOF}.rank": 1, TIES: ties}


def test_too_many_words_are_refused():
    refuse_size(edited(SAMPLES["continuum"], untied(7, 6)), "The number of words")


def test_large_numerators_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "MAX_NUMERATOR_TERMS", 10)
    refuse_size(SAMPLES["continuum"], "The numerators' size")
    monkeypatch.setattr(limits, "MAX_NUMERATOR_DEGREE", 2)
    refuse_size(SAMPLES["continuum"], "The numerators' degree")


def test_a_jacobian_of_long_words_is_refused(monkeypatch):
    line = mixture([1] * 8, [(e, *[1] * 6) for e in range(2, 10)])
    words = [[int(place != first) for place in range(6)] for first in range(7)]
    ties = {"components": list(range(8)), "groups": [[0], list(range(1, 7))], "words": words}
    monkeypatch.setattr(limits, "MAX_UNKNOWNS", 16)
    document = edited(SAMPLES["continuum"], line | {f"{PROOF}.rank": 7, TIES: ties})
    refuse_size(document, "The Jacobian")
