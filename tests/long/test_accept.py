"""Acceptance tests that take minutes, or that need the machine to themselves."""

import json
import os
import signal
import subprocess

import pytest


@pytest.fixture
def accept(tmp_path):
    def call(*words, status=0, **environment):
        command = [os.environ["MPIEXEC"], "-n", "2", os.environ["TUISKU"], "accept", *words]
        result = subprocess.run(command, cwd=tmp_path, env=os.environ | environment, capture_output=True, text=True)
        assert result.returncode == status, result.stdout + result.stderr
        return json.loads((tmp_path / "accept.out/report.json").read_bytes())

    return call


def test_a_slow_rank_is_named(accept):
    report = accept("--inject", "slow:1", "--band", "0.25", status=5)
    assert [(suspect["rank"], suspect["reason"]) for suspect in report["suspects"]] == [(1, "slow")]
    assert report["accept"]["nodes"][0]["share"] < 0.75


def test_medium_passes(accept):
    assert accept("--size", "medium", "--band", "0.99")["over_ranks"]["cells"]["max"] == 64**3


@pytest.mark.parametrize(
    ("flags", "environment"), [(["--device-memory", "1GiB"], {}), ([], {"SLURM_MEM_PER_NODE": "2048"})]
)
def test_large_fills_a_capped_memory_and_keeps_within_it(accept, flags, environment):
    assert 0.5 < accept("--size", "large", "--band", "0.99", *flags, **environment)["peak_host_bytes"] / 2**30 < 1


def test_the_file_system_can_be_left_out(accept):
    assert accept("--no-file-system", "--band", "0.99")["accept"]["speeds"][-1]["name"] == "coupled"


def test_a_stall_in_the_checkpoint_blames_no_node(tmp_path):
    command = [os.environ["MPIEXEC"], "-n", "2", os.environ["TUISKU"], "accept", "--band", "0.99", "--timeout", "4"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as job:
        while "the file system" not in (line := job.stdout.readline()):
            assert line
        os.kill(int(subprocess.check_output(["pgrep", "--newest", "--parent", str(job.pid)])), signal.SIGSTOP)
        log = job.communicate(timeout=60)[0]
    assert job.returncode == 2 and "suspect the file system" in log and "--exclude" not in log
