"""Collisions with gases and between charges, each against a closed form or a balance."""

import math
import shutil
from pathlib import Path

import numpy as np
import pytest
from decks import CHARGE
from outputs import assert_alike, columns, datasets, history, planned, report
from tuisku import Series

ROOT = Path(__file__).parents[2]
EVERYTHING = ROOT / "tests/gpu/collisions.yaml"
ARGON = ROOT / "inputs/discharge/argon.yaml"
FEW = [f"species.{name}.particles_per_cell=160" for name in ("electrons", "ions")] + ["allow=[noise, step]"]
MADE_UP = (ROOT / "tests/gpu/made_up.txt").read_text()
MASS = 9.1093837e-31

# Electrons of 20 eV in one cell, so with no field. A cross section of 1e-20 m² gives a collision in 1000 steps.
SPEED = math.sqrt(2 * 20 * CHARGE / MASS)
BEAM = f"""
grid: {{cells: [1, 1, 1], size: [1, 1, 1]}}
time: {{dt: {1e-3 / SPEED}, steps: 4, average_from: 0}}
background: neutralizing
species:
  e: {{charge: -1, mass: 1, density: 1.0e+6, temperature: 0, drift: [{SPEED}, 0, 0], particles_per_cell: 20000}}
  cations: {{charge: 1, mass: 100000, density: 1.0e+6, particles_per_cell: 50000, ambient: false}}
  anions: {{charge: -1, mass: 100000, density: 1.0e+6, particles_per_cell: 8000, ambient: false}}
gases: {{X2: {{mass: 100000, density: 1.0e+20, temperature: 0}}}}
collisions: [{{species: e, gas: X2, file: gas.txt, ions: cations, negative_ions: anions}}]
"""


@pytest.fixture
def beam(program):
    program.deck.write_text(BEAM)
    (program.directory / "gas.txt").write_text(MADE_UP)
    return program


def integral(rows, name):
    return rows[name][1:] @ np.diff(rows["time"])


def test_each_process_has_its_rate_its_threshold_and_its_products(beam):
    beam.run("out", "species.e.density=5.0e+7", "species.e.particles_per_cell=1000000", "output.phases=1")
    rows = columns(beam)
    done = {kind: integral(rows, f"e.{kind}_rate.X2") for kind in ("elastic", "excitation", "ionization", "attachment")}
    assert list(done.values()) == pytest.approx([5e7 * 4e-3 * area for area in (4, 3, 2, 1)], rel=0.05)
    assert rows["cations.count"][-1] * 20 == pytest.approx(done["ionization"], rel=0.01)
    assert rows["anions.count"][-1] * 125 == pytest.approx(done["attachment"], rel=0.08)
    lost = integral(rows, "e.collision_power")
    assert lost == pytest.approx(rows["kinetic_energy"][0] - rows["kinetic_energy"][-1], rel=1e-3, abs=0)
    thresholds = 2 * done["excitation"] + 5 * done["ionization"] + 20 * done["attachment"]
    assert lost / CHARGE == pytest.approx(thresholds, rel=0.02)
    mapped = Series(beam.directory / "out").line(4, "ionization_rate_cycle", "x")[1]
    assert mapped * rows["time"][-1] == pytest.approx([done["ionization"]], rel=1e-5)


def test_a_step_may_hold_several_collisions_with_several_gases(beam):
    (beam.directory / "gas.txt").write_text(MADE_UP + MADE_UP.replace("X2", "Y"))
    beam.run(
        "out",
        "gases={X2: &gas {mass: 100000, density: 1.0e+23, temperature: 0}, Y: {<<: *gas, density: 0.5e+23}}",
        "collisions=[{species: e, gas: X2, file: gas.txt, processes: [elastic]},"
        " {species: e, gas: Y, file: gas.txt, processes: [attachment], negative_ions: anions}]",
        "time.steps=2",
        "allow=collisions",
    )
    rows = columns(beam)
    assert rows["e.count"] / 20000 == pytest.approx(np.exp([0, -0.5, -1]), rel=0.03)
    assert integral(rows, "e.elastic_rate.X2") == pytest.approx(8 * integral(rows, "e.attachment_rate.Y"), rel=0.03)


def test_ions_come_to_the_temperature_of_their_gas(program):
    program.deck.write_text("""
grid: {cells: [1, 1, 1], size: [1, 1, 1]}
time: {dt: 1.0e-7, steps: 200}
background: neutralizing
species: {i: {charge: 1, mass: 72821, density: 1, temperature: 0.5, drift: [0, 900, 0], particles_per_cell: 8000}}
gases: {Ar: {mass: 72821, density: 2.0e+21, temperature: 0.04}}
collisions: [{species: i, gas: Ar}]
output: {moments: true, history_every: 5, phases: 1}
""")
    program.run("out", "allow=collisions")
    rows = columns(program)
    assert [rows[f"i.temperature_{axis}"][20:].mean() for axis in "xyz"] == pytest.approx([0.04] * 3, rel=0.025)
    energy, shares, _ = Series(program.directory / "out").distributions(200)["i"]
    assert shares[energy < 0.04 * CHARGE].sum() == pytest.approx(0.4276, abs=0.015)


def test_a_discharge_balances_its_particles_and_its_energy_and_is_drawn(program):
    words = ["time={dt: 7.3746312684e-11, steps: 3000, average_from: 1000}", "checks=[]", "output.history_every=10"]
    program.run("out", *words, *FEW, "output.impacts=[x_low, x_high]", deck=ARGON)
    rows, walls = columns(program), ("x_low", "x_high")
    weight = 3.6e15 * 0.025 / rows["ions.count"][0]
    born = integral(rows, "electrons.ionization_rate.Ar")
    for name, sign in (("electrons", -1), ("ions", 1)):
        lost = sum(integral(rows, f"{wall}.current.{name}") for wall in walls) / (sign * CHARGE)
        assert np.diff(rows[f"{name}.count"]).sum() == pytest.approx((born - lost) / weight, abs=1e-3)
        assert min(born, lost) > 10 * weight

    def both(quantity):
        return sum(integral(rows, quantity.format(name)) for name in ("electrons", "ions"))

    absorbed, spent = both("{}.absorbed_power"), both("{}.collision_power") + both("x_low.power.{}")
    spent += both("x_high.power.{}")
    assert absorbed - spent == pytest.approx(np.diff(rows["kinetic_energy"]).sum(), abs=0.02 * absorbed)
    delivered = integral(rows, "x_low.circuit_power")
    assert delivered - spent == pytest.approx(np.diff(rows["total_energy"]).sum(), abs=0.03 * absorbed)

    x, density = Series(program.directory / "out").line(3000, "ions_density_cycle", "x")
    assert density[1:-1].sum() * x[1] == pytest.approx(weight * rows["ions.count"][100:].mean(), rel=0.002)
    program.tool("tuisku-plot", "out")
    drawn = {path.stem for path in (program.directory / "out/plots").iterdir()}
    assert {"collisions", "cycle_means", "cycle_phases"} <= drawn


def test_it_all_restarts_on_any_layout(program):
    program.run("whole", "output.checkpoint_every=3", deck=EVERYTHING)
    for name, ranks in (("same", 1), ("other", 3)):
        shutil.copytree(program.directory / "whole", program.directory / name)
        (program.directory / name / "checkpoint/step_6.h5").unlink()
        assert "from step 3" in program.run(name, "--restart", deck=EVERYTHING, ranks=ranks)
    assert history(program, "same") == history(program, "whole")
    same, other, whole = (datasets(program.directory / n / "openpmd/data_6.h5") for n in ("same", "other", "whole"))
    np.testing.assert_equal(same, whole)
    assert_alike(columns(program, "other"), columns(program, "whole"))
    for name in (name for name in whole if "_cycle" in name or "_phase_" in name):
        np.testing.assert_allclose(other[name], whole[name], atol=1e-6 * abs(whole[name]).max(), err_msg=name)


def test_a_discharge_in_one_dimension_does_not_depend_on_the_layout(program):
    words = ["time={dt: 3.0e-10, steps: 10}", "checks=[]", "solver.tolerance=1e-12", "output={history_every: 1}"]
    for ranks in (1, 3):
        program.run(f"on_{ranks}", *words, *FEW, "species.electrons.temperature=6", deck=ARGON, ranks=ranks)
    assert_alike(columns(program, "on_1"), columns(program, "on_3"))


def test_an_avalanche_is_stopped_with_its_cause(beam):
    words = ["electric_field=[2000, 0, 0]", "time={dt: 2.0e-8, steps: 9999}", "species.e.particles_per_cell=20"]
    words += ["species.cations.particles_per_cell=10000", "species.anions.particles_per_cell=1"]
    assert "an avalanche is multiplying" in beam.run(
        "out", *words, "gases.X2.density=1.0e+21", "allow=collisions", "thinning=never", status=2
    )


def test_a_thinned_avalanche_grows_as_a_whole_one_does(beam):
    words = ["electric_field=[2000, 0, 0]", "time={dt: 2.0e-9, steps: 60}", "gases.X2.density=1.0e+21", "allow=all"]
    words += [f"species.{name}.particles_per_cell=4000" for name in ("e", "cations", "anions")]
    beam.run("whole", *words)
    beam.run("out", *words, "thinning=20000")
    whole = columns(beam, "whole")["e.count"]
    assert report(beam)["numerics"]["thinnings"] >= 2 and whole[-1] > 4 * whole[0]
    assert columns(beam)["e.count"] == pytest.approx(whole, rel=0.05)


def test_unequal_weights_share_their_heat_at_spitzers_rate_and_book_the_energy_of_chance(program):
    words = ["grid={cells: [1, 1, 1], size: [1, 1, 1]}", "checks=[]", "species.heavy.temperature=10"]
    words += ["species.light.particles_per_cell=30000", "species.heavy.particles_per_cell=10000"]
    words += ["time={dt: 3.0e-17, steps: 150}", "collisions.1.logarithm=200", "collisions.2.logarithm=200"]
    program.run("out", *words, "allow=collisions", deck=ROOT / "inputs/validation/equilibration.yaml")
    rows = columns(program)
    light, heavy = rows["light.temperature"], rows["heavy.temperature"]
    rate = 2 * 2.76e13 * (1112 / (10 * light + heavy)).mean() ** 1.5
    assert np.log((light - heavy)[0] / (light - heavy)[-1]) == pytest.approx(rate * rows["time"][-1], rel=0.08)
    energy, booked = rows["total_energy"], report(program, "out")["numerics"]["coulomb_energy"]
    assert energy[-1] - energy[0] == pytest.approx(booked, rel=1e-7) and 0 < abs(booked) < 0.02 * energy[0]


# The plasmas are so thin that they have no field, and the logarithms make up for that.
@pytest.mark.parametrize("counts", [(2, 8), (12, 3)])
def test_few_particles_of_unequal_weight_stay_at_one_temperature(program, counts):
    program.deck.write_text(f"""
grid: {{cells: [1200, 1, 1], size: [1.0e-3, 1, 1]}}
time: {{dt: 1.0e-12, steps: 700, average_from: 300}}
scheme: explicit
species:
  a: {{charge: -1, mass: 1, density: 1.0e+11, temperature: 12, particles_per_cell: {counts[0]}}}
  b: {{charge: 1, mass: 4, density: 1.0e+11, temperature: 12, particles_per_cell: {counts[1]}}}
collisions: [{{coulomb: [a, b], logarithm: 1.0e+12}}]
output: {{history_every: 10, moments: true}}
""")
    program.run("out", "allow=step")
    rows = columns(program)
    assert rows["a.temperature"][30:].mean() == pytest.approx(rows["b.temperature"][30:].mean(), rel=0.03)


def test_a_beam_of_few_light_particles_slows_as_one_of_many_does(program):
    program.deck.write_text("""
allow: [collisions, step]
grid: {cells: [6000, 1, 1], size: [6.0e-5, 1, 1]}
time: {dt: 1.0e-13, steps: 100}
scheme: explicit
background: neutralizing
species:
  beam: {charge: 6, mass: 21869, density: 1.0e+15, temperature: 400, drift: [0, 6.0e+5, 0], particles_per_cell: 2}
  target: {charge: 6, mass: 21869, density: 1.0e+16, temperature: 400, particles_per_cell: 2}
collisions: [{coulomb: [beam, target], logarithm: 1.0e+11}]
output: {history_every: 100, moments: true}
""")
    program.run("few")
    many = ["species.beam.particles_per_cell=8000", "species.target.particles_per_cell=80000"]
    program.run("many", "grid.cells=[1, 1, 1]", *many)
    few, many = (np.diff(columns(program, name)["beam.drift_y"])[0] for name in ("few", "many"))
    assert few == pytest.approx(many, rel=0.04) and many < -1e5


OTHER_BASE = MADE_UP.replace("Level (for", "Other (for").replace("e-20", "e-19")
EFFECTIVE = MADE_UP.replace("ELASTIC", "EFFECTIVE").replace(
    " 0.000000e+0\t4.000000e-20\n 4.000000e+1\t4.000000e-20", "0 5e-20\n2 5e-20\n2.1 8e-20\n5 8e-20\n5.1 1e-19"
)
UNSORTED = MADE_UP.replace(" 2.000000e+0\t0.000000e+0\n 2.100000e+0\t3.000000e-20", "2.1 3e-20\n2 0")
WHOLE_ELASTIC = "DATABASE: Level (for tests)\nELASTIC\nX2\n1e-5\nCOMMENT: all angles\n-----\n0 9e-20\n40 9e-20\n-----\n"
WITH_ROTATION = "0 7e-20\n2 7e-20\n2.1 1e-19\n5 1e-19\n5.1 1.2e-19"
ROTATION = "\nROTATION\nX2\n0 1\n0.01 5\n-----\n0 2e-20\n40 2e-20\n-----\n"
ALL_BUT_ROTATION = "collisions.0.processes=[elastic, excitation, ionization, attachment]"
THREE_BODIES = "ATTACHMENT\nX2\nCOMMENT: 3-body, for a density in\ncm-3\n-----\n0 1e-34\n40 1e-34\n-----\n"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("\ufeff" + MADE_UP.replace("\n", "\r\n"), []),
        (MADE_UP.replace("\n", "\r").replace("\t", "   ").rstrip(), []),
        (OTHER_BASE.replace("X2", "N2").replace("-\n 0.0", "-\n broken") + MADE_UP, []),
        (OTHER_BASE + MADE_UP, ["collisions.0.database=Level"]),
        (EFFECTIVE, []),
        (MADE_UP.replace("EXCITATION", "Excitation"), []),
        (UNSORTED, []),
        (WHOLE_ELASTIC + MADE_UP.replace("ELASTIC\nX2\n", "ELASTIC\nX2\nCOMMENT: Momentum transfer\n"), []),
        (
            EFFECTIVE.replace("0 5e-20\n2 5e-20\n2.1 8e-20\n5 8e-20\n5.1 1e-19", WITH_ROTATION) + ROTATION,
            [ALL_BUT_ROTATION],
        ),
        (MADE_UP[: MADE_UP.index("ATTACHMENT")] + THREE_BODIES, []),
    ],
    ids=[
        "windows",
        "old mac",
        "another gas is broken",
        "two databases",
        "effective",
        "case",
        "unsorted",
        "two elastic",
        "rotation",
        "three bodies",
    ],
)
def test_a_file_as_users_save_it_gives_the_same_run(beam, text, words):
    beam.run("clean")
    (beam.directory / "gas.txt").write_bytes(text.encode())
    beam.run("out", *words)
    assert_alike(columns(beam), columns(beam, "clean"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("PK\3\4", "gas.txt has no cross sections"),
        (MADE_UP.replace("X2", "N2"), "nothing for e / X2; it has e / N2"),
        (OTHER_BASE + MADE_UP, "'Level (for tests)', 'Other (for tests)'"),
        (MADE_UP.replace("2.100000e+0", "2,1"), "gas.txt:25: expected an energy and a cross section"),
        (MADE_UP.replace("EXCITATION", "EXITATION").replace("SPECIES", "#"), "expected a keyword such as EXCITATION"),
        (MADE_UP + THREE_BODIES.replace("cm-3", "some unit"), "an attachment of three bodies"),
        (MADE_UP.replace("3.000000e-20", "3.0"), "gas.txt:25: 3 is no cross section in m²"),
        (MADE_UP[:-30], "the file ends inside a table"),
        (MADE_UP[MADE_UP.index("EXCITATION") :], "gas.txt:1: the set has no ELASTIC or EFFECTIVE"),
        (MADE_UP[: MADE_UP.index("ATTACHMENT")], "gas.txt:7: the set has no attachment"),
    ],
    ids=range(10),
)
def test_a_bad_file_is_named_with_its_line(beam, text, message):
    (beam.directory / "gas.txt").write_text(text)
    assert message in beam.run("out", "--dry-run", status=1)


@pytest.mark.parametrize(
    ("word", "message"),
    [
        ("collisions.0.gas=Xe", "no such gas"),
        ("collisions.0.species=cations", "by ions are not modelled"),
        ("collisions.0.ions=anions", "must have the charge 1"),
        ("collisions=[{species: e, gas: X2, file: gas.txt}]", "name the species that it makes"),
        ("collisions=[{species: e, gas: X2}]", "are built in"),
        ("collisions=[{coulomb: [e, e]}]", "start cold"),
        ("gases.X2.density=1.0e+30", "may collide over 10000 times"),
    ],
)
def test_a_bad_entry_is_refused(beam, word, message):
    assert message in beam.run("out", word, "--dry-run", status=1)


@pytest.mark.parametrize(
    ("names", "words"),
    [
        ([], []),
        (["collisions"], ["gases.X2.density=1.0e+22"]),
        (["gas"], ["gases.X2.mass=54.9"]),
        (["collisions"], ["collisions=[{coulomb: [e, e], logarithm: 10}]", "species.e.density=1.0e+24"]),
    ],
)
def test_collisions_know_their_range(beam, names, words):
    assert planned(beam, "species.e.temperature=0.01", *words) == names


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("cross_sections", ["species.e.temperature=900"]),
        ("collisions", ["species.e.drift=[1.0e+4, 0, 0]", "electric_field=[30, 0, 0]", "time={dt: 1.0e-7, steps: 9}"]),
        ("emptying", ["species.e.drift=[5.0e+5, 0, 0]", "time={dt: 5.0e-8, steps: 250}"]),
    ],
)
def test_a_run_that_leaves_the_range_says_so(beam, name, words):
    assert name not in planned(beam, *words)
    beam.run("out", *words, status=2)
    assert name in [warning["name"] for warning in report(beam, "out")["warnings"]]


def test_a_superelastic_collision_gives_its_energy(beam):
    (beam.directory / "gas.txt").write_text("EXCITATION\nX2\n-3\n-----\n0 2e-20\n90 2e-20\n-----\n")
    beam.run("out", "collisions=[{species: e, gas: X2, file: gas.txt, processes: [excitation]}]")
    rows = columns(beam)
    assert integral(rows, "e.collision_power") / integral(rows, "e.excitation_rate.X2") / CHARGE == pytest.approx(
        -3, rel=1e-3
    )


@pytest.mark.parametrize(("database", "area"), [("Phelps", 5.754e-20), ("eduPIC", 1.042e-19)])
def test_argon_ions_of_10_ev_have_their_isotropic_cross_section(beam, database, area):
    """The first is that of LXCat's table, and the second that of eduPIC's formula."""
    speed = math.sqrt(4 * 10 * CHARGE / (72821 * MASS))
    ions = f"{{charge: 1, mass: 72821, density: 1, temperature: 0, drift: [{speed}, 0, 0], particles_per_cell: 20000}}"
    words = ["gases={Ar: {mass: 72821, density: 1.0e+20, temperature: 0}}", f"time={{dt: {5e-4 / speed}, steps: 1}}"]
    beam.run(
        "out",
        *words,
        "grid.cells=[1, 100, 1]",
        f"species={{i: {ions}}}",
        f"collisions=[{{species: i, gas: Ar, database: {database}}}]",
    )
    assert columns(beam)["i.isotropic_rate.Ar"][1] / (1e20 * speed) == pytest.approx(area, rel=0.04, abs=0)


def test_confined_electrons_are_not_heated_by_a_sheath_under_a_cell_thick(program):
    program.deck.write_text("""
units: normalized
grid: {cells: [13, 1, 1], size: [52, 1, 1]}
walls: {x: {potential: 0}}
time: {dt: 0.35, steps: 4000}
background: neutralizing
species: {e: {charge: -1, mass: 1, density: 1, temperature: 1, particles_per_cell: 1500}}
output: {history_every: 500}
""")
    program.run("out")
    energy = columns(program)["total_energy"]
    assert energy[-1] == pytest.approx(energy[2], rel=0.05)
