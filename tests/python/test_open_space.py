"""Far walls, motion across a magnetic field and kappa distributions. inputs/validation has more of their values."""

import math
from pathlib import Path

import numpy as np
import pytest
from outputs import assert_alike, datasets, history, planned, report
from tuisku import Results

ROOT = Path(__file__).parents[2]
EVERYTHING = ROOT / "tests/gpu/far.yaml"
OCTANT = (ROOT / "inputs/validation/cold_ions.yaml").read_text()
FLOW = """
units: normalized
grid: {cells: [10, 20, 10], size: [10, 20, 10], origin: [-5, -10, -5]}
walls: {x: &open {potential: 0, particles: open}, y: *open, z: *open}
time: {steps: 160, average_from: 30}
magnetic_field: [0, 0, 0.25]
species:
  e: {charge: -1, mass: 1, density: 1, temperature: 1, drift: [0.3, 0, 0], particles_per_cell: 12}
  i: {charge: 1, mass: 4, density: 1, temperature: 1, drift: [0.3, 0, 0], particles_per_cell: 8}
conductors:
  body: {sphere: {center: [0, -6, 0], radius: 1.5}, potential: -2}
  probe: {sphere: {center: [0, 6, 0], radius: 1.5}, potential: {relative_to: body}}
"""


@pytest.fixture
def octant(program):
    program.deck.write_text(OCTANT)
    return program


@pytest.mark.parametrize(
    ("word", "cause"),
    [
        ("walls.y={potential: 0, particles: open}", "must be far too"),
        ("walls.z_high={particles: reflect}", "opposite a far wall"),
        ("walls.x.particles=absorb", "give it 'particles: open'"),
        ("walls.x.material=gold", "is no surface"),
        ("array=[2, 1, 1]", "far walls need room"),
        ("background=neutralizing", "would end at the far walls"),
        ("conductors.probe.sphere.radius=7", "is 5 from the far wall x_high, and needs 7"),
        ("species.electrons.kappa=3", "is not possible, with 'model: boltzmann'"),
        ("species.ions.kappa=1.5", "1.5"),
    ],
)
def test_a_deck_is_refused_with_the_cause(octant, word, cause):
    assert cause in octant.run("out", word, "--dry-run", status=1)


def test_a_box_that_is_too_small_points_to_far_walls_and_a_far_wall_in_the_sheath_is_named(octant):
    small = ["grid={cells: [9, 9, 9], size: [3, 3, 3]}", "conductors.probe.sphere.radius=1", "checks=[]"]
    grounded = [f"walls.{axis}.potential=0" for axis in "xyz"]
    assert "use 'potential: far'" in octant.run("out", *small, *grounded, status=2)
    assert "lies in the sheath" in octant.run("out", *small, "conductors.probe.potential=-30", status=2)


def test_a_restart_and_other_ranks_give_the_same_history_but_no_restart_may_ground_the_walls(program):
    words = ["time.steps=8", "output.checkpoint_every=4"]
    program.run("whole", *words, deck=EVERYTHING)
    program.run("parts", *words, "time.steps=4", deck=EVERYTHING)
    grounded = [f"walls.{name}.potential=0" for name in ("x", "y", "z_high")]
    assert "the checkpoint has" in program.run("parts", *words, *grounded, "--restart", deck=EVERYTHING, status=1)
    program.run("parts", *words, "--restart", deck=EVERYTHING)
    assert history(program, "parts") == history(program, "whole")
    program.run("three", *words, deck=EVERYTHING, ranks=3)
    assert_alike(*(Results(program.directory / name).history for name in ("three", "whole")))


def test_photoelectrons_that_cannot_get_away_come_back_from_beyond_the_walls(octant):
    words = ["grid={cells: [18, 9, 9], size: [6, 3, 3], origin: [-3, 0, 0]}", "walls.x_low={potential: far}"]
    words += [f"walls.{axis}.particles=absorb" for axis in "xyz"]
    words += ["species={e: {charge: -1, mass: 1, density: 1.0e-6, particles_per_cell: 300, ambient: false}}"]
    words += ["sunlight.direction=[1, 0, 0]", "materials.m.photo={species: e, current: 1.0e-6, temperature: 1}"]
    words += ["conductors.probe={sphere: {center: [0, 0, 0], radius: 1}, potential: 3, material: m}"]
    octant.run("out", *words, "time={dt: 0.2, steps: 200}", "checks=[]", "allow=all")
    rows = Results(octant.directory / "out").history
    emitted, returned = (np.mean(rows[f"probe.{kind}.e"][100:]) for kind in ("emitted", "current"))
    assert 1 - returned / emitted == pytest.approx((1 + 3) * math.exp(-3), rel=0.08)


def test_a_boom_that_moves_across_a_magnetic_field_gets_its_voltage(program):
    program.deck.write_text(FLOW)
    program.run("out")
    assert report(program)["deck"]["electric_field"] == pytest.approx([0, 0.075, 0])
    means = Results(program.directory / "out").means()
    ratio = means["probe.current.e"]["mean"] / means["body.current.e"]["mean"]
    assert ratio == pytest.approx(math.exp(0.075 * 12), rel=0.1)


@pytest.mark.parametrize(
    "word",
    [
        "electric_field=[0, 0, 0]",
        "species.e={model: boltzmann, charge: -1, mass: 1, density: 1, temperature: 1, drift: [0.3, 0, 0]}",
        "conductors.body={cylinder: {from: [0, -10, 0], to: [0, 0, 0], radius: 1.5}, potential: 0}",
    ],
)
def test_a_voltage_that_would_be_left_out_is_refused(program, word):
    program.deck.write_text(FLOW)
    assert planned(program, "walls.y_low={potential: 0}").count("motion") == 0
    assert "motion" in planned(program, "walls.y_low={potential: 0}", word)


def test_a_uniform_field_polarises_a_pair_of_spheres_as_their_bias_would(program):
    program.deck.write_text(FLOW)
    vacuum = ["species={}", "time={steps: 1}", "conductors.body.potential=floating", "solver.tolerance=1e-10"]
    program.run("field", *vacuum, "electric_field=[0, 0.5, 0]")
    program.run("bias", *vacuum, "conductors.probe.potential.bias=6")
    field, bias = (Results(program.directory / name).history for name in ("field", "bias"))
    assert field["probe.potential"][1] == field["body.potential"][1] == pytest.approx(-3, rel=0.03)
    assert field["probe.charge"][1] == pytest.approx(bias["probe.charge"][1], rel=0.03)


def test_a_dipoles_field_passes_through_far_walls(program):
    program.deck.write_text(FLOW)
    words = [f"walls.{axis}={{potential: far}}" for axis in "xyz"]
    words += ["species={}", "time={steps: 6}", "magnetic_field=[0, 0, 0]", "output.fields_every=6"]
    words += ["grid={cells: [16, 24, 16], size: [16, 24, 16], origin: [-8, -12, -8]}"]
    for name, y, volts in (("body", -3.5, -1), ("probe", 3.5, 1)):
        words += [f"conductors.{name}={{sphere: {{center: [0, {y}, 0], radius: 1.5}}, potential: {volts}}}"]
    program.run("out", *words)
    charge = Results(program.directory / "out").history["probe.charge"][-1]
    potential = datasets(program.directory / "out/openpmd/data_6.h5")["data/6/meshes/phi"]
    assert potential[8, 24, 8] == pytest.approx(charge / (4 * math.pi) * (1 / 8.5 - 1 / 15.5), rel=0.05)


def test_a_far_wall_that_attracts_magnetized_particles_is_named(octant):
    words = ["species={e: {charge: -1, mass: 1, density: 1.0e-6, temperature: 1, particles_per_cell: 2}}", "checks=[]"]
    words += ["conductors.probe.potential=3", "magnetic_field=[0, 0, 1]", "time={steps: 60}"]
    assert "the magnetic field would keep away" in octant.run("out", *words, status=2)
