"""The force and the torque on conductors."""

import math
from pathlib import Path

import numpy as np
import pytest
from outputs import assert_alike, history, report
from scipy.optimize import brentq
from tuisku import Results

ROOT = Path(__file__).parents[2]
GRAIN = ROOT / "inputs/dust_grain.yaml"
BEAM = """
units: normalized
grid: {cells: [14, 14, 14], size: [14, 14, 14], origin: [-7, -7, -7]}
walls: {x: &open {potential: 0, particles: open}, y: *open, z: *open}
time: {dt: 1, steps: 80, average_from: 20}
species:
  ions: {charge: 1, mass: 100, density: 1.0e-6, temperature: 0, drift: [1, 0, 0], particles_per_cell: 12}
conductors:
  body: {sphere: {center: [0.2, 0.3, 0.1], radius: 4}, potential: 0}
output: {forces: [body]}
"""
PRESSURE = 1e-6 * 100
PLATES = """
grid: {cells: [16, 1, 1], size: [0.016, 2, 3]}
walls: {x: {potential: 0}}
time: {dt: 1, steps: 24}
conductors:
  body: {box: {low: [0.0043, -1, -1], high: [0.0091, 4, 4]}, potential: 100}
output: {forces: [body]}
"""
EPSILON, ELEMENTARY, ELECTRON_MASS = 8.8541878188e-12, 1.602176634e-19, 9.1093837139e-31


def load(program, deck, *words):
    """The mean force and torque on `body`."""
    program.deck.write_text(deck)
    program.run("out", *words)
    means = Results(program.directory / "out").means()
    return [np.array([means[f"body.{kind}_{axis}"]["mean"] for axis in "xyz"]) for kind in ("force", "torque")]


def test_a_cold_beam_pushes_a_sphere_with_the_momentum_that_it_absorbs(program):
    force, torque = load(program, BEAM)
    assert force == pytest.approx([PRESSURE * math.pi * 16, 0, 0], rel=0.03, abs=1e-7)
    assert abs(torque).max() < 0.03 * 4 * force[0]


def test_a_shadow_on_half_of_a_plate_gives_it_a_torque(program):
    shade = "conductors.shade={box: {low: [-4, 0, -4], high: [-3, 4, 4]}, potential: 0}"
    force, torque = load(
        program, BEAM, "conductors.body={box: {low: [2, -4, -3], high: [3, 4, 3]}, potential: 0}", shade
    )
    assert force[0] == pytest.approx(PRESSURE * 4 * 6, rel=0.03)
    assert torque == pytest.approx([0, 0, 2 * force[0]], abs=0.06 * force[0])


def test_a_plate_that_turns_a_beam_back_gets_the_momentum_that_flows_in_through_the_wall(program):
    words = ["grid={cells: [14, 1, 1], size: [14, 1, 1]}", "walls={x: {potential: 0, particles: open}}", "allow=all"]
    words += ["conductors.body={box: {low: [9, -1, -1], high: [12, 2, 2]}, potential: 80}", "solver.tolerance=1e-13"]
    words += ["species.ions.particles_per_cell=400", "time={dt: 0.5, steps: 400}"]

    def force_and_charges(density):
        force = load(program, BEAM, *words, f"species.ions.density={density}")[0][0]
        rows = Results(program.directory / "out").history
        return np.array([force, np.mean(rows["body.charge"][200:] + density / 400 * rows["ions.count"][200:])])

    force, charge = force_and_charges(1e-6) - force_and_charges(0)
    # The particles bring twice the beam's momentum, and the new charge changes Maxwell's stress at the wall.
    assert force == pytest.approx(2 * PRESSURE - 80 / 9 * charge, rel=0.03)


def test_a_capacitors_plate_is_pulled_by_the_field_on_each_side(program):
    force, torque = load(program, PLATES)
    assert force == pytest.approx([EPSILON / 2 * 6 * 100**2 * (1 / 0.0069**2 - 1 / 0.0043**2), 0, 0], rel=0.03)
    assert not torque.any()


def test_a_charged_sphere_follows_a_uniform_field_and_does_not_pull_on_itself(program):
    far = [f"walls.{axis}={{potential: far}}" for axis in "xyz"]
    words = [*far, "species={}", "conductors.body.sphere.radius=2", "conductors.body.potential=1", "time.steps=40"]
    alone = load(program, BEAM, *words)[0]
    errors = [mean["error"] for mean in report(program)["forces"][:3]]
    assert (abs(alone) < 2 * np.array(errors)).all() and max(errors) < 1e-3
    force = load(program, BEAM, *words, "electric_field=[0, 0.01, 0]")[0]
    assert force[1] == pytest.approx(0.01 * 4 * math.pi * 2, rel=0.05)


def test_photoelectrons_push_back_on_the_face_that_they_leave(program):
    words = ["species={e: {charge: -1, mass: 1, density: 1.0e-6, particles_per_cell: 40, ambient: false}}"]
    words += ["sunlight.direction=[1, 0, 0]", "materials.m.photo={species: e, current: 1.0e-6, temperature: 1}"]
    words += ["conductors.body={box: {low: [0, -3, -3], high: [2, 3, 3]}, potential: 0, material: m}"]
    force = load(program, BEAM, *words)[0]
    assert force[0] == pytest.approx(1e-6 * 36 * math.sqrt(math.pi / 2), rel=0.03)


def test_a_dust_grain_has_the_orbital_limits_charge_and_coulombs_drag_in_boxes_of_two_sizes(program):
    radius, density, volts = 2.5e-6, 1e15, 3
    chi = brentq(lambda chi: 4 * math.sqrt(72821 / (2 * math.pi)) * math.exp(-chi) - (1 + 2 * chi), 1, 9)
    turn, screening = chi * radius, math.sqrt(EPSILON * volts / (2 * density * ELEMENTARY))
    logarithm = math.log((turn + screening) / (turn + radius))  # Khrapak and others (2002)
    drag = density * volts * ELEMENTARY * math.pi * (radius**2 * (1 + 2 * chi) + 4 * turn**2 * logarithm)
    outer = []
    for cells in (12, 18):
        half = cells * radius / 3
        grid = f"grid={{cells: {[2 * cells, cells, cells]}, size: {[2 * half, half, half]}, origin: [{-half}, 0, 0]}}"
        program.run("out", grid, "species.argon.particles_per_cell=4", deck=GRAIN)
        results = Results(program.directory / "out")
        means = {name: mean["mean"] for name, mean in results.means().items()}
        assert means["grain.potential"] == pytest.approx(-chi * volts, rel=0.02)
        charge = 4 * results.history["grain.charge"][-1]
        assert charge == pytest.approx(-4 * math.pi * EPSILON * radius * chi * volts, rel=0.07)
        assert 4 * means["grain.force_x"] == pytest.approx(drag, rel=0.15)
        outer.append(means["grain.outer_force_x"])
    assert outer[0] > 1.05 * outer[1] > 0


def test_a_grain_that_is_too_large_for_coulombs_formula_is_refused(program):
    slow = ["species.argon.drift=[30, 0, 0]", "conductors.grain.potential=-12", "time={steps: 300}"]
    coarse = ["grid.cells=[16, 8, 8]", "species.argon.particles_per_cell=2"]
    assert "Coulomb's formula holds up to" in program.run("out", *slow, *coarse, deck=GRAIN, status=2)


def test_only_a_conductor_has_a_force(program):
    assert "'x_low' is no conductor; those are [probe, grain]" in program.run("out", "output.forces=[x_low]", status=1)


def test_a_restart_between_rows_and_other_ranks_give_the_same_forces_and_forces_change_nothing_else(program):
    deck, words = ROOT / "tests/gpu/wires.yaml", ["output.history_every=4", "output.checkpoint_every=3", "time.steps=8"]
    program.run("whole", *words, deck=deck)
    program.run("parts", *words, "time.steps=3", deck=deck)
    program.run("parts", *words, "--restart", deck=deck)
    assert history(program, "parts") == history(program, "whole")
    program.run("three", *words, deck=deck, ranks=3)
    program.run("none", *words, "output.forces=[]", deck=deck)
    three, whole, none = (Results(program.directory / name).history for name in ("three", "whole", "none"))
    assert_alike(three, whole)
    assert_alike({name: whole[name] for name in none}, none)
