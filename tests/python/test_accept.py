"""`tuisku accept`. The band is so wide that no test here rests on the machine's speed; scripts/try_accept.sh does."""

import html
import json
import math
import os
import re
import signal
import socket
import time
from statistics import median_high
from xml.etree import ElementTree

import pytest
from program import processes_of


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
    report, failed, page = reports(program)
    assert (report["status"], report["suspects"], failed) == ("valid", [], [])
    speeds = report["accept"]["speeds"]
    assert [test["name"] for test in speeds] == [
        "bandwidth",
        "symv",
        "gemm",
        "steps",
        "links",
        "allreduce",
        "alltoall",
        "coupled",
        "create",
        "write",
        "read",
    ]
    assert [size["bytes"] for size in speeds[5]["by_size"]] == [8, 256, 8192, 262144, 8388608]
    assert speeds[6]["median"] == pytest.approx(2 * 262144e-9 / speeds[6]["by_size"][-1]["seconds"])
    assert [(kind["within_node"], kind["links"]) for kind in report["accept"]["link_classes"]] == [(True, 1)]
    assert all(words in page for words in ("no ranks share a core", "Within a node", "alltoall", "files/s"))
    assert report["accept"]["injected"] is None and not list(program.directory.glob("accept.out/trial.*"))
    assert [(node["host"], node["ranks"]) for node in report["accept"]["nodes"]] == [(socket.gethostname(), [0, 1])]
    assert report["command"][1:] == ["accept", "--band", "0.99"]
    origin = report["provenance"]
    for fact in (report["started"], origin["compiler"], origin["libraries"]["blas"], origin["processors"][0]):
        assert fact in html.unescape(page)
    assert "blas" in origin["libraries"]["blas"] and page.count("<svg") == 5

    dry_run = [program.path, "accept", "--dry-run", "--reference", "accept.out/report.json", "--ranks", "2"]
    minutes, seconds = re.search(r"wall time +about 0:(\d+):(\d+), in 1 pass", program.call(dry_run)).groups()
    assert 60 * int(minutes) + int(seconds) == pytest.approx(sum(report["accept"]["stage_seconds"].values()), abs=2)

    speeds[2]["median"] *= 1e4
    speeds[-1]["median"] *= 1e4
    (program.directory / "better.json").write_text(json.dumps(report))
    start = time.monotonic()
    log = program.call(accept(program, "--reference", "better.json", "--minutes", "0.1"), status=5)
    assert "but gemm is at 0 % of the reference." in log and "\nFOM: " in log and time.monotonic() - start > 6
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


@pytest.mark.parametrize(
    ("fault", "sign"),
    [("1", "symv"), ("0:particles", "work identity"), ("1:matrix", "checksum"), ("1:checkpoint", "other bytes")],
)
def test_a_flipped_bit_is_pinned_in_a_drill(program, fault, sign):
    log = program.call(accept(program, "--inject", f"flip:{fault}"), status=2)
    report, failed, page = reports(program)
    (suspect,) = report["suspects"]
    assert (suspect["rank"], suspect["reason"]) == (int(fault[0]), "wrong")
    assert sign in suspect["detail"] and suspect["detail"] in page
    assert f"rank {fault[0]}" in failed
    assert (report["accept"]["injected"], report["accept"]["exclude"]) == (f"flip:{fault}", [])
    for text in (log, page, report["message"], (program.directory / "accept.out/junit.xml").read_text()):
        assert "drill" in text and f"flip:{fault}" in text and "--exclude" not in text
    assert report["fom"]["particle_steps_per_second"] is None


def test_two_ranks_on_one_core_are_named(program):
    core = str(min(os.sched_getaffinity(0)))
    launcher, command = accept(program)[:3], accept(program, "--no-file-system")[3:]
    log = program.call([*launcher, "taskset", "-c", core, *command], status=5)
    assert "2 of 2 ranks share a core" in log and "binding: it shares one core with rank 1" in log


def test_a_stopped_rank_is_named(program):
    command = accept(program, "--timeout", "4", "--minutes", "5")
    with program.launch(command) as process:
        while "each rank alone" not in (line := process.stdout.readline()):
            assert line
        os.kill(min(processes_of(process, "tuisku")), signal.SIGSTOP)
        log = process.communicate()[0]
    assert "Suspect: rank 0 " in log and f"sbatch --exclude={socket.gethostname().split('.')[0]}\n" in log
    # MPICH's launcher may give the signal that it killed the stopped rank with.
    assert process.returncode in ({2, signal.SIGKILL} if "mpich" in os.environ["MPIEXEC"] else {2})
    assert reports(program)[0]["status"] == "invalid"
    assert [suspect["rank"] for suspect in reports(program)[0]["suspects"]] == [0]


def test_a_dry_run_plans_for_another_machine(program):
    dry_run = [program.path, "accept", "--dry-run", "--ranks", "512", "--size"]
    log = program.call([*dry_run, "large", "--device-memory", "64GB"])
    assert 32 < float(re.search(r"memory +(\S+) GB", log)[1]) < 48 and "on 512 ranks" in log
    assert all(name in log for name in ("binding", "host_device", "9 rounds", "alltoall", "19968 small files"))
    assert "too little memory" in program.call([*dry_run, "medium", "--device-memory", "0.5 gb"], status=1)
    assert not (program.directory / "accept.out").exists()


def test_bad_flags_are_refused(program):
    for words, message in [
        (["--inject", "flip:1"], "ranks are 0 to 0"),
        (["--reference", "deck.yaml"], "is not the report"),
        (["--device-memory", "64"], "unit"),
        (["--ranks", "8"], "requires --dry-run"),
    ]:
        assert message in program.call([program.path, "accept", *words], status=1)
    assert not (program.directory / "accept.out").exists()
