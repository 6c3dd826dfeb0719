from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from plident import read_ballots
from plident.certificate import limits
from plident.certificate.design import Task
from plident.model.design import task
from tests.fitting.brute import letters, named

ALL = (0, 1, 2, 3)


def read(rows, m=4, **options):
    return read_ballots([named(row) for row in rows], alternatives=letters(m), **options)


def strict(*order):
    return [[i] for i in order]


def unordered(design):
    found = Counter()
    for tasks, count in design.voters().items():
        found[frozenset(Counter(tasks).items())] += count
    return found


@st.composite
def ballot(draw):
    order = draw(st.permutations(ALL))[: draw(st.integers(2, 4))]
    cuts = sorted(draw(st.sets(st.integers(1, len(order) - 1), min_size=1)))
    return [order[a:b] for a, b in zip([0, *cuts], [*cuts, None], strict=True)]


def task_behind(places, partial):
    listed = tuple(sorted(i for place in places for i in place))
    offered = ALL if partial == "top" else listed
    sizes = [len(place) for place in (places[:-1] if listed == offered else places)]
    top = 0
    while top < len(sizes) and sizes[top] == 1:
        top += 1
    return Task(offered, top, sum(sizes), tuple(sizes[top:]))


@given(
    st.lists(st.tuples(st.integers(1, 4), ballot()), min_size=1, max_size=10),
    st.sampled_from(["top", "subset"]),
    st.booleans(),
)
def test_shapes_against_a_direct_count(cast, partial, has_voters):
    ids = [voter for voter, _ in cast] if has_voters else list(range(len(cast)))
    ballots = read([row for _, row in cast], partial=partial, voter=ids if has_voters else None)
    tasks = {voter: Counter() for voter in ids}
    for voter, (_, row) in zip(ids, cast, strict=True):
        tasks[voter][task_behind(row, partial)] += 1
    assert unordered(ballots.design) == Counter(frozenset(t.items()) for t in tasks.values())


def test_a_dropped_alternative_costs_the_design_a_place():
    ballots = read([strict(0, 1), strict(3, 2), strict(1, 2)]).without("D")
    assert ballots.shapes.voters() == {(task(range(3), 2),): 2, (task(range(3), 1),): 1}
    assert ballots.design.voters() == {(Task((0, 1, 2), 1, 2),): 3}


def test_dropping_from_full_rankings_loses_nothing():
    design = read([strict(0, 1, 2, 3), strict(3, 2, 1, 0)]).without("B").design
    assert design.voters() == {(task(range(3)),): 2}


def test_dropping_from_pairs_removes_their_tasks_and_their_voters():
    rows = [strict(0, 1), strict(1, 3), strict(3, 0), strict(2, 3), strict(0, 2)]
    ballots = read(rows, partial="subset", voter=list("xxyzz")).without("B", "C")
    assert ballots.n_voters == 1
    assert ballots.design.voters() == ballots.shapes.voters() == {(task([0, 1]),): 1}


def test_past_the_limit_a_part_is_listed_and_the_rest_is_covered(monkeypatch):
    rows = [strict(a, b) for a in range(12) for b in range(a)]
    voters = [row // 2 for row in range(len(rows))]
    whole = unordered(read(rows, m=12, partial="subset", voter=voters).design)
    monkeypatch.setattr(limits, "MAX_DESIGN_ENTRIES", 60)
    design = read(rows, m=12, partial="subset", voter=voters).design
    assert design.voters()[(Task(tuple(range(12)), 0, 11),) * 2] == 0
    assert Counter() < +unordered(design) < whole
    stated = design.stated
    assert sum(len(t.offered) for t in stated.tasks) + sum(map(len, stated.questionnaires)) <= 60
