"""scripts/check_gpu.sh: its short form, and its whole form on a program that stands in."""

import json
import os
import subprocess
import tarfile
from pathlib import Path

SCRIPT = Path(__file__).parents[3] / "scripts/check_gpu.sh"
BUILD = Path(os.environ["TUISKU"]).parents[1]
MACHINE = {"devices": ["a mock"], "runtime": "", "libraries": {"kokkos": ""}, "compiler": "", "commit": ""}


def check(tmp_path, build):
    command = [SCRIPT, "--launcher", os.environ["MPIEXEC"], "--output", tmp_path / "the check", build]
    status = subprocess.run(command).returncode
    with tarfile.open(tmp_path / "the check.tar.gz") as archive:
        assert "./the check/tests.log" in archive.getnames()
        return status, archive.extractfile("./the check/verdict.md").read().decode()


def test_the_emulated_gpu_passes(tmp_path):
    status, verdict = check(tmp_path, BUILD)
    assert (status, verdict.splitlines()[0]) == (0, "# Passed"), verdict
    for text in ("Emulated GPU", "| history_probe_2 |", "| accept |", "| symv | 300 | single |", "gemv", "whole_step"):
        assert text in verdict
    assert "| triad | 4913 |" in verdict


def test_it_goes_on_past_a_crash_and_sees_a_wrong_history(tmp_path):
    program = tmp_path / "build/bin/tuisku"
    program.parent.mkdir(parents=True)
    program.write_text(f"""#!/bin/sh
case $1 in */wave.yaml) exec '{BUILD}/bin/tuisku' "$@" --set species.electrons.mass=1.00001 ;; esac
for last; do :; done
case $1 in
  suite) report='"suite": {{"score": 2.5e9}}' ;;
  */inputs/spacecraft.yaml) report='"fom": {{"particle_steps_per_second": 1.5e9}}' ;;
  *) exit 3 ;;
esac
mkdir "$last" && echo '{{"provenance": {json.dumps(MACHINE)}, '"$report}}" > "$last/report.json"
""")
    program.chmod(0o755)
    status, verdict = check(tmp_path, tmp_path / "build")
    assert status == 2 and verdict.startswith("# FAILED: tests, ")
    assert "on the CPU" in next(line for line in verdict.splitlines() if line.startswith("| history_wave_1"))
    assert "| bench_solver |" in verdict and "exit status 3; see bench_solver.log" in verdict
    for row in ("| deck_spacecraft | 1.5 |", "| suite | 2.5 |", "| profile_spacecraft |"):
        assert row in verdict
