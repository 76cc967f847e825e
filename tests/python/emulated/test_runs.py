"""Whole runs on the emulated GPU, beside the same on the CPU."""

import os
from pathlib import Path

import numpy as np
import pytest
from decks import CROWDED
from outputs import assert_alike, datasets, report
from program import Program
from tuisku import Results

OUTPUT = ["output.fields_every=3", "output.particles_every=6", "output.checkpoint_every=3"]
SHORT = ["time.steps=6", "time.average_from=2", "magnetic_field=[0.2, 0, 0.5]", *OUTPUT]


@pytest.fixture(scope="module")
def cpu(tmp_path_factory):
    program = Program(tmp_path_factory.mktemp("cpu"))
    program.path = str(Path(__file__).parents[3] / "build/bin/tuisku")
    program.run("out", *SHORT)
    return program


def assert_as_on_the_cpu(program, cpu):
    assert_alike(Results(program.directory / "out").history, Results(cpu.directory / "out").history)
    found, expected = (datasets(run.directory / "out/openpmd/data_6.h5") for run in (program, cpu))
    assert found.keys() == expected.keys()
    for name, values in expected.items():
        if values.size == 0 or "/particlePatches/" in name:  # a patch is a rank's block
            continue
        order = np.sort if "/particles/" in name else np.asarray
        np.testing.assert_allclose(order(found[name]), order(values), atol=1e-7 * abs(values).max(), err_msg=name)


@pytest.mark.parametrize(("ranks", "aware"), [(1, False), (2, False), (2, True)])
def test_a_run_that_is_restarted_writes_what_the_cpu_does(program, cpu, ranks, aware):
    words = [*SHORT, f"parallel.gpu_aware_mpi={'true' if aware else 'auto'}"]
    device = {"TUISKU_EMULATED_SEED": str(ranks + 2 * aware)}
    program.run("out", *words, "time.steps=3", ranks=ranks, **device)
    assert "from step 3" in program.run("out", *words, "--restart", ranks=ranks, **device)
    assert_as_on_the_cpu(program, cpu)
    assert report(program, "out")["provenance"]["staged_mpi"] != aware


def test_a_checkpoint_of_the_cpu_goes_on(program, cpu):
    cpu.run(program.directory / "out", *SHORT, "time.steps=3", ranks=2)
    assert "from step 3" in program.run("out", *SHORT, "--restart")
    assert_as_on_the_cpu(program, cpu)


def test_balancing_moves_the_cuts_as_on_the_cpu(program, cpu):
    words = ["parallel.balance_every=10", "time.steps=40", "grid.cells=[96, 1, 1]", "output={history_every: 10}"]
    words += ["species.electrons.particles_per_cell=600", "species.ions.particles_per_cell=10"]  # for short tiles
    deck = program.directory / "crowded.yaml"
    deck.write_text(CROWDED)
    for run in (program, cpu):
        run.run("balanced", *words, ranks=2, deck=deck)
    assert report(program, "balanced")["balance"] == {**report(cpu, "balanced")["balance"], "moves": 1}
    assert_alike(*(Results(run.directory / "balanced").history for run in (program, cpu)))


def test_an_avalanche_that_overflows_the_mover_buffer_loses_nothing(program, cpu):
    words = ["time={dt: 6.0e-10, steps: 2}", "species.electrons.temperature=100", "gases.Ar.density=2.0e+22"]
    for run in (program, cpu):
        run.run("avalanche", *words, "output={}", deck=Path(__file__).parents[2] / "gpu/collisions.yaml")
    found, expected = (Results(run.directory / "avalanche").history for run in (program, cpu))
    assert found["electrons.count"][-1] > 2 * found["electrons.count"][0]
    for name in ("electrons.count", "ions.count", "anions.count", "kinetic_energy", "field_energy"):
        np.testing.assert_allclose(found[name], expected[name], rtol=1e-9, err_msg=name)


def test_a_beam_from_beyond_a_sheaths_reach_charges_a_dielectric(program, cpu):
    words = ["allow=all", "checks=[]", "time.steps=4", "grid.cells=[64, 1, 1]", "sources.0.energy=2000"]
    words.append("solver.tolerance=1.0e-12")
    for run in (program, cpu):
        run.run("beam", *words, deck=Path(__file__).parents[3] / "inputs/validation/charged_slab.yaml")
    found, expected = (Results(run.directory / "beam").history for run in (program, cpu))
    assert found["slab.charge"][-1] == pytest.approx(-1.75e-4, rel=0.15)
    assert_alike(found, expected)


def test_a_stride_picks_as_many_particles_as_on_the_cpu(program, cpu):
    words = ["time.steps=0", "time.average_from=0", "output.particles_every=1", "output.particle_stride=7"]
    words.append("species.electrons.loading=random")
    written = []
    for run in (program, cpu):
        run.run("stride", *words)
        written.append(datasets(run.directory / "stride/openpmd/data_0.h5"))
    name = "data/0/particles/electrons/position/x"
    assert abs(len(written[0][name]) - len(written[1][name])) <= 1 < len(set(written[0][name])) - 500


@pytest.mark.parametrize("variable", ["MPI_LOCALRANKID", "PALS_LOCAL_RANKID"])
def test_a_rank_of_hydra_or_pals_takes_its_own_gpu(program, variable):
    program.run("out", "time={dt: 1, steps: 0}", "conductors={}", SLURM_LOCALID="0", **{variable: "5"})
    assert report(program, "out")["provenance"]["devices"] == ["Emulated GPU 5"]


def test_a_rank_that_runs_out_of_memory_in_a_collective_write_ends_the_job(program):
    run = program.command("out", "time={dt: 1, steps: 0}", "output.particles_every=1")
    full = ["env", "TUISKU_EMULATED_NO_ROOM_FOR=tuisku::listing::columns"]
    log = program.call([os.environ["MPIEXEC"], "-n", "1", *run, ":", "-n", "1", *full, *run], status=1)
    assert "rank 1: " in log and "cannot write: the emulated GPU has no room" in log


def test_the_programming_models_benchmark_gives_the_plain_answers(program):
    assert "are right" in program.call([program.path, "bench", "models", "--n", "17"])


def test_accept_blames_only_the_rank_whose_matrix_is_damaged(program):
    words = ["accept", "--band", "1", "--inject", "flip:1:matrix"]
    program.call([os.environ["MPIEXEC"], "-n", "2", program.path, *words], status=2)
    result = report(program, "accept.out")
    assert [check["name"] for check in result["checks"] if not check["passed"]] == ["ranks whose SYMV changed"]
    assert [suspect["rank"] for suspect in result["suspects"]] == [1]
    assert {"launch", "host_device", "alltoall"} <= {test["name"] for test in result["accept"]["speeds"]}


def test_slurms_grant_counts_where_the_gpu_shares_the_hosts_memory(program):
    assert "Slurm grants" not in program.run("out", "time.steps=4", SLURM_MEM_PER_NODE="1")
    assert "Slurm grants" in program.run("out", "time.steps=4", SLURM_MEM_PER_NODE="1", TUISKU_EMULATED_APU="1")
