"""`--weak`, `--memory`, the counts over ranks, and the benchmarks' run rules."""

import json
import math
from pathlib import Path

import pytest
from outputs import history, plan_file, report

BENCHMARKS = Path(__file__).parents[2] / "inputs/benchmark"
ONE_RANK = """
units: normalized
grid: {cells: [12, 12, 12], size: [6, 6, 6], origin: [1, 2, 3]}
walls: {x: &open {potential: 0, particles: open}, y: *open, z: *open}
time: {dt: 0.5, steps: 4}
species:
  electrons: {charge: -1, mass: 1, density: 1, temperature: 0.1, particles_per_cell: 4}
  ions: {charge: 1, mass: 9, density: 1, temperature: 0.1, particles_per_cell: 4}
conductors:
  probe: {sphere: {center: [4, 5, 6], radius: 1.5}, potential: -0.2}
checks:
  - {name: full, measure: mean, of: ions.count, expected: 6500, tolerance: 0.1, scales_with: volume}
  - {name: bias, measure: mean, of: probe.potential, expected: -0.2, tolerance: 0.1}
"""


def plan(program, deck, *flags):
    program.call([program.path, str(deck), "--dry-run", "--plan", "plan.json", *map(str, flags)])
    return plan_file(program)


@pytest.mark.parametrize("conductors", ["enlarge", "repeat"])
def test_weak_scaling_keeps_a_ranks_work_and_the_iterations(program, conductors):
    program.deck.write_text(ONE_RANK)
    reports = {}
    for ranks in (1, 8):
        log = program.run("out", "--weak", f"growth.conductors={conductors}", ranks=ranks)
        reports[ranks] = report(program)
    assert "the check 'bias' is left out" in log
    one, eight = reports[1], reports[8]
    assert [check["expected"] for check in eight["checks"] if check["name"] == "full"] == [8 * 6500]
    assert eight["over_ranks"]["cells"] == one["over_ranks"]["cells"] == {"min": 1728, "mean": 1728, "max": 1728}
    # A block has 8 particles a cell, less those that the probe displaces, of which an enlarged one has fewer a rank.
    assert 0.99 * one["over_ranks"]["particles"]["mean"] < eight["over_ranks"]["particles"]["mean"] < 8 * 1728
    assert abs(eight["solver"]["iterations_mean"] - one["solver"]["iterations_mean"]) <= 2
    sphere = eight["deck"]["conductors"]["probe"]["sphere"]
    if conductors == "enlarge":
        assert sphere == {"center": [7, 8, 9], "radius": pytest.approx(1.5 * 8**0.25)}
    else:
        assert (sphere["radius"], eight["deck"]["array"]) == (1.5, [2, 2, 2])

    assert one["over_ranks"]["messages"]["max"] == one["over_ranks"]["collectives"]["max"] == 0
    for name in ("messages", "bytes", "collectives", "collective_bytes"):
        assert eight["over_ranks"][name]["min"] > 0
    assert eight["over_ranks"]["seconds"].keys() == eight["seconds"].keys()
    loop = eight["over_ranks"]["seconds"]["loop"]
    assert loop["min"] <= loop["mean"] <= loop["max"] == eight["seconds"]["loop"]


def test_an_array_restarts_bit_for_bit_and_on_other_ranks(program):
    program.deck.write_text(ONE_RANK)
    array = ["growth={factor: 4, conductors: repeat}", "output.fields_every=2", "time.average_from=1", "--restart"]
    program.run("whole", *array, ranks=2)
    program.run("parts", *array, "time.steps=2", ranks=2)
    program.run("parts", *array, ranks=2)
    assert history(program, "parts") == history(program, "whole")
    assert "from step 4" in program.run("parts", *array, "time.steps=6", ranks=3)


@pytest.mark.parametrize("conductors", ["enlarge", "repeat"])
def test_a_plan_for_all_of_lumi_keeps_a_ranks_share(program, conductors):
    flags = ["--weak", "--set", f"growth.conductors={conductors}", "--ranks"]
    one, lumi = (plan(program, BENCHMARKS / "balanced.yaml", *flags, ranks) for ranks in (1, 23824))
    assert (lumi["cells"], lumi["particles"]) == (one["cells"], one["particles"])
    assert lumi["matrix"]["bytes"] == pytest.approx(one["matrix"]["bytes"], rel=0.25)
    assert not (program.directory / "balanced.out").exists()


@pytest.mark.parametrize("flags", [[], ["--ranks", 6], ["--ranks", 6, "--weak"]])
def test_memory_fills_its_share_of_what_slurm_grants(program, flags):
    program.environment["SLURM_MEM_PER_NODE"] = "2000"
    for share in (0.1, 0.5):
        planned = plan(program, BENCHMARKS / "balanced.yaml", "--memory", share, *flags)
        assert 0.85 < planned["bytes"] / (share * 2000 * 2**20) <= 1.03
    assert "too small for this deck" in program.call([program.path, "deck.yaml", "--memory", "1e-9"], status=1)


def test_tuning_does_not_change_a_grown_size_and_a_small_grant_only_warns(program):
    program.environment["SLURM_MEM_PER_NODE"] = "20"
    assert "Slurm grants 0.021 GB" in program.run("out", "grid.cells=[36, 30, 27]", "time.steps=4")
    (entry,) = [entry for entry in report(program)["shapes"] if entry["kernel"] == "deposit"]
    origin = report(program)["provenance"]
    entry |= {"device": origin["devices"][0], "backend": origin["backend"], "threads": 1, "shape": {"tile_cells": 8}}
    (program.directory / "shapes.json").write_text(json.dumps({"format": 1, "shapes": [entry]}))
    before = plan(program, program.deck, "--memory", 1)
    program.environment["TUISKU_SHAPES"] = "shapes.json"
    after = plan(program, program.deck, "--memory", 1)
    assert after["deck"] == before["deck"] and after["bytes"] > before["bytes"]


def test_a_large_conductor_in_2d_is_counted_rightly(program):
    program.deck.write_text("""
units: normalized
grid: {cells: [2048, 2048, 1], size: [2048, 2048, 1]}
walls: {x: {potential: 0}, y: {potential: 0}}
time: {dt: 1, steps: 0}
conductors: {rod: {cylinder: {from: [1024, 1024, 0], to: [1024, 1024, 1], radius: 750}, potential: 1}}""")
    assert plan(program, program.deck)["matrix"]["order"] == pytest.approx(2 * math.pi * 750, rel=0.1)


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ([], "solver, class baseline\n"),
        (["parallel.gpu_aware_mpi=false", "name=mine"], "class baseline\n"),
        (["output={directory: there, collective: true}"], "class baseline\n"),
        (["parallel.ranks=[18, 27, 49]"], "class baseline\n"),
        (["solver.reproducible=true"], "class optimised: it differs in solver.reproducible\n"),
        (["solver.reproducible=true", "time.dt=0.5"], "class changed: it differs in time.dt, solver.reproducible\n"),
        (["parallel.balance_every=0", "output.checkpoint_files=9"], "class baseline\n"),
        (["parallel.balance_every=5"], "class changed: it differs in parallel.balance_every\n"),
        (["checks=[]"], "class changed: it differs in checks\n"),
        (["--memory", "1e-4"], "class changed: it differs in --memory\n"),
        (["growth.conductors=repeat"], "class changed: it differs in growth.conductors\n"),
        (["growth.factor=8"], "class changed: it differs in growth.factor\n"),
        (["--class", "ported"], "class ported\n"),
        (["--class", "ported", "solver.reproducible=true"], "class optimised"),
    ],
)
def test_run_rules_class_a_benchmark(program, settings, expected):
    assert expected in program.run("out", "--dry-run", "--weak", *settings, deck=BENCHMARKS / "solver.yaml")


@pytest.mark.parametrize(
    ("deck", "words", "expected"),
    [
        ("balanced", ["--ranks", "8"], "changed: it differs in --weak"),
        ("strong_1", ["--ranks", "8"], "baseline"),
        ("strong_1", ["--ranks", "8", "--weak"], "changed: it differs in --weak"),
        ("balanced", ["--weak", "parallel.ranks=[64, 1, 1]"], "changed: it differs in growth.conductors_cramped"),
        ("../suite/dust_1", ["--weak", "--ranks", "8", "growth.factor=8"], "baseline"),
        ("../suite/dust_1", ["--weak", "--ranks", "8", "growth.factor=9"], "changed: it differs in growth.factor"),
        ("../suite/wave_1", ["--weak", "parallel.ranks=[1, 1, 8]"], "changed: it differs in parallel.ranks"),
        ("../suite/dust_1", ["--weak", "--ranks", "23"], "changed: it differs in growth.conductors_cramped"),
    ],
)
def test_only_a_benchmarks_own_growth_is_baseline(program, deck, words, expected):
    assert f"class {expected}" in program.run("out", "--dry-run", *words, deck=BENCHMARKS / f"{deck}.yaml")


def test_a_plan_is_for_the_memory_given(program):
    flags = ["--weak", "--ranks", 64, "--memory", 0.5, "--device-memory"]
    assert 0.85 < plan(program, BENCHMARKS / "balanced.yaml", *flags, "512GB")["bytes"] / 256e9 <= 1.03
    assert "too little memory" in program.run("out", "--dry-run", "--device-memory", "1MB", status=1)
    assert "too little memory" in program.run("out", "--device-memory", "1MB", status=1)


def test_a_plan_scales_a_references_phases_by_their_work(program):
    program.deck.write_text(ONE_RANK)
    program.run("out")
    earlier = report(program)["seconds"]
    more = ["--set", "time.steps=40", "--set", "species.ions.particles_per_cell=12", "--reference", "out/report.json"]
    seconds = plan(program, program.deck, *more)["seconds"]
    assert seconds["loop"] == pytest.approx(10 * (earlier["loop"] + earlier["particles"]))
    assert seconds["setup"] == pytest.approx(2 * earlier["setup"])
    program.run("bare", "conductors={}", "checks=[]")
    assert "without conductors" in program.run("out", "--dry-run", "--reference", "bare/report.json", status=1)


def test_an_edited_copy_of_a_benchmark_marks_the_report(program):
    program.deck.write_text((BENCHMARKS / "solver.yaml").read_text().replace("steps: 40", "steps: 20"))
    program.run("out")
    changed = {"benchmark": "solver", "class": "changed", "changed_keys": ["time.steps", "time.average_from"]}
    assert report(program)["rules"] == changed


def test_a_restarted_benchmark_is_no_result(program):
    program.run("out", "--restart", "time.steps=39", deck=BENCHMARKS / "solver.yaml")
    program.run("out", "--restart", deck=BENCHMARKS / "solver.yaml")
    assert report(program)["rules"] == {"benchmark": "solver", "class": "changed", "changed_keys": ["--restart"]}


def test_growth_keeps_a_wavelength(program):
    program.environment["SLURM_MEM_PER_NODE"] = "2000"
    for share in (0.02, 0.7):
        deck = plan(program, BENCHMARKS / "particles.yaml", "--memory", share)["deck"]
        assert deck["grid"]["size"][0] / deck["species"]["electrons"]["perturbation"]["mode"][0] == 128


def test_a_wire_from_face_to_face_stays_so(program):
    program.deck.write_text(ONE_RANK)
    wire = ["--set", "conductors.probe={cylinder: {from: [4, 5, 3], to: [4, 5, 9], radius: 2}, potential: 1}", "--weak"]
    cylinder = plan(program, program.deck, *wire, "--ranks", 8)["deck"]["conductors"]["probe"]["cylinder"]
    assert (cylinder["from"][2], cylinder["to"][2]) == (3, 15)
    command = [program.path, "deck.yaml", *wire, "--dry-run", "--ranks", "2"]
    assert "reaches a face of the box" in program.call(command, status=1)
