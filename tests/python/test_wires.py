"""Thin wires in sunlight, in a gas, at any angle and at finite length. inputs/validation has more of their values."""

import math
from pathlib import Path

import pytest
from outputs import report
from scipy.special import erfcx
from tuisku import Results

VALIDATION = Path(__file__).parents[2] / "inputs/validation"
LIT = """
units: normalized
grid: {cells: [12, 12, 12], size: [12, 12, 12], origin: [-6, -6, -6]}
walls: {x: &wall {potential: 0}, y: *wall, z: *wall}
time: {dt: 0.5, steps: 100, average_from: 40}
species:
  e: {charge: -1, mass: 1, density: 1.0e-7, particles_per_cell: 5000, ambient: false}
sunlight: {direction: [0.6, 0, 0.8]}
materials: {m: {photo: {species: e, current: 1.0e-6, temperature: 1}}}
conductors:
  wire: {wire: {from: [0.2, 0.3, -4], to: [0.2, 0.3, 4], radius: 0.002}, potential: -1, material: m}
"""
ARGON = """
grid: {cells: [24, 24, 1], size: [0.008, 0.008, 0.00025], origin: [-0.004, -0.004, 0]}
walls: {x: &open {potential: 0, particles: open}, y: *open}
time: {steps: 600}
allow: [box]
species:
  e: {charge: -1, mass: 1, density: 1.0e+14, temperature: 1, model: boltzmann}
  ions: {charge: 1, mass: 72821, density: 1.0e+14, temperature: 0.1, particles_per_cell: 12}
gases:
  Ar: {mass: 72821, density: 1.0e+20, temperature: 0.1}
collisions: [{species: ions, gas: Ar}]
conductors:
  probe: {wire: {from: [0, 0, -1], to: [0, 0, 1], radius: 0.0002}, potential: -5}
"""


def means_of(program, deck, *words):
    program.deck.write_text(deck)
    program.run("out", *words)
    return {name: mean["mean"] for name, mean in Results(program.directory / "out").means().items()}


def test_a_wire_emits_from_its_shadows_area_and_a_body_can_shade_it(program):
    lit = -1e-6 * 2 * 0.002 * 8 * 0.6
    means = means_of(program, LIT)
    assert means["wire.emitted.e"] == pytest.approx(lit, rel=0.03)
    assert abs(means["wire.current.e"]) < 0.01 * abs(lit)
    shade = "conductors.shade={box: {low: [-3, -2, -5], high: [-2, 2, 0]}, potential: 0}"
    assert means_of(program, LIT, shade, "sunlight.direction=[1, 0, 0]")["wire.emitted.e"] == pytest.approx(
        lit / 0.6 / 2, rel=0.03
    )


def test_an_endless_wire_takes_back_the_photoelectrons_that_cannot_climb_from_it(program):
    flat = ["grid.cells=[24, 24, 1]", "walls.z=periodic", "conductors.wire.potential=2", "sunlight.direction=[1, 0, 0]"]
    wire = "conductors.wire.wire={from: [0.2, 0.3, -9], to: [0.2, 0.3, 9], radius: 0.1}"
    means = means_of(program, LIT, *flat, wire, "time={dt: 0.4, steps: 800}", "species.e.particles_per_cell=100")
    # The reverse of the orbital-motion limit, by detailed balance.
    escaping = math.exp(-2) * (2 * math.sqrt(2 / math.pi) + erfcx(math.sqrt(2)))
    assert 1 - means["wire.current.e"] / means["wire.emitted.e"] == pytest.approx(escaping, rel=0.05)


def test_a_wire_in_argon_draws_what_a_resolved_cylinder_does(program):
    wire = means_of(program, ARGON)["probe.current.ions"]
    assert report(program)["numerics"]["species"]["ions"]["wires_take_bound"]
    fine = ["grid.cells=[64, 64, 1]", "species.ions.particles_per_cell=2", "time.steps=1600"]
    assert wire == pytest.approx(means_of(program, ARGON, *fine)["probe.current.ions"], rel=0.05)
    assert wire > 1.6 * means_of(program, ARGON, "collisions=[]")["probe.current.ions"]


def test_a_needle_draws_the_same_current_at_any_angle_and_on_uneven_cells(program):
    def current(end, cells):
        words = [f"grid={{cells: {cells}, size: [0.1, 0.1, 0.1], origin: [-0.05, -0.05, -0.05]}}", "checks=[]"]
        words += ["walls.z_low={potential: far, particles: open}", "time={steps: 160, average_from: 40}"]
        words += [
            f"conductors.needle={{wire: {{from: {[-x for x in end]}, to: {end}, radius: 0.0005}}, potential: 0.6}}"
        ]
        return means_of(program, (VALIDATION / "finite_needle.yaml").read_text(), *words)["needle.current.electrons"]

    assert current([0.008, 0.004, 0.008], [20, 16, 14]) == pytest.approx(current([0, 0, 0.012], [25] * 3), rel=0.06)


def test_a_wire_from_wall_to_wall_takes_the_thermal_current_of_its_side_alone(program):
    words = [f"walls.{axis}={{potential: 0, particles: open}}" for axis in "xyz"]
    words += ["species.e={charge: -1, mass: 1, density: 1.0e-6, temperature: 1, particles_per_cell: 24}"]
    words += ["grid={cells: [10, 10, 4], size: [10, 10, 4]}", "time={steps: 300}", "allow=[sunlight]"]
    wire = "conductors.wire={wire: {from: [5, 5, 0], to: [5, 5, 4], radius: 0.9}, potential: 0}"
    assert means_of(program, LIT, *words, wire)["wire.current.e"] == pytest.approx(
        -1e-6 * math.sqrt(2 * math.pi) * 0.9 * 4, rel=0.03
    )


def test_cold_ions_reach_an_endless_wire_as_the_orbital_limit_has_it_or_the_cells_are_refused(program):
    def words(cell):
        shape = f"{{from: [0.2, 0.3, -1], to: [0.2, 0.3, 9], radius: {cell / 10}}}"
        wire = f"conductors.needle={{wire: {shape}, potential: -3}}"
        grid = (
            f"grid={{cells: [20, 20, 1], size: [{20 * cell}, {20 * cell}, 1], origin: [{-10 * cell}, {-10 * cell}, 0]}}"
        )
        ions = "species.ions={charge: 1, mass: 100, density: 1, temperature: 0.1, particles_per_cell: 128}"
        return [wire, grid, ions, "species.electrons.model=boltzmann", "time={steps: 400}", "checks=[]"]

    deck = (VALIDATION / "needle_probe.yaml").read_text()
    limit = 0.1 * math.sqrt(2 * math.pi * 0.1 / 100) * (2 * math.sqrt(30 / math.pi) + erfcx(math.sqrt(30)))
    assert means_of(program, deck, *words(1))["needle.current.ions"] == pytest.approx(limit, rel=0.07)
    assert "use cells under 1.33" in program.run("out", *words(4), "--dry-run", status=1)


def test_noise_that_would_feed_a_wire_is_refused(program):
    deck = VALIDATION / "needle_probe.yaml"
    assert "Warning" not in program.run("out", "--dry-run", deck=deck)
    log = program.run("out", "walls.x.potential=0.001", "--dry-run", deck=deck, status=1)
    assert "since the particles' noise traps 'electrons' around it" in log
