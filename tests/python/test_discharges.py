"""Plasmas that keep themselves up, against Townsend's criterion and Tonks and Langmuir's flux."""

import numpy as np
import pytest
from outputs import columns, report
from tuisku import Series

GAP, YIELD = 0.01, 0.1
ARGON = """
allow: all
grid: {cells: [32, 1, 1], size: [0.01, 1, 1]}
time: {dt: 1.5e-11, duration: 2.5e-7}
species:
  e: {charge: -1, mass: 1, density: 1.0e+6, temperature: 4, particles_per_cell: 30}
  i: {charge: 1, mass: 25, density: 1.0e+6, particles_per_cell: 30, ambient: false}  # light, to save time
gases: {Ar: {mass: 72821, density: 1.6e+23, temperature: 0.026}}
collisions: [{species: e, gas: Ar, ions: i}]
output: {history_every: 50}
"""
SLAB = """
units: normalized
grid: {cells: [200, 1, 1], size: [2000, 1, 1]}
walls: {x: {potential: -5}}
time: {duration: 6000}
species:
  e: {model: boltzmann, charge: -1, mass: 1.0e-4, density: 1, temperature: 1}
  i: {charge: 1, mass: 1, density: 1, temperature: 0, particles_per_cell: 1000}
sources: [{species: i, within: {box: {low: [-1, -1, -1], high: [2001, 2, 2]}}, rate: 4.0e-4}]
output: {history_every: 10, fields_every: 1000000}
"""


def growth_rate(rows, name):
    late = slice(len(rows["time"]) // 3, None)
    return np.polyfit(rows["time"][late], np.log(rows[name][late]), 1)[0]


def townsend_coefficient(program, volts):
    words = [f"electric_field=[{-volts / GAP}, 0, 0]", "time.duration=2.0e-8", "species.e.particles_per_cell=400"]
    program.run("swarm", *words, "output={history_every: 5, moments: true}")
    rows = columns(program, "swarm")
    return growth_rate(rows, "e.count") / rows["e.drift_x"][len(rows["time"]) // 3 :].mean()


def test_a_gap_breaks_down_by_townsends_criterion(program):
    program.deck.write_text(ARGON)
    volts = [170, 200, 230]
    logarithms = [np.log(YIELD * np.expm1(GAP * townsend_coefficient(program, each))) for each in volts]
    assert logarithms[0] < 0 < logarithms[-1]
    predicted = np.interp(0, logarithms, volts)
    rule = f"{{from: i, species: e, yield: {YIELD}, by_angle: [[0, 1]], temperature: 0.01}}"
    rates = []
    for share in (0.9, 1.1):
        walls = f"walls={{x_low: {{potential: 0, material: m}}, x_high: {{potential: {share * predicted}}}}}"
        program.run(
            "gap",
            walls,
            f"materials.m.secondary=[{rule}]",
            "species.e.particles_per_cell=200",
            "species.i.particles_per_cell=200",
        )
        rates.append(growth_rate(columns(program, "gap"), "e.count"))
    assert rates[0] < 0 < rates[1]


def test_a_wall_gets_tonks_and_langmuirs_flux(program):
    program.deck.write_text(SLAB)
    program.run("out")
    rows = columns(program)
    phi = Series(program.directory / "out").line(report(program)["steps"], "phi_average", "x")[1]
    flux = np.mean([np.array_split(rows[f"{wall}.current.i"], 2)[1].mean() for wall in ("x_low", "x_high")])
    assert flux / np.exp(phi[95:106].mean()) == pytest.approx(0.487, rel=0.05)
    assert "born at rest" in program.run("few", "species.i.particles_per_cell=60", status=1)
