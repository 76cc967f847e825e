"""Jobs on the four hosts of with_hosts.sh. They share two cores, so the band is wide, and a slow link is far slower."""

import contextlib
import csv
import json
import os
import subprocess
import time

import pytest
from conftest import DECK

HOSTS = [f"node{n}" for n in (1, 2, 3, 4)]


def tuisku(*words, ranks_per_host=1):
    hosts = ",".join(f"{host}:{ranks_per_host}" for host in HOSTS)
    return ["mpirun", "--host", hosts, "-x", "OMP_NUM_THREADS", "-x", "TUISKU_SYSFS", os.environ["TUISKU"], *words]


def call(command, status=0):
    result = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, timeout=300)
    assert result.returncode == status, result.stdout
    return result.stdout


def report(directory="accept.out"):
    with open(f"{directory}/report.json") as file:
        return json.load(file)


@pytest.fixture(autouse=True)
def in_own_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TUISKU_SYSFS", str(tmp_path))


def test_a_deck_gives_the_history_of_one_host(tmp_path):
    (tmp_path / "deck.yaml").write_text(DECK + "output: {checkpoint_every: 2, fields_every: 2}")
    call(tuisku("deck.yaml", "--output", "many", ranks_per_host=2))
    call([os.environ["TUISKU"], "deck.yaml", "--output", "one"])
    assert report("many")["provenance"]["hosts"] == sorted(2 * HOSTS)
    many, one = (list(csv.DictReader((tmp_path / name / "history.csv").open()))[-1] for name in ("many", "one"))
    for column in ("total_energy", "grain.charge", "electrons.count"):
        assert float(many[column]) == pytest.approx(float(one[column]), rel=1e-5)


def test_a_clean_run_passes():
    assert "Accepted" in call(tuisku("accept", "--band", "0.6"))
    assert sorted(node["host"] for node in report()["accept"]["nodes"]) == HOSTS
    assert len(report()["accept"]["link_latencies"]) == 2


def test_the_node_with_a_slowed_link_is_named():
    ends = (["tc", "qdisc"], "fabric3"), (["tc", "-n", "node3", "qdisc"], "fabric")
    for tool, end in ends:
        call([*tool, "add", "dev", end, "root", "tbf", "rate", "600mbit", "burst", "256k", "latency", "100ms"])
    try:
        assert "sbatch --exclude=node3\n" in call(tuisku("accept", "--band", "0.6"), status=5)
    finally:
        for tool, end in ends:
            call([*tool, "del", "dev", end, "root"])
    (suspect,) = report()["suspects"]
    assert (suspect["host"], suspect["reason"]) == ("node3", "slow") and suspect["detail"].startswith("links")
    assert report()["accept"]["nodes"][0]["host"] == "node3"


@contextlib.contextmanager
def job_with_a_node_cut_off(number, *networks):
    command = tuisku("accept", "--band", "0.99", "--timeout", "10", "--minutes", "10")
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as job:
        while "each rank alone" not in (line := job.stdout.readline()):
            assert line
        for network in networks:
            call(["ip", "link", "set", f"{network}{number}", "nomaster"])
        try:
            yield job
        finally:
            job.kill()
            for network in networks:
                call(["ip", "link", "set", f"{network}{number}", "master", network])
    assert report()["status"] == "invalid" and "suspect the network" in report()["message"]


def test_a_node_that_loses_the_fabric_ends_the_job():
    with job_with_a_node_cut_off(3, "fabric") as job:
        log = job.communicate(timeout=90)[0]
    assert job.returncode == 2 and "suspect the network" in log, log


def test_a_node_that_loses_the_launcher_too_still_leaves_a_message_and_no_rank():
    """mpirun itself goes on waiting for its daemon there."""
    with job_with_a_node_cut_off(1, "fabric", "control") as job:
        deadline = time.monotonic() + 90
        while subprocess.run(["pgrep", "--runstates", "R,S,D", "-x", "tuisku"], capture_output=True).returncode == 0:
            assert time.monotonic() < deadline
            time.sleep(1)
        os.set_blocking(job.stdout.fileno(), False)
        assert b"No progress" in job.stdout.buffer.read()
