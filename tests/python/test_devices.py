"""Sources, profiles, initial potentials and thinning, and all of a device's features on any ranks."""

import math
from pathlib import Path

import numpy as np
import pytest
from outputs import assert_alike, columns, plan_file, report

ROOT = Path(__file__).parents[2]
DEVICES = ROOT / "tests/gpu/devices.yaml"
BOX = """
units: normalized
grid: {cells: [24, 6, 5], size: [24, 6, 5], origin: [-4, 0, 0]}
walls: {x: {particles: reflect}}
time: {dt: 0.5, steps: 40}
species:
  e: {charge: -1, mass: 1, density: 1.0e-4, temperature: 1, particles_per_cell: 40}
  i: {charge: 1, mass: 100, density: 1.0e-4, temperature: 0.5, drift: [0, 0.1, 0], particles_per_cell: 15}
output: {moments: true}
"""
COAXIAL = """
units: normalized
grid: {cells: [44, 44, 1], size: [44, 44, 1], origin: [-22.2, -21.9, 0]}
walls: {x: {potential: 1}, y: {potential: 1}}
time: {duration: 300}
species: {e: {charge: -1, mass: 1, density: 0.005, particles_per_cell: 4, ambient: false}}
conductors: {anode: {cylinder: {from: [0, 0, -1], to: [0, 0, 2], radius: 20}, potential: 1, fill_inside: true}}
sources: [{species: e, from: cathode, current: 1}]
output: {history_every: 10}
"""
BALL = "{species: [e, i], within: {sphere: {center: [8, 3, 2.5], radius: 2.2}}, rate: %s}"


@pytest.fixture
def box(program):
    program.deck.write_text(BOX)
    return program


@pytest.mark.parametrize("thinning", ["never", 3000])
def test_a_device_gives_one_answer_on_any_ranks_and_through_a_restart(program, thinning):
    words = ["time.steps=12", "output.checkpoint_every=5", f"thinning={thinning}"]
    program.run("whole", *words, deck=DEVICES)
    program.run("parts", *words, "time.steps=6", "parallel.balance_every=2", deck=DEVICES, ranks=3)
    program.run("parts", *words, "--restart", deck=DEVICES, ranks=2)
    assert_alike(columns(program, "parts"), columns(program, "whole"))
    assert (report(program, "parts")["numerics"].get("thinnings", 0) > 0) == (thinning != "never")


def cathode(shape, radius):
    return f"conductors.cathode={{{shape}: {{from: [0, 0, -1], to: [0, 0, 2], radius: {radius}}}, potential: 0}}"


def test_a_round_cathode_gives_langmuir_and_blodgetts_current(program):
    program.deck.write_text(COAXIAL)
    program.run("out", cathode("cylinder", 4))
    beta_squared = 0.7666  # of radii in the ratio 5
    current = 2 * math.pi * 4 / 9 * math.sqrt(2) / (20 * beta_squared)
    assert -columns(program)["anode.current.e"][20:].mean() == pytest.approx(current, rel=0.04)


def test_a_filament_gives_all_its_current_or_is_refused_at_its_limit(program):
    program.deck.write_text(COAXIAL)
    program.run("out", cathode("wire", 0.2), "sources.0.current=0.15")
    assert -columns(program)["anode.current.e"][20:].mean() == pytest.approx(0.15, rel=0.04)
    assert "Its radius is 0.2 cells" in program.run("over", cathode("wire", 0.2), status=2)


def test_a_driven_source_gives_its_volume_its_rate_at_the_species_temperatures(box):
    words = ["species.e.fill=false", "species.i.fill=false", "species.e.particles_per_cell=100"]
    box.run("out", *words, f"sources=[{BALL % '[[0, 0], [20, 2.0e-4]]'}]")
    rows = columns(box)
    born = 4 / 3 * math.pi * 2.2**3 * 1e-5 * 20.25**2 / 2
    assert [rows["e.count"][-1] / 100, rows["i.count"][-1] / 15] == pytest.approx([born / 1e-4] * 2, rel=0.02)
    assert [rows[name][-1] for name in ("e.temperature_z", "i.temperature_x", "i.drift_y")] == pytest.approx(
        [1, 0.5, 0.1], rel=0.03
    )


def test_a_profile_sets_the_load_the_plan_and_the_cuts(box):
    words = [f"species.{name}.profile=exp(-(x/3)^2)" for name in "ei"]
    box.run("out", *words, "time.steps=1", ranks=2)
    cells = 30 * 3 * math.sqrt(math.pi) / 2 * (1 + math.erf(4 / 3))
    rows = columns(box)
    assert [rows["e.count"][0], rows["i.count"][0]] == pytest.approx([40 * cells, 15 * cells], rel=0.01)
    box.run("out", *words, "--dry-run", "--plan", "plan.json", "--ranks", "2")
    assert plan_file(box)["particles"] == pytest.approx(55 * cells, rel=0.2)  # of the fuller rank


def test_an_open_wall_lets_in_its_profile(box):
    box.run("out", "walls.x={potential: 0, particles: open}", "species.e.profile=3 * (x < 0)", "time.steps=400")
    rows = columns(box)
    assert rows["x_high.current.e"][300:].mean() == pytest.approx(-3e-4 * 30 / math.sqrt(2 * math.pi), rel=0.03)


@pytest.mark.parametrize(
    ("word", "words"),
    [
        ("species.e.profile=exp(-r^2)", '"r" found at position 5'),
        ("species.e.profile=(1 + x", "species.e.profile"),
        ("species.e.profile=x", "is -"),
        ("species.e.profile=sqrt(x)", "nan"),
        ("sources=[{species: e, from: x_low, current: 1}]", "is no conductor, nor a wall that absorbs"),
        (f"sources=[{BALL % -1}]", "is never above 0"),
        (
            "conductors.c={sphere: {center: [8, 3, 3], radius: 2}, potential: {source: 1, initial: 2}}",
            "needs 'floating",
        ),
        ("dielectrics.d={box: {low: [2, 1, 1], high: [2.3, 4, 4]}, permittivity: 3}", "a cell"),
    ],
)
def test_a_mistake_is_named(box, word, words):
    assert words in box.run("out", word, status=1)


@pytest.mark.parametrize(("circuit", "final"), [("resistance: 100", 5), ("resistance: 200, capacitance: 0.1", 3.5)])
def test_a_circuit_starts_at_its_initial_potential(program, circuit, final):
    program.deck.write_text(f"""
units: normalized
grid: {{cells: [16, 1, 1], size: [16, 1, 1]}}
walls: {{x_low: {{potential: 0}}, x_high: {{particles: reflect}}}}
time: {{dt: 0.1, steps: 300}}
conductors: {{c: {{box: {{low: [10, -1, -1], high: [17, 2, 2]}}, potential: {{source: 5, initial: 2, {circuit}}}}}}}
""")
    program.run("out")
    rows = columns(program)
    assert rows["c.potential"] == pytest.approx(final + (2 - final) * np.exp(-rows["time"] / 10), rel=0.01)


def test_thinning_keeps_the_charge_the_momentum_and_the_energy(box):
    box.run("plain", "species.i.particles_per_cell=16", "time.steps=1")
    box.run("out", "species.i.particles_per_cell=16", "time.steps=1", "thinning=30000")
    assert report(box)["numerics"]["thinnings"] == 1
    thinned, plain = columns(box), columns(box, "plain")
    for name in ("e.count", "i.count", "kinetic_energy", "i.drift_y"):
        assert thinned[name][1] == pytest.approx(plain[name][1], rel=1e-5), name


def test_a_thinned_source_goes_on_at_its_rate(box):
    words = [f"sources=[{BALL % 1.0e-4}]", "time.steps=100", "output.history_every=25"]
    box.run("plain", *words)
    box.run("out", *words, "thinning=50000")
    assert report(box)["numerics"]["thinnings"] >= 2
    for name in ("e.count", "i.count", "kinetic_energy"):
        assert columns(box)[name] == pytest.approx(columns(box, "plain")[name], rel=0.02), name
