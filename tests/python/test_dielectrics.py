"""Dielectrics against closed forms. inputs/validation has the slabs in one dimension."""

import numpy as np
import pytest
from decks import DEBYE
from outputs import columns, report
from tuisku import Series

VACUUM = """
units: normalized
grid: {cells: [40, 40, 40], size: [40, 40, 40], origin: [-20.2, -19.9, -20.3]}
walls: {x_low: {potential: 0}, x_high: {potential: 40}}
time: {dt: 1, steps: 1}
output: {fields_every: 1}
"""
ROD = """
units: normalized
grid: {cells: [16, 16, 1], size: [24, 24, 1]}
walls: {x: {potential: 0, particles: open}, y: {potential: 0, particles: open}}
time: {dt: 0.8, steps: 1000}
species:
  e: {charge: -1, mass: 1, density: 1, temperature: 1, particles_per_cell: 32}
  i: {charge: 1, mass: 25, density: 1, temperature: 1, particles_per_cell: 24}
output: {history_every: 10}
"""
SHAPE = "cylinder: {from: [12.1, 11.8, -1], to: [12.1, 11.8, 2], radius: 4.3}"


def ball(permittivity):
    return f"dielectrics.ball={{sphere: {{center: [0, 0, 0], radius: 5}}, permittivity: {permittivity}}}"


@pytest.mark.parametrize("permittivity", [2, 10])
@pytest.mark.parametrize("applied", [0, -1])
def test_a_sphere_weakens_a_uniform_field(program, permittivity, applied):
    program.deck.write_text(VACUUM)
    words = ["walls.x_high.potential=0", f"electric_field=[{applied}, 0, 0]"] if applied else []
    program.run("out", ball(permittivity), *words)
    x, phi = Series(program.directory / "out").line(1, "phi", "x")
    inside = abs(x / DEBYE) < 3
    slope = np.polyfit(x[inside] / DEBYE, phi[inside], 1)[0]
    assert slope - applied == pytest.approx(3 / (permittivity + 2), rel=0.03)


@pytest.mark.parametrize(
    ("low", "high", "capacitance"),
    [("3.3, -1", "9.6, 17", 16 / (9.7 + 6.3 / 10)), ("-1, 3.3", "17, 9.6", (9.7 + 6.3 * 10) / 16)],
)
def test_layers_add_in_series_and_side_by_side(program, low, high, capacitance):
    program.deck.write_text(VACUUM)
    words = ["grid={cells: [16, 16, 1], size: [16, 16, 1]}", "walls.x_high.potential=1"]
    program.run("out", *words, f"dielectrics.slab={{box: {{low: [{low}, -1], high: [{high}, 2]}}, permittivity: 10}}")
    assert 2 * columns(program)["field_energy"][0] == pytest.approx(capacitance, rel=1e-6)


@pytest.mark.parametrize("permittivity", [4, 100])
def test_the_solver_needs_at_most_half_as_many_iterations_again(program, permittivity):
    """Where no conductor touches the dielectric."""
    program.deck.write_text(VACUUM)
    words = ["conductors.c={sphere: {center: [12, 3, 0], radius: 4}, potential: 3}", "solver.tolerance=1.0e-10"]
    words += ["walls.x_high.potential=[[0, 0], [1, 40]]", "allow=all"]
    program.run("plain", *words)
    program.run("out", *words, ball(permittivity))
    assert 0 < columns(program)["iterations"][1] <= 1.5 * columns(program, "plain")["iterations"][1]


def test_a_rod_in_a_plasma_floats_as_a_conductor_does(program):
    program.deck.write_text(ROD)
    program.run("metal", f"conductors.rod={{{SHAPE}, potential: floating}}")
    program.run("out", f"dielectrics.rod={{{SHAPE}, permittivity: 3}}")
    metal, glass = columns(program, "metal"), columns(program)
    assert glass["rod.surface_potential"][50:].mean() == pytest.approx(metal["rod.potential"][50:].mean(), abs=0.05)
    assert glass["rod.current.i"][50:].mean() == pytest.approx(metal["rod.current.i"][50:].mean(), rel=0.04)
    assert report(program)["status"] == "valid"


@pytest.mark.parametrize(("radius", "permittivity"), [(2.5, 4.6), (3.3, 2)])
def test_a_post_has_its_resistance(program, radius, permittivity):
    program.deck.write_text(VACUUM)
    words = ["grid={cells: [24, 12, 12], size: [24, 12, 12], origin: [0, -6.2, -5.9]}", "time.steps=600"]
    words += ["conductors.plate={box: {low: [21.4, -9, -9], high: [23, 9, 9]}, potential: 40}", "output.fields_every=0"]
    post = f"cylinder: {{from: [-1, 0, 0], to: [22, 0, 0], radius: {radius}}}, permittivity: {permittivity}"
    program.run("out", *words, f"dielectrics.post={{{post}, conductivity: 0.1}}")
    assert columns(program)["plate.leak_current"][-1] == pytest.approx(40 * 0.1 * np.pi * radius**2 / 21.4, rel=0.03)


def test_a_conductor_leaks_through_what_it_touches(program):
    program.deck.write_text(VACUUM)
    words = ["grid={cells: [20, 1, 1], size: [20, 1, 1]}", "walls.x_high={particles: reflect}", "time.steps=100"]
    words += [
        "conductors.plate={box: {low: [12.4, -1, -1], high: [15, 2, 2]}, potential: {floating: true, initial: 7}}"
    ]
    slab = "{box: {low: [-1, -1, -1], high: [13, 2, 2]}, permittivity: 5, conductivity: 0.05}"
    program.run("out", *words, f"dielectrics.slab={slab}", "output.fields_every=0")
    rows = columns(program)
    assert rows["plate.potential"] == pytest.approx(7 * np.exp(-rows["time"] / 100), rel=0.015)
    assert rows["plate.leak_current"][1:] == pytest.approx(0.05 / 12.4 * rows["plate.potential"][1:], rel=0.02)
