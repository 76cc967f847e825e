"""Surfaces that emit, insulate and are driven, each against a closed form."""

import math
import shutil
from pathlib import Path

import numpy as np
import pytest
from decks import CHARGE, ROD, THIN
from outputs import assert_alike, datasets, history, planned, report
from tuisku import Results, Series

EVERYTHING = Path(__file__).parents[1] / "gpu/surfaces.yaml"
VALIDATION = Path(__file__).parents[2] / "inputs/validation"

# So faint a light that the photoelectrons feel no field.
LIT = """
grid: {cells: [12, 12, 12], size: [12, 12, 12]}
walls: {x: {potential: 0}, y: {potential: 0}, z: {potential: 0}}
time: {dt: 1.0e-6, steps: 4, average_from: 0}
species: {e: {charge: -1, mass: 1, density: 1, particles_per_cell: 1000, ambient: false}}
materials: {m: {photo: {species: e, current: 1.602176634e-13}}}
sunlight: {direction: [1, 0, 0]}
"""
# A cold beam of 300 eV, at 60° from the normal of the wall that it hits.
BEAM = """
grid: {cells: [4, 1, 1], size: [4, 1, 1]}
walls: {x_low: {potential: 0, particles: open}, x_high: {potential: 0, material: aluminium}}
time: {dt: 1.0e-7, steps: 60, average_from: 20}
species:
  beam: {charge: -1, mass: 1, density: 1, temperature: 0, drift: [5.13637e+6, 8.89645e+6, 0], particles_per_cell: 4000}
  e: {charge: -1, mass: 1, density: 1, particles_per_cell: 3000, ambient: false}
output: {impacts: [x_high, x_low]}
"""


def mean(program, column, output="out"):
    results = Results(program.directory / output)
    return results.history[column][results.history["step"] > results.average_from()].mean()


def cube_with_flipped_facets(path):
    """From 4 to 8 along each axis. Every other facet is wound the wrong way."""
    facets = []
    for axis in range(3):
        for side in (4, 8):
            a, b, c, d = (np.roll([side, u, v], axis) for u, v in ((4, 4), (8, 4), (8, 8), (4, 8)))
            facets += [(a, b, c), (a, d, c)]
    corners = ("".join("vertex {} {} {}\n".format(*corner) for corner in facet) for facet in facets)
    path.write_text(
        "solid\n" + "".join(f"facet normal 0 0 0\nouter loop\n{c}endloop\nendfacet\n" for c in corners) + "endsolid\n"
    )


@pytest.mark.parametrize(
    ("conductors", "direction", "areas"),
    [
        ({"a": "stl: {file: cube.stl}"}, [1, 2, -2], {"a": 16 * 5 / 3}),
        ({"a": "disc: {center: [6, 6, 6], normal: [1, 1, 0], radius: 3}"}, [-1, 0, 0], {"a": 9 * math.pi / 2**0.5}),
        (
            {"a": "sphere: {center: [3, 6, 6], radius: 2}", "b": "box: {low: [8.2, 2, 2], high: [8.3, 10, 10]}"},
            [1, 0, 0],
            {"a": 4 * math.pi, "b": 64 - 4 * math.pi},
        ),
    ],
)
def test_a_body_emits_for_the_light_that_it_catches_and_outward(program, conductors, direction, areas):
    program.deck.write_text(LIT)
    cube_with_flipped_facets(program.directory / "cube.stl")
    shapes = [f"conductors.{name}={{{shape}, potential: 0, material: m}}" for name, shape in conductors.items()]
    program.run("out", *shapes, f"sunlight.direction={direction}", "output.particles_every=1")
    for name, area in areas.items():
        assert mean(program, f"{name}.emitted.e") == pytest.approx(-1e6 * CHARGE * area, rel=0.01, abs=0)
    assert Results(program.directory / "out").history["a.current.e"][1] == 0
    series = Series(program.directory / "out")
    velocity = [series.particles(1, "e", "momentum", axis).mean() for axis in "xyz"]
    assert np.dot(velocity, direction) < -0.6 * np.linalg.norm(velocity) * np.linalg.norm(direction)


def test_aluminium_has_the_yields_of_its_tables_and_the_spectra_show_them(program):
    program.deck.write_text(BEAM)
    program.run("out", "time={dt: 1.0e-7, steps: 600, average_from: 500}")
    absorbed = mean(program, "x_high.current.beam")
    stopping = 1 / (154 * 0.8 * 0.3**-0.2 + 220 * 1.76 * 0.3**0.76)
    secondaries = 8.92112 * stopping * -math.expm1(-0.0271731 * 0.5 * 0.3 / stopping) / (0.0271731 * 0.5)
    backscatter = (1 - (2 / math.e) ** (0.037 * 13) + 0.1 * math.exp(-0.06)) * math.log(6) / math.log(20)
    assert mean(program, "x_high.emitted.e") / absorbed == pytest.approx(secondaries, rel=0.015)
    assert mean(program, "x_high.emitted.beam") / absorbed == pytest.approx(backscatter**0.5, rel=0.015)
    assert mean(program, "x_high.power.beam") / -absorbed == pytest.approx(300, rel=1e-3)

    spectra = {(s.target, s.species): s for s in Series(program.directory / "out").spectra(600)}
    beam, back, slow = spectra["x_high", "beam"], spectra["x_low", "beam"], spectra["x_low", "e"]
    assert beam.rate.sum() == pytest.approx(-absorbed / CHARGE)
    assert beam.energy / CHARGE == pytest.approx(300, rel=0.012) and np.degrees(beam.angle) == pytest.approx(60, abs=1)
    assert back.energy / CHARGE == pytest.approx(200, rel=0.012)
    assert np.average(np.cos(back.angle), weights=back.rate) == pytest.approx(2 / 3, rel=0.02)
    assert np.average(slow.energy, weights=slow.rate) / CHARGE == pytest.approx(2 * 2, rel=0.02)


def test_a_yield_may_be_a_table_and_ions_have_their_own_curve(program):
    program.deck.write_text(BEAM)
    rule = "{from: beam, species: e, yield: [[100, 0], [500, 3]], by_angle: [[0, 1], [90, 0.4]]}"
    program.run("out", f"materials.aluminium.secondary=[{rule}]")
    assert mean(program, "x_high.emitted.e") / mean(program, "x_high.current.beam") == pytest.approx(0.9, rel=0.015)
    protons = ["species.beam={charge: 1, mass: 1836.15, density: 1, temperature: 0, particles_per_cell: 4000}"]
    program.run("out", *protons, "species.beam.drift=[2.0e+6, 0, 0]", "species.beam.speedup=3")
    kev = 20.8794
    expected = 0.244 * (1 + 1 / 230) * kev**0.5 / (1 + kev / 230)
    assert mean(program, "x_high.emitted.e") / mean(program, "x_high.current.beam") == pytest.approx(
        -expected, rel=0.015
    )


@pytest.mark.parametrize(("cosine", "factor"), [(1, 1), (0.5, 2), (0.25, 4)])
def test_the_yield_of_protons_grows_as_the_secant_of_their_angle(program, cosine, factor):
    program.deck.write_text(BEAM)
    speed = math.sqrt(2e3 * CHARGE / (1836.15 * 9.1093837e-31))
    drift = [speed * cosine, speed * math.sqrt(1 - cosine**2), 0]
    beam = f"{{charge: 1, mass: 1836.15, density: 1, temperature: 0, drift: {drift}, particles_per_cell: 40000}}"
    program.run("out", f"species.beam={beam}", "time.dt=1.0e-6", "species.e.particles_per_cell=40000")
    secondaries = -mean(program, "x_high.emitted.e") / mean(program, "x_high.current.beam")
    assert secondaries == pytest.approx(0.244 * factor, rel=0.02)


@pytest.mark.parametrize("coating", ["", ", coating: {thickness: 1.0e-4, permittivity: 3, conductivity: 1}"])
@pytest.mark.parametrize(("volts", "returning"), [(-9000, 0), (9000, 1)])
def test_a_strong_field_takes_all_secondaries_away_or_none(program, coating, volts, returning):
    program.deck.write_text(f"""
allow: box
grid: {{cells: [12, 12, 12], size: [6, 6, 6]}}
walls: {{x: &open {{potential: 0, particles: open}}, y: *open, z: *open}}
time: {{steps: 40}}
species:
  hot: {{charge: -1, mass: 1, density: 1.0e+4, temperature: 9000, particles_per_cell: 12}}
  e: {{charge: -1, mass: 1, density: 1.0e+4, particles_per_cell: 48, ambient: false}}
conductors: {{ball: {{sphere: {{center: [3.1, 2.9, 3], radius: 1.4}}, potential: {volts}, material: kapton{coating}}}}}
""")
    program.run("out")
    assert mean(program, "ball.current.e") / mean(program, "ball.emitted.e") == pytest.approx(returning, abs=0.003)
    assert returning == 0 or Results(program.directory / "out").history["e.count"].max() == 0


def test_an_avalanche_is_stopped(program):
    program.deck.write_text(BEAM)
    rules = "[{from: beam, species: e, yield: 2}, {from: e, species: e, yield: 40, temperature: 3000}]"
    log = program.run(
        "out", f"materials.aluminium.secondary={rules}", "walls.x_low.material=aluminium", "allow=step", status=2
    )
    assert "an avalanche is multiplying the particles" in log


def test_the_photoelectron_sheath_has_its_profile(program):
    program.run("out", "output.fields_every=1000", deck=VALIDATION / "photoelectron_sheath.yaml")
    series = Series(program.directory / "out")
    plane = series.plane(series.steps[-1], "photoelectrons_density_average")
    z, density = plane.coordinates[0][8:45], plane.values[8:45, 0]
    np.testing.assert_allclose(density, 1.055e9 / (1 + z / (2**0.5 * 0.3237)) ** 2, rtol=0.05)


def test_the_faces_of_a_thin_plate_charge_apart(program):
    """A beam brings 1.6e-12 A/m² to one face, of 10 nF/m² that leak in 1 µs. The plate is midway between the walls."""
    program.deck.write_text(BEAM)
    coating = "{thickness: 8.854e-4, permittivity: 1, conductivity: 8.854e-6}"
    plate = f"conductors.p={{box: {{low: [2.1, -1, -1], high: [2.2, 2, 2]}}, potential: 0, coating: {coating}}}"
    words = ["species.beam.drift=[1.0e+7, 0, 0]", "species.beam.particles_per_cell=100", "time.steps=100"]
    program.run("out", plate, *words, "walls.x_high={potential: 0}", "output.fields_every=100")
    series = Series(program.directory / "out")
    faces = sorted(series.particles(100, "p_surface", name)[0] for name in ("potential", "back_potential"))
    assert np.array(faces) / (1e7 * CHARGE * 100) == pytest.approx([-1, 0], abs=0.01)


@pytest.mark.parametrize("dt", [2e-8, 1e-5, 1e-2])
def test_a_circuit_follows_a_sine_at_any_step(program, dt):
    omega, plate, resistance = 2 * math.pi / (200 * dt), 88.541878e-12, 1e4
    source = f"conductors.plate.potential.source={{sine: {{amplitude: 3, frequency: {omega / 2 / math.pi}, phase: 1}}}}"
    program.run("out", source, f"time={{dt: {dt}, steps: 400}}", "checks=[]", deck=VALIDATION / "rc_circuit.yaml")
    rows = {name: values[201:] for name, values in Results(program.directory / "out").history.items()}
    current = 3 * np.exp(1j * (omega * rows["time"] + 1)) / (resistance + (1e10 + 1 / plate) / (1j * omega))
    potential = current / (1j * omega * plate) * np.exp(-0.5j * omega * dt)
    np.testing.assert_allclose(rows["plate.potential"], potential.imag, atol=0.003 * abs(potential[0]))
    expected = (current * np.exp(-1j * omega * dt)).imag
    np.testing.assert_allclose(rows["plate.circuit_current"], expected, atol=0.003 * abs(current[0]))
    if dt < 1e-3:
        assert rows["plate.circuit_power"].mean() == pytest.approx(resistance * abs(current[0]) ** 2 / 2, rel=0.01)


def test_a_wall_follows_a_sum_of_a_sine_and_a_table_that_repeats(program):
    wave = "[{amplitude: 2, frequency: 1.0e+6, offset: 1}, {table: [[0, 0], [1.0e-7, 3], [4.0e-7, 0]], repeat: true}]"
    words = [
        f"walls.x_low.potential={wave}",
        "conductors.plate.potential=0",
        "checks=[]",
        "time={dt: 1.0e-8, steps: 100}",
    ]
    program.run("out", *words, deck=VALIDATION / "rc_circuit.yaml")
    rows = Results(program.directory / "out").history
    t = rows["time"][1:] - 0.5e-8
    charge = 88.541878e-12 * (2 * np.sin(2e6 * np.pi * t) + 1 + np.interp(t % 4e-7, [0, 1e-7, 4e-7], [0, 3, 0]))
    np.testing.assert_allclose(rows["plate.charge"][1:], -charge, rtol=0.002)
    np.testing.assert_allclose(rows["x_low.circuit_current"][2:], np.diff(charge) / 1e-8, rtol=0.002, atol=1e-7)


def test_it_all_restarts_on_any_layout_and_is_drawn(program):
    program.run("whole", "output.checkpoint_every=3", deck=EVERYTHING)
    assert report(program, "whole")["checks"][-1]["name"] == "charge balance"
    for name, ranks in (("same", 1), ("other", 3)):
        shutil.copytree(program.directory / "whole", program.directory / name)
        (program.directory / name / "checkpoint/step_6.h5").unlink()
        assert "from step 3" in program.run(name, "--restart", deck=EVERYTHING, ranks=ranks)
    assert history(program, "same") == history(program, "whole")
    np.testing.assert_equal(*(datasets(program.directory / name / "openpmd/data_6.h5") for name in ("same", "whole")))
    assert_alike(*(Results(program.directory / name).history for name in ("other", "whole")))
    program.tool("tuisku-plot", "other")
    assert {"circuits", "impacts", "surfaces"} <= {path.stem for path in (program.directory / "other/plots").iterdir()}


def test_secondaries_in_one_dimension_do_not_depend_on_the_layout(program):
    words = ["time={dt: 0.4, steps: 10}", "checks=[]", "solver.tolerance=1e-12", "output.history_every=1"]
    for ranks in (1, 3):
        program.run(f"on_{ranks}", *words, deck=VALIDATION / "emitting_wall.yaml", ranks=ranks)
    assert_alike(*(Results(program.directory / name).history for name in ("on_1", "on_3")))


@pytest.mark.parametrize(
    ("names", "words"),
    [
        ([], []),
        (["photo_sheath"], ["sunlight.intensity=400", "time.dt=auto"]),
        (["step"], ["time.dt=1.0e-6"]),
        (["noise"], ["species.photoelectrons.density=1.0e+13"]),
        (["sunlight"], ["sunlight.direction=[0, 0, 1]"]),
        (["step"], ["time.dt=1.0e-7", "conductors.plane.potential={sine: {amplitude: 1, frequency: 1.0e+6}}"]),
    ],
)
def test_emission_and_drives_know_their_range(program, names, words):
    shutil.copy(VALIDATION / "photoelectron_sheath.yaml", program.deck)
    assert planned(program, *words) == names


def test_mistakes_in_the_keys_of_surfaces_are_named_together(program):
    program.deck.write_text(BEAM)
    mistakes = {
        "walls.x_high.material=aluminum": "the nearest is 'aluminium'",
        "materials.m.photo={species: ee, current: 1}": "the nearest is 'e'",
        "materials.m.secondary=[{from: beam, species: e, yield: [[2, 1], [1, 1]]}]": "energies must rise",
        "walls.x_low.potential={sine: {amplitude: 1}}": "frequency: missing",
        "sunlight.direction=[0, 0, 0]": "is zero",
    }
    log = program.run("out", *mistakes, status=1)
    assert [message for message in mistakes.values() if message not in log] == []
    assert "'y_low' is no conductor" in program.run("out", "output.impacts=[y_low]", status=1)


def test_a_lit_body_in_a_hot_plasma_stays_at_a_few_volts_however_fast_it_charges(program):
    """At 10 keV the electrons bring 2.68 µA/m² to four times the lit area, so 26.2 % of the photoelectrons escape."""
    hot = ["species.electrons.temperature=1.0e+4", "species.ions.temperature=1.0e+4"]
    thin = ["species.electrons.density=1.0e+6", "species.ions.density=1.0e+6", "species.photoelectrons.speedup=30"]
    small = ["grid={cells: [16, 16, 16], size: [0.08, 0.08, 0.08], origin: [-0.04, -0.04, -0.04]}"]
    time = "time={dt: auto, steps: 500, charging_speedup: auto}"
    program.run("out", *hot, *thin, *small, time, "checks=[]", deck=VALIDATION / "sunlit_sphere.yaml")
    assert abs(Results(program.directory / "out").history["sphere.potential"]).max() < 8
    assert mean(program, "sphere.potential") == pytest.approx(5.25, rel=0.06)


def test_a_coated_rod_floats_as_a_bare_one_and_takes_its_conductor_along(program):
    program.deck.write_text(ROD)
    words = [*THIN, "time={dt: auto, steps: 500, charging_speedup: auto}"]
    program.run("bare", *words)
    program.run("out", *words, "conductors.rod.coating={thickness: 0.01, permittivity: 3}")
    for column in ("rod.potential", "rod.surface_potential"):
        assert mean(program, column) == pytest.approx(mean(program, "rod.potential", "bare"), rel=0.04)


def test_secondaries_that_start_across_a_cut_between_ranks_are_kept(program):
    deck = Path(__file__).parents[2] / "inputs/sunlit_satellite.yaml"
    words = ["time={steps: 40, charging_speedup: auto}", "allow=all", "output={}", "parallel.ranks=[1, 2, 1]"]
    program.run("out", *words, "species.electrons.particles_per_cell=4", deck=deck, ranks=2)
    assert Results(program.directory / "out").history["shaded_panel.emitted.emitted"].any()
