"""The short form of scripts/check_gpu.sh."""

import os
import subprocess
from pathlib import Path

SCRIPT = Path(__file__).parents[3] / "scripts/check_gpu.sh"
BUILD = Path(os.environ["TUISKU"]).parents[1]


def check(tmp_path, build):
    command = [SCRIPT, "--short", "--launcher", os.environ["MPIEXEC"], "--output", tmp_path / "the check", build]
    status = subprocess.run(command).returncode
    return status, (tmp_path / "the check/verdict.md").read_text()


def test_the_emulated_gpu_passes(tmp_path):
    status, verdict = check(tmp_path, BUILD)
    assert (status, verdict.splitlines()[0]) == (0, "# Passed"), verdict
    for text in ("Emulated GPU", "| history_probe_2 |", "| accept |", "| symv | 300 | single |", "gemv", "whole_step"):
        assert text in verdict


def test_it_goes_on_past_a_crash_and_sees_a_wrong_history(tmp_path):
    program = tmp_path / "build/bin/tuisku"
    program.parent.mkdir(parents=True)
    program.write_text(f"""#!/bin/sh
case $1 in */wave.yaml) exec '{BUILD}/bin/tuisku' "$@" --set species.electrons.mass=1.00001 ;; esac
exit 3
""")
    program.chmod(0o755)
    status, verdict = check(tmp_path, tmp_path / "build")
    assert status == 2 and verdict.startswith("# FAILED: tests, ")
    assert "on the CPU" in next(line for line in verdict.splitlines() if line.startswith("| history_wave_1"))
    assert "| bench_solver |" in verdict and "exit status 3; see bench_solver.log" in verdict
