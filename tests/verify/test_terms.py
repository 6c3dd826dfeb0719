"""Verdicts with lengths, covariates and a noise bloc: the traps, and random cases."""

import json
from fractions import Fraction
from random import Random

import pytest
from flint import fmpq, fmpq_mat

import plident
from plident import InputError, Mixture
from plident.methods.ladder import decide
from plident.model.design import Design
from plident.reporting.design import assumptions
from plident.reporting.statement import statement_of
from plident.reporting.verdict import summary
from tests.oracle import assert_is_rival, distribution
from tests.terms import (
    OPPOSED,
    C,
    assert_is_rival_with_lengths,
    ballots,
    joint,
    judged,
    with_lengths,
)

HALVES = [Fraction(1, 2)] * 2


def claims(certificate):
    return certificate.verdict.value, certificate.local, certificate.generic


def replies(certificate, rounding=None):
    return dict(statement_of(certificate, rounding).lines)


def rank(components, top):
    rows = [distribution([1], [row], top).values() for row in components]
    return fmpq_mat([[fmpq(*p.as_integer_ratio()) for p in row] for row in rows]).rank()


def test_a_bloc_that_never_ranks_in_full_has_a_rival_and_the_answer_says_what_was_proved():
    rival = [(4, 3, 2, 1), (8, 11, 14, 17)]
    ours = joint([1, 1], OPPOSED, [HALVES, (1, 0)], (1, 3))
    assert joint([3, 5], rival, [("1/3", "2/3"), (1, 0)], (1, 3)) == ours

    certificate = judged(OPPOSED, chances=[HALVES, (1, 0)])
    assert Fraction(certificate.mixture.lengths.probabilities[1][1]) == Fraction(1, 10**12)
    assert "were read as 1e-12" in certificate.notes[0]
    assert "expects under one from bloc 2" in statement_of(certificate).headline
    assert statement_of(judged(OPPOSED)).headline == "Identifiable."


@pytest.mark.parametrize(
    ("components", "shortest", "kernel"),
    [
        (C, 1, (1, -2, 1)),
        ([(1,) * 7 + (e,) for e in (1, 2, 3, 4)], 2, (-28, 108, -135, 55)),
    ],
)
def test_weights_slide_in_the_shortest_class_though_m_is_2k(components, shortest, kernel):
    certificate = judged(components, shortest)
    assert claims(certificate) == ("not_identifiable", False, True)
    assert_is_rival_with_lengths(certificate, (shortest, 3))
    moves = [Fraction(weight) - Fraction(1, len(kernel)) for weight in certificate.rival.weights]
    assert len({move / entry for move, entry in zip(moves, kernel, strict=True)}) == 1
    assert replies(certificate)["This size"].startswith("Almost every")


def test_more_blocs_than_first_choices():
    rows = [(9, 1, 4, 2, 7), (1, 8, 3, 9, 2), (3, 5, 11, 1, 4), (2, 9, 1, 6, 8), (7, 2, 5, 10, 1)]
    certificate = judged([*rows, (1, 3, 8, 4, 12)])
    assert claims(certificate) == ("not_identifiable", False, None)
    assert_is_rival_with_lengths(certificate, (1, 4))


@pytest.mark.parametrize("design", [ballots(6, (1, 2), 5), ballots(6, 1, 5, unseen=5)])
def test_a_kernel_that_tied_or_unlisted_ballots_see_gives_no_rival(design):
    assert rank(C, 1) == 2 and rank(C, 3) == 3
    certificate = decide(with_lengths(C), design)
    assert claims(certificate) == ("undecided", None, True)
    assert "shortest ballots" in replies(certificate)["These numbers"]


def test_a_kernel_gives_no_rival_with_covariates():
    assert claims(judged(C, covariates=["group"])) == ("undecided", None, True)


def test_two_groups_of_first_choices_are_never_called_identifiable():
    other = [(7, 5, 3, 1), (1, 3, 5, 7)]
    for ours, theirs in (((1, 3), (3, 7)), ((3, 1), (7, 3))):
        assert distribution(ours, OPPOSED, 1) == distribution(theirs, other, 1)
    certificate = plident.verify(Mixture([1, 1], OPPOSED, covariates=["group"]), top=1)
    assert claims(certificate) == ("undecided", None, None)
    assert certificate.evidence.numerical_rival is not None


def test_a_continuum_of_the_free_model_is_not_one_with_noise():
    table = ([2, 15], [(1, 1, 1, 1), (3, 1, 1, 1)])
    assert plident.verify(*table, top=2).local is False
    assert claims(plident.verify(*table, top=2, noise=True)) == ("undecided", None, None)


@pytest.mark.parametrize(
    ("rows", "top"),
    [
        ([(4, 3, 2, 1), (1, 1, 1, 1)], 1),
        ([(1, 1, 1, 2), (1, 1, 1, 3), (1, 1, 1, 1), (1, 1, 1, 7)], 1),
        ([(1, 1, 1), (3, 1, 2)], 1),
        ([(1, 1, 1), (3, 1, 2), (5, 7, 1), (2, 9, 1)], 2),
    ],
)
def test_a_rival_with_noise_keeps_a_noise_bloc(rows, top):
    certificate = plident.verify([1] * len(rows), rows, top=top, noise=True)
    assert claims(certificate) == ("not_identifiable", None, None)
    assert_is_rival(certificate)
    assert any(len(set(row)) == 1 for row in certificate.rival.components)


def test_almost_every_does_not_pass_to_noise_and_every_does():
    rows = [(1, 1, 1, 1, 1, 1), (9, 1, 4, 2, 7, 3), (1, 8, 3, 9, 2, 5)]
    assert claims(plident.verify([1, 2, 3], rows, noise=True)) == ("identifiable", True, True)
    five = [row[:5] for row in rows]
    assert plident.verify([1, 2, 3], five).generic is True
    assert claims(plident.verify([1, 2, 3], five, noise=True)) == ("identifiable", True, None)
    for shortest, words in ((1, "Not known"), (2, "Every mixture")):
        assert replies(judged(rows, shortest, noise=0))["This size"].startswith(words)


def test_the_longest_class_is_judged_with_its_own_weights():
    rows = [(49, 17, 25), (91, 6, 11)]  # they have a rival with the weights 34 and 43
    assert plident.verify([99, 1], rows).verdict == "identifiable"
    chances = [(9900 - 34, 34), (100 - 43, 43)]
    certificate = judged(rows, weights=[99, 1], chances=chances)
    assert claims(certificate) == ("undecided", True, None)
    assert "doubtful" in statement_of(certificate).headline


@pytest.mark.parametrize("seed", range(25))
def test_random_mixtures_with_many_ties_against_exact_ranks(seed):
    random = Random(seed)
    m, k = random.choice([(4, 2), (5, 2), (6, 3), (6, 3)])
    rows = set()
    while len(rows) < k:
        row = [1] * (m - 2) + [random.randint(1, 3), random.randint(1, 3)]
        rows.add((*row[:-1], 6 - row[-2]) if seed % 2 else tuple(row))
    rows, shortest = sorted(rows), random.choice([1, 1, 2])
    chances = [(random.randint(1, 9), random.randint(1, 9)) for _ in rows]
    certificate = judged(rows, shortest, chances=chances)
    assert (certificate.verdict == "identifiable") == (rank(rows, shortest) == k)
    if certificate.verdict != "identifiable":
        assert_is_rival_with_lengths(certificate, (shortest, 3))
    assert Mixture.of(certificate.mixture) == with_lengths(rows, shortest, chances=chances)


def test_equal_blocs_are_pooled_with_the_same_distribution():
    rows, chances = [*OPPOSED, (8, 6, 4, 2), (1, 1, 1, 1)], [("1/4", "3/4"), *[HALVES] * 3]
    mixture = with_lengths(rows, weights=[1, 2, 3, 0], chances=chances, noise=3)
    assert (mixture.k, mixture.noise) == (2, None)
    pooled = joint(mixture.weights, mixture.worths, mixture.lengths.probabilities, (1, 3))
    assert pooled == joint([1, 2, 3, 0], rows, chances, (1, 3))
    assert Mixture([1, 1, 1], [(1, 2), (2, 4), (3, 3)], noise=2).noise == 1
    with pytest.raises(InputError, match="no smaller mixture stands for them"):
        with_lengths(rows, chances=chances, covariates=["age"])


def test_the_floats_of_many_blocs_stay_within_the_limit_of_digits():
    random = Random(0)
    rows = [[random.random() for _ in range(130)] for _ in range(60)]
    chances = [(1 - p, p) for p in (random.random() ** 20 for _ in rows)]
    assert judged(rows, chances=chances).verdict == "identifiable"


@pytest.mark.parametrize(
    "design",
    [None, Design.drawn(4, 3), ballots(4, 3), ballots(4, 1, 2, 3), ballots(4, 1, unseen=3)],
)
def test_lengths_are_dropped_under_another_design(design):
    certificate = decide(with_lengths(OPPOSED), design)
    assert certificate.mixture.lengths is None
    assert "Not used: each bloc's own ballot lengths" in certificate.notes[0]


def test_the_words_are_about_the_model():
    certificate = judged([(1, 1, 1, 1), (4, 3, 2, 1)], covariates=["age"], noise=0)
    terms = "with each bloc's own lengths, covariates and a noise bloc"
    assert terms in statement_of(certificate).gloss and terms in summary(certificate)
    assert "Not checked: that the covariates (age)" in summary(certificate)
    assert "neither the voter's bloc" not in " ".join(
        assumptions(ballots(4, 1, 3), certificate.mixture)
    )
    assert all(len(reply) < 78 for reply in replies(certificate).values())


@pytest.mark.parametrize("row", [("0.333", "0.333", "0.334"), ("33.4", "33.3", "33.3"), (2, 2, 2)])
def test_a_rounded_noise_bloc_is_found(row):
    scale = sum(map(Fraction, row))
    other = [
        f"{float(scale * share):.{len(str(row[0]).partition('.')[2])}f}"
        for share in (0.5, 1 / 3, 1 / 6)
    ]
    certificate = plident.verify([3, 1], [other, row], noise=True)
    assert (certificate.mixture.noise, certificate.mixture.components[1]) == (1, ("1/3",) * 3)


@pytest.mark.parametrize(
    ("rows", "phrase"),
    [
        ([(0.5, 0.3, 0.2), (0.332, 0.333, 0.335)], "none is a noise bloc"),
        ([(1.0, 1.1, 1.0), (3.0, 1.0, 2.0)], "none is a noise bloc"),
        ([(0.333, 0.333, 0.333), (0.333, 0.333, 0.334)], "1 and 2 could each be"),
    ],
)
def test_a_table_needs_one_noise_bloc(rows, phrase):
    with pytest.raises(InputError, match=phrase):
        plident.verify([3, 1], rows, noise=True)


FIT = {
    "format": 2,
    "weights": [0.25, 0.75],
    "components": [[0.25] * 4, [0.4, 0.3, 0.2, 0.1]],
    "lengths": {"classes": [[1, 1], [3, 3]], "probabilities": [[0.5, 0.5], [0.1, 0.9]], "n": 1},
    "covariates": {"names": ["constant", "age"], "effects": [{"coding": {"name": "age"}}]},
    "noise": 0,
}


def test_a_fit_file_and_its_certificate_give_the_whole_mixture(tmp_path):
    path = tmp_path / "fit.json"
    path.write_text(json.dumps(FIT), encoding="utf-8")
    mixture = plident.read_mixture(path)
    chances = [(1, 1), (1, 9)]
    assert not mixture.notes
    assert mixture == with_lengths(
        FIT["components"], 1, [1, 3], chances, covariates=["age"], noise=0
    )
    path.write_text(decide(mixture, ballots(4, 1, 3)).to_json(), encoding="utf-8")
    assert plident.read_mixture(path) == mixture
    assert plident.verify(FIT).mixture.covariates == ("age",)


@pytest.mark.parametrize(
    "change",
    [
        *({"noise": value} for value in (1, 2, -1, True, 0.5, "first", [0])),
        *({"covariates": value} for value in ("age", {"names": ["age"]}, {"effects": []}, False)),
        *({"lengths": value} for value in (False, [], {}, {"classes": [[1, 1]]})),
        *(
            {"lengths": FIT["lengths"] | {"classes": value}}
            for value in ([], [[1, 1], [1, 3]], [[1, 1], [3, 4]], [[2, 1], [3, 3]], [[1, 3]])
        ),
        *(
            {"lengths": FIT["lengths"] | {"probabilities": [[1, 1], *rows]}}
            for rows in ([], [[0, 0]], [[2, -1]], [[1, None]], [[1, "NaN"]], [[1]])
        ),
    ],
    ids=str,
)
def test_a_malformed_term_is_never_ignored(tmp_path, change):
    path = tmp_path / "fit.json"
    path.write_text(json.dumps(FIT | change), encoding="utf-8")
    with pytest.raises(InputError, match=r"fit\.json"):
        plident.read_mixture(path)
