"""A run gives the same results however it is split, stopped or shared out."""

import json
import os
import shutil
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest
from msgspec.structs import replace

import plident
from plident.exploration import hunt, run_hunt, run_map
from plident.exploration.journal import Journal, resumed
from plident.reporting.explore import hunt_document
from plident.reporting.map import map_document
from tests.conftest import ROOT

HUNT = ("explore", "hunt", "--m", "3", "--k", "2", "--rounds", "3", "--json")
TRIALS = hunt.trials(3, 2, None, 0, 3)
DEFAULT = Journal(Path("plident-hunt-m3-k2.journal"))


@pytest.fixture(scope="module")
def serial(cli, tmp_path_factory):
    journal = tmp_path_factory.mktemp("serial") / "journal"
    return json.loads(cli(*HUNT, "--workers", 1, "--journal", journal).stdout)


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def squares(journal, jobs):
    """The results, and the jobs that had to run."""
    ran = []

    def square(job):
        ran.append(job)
        return job**2

    return list(resumed(square, jobs, int, journal)), ran


def test_only_missing_jobs_run():
    journal = Journal(Path("journal"))
    assert squares(journal, [2, 4]) == ([4, 16], [2, 4])
    assert squares(journal, [1, 2, 3, 4]) == ([1, 4, 9, 16], [1, 3])


def test_a_journal_cut_anywhere_resumes():
    journal = Journal(Path("journal"))
    squares(journal, [11, 12])
    whole = journal.path.read_bytes()
    for end in range(whole.index(b"\n"), len(whole)):
        journal.path.write_bytes(whole[:end])
        results, ran = squares(journal, [11, 12])
        assert results == [121, 144]
        assert len(ran) == 2 - whole[:end].count(b"]")
        assert squares(journal, [11, 12])[1] == []


def test_a_damaged_result_is_redone():
    journal = Journal(Path("journal"))
    squares(journal, [11, 12])
    journal.path.write_bytes(journal.path.read_bytes().replace(b",121,", b",122,") + b"\n\xff\0[")
    assert squares(journal, [11, 12]) == ([121, 144], [11])


def test_the_stored_sample_resumes(cli):
    shutil.copy(ROOT / "tests" / "samples" / "journal-1.jsonl", "journal")
    for run, count in (
        (("map", "--max-m", 3), 5),
        (("hunt", "--m", 3, "--k", 2, "--rounds", 1), 5),
    ):
        result = cli("explore", *run, "--journal", "journal")
        assert result.exit_code == 0
        assert f"Resuming: {count} of {count}" in result.stderr


def test_another_file_is_never_taken_for_a_journal(cli):
    Path("votes.csv").write_text("1,2,3\n", "utf-8")
    result = cli(*HUNT, "--journal", "votes.csv")
    assert result.exit_code == 2
    assert "is not a journal" in result.stderr
    assert Path("votes.csv").read_text("utf-8") == "1,2,3\n"


def test_the_default_journal_stays_while_another_run_needs_it(cli):
    DEFAULT.append(TRIALS[-1], hunt.Findings("descent", 1, ()))
    assert cli("explore", "hunt", "--m", 3, "--k", 2, "--rounds", 1, "--workers", 1).exit_code == 0
    assert DEFAULT.count(TRIALS[-1:]) == 1


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")
@pytest.mark.parametrize(("name", "status"), [("SIGKILL", -9), ("SIGINT", 130)])
def test_a_stopped_run_resumes_with_nothing_lost(cli, serial, name, status):
    with subprocess.Popen(
        [sys.executable, "-m", "plident", *HUNT, "--workers", "1"],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        # A test run in the background would hand down an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        wait_until(lambda: DEFAULT.count(TRIALS) >= 5)
        process.send_signal(getattr(signal, name))
        errors = process.communicate()[1]
    assert process.returncode == status
    assert ("Run again to resume" in errors) == (name == "SIGINT")
    saved = DEFAULT.count(TRIALS)
    assert 5 <= saved < len(TRIALS)
    result = cli(*HUNT, "--workers", 1)
    assert f"Resuming: {saved} of {len(TRIALS)}" in result.stderr
    assert json.loads(result.stdout) == serial
    assert not DEFAULT.path.exists()


def test_two_workers_give_the_serial_results(cli, serial):
    assert json.loads(cli(*HUNT, "--workers", 2).stdout) == serial


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        processes=True,
        host="127.0.0.1",
        dashboard_address=None,
        local_directory=str(tmp_path_factory.mktemp("dask")),
        silence_logs=100,
    ) as cluster:
        yield cluster


def test_a_cluster_that_loses_a_worker_gives_the_serial_results(cli, serial, cluster):
    unsaved_at_the_kill = []

    def kill_a_busy_worker():
        wait_until(lambda: DEFAULT.count(TRIALS) >= 2)
        nannies = {nanny.worker_address: nanny for nanny in cluster.workers.values()}
        busiest = max(cluster.scheduler.workers.values(), key=lambda worker: len(worker.processing))
        os.kill(nannies[busiest.address].pid, getattr(signal, "SIGKILL", signal.SIGTERM))
        unsaved_at_the_kill.append(len(TRIALS) - DEFAULT.count(TRIALS))

    before = set(cluster.scheduler.workers)
    killer = threading.Thread(target=kill_a_busy_worker)
    killer.start()
    result = cli(*HUNT, "--scheduler", cluster.scheduler_address)
    killer.join()
    assert 0 < unsaved_at_the_kill[0] < len(TRIALS)
    assert before - set(cluster.scheduler.workers)
    assert json.loads(result.stdout) == serial


def test_the_map_on_a_cluster_is_the_serial_map(cli, cluster):
    command = ("explore", "map", "--max-m", 4, "--json")
    shared_out = cli(*command, "--scheduler", cluster.scheduler_address).stdout
    assert json.loads(shared_out) == json.loads(cli(*command, "--workers", 1).stdout)


def test_a_fit_on_a_cluster_is_the_serial_fit(cli, cluster):
    mixture = {"weights": [2, 1], "components": [[8, 4, 2, 1], [1, 2, 4, 8]]}
    ballots = cli("sample", "-", "-n", 500, stdin=json.dumps(mixture)).stdout
    command = ("fit", "-", "-k", 2, "--starts", 4, "--json")
    alone = json.loads(cli(*command, "--workers", 1, stdin=ballots).stdout)
    shared_out = cli(*command, "--scheduler", cluster.scheduler_address, stdin=ballots).stdout
    assert json.loads(shared_out) == alone


def test_python_gives_what_the_commands_print_and_writes_no_file(cli, serial):
    told = []
    found = run_hunt(3, 2, rounds=3, progress=told.append)
    assert json.loads(json.dumps(hunt_document(found))) == serial
    assert told[-1] == "15 of 15" and not list(Path().iterdir())
    cells = run_map(3, journal="journal")
    result = cli("explore", "map", "--max-m", 3, "--json", "--journal", "journal")
    assert "Resuming: 5 of 5" in result.stderr
    assert json.loads(json.dumps(map_document(cells))) == json.loads(result.stdout)
    with pytest.raises(plident.FalseCertificate):
        plident.check(replace(cells[-1].certificate, k_from=1))


@pytest.mark.parametrize(
    "wrong", [{"m": 25}, {"k": 0}, {"top": 0}, {"rounds": 1.5}, {"seed": -1}, {"workers": "2"}]
)
def test_a_bad_argument_is_named(wrong):
    with pytest.raises(plident.InputError, match=f"^{next(iter(wrong))} is .* Give a whole number"):
        run_hunt(**{"m": 3, "k": 2} | wrong)
