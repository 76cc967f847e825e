"""Far walls beside each shortcut and feature, in boxes of two sizes, and around a satellite at kilovolts."""

import math
from pathlib import Path

import pairs
import pytest
from tuisku import Results

VALIDATION = Path(__file__).parents[2] / "inputs/validation"
# An eighth of a probe, whose sheath ends before the walls, so that grounded ones give the same answer.
DECK = """
units: normalized
reference: {density: 1.0e+14, temperature: 2}
grid: {cells: [9, 9, 9], size: [13.5, 13.5, 13.5]}
walls:
  x: &far {potential: far, particles: open}
  y: *far
  z: *far
  x_low: &mirror {particles: reflect}
  y_low: *mirror
  z_low: *mirror
time: {dt: 1, steps: 400, average_from: 160}
species:
  e: {charge: -1, mass: 1, density: 1, temperature: 1, particles_per_cell: 24}
  i: {charge: 1, mass: 64, density: 1, temperature: 1, particles_per_cell: 24}
conductors:
  probe: {sphere: {center: [0, 0, 0], radius: 4}, potential: -2}
output: {history_every: 4}
"""
GROUNDED = [f"walls.{axis}={{potential: 0, particles: open}}" for axis in "xyz"]
BESIDE = {name: pairs.FEATURES[name] for name in ("Coulomb pairs", "coatings", "circuits")} | {
    "gas": [*pairs.FEATURES["gas"], "gases.X.temperature=1"],
    "emission": [word.replace("grain", "probe").replace("1, 0]", "-1, 0]") for word in pairs.FEATURES["emission"]],
    "drives": ["conductors.probe.potential={sine: {amplitude: 1, offset: -2, frequency: 0.025}}"],
    "magnetic field": ["magnetic_field=[0, 0, 0.2]"],
    "kappa": ["species.e.kappa=3", "species.i.kappa=5"],
    "forces": ["output.forces=[probe]"],
}
BESIDE |= {name: pairs.SHORTCUTS[name] for name, kind in pairs.BESIDE_FAR_WALLS.items() if kind == pairs.GROUNDED}
BESIDE |= {
    "faster charging": ["conductors.probe.potential=floating", *pairs.SHORTCUTS["faster charging"]],
    "explicit scheme": ["scheme=explicit", "time={dt: 0.5, steps: 800, average_from: 320}"],
    "sparse history": ["output.history_every=20"],
}
STORM = """
grid: {cells: [10, 10, 10], size: [3, 3, 3]}
time: {steps: 2500, settle_to: 0.02}
species:
  e_cold: {charge: -1, mass: 1, density: 0.2e+6, temperature: 400, particles_per_cell: 2, speedup: auto}
  e_hot: {charge: -1, mass: 1, density: 1.2e+6, temperature: 27500, particles_per_cell: 8}
  p_cold: {charge: 1, mass: 1836.15, density: 0.6e+6, temperature: 200, particles_per_cell: 4, speedup: auto}
  p_hot: {charge: 1, mass: 1836.15, density: 1.3e+6, temperature: 28000, particles_per_cell: 4, speedup: auto}
  emitted: {charge: -1, mass: 1, density: 1.0e+6, particles_per_cell: 8, ambient: false}
conductors:
  body: {sphere: {center: [0, 0, 0], radius: 1}, potential: floating, material: aluminium}
"""


def means_of(program, *words, deck=None):
    program.run("out", *words, deck=deck)
    return Results(program.directory / "out").means()


@pytest.mark.parametrize("other", BESIDE)
def test_far_walls_beyond_the_sheath_give_what_grounded_ones_do(program, other):
    pairs.prepare(program).deck.write_text(DECK)
    far, grounded = (means_of(program, *BESIDE[other], *walls, "allow=[noise]") for walls in ([], GROUNDED))
    for name in far.keys() & {"probe.current.e", "probe.current.i", "probe.force_x"}:
        noise = math.hypot(far[name]["error"], grounded[name]["error"])
        assert far[name]["mean"] == pytest.approx(grounded[name]["mean"], abs=0.04 * abs(far[name]["mean"]) + 2 * noise)


def test_a_gas_that_is_hotter_than_the_ions_from_afar_is_refused(program):
    pairs.prepare(program).deck.write_text(DECK)
    assert "give them the gas's temperature" in program.run("out", *pairs.FEATURES["gas"], "--dry-run", status=1)


@pytest.mark.parametrize("radius", [0.01, 1, 5])
def test_a_spheres_current_is_the_same_with_walls_at_four_and_at_eight_radii(program, radius):
    currents = []
    for radii in (4, 8):
        words = [f"grid={{cells: {[3 * radii] * 3}, size: {[radius * radii] * 3}}}", f"time.steps={24 * radii}"]
        words += [f"conductors.probe={{sphere: {{center: [0, 0, 0], radius: {radius}}}, potential: -5}}", "checks=[]"]
        means = means_of(program, *words, "species.ions.temperature=0.5", deck=VALIDATION / "cold_ions.yaml")
        currents.append(means["probe.current.ions"]["mean"])
    assert currents[0] == pytest.approx(currents[1], rel=0.05)


def test_a_satellite_in_a_storm_floats_where_its_orbital_currents_cancel(program):
    program.deck.write_text(STORM + DECK[DECK.index("walls:") : DECK.index("time:")])
    assert means_of(program)["body.potential"]["mean"] == pytest.approx(-14200, rel=0.08)
