"""Runs of the real program. CTest gives its path in TUISKU, and MPI's launcher in MPIEXEC."""

import contextlib
import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest

HANG_SECONDS = int(os.environ.get("HANG_SECONDS", "120"))

# Open walls, a periodic axis, a fixed and a floating conductor, and a name that is no identifier.
DECK = """
allow: all
units: normalized
grid: {cells: [12, 10, 9], size: [12, 12.5, 9], origin: [-6, 0, 1]}
walls: {x: {potential: 0, particles: open}, z_low: {particles: reflect}, z_high: {potential: -0.5}}
time: {dt: 0.8, steps: 24, average_from: 4}
species:
  electrons: {charge: -1, mass: 1, density: 1, temperature: 1, particles_per_cell: 4}
  'Ö$^+$, "ions"': {charge: 1, mass: 16, density: 1, temperature: 1, particles_per_cell: 3}
  absent: {charge: 1, mass: 1, density: 0, temperature: 1, particles_per_cell: 1}
conductors:
  probe: {sphere: {center: [-1.5, 1, 5.5], radius: 2.4}, potential: 2}
  grain: {box: {low: [2, 5, 3], high: [4, 8, 5]}, potential: floating}
solver: {tolerance: 1.0e-11, gauss_every: 5}
output: {history_every: 2}
"""


def processes_of(process, name=None):
    """The launcher and all below it, whose sessions may be their own, or only those of one name."""
    rows = subprocess.run(["ps", "-e", "-o", "pid=,ppid=,comm="], capture_output=True, text=True).stdout.splitlines()
    table = {int(pid): (int(parent), command) for pid, parent, command in (row.split(maxsplit=2) for row in rows)}
    family = [process.pid]
    for member in family:
        family += [pid for pid, (parent, _) in table.items() if parent == member]
    return [pid for pid in family if name in (None, table[pid][1])]


def kill(pids):
    for pid in pids:
        with contextlib.suppress(ProcessLookupError):
            os.kill(pid, signal.SIGKILL)


class Program:
    def __init__(self, directory):
        self.directory = directory
        self.path = os.environ["TUISKU"]
        self.deck = directory / "deck.yaml"
        self.deck.write_text(DECK, encoding="utf-8")
        # A killed mpirun leaves its files behind.
        self.environment = {
            **os.environ,
            "TMPDIR": str(directory),
            "OMP_WAIT_POLICY": "passive",  # threads that spin would starve beside another test
            "OMPI_MCA_orte_tmpdir_base": str(directory),
            "OMPI_MCA_btl_vader_backing_directory": str(directory),
        }

    def command(self, output, *words, ranks=1, deck=None):
        """A word with '=' is a --set."""
        launcher = [os.environ["MPIEXEC"], "-n", str(ranks)] if ranks > 1 else []
        flags = [part for word in words for part in (("--set", word) if "=" in word else (word,))]
        return [*launcher, self.path, str(deck or self.deck), "--output", str(output), *flags]

    @contextlib.contextmanager
    def launch(self, command, stderr=subprocess.STDOUT, **environment):
        """The running process. It is killed, with all below it, when the block ends or when it seems to hang."""
        hung = threading.Event()
        process = subprocess.Popen(
            command,
            cwd=self.directory,
            env={**self.environment, **environment},
            stdout=subprocess.PIPE,
            stderr=stderr,
            text=True,
            start_new_session=True,
        )

        def give_up():
            hung.set()
            kill(processes_of(process))

        deadline = threading.Timer(HANG_SECONDS, give_up)
        with process:
            deadline.start()
            try:
                yield process
            finally:
                deadline.cancel()
                if process.poll() is None:
                    kill(processes_of(process))
                if hung.is_set():
                    pytest.fail(f"still running after {HANG_SECONDS} s: {command}")

    def call(self, command, status=0, **environment):
        """Returns all that it printed."""
        with self.launch(command, subprocess.PIPE, **environment) as process:
            printed = "".join(process.communicate())
        assert process.returncode == status, printed
        return printed

    def run(self, output, *words, ranks=1, deck=None, status=0, **environment):
        return self.call(self.command(output, *words, ranks=ranks, deck=deck), status, **environment)

    def start(self, output, *words, ranks=1):
        return self.launch(self.command(output, *words, ranks=ranks))

    def shell(self, line, statuses=(0,)):
        """Runs a line of the manual as a user would, and returns its standard output."""
        path = os.pathsep.join([str(Path(self.path).parent), str(Path(sys.executable).parent), os.environ["PATH"]])
        run = subprocess.run(
            line.replace("mpirun", '"$MPIEXEC"'),
            shell=True,
            cwd=self.directory,
            env={**self.environment, "PATH": path},
            capture_output=True,
            text=True,
            timeout=5 * HANG_SECONDS,
        )
        assert run.returncode in statuses, run.stdout + run.stderr
        return run.stdout

    def tool(self, name, *words, status=0):
        return self.call([str(Path(sys.executable).with_name(name)), *map(str, words)], status)
