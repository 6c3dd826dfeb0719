"""Each reason to refuse a proof of `generic`."""

from tests.checker.documents import (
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

PROOF = "evidence.generic"


def only_generic(name):
    """The sample, with no claim but `generic`."""
    evidence = {"method": "none", "generic": SAMPLES[name]["evidence"]["generic"]}
    changes = {"verdict": "undecided", "local": None, "rival": None, "evidence": evidence}
    return edited(SAMPLES[name], changes)


@cases(
    ("The theorem needs m ≥ 2k", {PROOF: {"proof": "theorem"}}),
    ("The theorem needs m ≥ 2k", sized(7, 3) | {"top": 4, PROOF: {"proof": "theorem"}}),
    ("Kruskal's bound needs full rankings", {"top": 5}),
    ("sizes do not fit m", {f"{PROOF}.sizes": [4, 4, 2]}),
    ("sizes do not fit m", {f"{PROOF}.sizes": [4, 4, 1]}),
    ("Kruskal's bound does not reach k", sized(7, 9)),
    ("no more parameters than outcomes", sized(3, 2) | {PROOF: {"proof": "excess"}}),
)
def test_a_false_count_is_refused(reason, changes):
    refuse(edited(only_generic("kruskal"), changes), reason)


@cases(
    ("needs a square system", sized(3, 1)),
    ("The witness has another m or k", {f"{PROOF}.mixture": numbers([1], [(1, 2, 3)])}),
    ("The witness's rival is not regular", {f"{PROOF}.rival_proof.extent": "unknown"}),
    ("rank is less than stated", {f"{PROOF}.local.outcomes": repeating}),
    ("outside its box", {f"{PROOF}.rival.weights.0": "1/2"}),
)
def test_a_false_open_set_is_refused(reason, changes):
    refuse(edited(only_generic("cubic"), changes), reason)


@cases(
    ("is not prime", {f"{PROOF}.prime": 33_554_395}),
    ("too few or too many outcomes", {f"{PROOF}.outcomes": lambda rows: rows[:25]}),
    ("too few or too many outcomes", {f"{PROOF}.outcomes": lambda rows: rows * 150}),
    ("does not have k points", {f"{PROOF}.points": shorter}),
    ("A point is not positive", {f"{PROOF}.points.0.0": 0}),
    ("A point is not positive", {f"{PROOF}.points.0": shorter}),
    ("with a sum below the prime", {f"{PROOF}.prime": 101}),
    ("no order of what is on offer", {f"{PROOF}.outcomes.0": [0, 0, 1, 2]}),
    ("not one that the design shows", {"top": 3}),
    ("The gradients' rank is less than k·m", {f"{PROOF}.points": repeating}),
)
def test_a_false_tangency_test_is_refused(reason, changes):
    refuse(edited(only_generic("flattening"), changes), reason)


def test_a_repeated_outcome_gives_no_tangent_hyperplane():
    """Three alternatives and two components have rivals, yet the gradients have full rank."""
    outcomes = [[0, 1], [0, 2], [1, 0], [1, 2], [2, 0], [2, 1], [0, 1]]
    changes = {f"{PROOF}.outcomes": outcomes, f"{PROOF}.points": [[1, 5, 9], [7, 2, 4]]}
    refuse(edited(only_generic("flattening"), sized(3, 2) | changes), "The Hessian's rank")


@cases(
    ("The tangency test's prime", {f"{PROOF}.prime": 2**61 - 1}),
    ("The tangency test's size", sized(50, 41)),
    ("The tangency test's Hessian", sized(1600, 1)),
)
def test_a_large_tangency_test_is_refused(reason, changes):
    refuse_size(edited(only_generic("flattening"), changes), reason)
