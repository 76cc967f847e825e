"""Checkpoints, restarts and interruptions."""

import ctypes
import json
import os
import random
import shutil
import signal
import time
from pathlib import Path

import h5py
import numpy as np
import pytest
from outputs import assert_alike, datasets, history, plan_file, report, wait_until
from program import kill, processes_of
from tuisku import Results
from tuisku.results import read_history

# Steps that cost next to nothing.
LINE = ["grid.cells=[4, 1, 1]", "walls={x: {potential: 0, particles: open}}", "conductors={}", "scheme=explicit"]


def rows_in(path):
    return path.read_bytes().count(b"\n") if path.exists() else 0


@pytest.mark.parametrize(
    ("ranks", "threads", "changes"),
    [
        (1, 2, ["magnetic_field=[0.2, 0, 0.5]", "species.electrons.particles_per_cell=20"]),
        (3, 1, ["output.checkpoint_files=2"]),
        (2, 1, ["scheme=explicit", "output.collective=false"]),
        (4, 1, ["grid.cells=[3, 1, 1]", "walls={}", "conductors={}"]),
    ],
)
def test_the_same_layout_goes_on_bit_for_bit(program, ranks, threads, changes):
    checks = "checks=[{name: bias, measure: mean, of: electrons.count, expected: 1.0e+6, tolerance: 1}]"
    common = [*changes, checks, "output.fields_every=11", "output.particles_every=24"]
    options = {"ranks": ranks, "OMP_NUM_THREADS": str(threads)}
    program.run("whole", *common, **options)
    assert "starting afresh" in program.run("parts", *common, "output.checkpoint_every=13", "--restart", **options)
    (program.directory / "parts/checkpoint/step_24.h5").unlink()
    assert "from step 13" in program.run("parts", *common, "--restart", **options)

    assert history(program, "parts") == history(program, "whole")
    for name in ("data_22.h5", "data_24.h5"):
        found, expected = (datasets(program.directory / output / "openpmd" / name) for output in ("parts", "whole"))
        np.testing.assert_equal(found, expected)
    parts, whole = report(program, "parts"), report(program, "whole")
    assert (parts["first_step"], parts["steps"]) == (13, 24)
    assert [parts[key] for key in ("checks", "solver", "currents")] == [
        whole[key] for key in ("checks", "solver", "currents")
    ]


def test_another_rank_count_goes_on_as_closely_as_layouts_agree(program):
    common = ["time.steps=14", "output.fields_every=14"]
    program.run("whole", *common, ranks=2)
    program.run("parts", *common, "time.steps=7", "output.checkpoint_every=7", ranks=2)
    program.run("parts", *common, "time.steps=9", "output.checkpoint_files=3", "--restart", ranks=5)
    program.run("parts", *common, "--restart")
    assert_alike(Results(program.directory / "parts").history, Results(program.directory / "whole").history)
    found, expected = (datasets(program.directory / output / "openpmd/data_14.h5") for output in ("parts", "whole"))
    averages = [name for name in expected if "average" in name]
    assert len(averages) == 14
    for name in averages:
        np.testing.assert_allclose(
            found[name], expected[name], atol=1e-7 * abs(expected[name]).max(), rtol=0, err_msg=name
        )


def test_ranks_without_cells_lose_no_particle_at_a_restart(program):
    line = ["grid.cells=[3, 1, 1]", "walls={}", "conductors={}"]
    program.run("whole", *line, "time.steps=8")
    program.run("parts", *line, "time.steps=4", "--restart")
    assert "from step 4" in program.run("parts", *line, "time.steps=8", "--restart", ranks=4)
    assert_alike(Results(program.directory / "parts").history, Results(program.directory / "whole").history)


def test_means_are_over_time_when_a_restart_changes_the_rows_spacing(program):
    common = ["time={dt: 0.8, steps: 40, average_from: 0}", "output={fields_every: 40, history_every: 1}"]
    program.run("whole", *common)
    program.run("parts", *common, "time.steps=20", "--restart")
    program.run("parts", *common, "output.history_every=10", "--restart")
    parts, whole = ([current["mean"] for current in report(program, run)["currents"]] for run in ("parts", "whole"))
    assert parts == pytest.approx(whole)


def test_fifty_kills_end_with_the_uninterrupted_history(program):
    common = [
        "time.steps=600",
        "output={history_every: 1, checkpoint_every: 3, fields_every: 50}",
        "solver={gauss_every: 5}",
    ]
    program.run("whole", *common, "output.checkpoint_every=0", ranks=2)
    output, chance, during_a_write = program.directory / "killed", random.Random(1), 0
    for attempt in range(50):
        with program.start(output, *common, "--restart", ranks=2) as process:
            while "restart" not in (line := process.stdout.readline()):
                assert line
            ranks = processes_of(process)
            goal = rows_in(output / "history.csv") + chance.randrange(6)
            wait_until(lambda goal=goal: rows_in(output / "history.csv") >= goal, process)
            if attempt % 3 == 0:
                wait_until(lambda: any((output / "checkpoint").glob("*.part")), process)
            time.sleep(chance.uniform(0, 0.004))
            kill(ranks)
            process.wait()
        assert process.returncode == -signal.SIGKILL
        during_a_write += any(output.glob("*/*.part"))
    assert during_a_write >= 5
    assert "damaged" not in program.run(output, *common, "--restart", ranks=2)

    assert 0 < report(program, "killed")["first_step"] < 600
    assert history(program, "killed") == history(program, "whole")
    for step in range(0, 601, 50):
        np.testing.assert_equal(
            *(datasets(program.directory / run / f"openpmd/data_{step}.h5") for run in ("killed", "whole"))
        )
    assert sorted(path.name for path in (output / "checkpoint").iterdir()) == ["rows", "step_597.h5", "step_600.h5"]


def test_a_semaphore_that_a_killed_job_left_locked_stops_no_run(program):
    step = 301 + os.getpid() % 290  # no other test has a checkpoint of such a name
    step += step % 3 == 0
    name = f"/OMPIO_step_{step}.h5.part".encode()
    libc = ctypes.CDLL(None)
    libc.sem_open.restype = ctypes.c_void_p
    assert libc.sem_open(name, os.O_CREAT, 0o600, 0)
    try:
        program.run("out", *LINE, f"time.steps={step}", "output.history_every=1000", "--restart", ranks=2)
    finally:
        libc.sem_unlink(name)
    assert os.listdir(program.directory / "out/checkpoint") == [f"step_{step}.h5"]


@pytest.mark.parametrize("number", [signal.SIGUSR1, signal.SIGTERM])
def test_a_signal_to_one_rank_ends_with_a_checkpoint(program, number):
    with program.start("out", "time.steps=1000000", ranks=2) as process:
        wait_until(lambda: rows_in(program.directory / "out/history.csv") > 3, process)
        os.kill(max(processes_of(process, "tuisku")), number)
        assert f"Stopped by {number.name}" in process.communicate()[0]
    assert process.returncode == 3
    stopped = report(program, "out")
    assert (stopped["status"], stopped["fom"]["particle_steps_per_second"]) == ("interrupted", None)

    steps = f"time.steps={stopped['steps'] + 4}"
    program.run("out", steps, "--restart", ranks=2)
    program.run("whole", steps, ranks=2)
    assert history(program, "out") == history(program, "whole")
    assert json.loads((program.directory / "out/report.1.json").read_bytes()) == stopped


def test_a_run_stops_before_slurms_end_time_and_only_then(program):
    log = program.run("out", "time.steps=1000000", status=3, SLURM_JOB_END_TIME=str(int(time.time()) + 2))
    assert "time limit" in log
    assert (program.directory / f"out/checkpoint/step_{report(program, 'out')['steps']}.h5").exists()
    program.run("out", SLURM_JOB_END_TIME=str(int(time.time()) + 100))
    program.run("out", "time.steps=1000000", status=3, TUISKU_END_TIME=str(int(time.time()) + 2))


def test_the_time_that_a_checkpoint_needs_is_kept_free(program):
    started = time.time()
    words = ["time.steps=1000000", "output.checkpoint_seconds=1000"]
    log = program.run("out", *words, status=3, SLURM_JOB_END_TIME=str(int(started) + 8))
    assert "for which 1000 s are allowed" in log
    stopped = report(program, "out")
    assert stopped["steps"] > 0 and stopped["seconds"]["loop"] < 4  # it may take half of the job, and no more


def test_a_plan_knows_the_size_of_a_checkpoint(program):
    words = ["grid.cells=[36, 30, 27]", "grid.size=[36, 30, 27]", "time={dt: 0.8, steps: 1}"]
    program.run("out", *words, "--dry-run", "--plan", "plan.json")
    program.run("out", *words, "--restart")
    planned = plan_file(program)["checkpoint"]["bytes"]
    assert 1 < planned / (program.directory / "out/checkpoint/step_1.h5").stat().st_size < 1.2


def test_a_part_that_is_lost_damaged_or_out_of_place_is_noticed(program):
    words = ["output.checkpoint_every=10", "output.checkpoint_files=2"]
    program.run("whole", *words, ranks=2)
    names = sorted(path.name for path in (program.directory / "whole/checkpoint").glob("step_*"))
    assert names == ["step_20.h5", "step_20.parts", "step_24.h5", "step_24.parts"]

    def flip(parts):
        with h5py.File(parts / "1.h5", "r+") as file:
            file["particles.0.x"][3] += 1e-9

    def swap(parts):
        for old, new in (("0.h5", "x"), ("1.h5", "0.h5"), ("x", "1.h5")):
            (parts / old).rename(parts / new)

    for n, spoil in enumerate([flip, swap, lambda parts: (parts / "0.h5").unlink()]):
        shutil.copytree(program.directory / "whole", program.directory / str(n))
        spoil(program.directory / str(n) / "checkpoint/step_24.parts")
        log = program.run(n, *words, "--restart", ranks=2)
        assert "step_24.h5 is damaged" in log and "from step 20" in log
        assert history(program, str(n)) == history(program, "whole")
        assert (program.directory / str(n) / "checkpoint/step_24.parts.damaged/1.h5").exists()


def test_a_checkpoint_that_was_compressed_afterwards_opens(program):
    program.run("whole")
    program.run("out", "time.steps=12", "--restart")
    with h5py.File(program.directory / "out/checkpoint/step_12.h5", "r+") as file:
        for name in ("particles.0.x", "charge", "values"):
            file.create_dataset(name, data=file.pop(name)[...], compression="gzip")
    assert "from step 12" in program.run("out", "--restart")
    assert history(program, "out") == history(program, "whole")


def test_a_damaged_checkpoint_is_named_and_the_one_before_is_used(program):
    program.run("whole", "output.checkpoint_every=10")
    newest = "checkpoint/step_24.h5"
    whole = (program.directory / "whole" / newest).read_bytes()
    with h5py.File(program.directory / "whole" / newest) as file:
        places = [file[name].id.get_offset() + 9 for name in ("particles.1.vy", "charge", "values", "history")]
    places.append(whole.index(b"OHDR", 100) + 12)  # in HDF5's own structures
    flipped = [whole[:place] + bytes([whole[place] ^ 1]) + whole[place + 1 :] for place in places]
    for n, damaged in enumerate([*flipped, whole[:-100], b""]):
        shutil.copytree(program.directory / "whole", program.directory / str(n))
        (program.directory / str(n) / newest).write_bytes(damaged)
        log = program.run(n, "--restart")
        assert f"{newest} is damaged" in log and "from step 20" in log
        assert history(program, str(n)) == history(program, "whole")
        assert (program.directory / str(n) / f"{newest}.damaged").read_bytes() == damaged


def test_checkpoints_do_not_grow_with_the_history_and_still_restore_it(program):
    words = [*LINE, "time.steps=1200", "output={history_every: 1, checkpoint_every: 70}"]
    program.run("whole", *words)
    whole = history(program, "whole")
    with h5py.File(program.directory / "whole/checkpoint/step_1190.h5") as file:
        assert 0 < file["history"].size < 2**14 < len(whole) / 5

    def spoilt(output, *, missing=(), flipped=()):
        shutil.copytree(program.directory / "whole", program.directory / output)
        for name in missing:
            (program.directory / output / name).unlink()
        for name in flipped:
            with (program.directory / output / name).open("r+b") as file:
                file.seek(5000)
                file.write(b"?")
        log = program.run(output, *words, "--restart")
        assert history(program, output) == whole
        return log

    last, rows = "checkpoint/step_1200.h5", "checkpoint/rows"
    assert "from step 1200" in spoilt("alone", missing=[rows, "history.csv"])
    assert "from step 1190" in spoilt("stored", missing=[last], flipped=["history.csv"])
    log = spoilt("second_copy", missing=[last], flipped=[rows])
    assert f"{rows} is damaged" in log and "from step 1190" in log
    log = spoilt("lost", missing=[last], flipped=[rows, "history.csv"])
    assert "step_1190.h5 is damaged: its earlier rows" in log and "starting afresh" in log


def test_a_deck_that_no_longer_fits_is_refused_and_nothing_changes(program):
    program.run("out", "output.checkpoint_every=12")
    files = {path: path.read_bytes() for path in (program.directory / "out").rglob("*") if path.is_file()}
    changes = [
        "grid.cells=[12, 10, 10]",
        "species.electrons.mass=2",
        "conductors.probe.potential=floating",
        "time.steps=20",
    ]
    log = program.run("out", *changes, "--restart", status=1, ranks=2)
    for key in ("grid.cells", "species.electrons.mass", "conductors.probe.potential", "time.steps"):
        assert log.count(f": {key}: ") == 1
    assert ": species: has [e]" in program.run(
        "out",
        "species={e: {charge: -1, mass: 1, density: 1, temperature: 1, particles_per_cell: 4}}",
        "--restart",
        status=1,
    )
    assert files == {path: path.read_bytes() for path in (program.directory / "out").rglob("*") if path.is_file()}

    with h5py.File(program.directory / "out/checkpoint/step_24.h5", "r+") as file:
        file.attrs["format"] = np.uint32(99)
    assert "has format 99" in program.run("out", "--restart", status=1)


def test_more_steps_other_output_and_another_bias_are_allowed(program):
    program.run("out", "output.checkpoint_every=12")
    finished, before = report(program, "out"), history(program, "out")
    program.run("out", "--restart", "output.particles_every=100")
    assert history(program, "out") == before
    assert (program.directory / "out/openpmd/data_24.h5").exists()
    assert report(program, "out")["fom"]["particle_steps_per_second"] == pytest.approx(
        finished["fom"]["particle_steps_per_second"]
    )

    changes = ["time.steps=30", "output={fields_every: 3, history_every: 1}", "conductors.probe.potential=-1"]
    program.run("out", *changes, "walls.z_high.potential=1", "--restart")
    with h5py.File(program.directory / "out/openpmd/data_30.h5") as file:
        assert (
            file["data/30/meshes/phi_average"].attrs["averagedFromStep"] == report(program, "out")["average_from"] == 27
        )
    columns = Results(program.directory / "out").history
    assert list(columns["step"]) == [*range(0, 24, 2), *range(24, 31)]
    assert list(columns["probe.potential"][-7:]) == [2] + [-1] * 6


@pytest.mark.parametrize(("version", "step"), [(1, 5), (2, 60), (3, 60)])
def test_a_checkpoint_of_each_format_opens_and_goes_on(program, version, step):
    sample = Path(__file__).with_name(f"format_{version}")
    shutil.copytree(sample, program.directory / "out/checkpoint", ignore=shutil.ignore_patterns("*.csv", "*.yaml"))
    assert f"from step {step}" in program.run("out", "--restart", deck=sample / "deck.yaml", ranks=2)
    assert_alike(Results(program.directory / "out").history, read_history(sample / "history.csv"))
    with h5py.File(program.directory / f"out/openpmd/data_{step + 5}.h5") as file:
        assert file[f"data/{step + 5}/meshes/phi_average"].attrs["averagedSteps"] == 8
