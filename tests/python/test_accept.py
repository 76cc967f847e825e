"""`tuisku accept`. The band is so wide that no test here rests on the machine's speed; scripts/try_accept.sh does."""

import json
import math
import os
import signal
import time
from statistics import median_high
from xml.etree import ElementTree

import pytest
from conftest import processes_of


def accept(program, *words):
    return [os.environ["MPIEXEC"], "-n", "2", program.path, "accept", "--band", "0.99", *words]


def reports(program):
    directory = program.directory / "accept.out"
    page = (directory / "report.html").read_text(encoding="utf-8")
    assert "src=" not in page and "href=" not in page
    suite = ElementTree.parse(directory / "junit.xml").getroot()
    failed = [case.get("name") for case in suite if case.find("failure") is not None]
    assert int(suite.get("failures")) == len(failed)
    return json.loads((directory / "report.json").read_bytes()), failed, page


def test_a_sound_machine_passes_and_fails_beside_a_far_better_one(program):
    notes = program.directory / "accept.out/waiting/notes"
    notes.parent.mkdir(parents=True)
    notes.write_text("a user's own")
    assert "Accepted. FOM: " in program.call(accept(program))
    assert notes.exists()
    report, failed, _ = reports(program)
    assert (report["status"], report["suspects"], failed) == ("valid", [], [])
    speeds = report["accept"]["speeds"]
    assert [test["name"] for test in speeds] == ["bandwidth", "symv", "gemm", "steps", "links", "coupled"]

    speeds[2]["median"] *= 1e4
    (program.directory / "better.json").write_text(json.dumps(report))
    start = time.monotonic()
    log = program.call(accept(program, "--reference", "better.json", "--minutes", "0.1"), status=5)
    assert "gemm is at 0 % of the reference" in log and "\nFOM: " in log and time.monotonic() - start > 6
    report, failed, _ = reports(program)
    for test in report["accept"]["speeds"]:
        passes, third = test["by_pass"], math.ceil(len(test["by_pass"]) / 3)
        assert len(passes) == log.count("each rank alone")
        drift = median_high(passes[-third:]) / median_high(passes[:third]) - 1
        assert test["drift"] == (pytest.approx(drift) if len(passes) > 1 else None)
    assert report["accept"]["jitter"] >= 0
    assert (report["status"], report["suspects"], failed) == ("slow", [], ["status"])
    assert report["fom"]["particle_steps_per_second"] > 0
    assert (program.directory / "accept.out/previous.1/junit.xml").exists()
    assert "run with --size small" in program.call(accept(program, "--reference", "better.json", "--size", "medium"), 1)


@pytest.mark.parametrize(("fault", "sign"), [("1", "symv"), ("0:particles", "work identity"), ("1:matrix", "checksum")])
def test_a_flipped_bit_is_pinned(program, fault, sign):
    log = program.call(accept(program, "--inject", f"flip:{fault}"), status=2)
    report, failed, page = reports(program)
    (suspect,) = report["suspects"]
    assert (suspect["rank"], suspect["reason"]) == (int(fault[0]), "wrong")
    assert sign in suspect["detail"] and suspect["detail"] in page
    assert f"rank {fault[0]}" in failed
    assert f"sbatch --exclude={suspect['host'].split('.')[0]}\n" in log
    assert report["fom"]["particle_steps_per_second"] is None


def test_a_stopped_rank_is_named(program):
    command = accept(program, "--timeout", "4", "--minutes", "5")
    with program.launch(command) as process:
        while "each rank alone" not in (line := process.stdout.readline()):
            assert line
        os.kill(min(processes_of(process, "tuisku")), signal.SIGSTOP)
        assert "Suspect: rank 0 " in process.communicate()[0]
    # MPICH's launcher may give the signal that it killed the stopped rank with.
    assert process.returncode in ({2, signal.SIGKILL} if "mpich" in os.environ["MPIEXEC"] else {2})
    assert reports(program)[0]["status"] == "invalid"
    assert [suspect["rank"] for suspect in reports(program)[0]["suspects"]] == [0]


def test_bad_flags_are_refused(program):
    for words, message in [
        (["--inject", "flip:1"], "ranks are 0 to 0"),
        (["--reference", "deck.yaml"], "is not the report"),
    ]:
        assert message in program.call([program.path, "accept", *words], status=1)
    assert not (program.directory / "accept.out").exists()
