"""The theorems' objects work with the rest of the Python interface."""

from dataclasses import replace

import pytest

import plident
from plident import theorems


def test_a_mixture_gives_the_matrix_of_its_components():
    worths = [(4, 2, 1), (1, 1, 3)]
    mixture = plident.Mixture([2, 1], worths, "ABC")
    assert theorems.ranking_matrix(mixture) == theorems.ranking_matrix(worths)


def test_latex_has_no_sign_that_text_fonts_lack():
    latex = theorems.ranking_matrix([(4, 2, 1)])._repr_latex_()
    assert r"\text{3} \succ \text{1} \succ \text{2} & \frac{2}{21}" in latex and ">" not in latex


def test_check_takes_a_replay_and_refuses_an_altered_one():
    proof = theorems.replay("threshold", m=4, top=2)
    assert plident.check(proof)
    with pytest.raises(plident.FalseCertificate, match="The claim is not"):
        plident.check(replace(proof, claim="Every mixture is identifiable."))


def test_the_report_of_a_replay_is_the_commands(cli, tmp_path):
    ours, theirs = tmp_path / "python.tex", tmp_path / "command.tex"
    plident.report(theorems.replay("threshold", m=4, top=2), ours)
    cli("prove", "threshold", "--m", 4, "--top", 2, "--report", theirs)
    assert ours.read_bytes() == theirs.read_bytes()
