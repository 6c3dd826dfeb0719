"""Each reason to refuse a proof by pieces."""

import pytest

import plident
from plident.certificate import limits
from plident.certificate.format import Certificate
from plident.certificate.parsing import convert
from plident.checker.core import check_certificate
from tests.checker.designs import digits, drawn, event, identifiable, listed, task, under
from tests.checker.documents import (
    PRIME,
    cases,
    edited,
    mixture,
    refuse,
    refuse_size,
    repeating,
    shorter,
    sized,
)

FIRST, SECOND = "evidence.pieces.0", "evidence.pieces.1"


def by_pieces(weights, components, design, *pieces):
    return identifiable(weights, components, design, {"method": "pieces", "pieces": list(pieces)})


def subset(weights, components, members):
    """The piece for a task that ranks these alternatives."""
    rows = [[row[i] for i in digits(members)] for row in components]
    evidence = plident.verify(weights, rows).to_builtins()["evidence"] | {"generic": None}
    sets = {"task": digits(members), "alternatives": digits(members)}
    return {"piece": "subset", "top": len(members) - 1, "evidence": evidence} | sets


def two_subsets(weights, components):
    pieces = (subset(weights, components, members) for members in ("0123", "2345"))
    return by_pieces(weights, components, listed(["0123"], ["2345"]), *pieces)


# They agree on the ratio of 2 to 3, which is all that the two subsets share.
UNMARKED = [(1, 2, 1, 1, 1, 2), (3, 4, 2, 2, 5, 3)]


def test_distinct_weights_or_shared_ratios_glue():
    assert plident.check(two_subsets([1, 2], UNMARKED))
    assert plident.check(two_subsets([1, 1], [(1, 2, 1, 3, 1, 2), UNMARKED[1]]))
    refuse(two_subsets([1, 1], UNMARKED), "may match the components differently")


@cases(
    ("A piece's set is not a set", {f"{FIRST}.alternatives": [1, 0, 2, 3]}),
    ("A piece's task is not a set", {f"{FIRST}.task": [0, 1, 2, 6]}),
    ("fixes no new ratio", {"evidence.pieces": repeating}),
    ("do not link all the alternatives", {"evidence.pieces": shorter}),
    ("are not in its task", {f"{FIRST}.task": [2, 3, 4, 5]}),
    ("more than the design shows", under(listed([task("0123", 2, 3)], ["2345"]), 6)),
    ("more than the design shows", under(drawn(4, 2, repeats=9), 6)),
    ("more than the design shows", under(drawn(5, 3), 6) | {f"{FIRST}.task": [0, 1, 2, 3, 4]}),
    ("agree on a subset", mixture([1, 2], [(1, 2, 3, 4, 5, 6), (2, 4, 6, 8, 1, 1)])),
    ("nothing but uniqueness", {f"{FIRST}.evidence.generic": {"proof": "theorem"}}),
    ("needs full rankings", {f"{FIRST}.top": 2}),
    ("more than one component", {f"{SECOND}.evidence": {"method": "single"}}),
)
def test_a_false_subset_is_refused(reason, changes):
    refuse(edited(two_subsets([1, 2], UNMARKED), changes), reason)


@pytest.fixture(scope="module")
def extended():
    rows = [(1, 2, 3, 4, 5), (3, 1, 4, 4, 2)]
    extension = {"piece": "extension", "task": [0, 1, 4], "base": [0, 1], "alternative": 4}
    extension |= {"prime": PRIME, "orders": [[0], [1]]}
    first = subset([1, 1], rows, "0123")
    document = by_pieces([1, 1], rows, listed(["0123"], ["014"]), first, extension)
    assert plident.check(document)
    return document


@cases(
    ("An extension's base is not a set", {f"{SECOND}.base": [0, 7]}),
    ("base is not fixed yet", {"evidence.pieces": lambda pieces: pieces[::-1]}),
    ("base is not fixed yet", {f"{SECOND}.base": [0]}),
    ("does not have k orders", {f"{SECOND}.orders": shorter}),
    ("are not in its task", {f"{SECOND}.alternative": 9}),
    ("more than the design shows", under(listed(["0123"], [task("014", 1, 2)]), 5)),
    (
        "An extension fixes no new ratio",
        {f"{SECOND}.task": [0, 1, 2, 3], f"{SECOND}.alternative": 2},
    ),
    ("no order of what is on offer", {f"{SECOND}.orders.0": [4]}),
    ("is not prime", {f"{SECOND}.prime": 15}),
    ("denominator vanishes", {f"{SECOND}.prime": 3}),
    ("are not independent", {f"{SECOND}.orders": repeating}),
)
def test_a_false_extension_is_refused(extended, reason, changes):
    refuse(edited(extended, changes), reason)


def test_a_costly_extension_is_refused(extended, monkeypatch):
    monkeypatch.setattr(limits, "MAX_EVENT_WORK", 7)
    refuse_size(extended, "The size of the events")


def across(*stacks):
    """From a rank and events for each group of tasks."""
    groups = [{"rank": rank, "events": events} for rank, *events in stacks]
    return {"piece": "tasks", "prime": PRIME, "stacks": groups}


THREE_PAIRS = by_pieces(
    [1, 1],
    [(1, 2, 3, 4), (4, 1, 3, 2)],
    listed(["01", "12", "23"]),
    across((2, event("0/01")), (2, event("1/12")), (2, event("2/23"))),
)
# The first two groups stack two pairs each, so a voter may get one pair three times.
STACK = (3, event("0/01"), event("1/01"), event("1/12"))
STACKED = by_pieces(
    [1, 1, 1],
    [(1, 2, 3), (4, 1, 3), (2, 3, 7)],
    drawn(2, 1, repeats=3),
    across(STACK, STACK, (2, event("0/01"))),
)
JOINED = [["01", "01", "01"], ["01", "01", "12"], ["01", "12", "12"]]


def test_kruskal_holds_across_tasks():
    assert plident.check(THREE_PAIRS)
    assert plident.check(STACKED)
    assert plident.check(STACKED | under(listed(*JOINED), 3))


@cases(
    ("No one voter answers", under(listed(["01", "12"], ["12", "23"], ["01", "23"]), 4)),
    ("No one voter answers", under(listed(["01", "12", task("23", 0, 1)]), 4)),
    ("No one voter answers", under(drawn(2, 1, repeats=2), 4)),
    ("No one voter answers", under(drawn(3, 1, repeats=3), 4)),
    ("agree on a group of tasks", mixture([1, 1], [(1, 2, 3, 4), (2, 4, 3, 2)])),
    ("do not link all", mixture([1, 1], [(1, 2, 3, 4, 5), (4, 1, 3, 2, 5)])),
    ("Kruskal rank is more than k", {f"{FIRST}.stacks.0.rank": 3}),
    ("A piece's set is not a set", {f"{FIRST}.stacks.0.events": [event("0/04")]}),
)
def test_three_pairs_that_prove_nothing_are_refused(reason, changes):
    refuse(edited(THREE_PAIRS, changes), reason)


@cases(
    ("sum to less than 2k + 2", {f"{FIRST}.stacks.0.rank": 2}),
    ("A group's Kruskal rank is not 3", {f"{FIRST}.stacks.0.events": repeating}),
    ("A group's Kruskal rank is not 3", mixture([1] * 3, [(1, 2, 2), (4, 1, 1), (2, 3, 3)])),
    ("No one voter answers", {f"{FIRST}.stacks.2.events": [event("0/01", "0/01")]}),
    ("No one voter answers", under(listed(*JOINED[1:]), 3)),
    ("No one voter answers", under(listed(*JOINED[:2], ["01", "12"]), 3)),
)
def test_stacks_that_prove_nothing_are_refused(reason, changes):
    refuse(edited(STACKED, changes), reason)


@pytest.mark.parametrize(
    ("subject", "limit", "value"),
    [
        ("The size of the events", "MAX_EVENT_WORK", 17),
        ("The work of a group's Kruskal rank", "MAX_STACK_WORK", 8),
        ("The number of questionnaires", "MAX_JOINED", 3),
    ],
)
def test_costly_stacks_are_refused(monkeypatch, subject, limit, value):
    monkeypatch.setattr(limits, limit, value)
    refuse_size(STACKED | under(listed(*JOINED), 3), subject)


def test_many_long_questionnaires_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "MAX_EVENT_WORK", 40)
    longer = {
        f"{FIRST}.stacks.2.events": [event(*["0/01"] * 6)],
        f"{FIRST}.stacks.1.events": [*STACK[1:], event("0/02")],
    }
    document = edited(STACKED, longer | under(listed(*JOINED), 3))
    refuse_size(document, "The length of the questionnaires")


@pytest.mark.parametrize("kind", ["tasks", "subset"])
def test_many_pieces_that_are_each_affordable_are_refused(kind):
    piece = across(*[(13, *[event("0/01")] * 13)] * 3)
    if kind == "subset":
        piece = subset([1, 2], UNMARKED, "012345")
        piece["evidence"] |= {"factors": [{"rank": 13, "rankings": [[0]] * 13}] * 3}
    document = edited(STACKED, sized(6, 18) | {"evidence.pieces": [piece] * 250})
    refuse_size(document, "The work of all the pieces")


ON_A_LINE = [(5, 3, 11, 17, 29), (76, 16, 108, 40, 70), (147, 29, 205, 63, 111)]


@pytest.mark.parametrize(
    ("k", "evidence"),
    [
        (1, {"method": "prefixes", "places": 2, "chain": [[]], "inside": [0], "degree": 1}),
        (1, {"method": "quadrics", "block": [0, 1, 2], "parts": [[0, 1]], "degree": 2}),
        (3, {"method": "collinear", "triples": [[0, 1, 3], [0, 2, 3], [1, 2, 3]]}),
    ],
)
def test_span_methods_share_one_limit_of_work(monkeypatch, k, evidence):
    piece = {"piece": "subset", "top": 3, "evidence": evidence | {"prime": PRIME}}
    pieces = [piece | {"task": digits(s), "alternatives": digits(s)} for s in ("0123", "1234")]
    document = by_pieces([1, 2, 3][:k], ON_A_LINE[:k], drawn(4, 3), *pieces)
    steps = []
    check_certificate(convert(document, Certificate), steps.append)
    monkeypatch.setattr(limits, "MAX_PIECES_WORK", sum(steps) - 1)
    refuse_size(document, "The work of all the pieces")


def test_a_pencil_counts_toward_that_limit_by_its_precision(monkeypatch):
    rows = [(5, 3, 2, 7), (1, 8, 2, 3), (2, 3, 9, 1)]
    document = by_pieces([1, 2, 3], rows, drawn(4, 3), subset([1, 2, 3], rows, "0123"))
    monkeypatch.setattr(limits, "MAX_PIECES_WORK", 10**8)
    assert plident.check(document)
    precise = edited(document, {f"{FIRST}.evidence.bits": limits.MAX_BITS})
    refuse_size(precise, "The work of all the pieces")


@pytest.mark.parametrize(
    ("method", "rows"),
    [
        ("cubic", [(1, 2, 4), (5, 3, 2)]),
        ("flattening", [*ON_A_LINE[:2], (9, 4, 1, 7, 3), (2, 8, 5, 1, 6)]),
    ],
)
def test_slow_methods_count_toward_that_limit(monkeypatch, method, rows):
    weights, m = [1, 2, 3, 4][: len(rows)], len(rows[0])
    piece = subset(weights, rows, "01234"[:m])
    assert piece["evidence"]["method"] == method
    if method == "cubic":
        piece["evidence"]["bits"] = 4096
    document = by_pieces(weights, rows, drawn(m, m - 1), piece)
    assert plident.check(document)
    monkeypatch.setattr(limits, "MAX_PIECES_WORK", 10**5)
    refuse_size(document, "The work of all the pieces")


def test_many_extensions_are_refused_before_the_first_is_checked():
    base = list(range(300))
    piece = {"piece": "extension", "task": [], "base": base, "alternative": 0, "prime": PRIME}
    pieces = [piece | {"orders": [[0]] * 100}] * 400
    refuse_size(edited(STACKED, sized(6, 100) | {"evidence.pieces": pieces}), "all the pieces")


def test_looking_through_many_questionnaires_counts_toward_that_limit(monkeypatch):
    monkeypatch.setattr(limits, "MAX_PIECES_WORK", 10**5)
    assert plident.check(STACKED | under(listed(*JOINED), 3))
    many = under(listed(*JOINED, *[["01"]] * 20_000), 3)
    refuse_size(STACKED | many, "The work of all the pieces")
