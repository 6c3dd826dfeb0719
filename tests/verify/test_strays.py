"""Flattening, where ties give its equations more solutions than the components."""

from random import Random

import pytest
from flint import fmpq

import plident
from plident import FalseCertificate, Mixture
from plident.checker import flattening as checker
from plident.methods.case import Case
from plident.methods.flattening import flattening
from plident.methods.ladder import certify
from tests.dependent import shifted

COMPONENTS = [(3, 2, 1, 3, 2), (2, 3, 1, 2, 1), (2, 1, 1, 1, 3), (1, 1, 1, 2, 1)]


def test_independent_stray_solutions_make_no_rival():
    certificate = plident.verify((1, 2, 3, 4), COMPONENTS)
    assert (certificate.verdict, certificate.evidence.method) == ("identifiable", "flattening")


def test_dependent_solutions_are_refused(monkeypatch):
    case = Case.of_ballots(Mixture((1, 2, 3, 4), COMPONENTS))
    finding = next(flattening(case))
    monkeypatch.setattr(checker, "_are_independent", lambda _points: False)
    with pytest.raises(FalseCertificate, match="distributions are dependent"):
        certify(case, finding)


def test_a_point_and_its_shifted_copies_are_dependent():
    points = [list(map(fmpq, point)) for point in shifted(5, None, Random(0))]
    assert checker._are_independent(points[1:])
    assert not checker._are_independent(points)
