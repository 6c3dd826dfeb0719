"""Pipes, full disks and other encodings, with the command in a process of its own."""

import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Event

import pytest

import plident
from plident.certificate.bits import working_precision
from plident.cli import verify
from plident.reporting.latex import output
from tests.conftest import ROOT

COMMAND = [sys.executable, "-m", "plident"]
APA = ROOT / "examples/apa-k4.csv"


def run(*arguments, **options):
    words = [*COMMAND, *map(str, arguments)]
    return subprocess.run(words, cwd=ROOT, stderr=subprocess.PIPE, **options)


def test_a_closed_pipe_ends_quietly_and_loses_no_file(tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    fit = tmp_path / "fit.json"
    result = run("fit", "examples/ballots.soc", "-k", 1, "--output", fit, stdout=writer)
    os.close(writer)
    assert (result.returncode, result.stderr) == (0, b"")
    assert json.loads(fit.read_text(encoding="utf-8"))["verdict"] == "identifiable"


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="this system has no /dev/full")
def test_a_full_disk_for_standard_output_is_one_error(tmp_path):
    with open("/dev/full", "wb") as full:
        result = run("verify", APA, "--report", tmp_path / "proof.tex", stdout=full)
    assert result.returncode == 2 and (tmp_path / "proof.tex").exists()
    assert result.stderr.count(b"\n") == 1 and b"No space left" in result.stderr


def test_a_full_disk_for_tex_names_that_cause_and_keeps_the_source(cli, tmp_path, monkeypatch):
    def no_room(**_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(output, "find_engine", lambda source: "pdflatex")
    monkeypatch.setattr(output.tempfile, "TemporaryDirectory", no_room)
    result = cli("verify", APA, "--report", tmp_path / "proof.pdf")
    assert "No space left" in result.stderr and "Install" not in result.stderr
    assert (tmp_path / "proof.tex").exists()


def test_running_out_of_memory_is_one_error(cli, monkeypatch):
    monkeypatch.setattr(verify, "judge", lambda *_, **__: bytearray(2**62))
    result = cli("verify", APA)
    assert (result.exit_code, result.stderr.count("\n")) == (2, 1)
    assert "memory ran out" in result.stderr


def test_a_file_that_is_piped_in_is_not_overwritten(tmp_path):
    table = tmp_path / "x.csv"
    table.write_bytes(APA.read_bytes())
    with table.open("rb") as piped:
        result = run("verify", "-", "--certificate", table, stdin=piped)
    assert result.returncode == 2 and b"is an input" in result.stderr
    assert table.read_bytes() == APA.read_bytes()


def test_redirected_output_keeps_its_signs_and_names_under_cp1252():
    table = "weight,Łukasz,Ελένη−1\n1,1,2\n".encode()
    windows = os.environ | {"PYTHONIOENCODING": "cp1252"}
    text = run("verify", "-", input=table, stdout=subprocess.PIPE, env=windows).stdout.decode()
    assert "Łukasz" in text and "Ελένη−1" in text


@pytest.mark.parametrize("name", ["pencil", "isolated"])
def test_another_thread_s_precision_does_not_disturb_a_check(name):
    finished = Event()

    def work_coarsely():
        while not finished.wait(1e-4):
            with working_precision(8):
                finished.wait(1e-3)

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    with ThreadPoolExecutor(1) as pool:
        pool.submit(work_coarsely)
        try:
            for _ in range(5):
                assert plident.check(ROOT / f"tests/samples/certificate-1-{name}.json")
        finally:
            finished.set()
            sys.setswitchinterval(interval)
