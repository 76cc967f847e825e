"""Runs that end once they have settled, the shortcuts' warnings and output, and sweeps that go on from each bias."""

import csv
import json
import math
import shutil

import numpy as np
import pytest
from decks import DEBYE, ROD, THIN
from outputs import history, planned, report
from tuisku import Results, Series
from tuisku.iv_curve import Curve, Point

# A rod in hydrogen, in 2D.
THERMAL = 2 * math.pi * 1.2 / math.sqrt(2 * math.pi)
KINETIC = ["species.e.model=kinetic", "species.i.speedup=auto"]
NEEDLE = "conductors.rod={wire: {from: [3, 3, -1], to: [3, 3, 2], radius: 0.2}, potential: -1}"


@pytest.fixture
def rod(program):
    program.deck.write_text(ROD)
    return program


def test_a_run_ends_once_settled_and_writes_that_state(rod):
    log = rod.run("out", "output={fields_every: 5000, particles_every: 5000}", "--strict")
    result, rows = report(rod, "out"), Results(rod.directory / "out").history
    start, end = result["average_from"], result["steps"]
    assert result["settled"] and f"Settled to 2 % at step {end}." in log and start < end < 300
    (potential,) = result["potentials"]
    assert potential["mean"] == pytest.approx(rows["rod.potential"][start + 1 :].mean())
    assert f"rod.potential: {potential['mean']:.4g} ± {potential['error']:.2g}" in log
    electrons, ions = result["currents"][:2]
    assert ions["error"] < 0.02 * (ions["mean"] - electrons["mean"])
    assert -electrons["mean"] == pytest.approx(ions["mean"], rel=0.04)
    assert -electrons["mean"] == pytest.approx(THERMAL * math.exp(potential["mean"]), rel=0.02)

    series = Series(rod.directory / "out")
    assert series.steps == [0, end] and list(series.species(end)) == ["i"]
    assert series.attribute(end, "phi_average", "averagedFromStep") == start
    phi, density = (series.plane(end, mesh).values[1:3, 1:-1] for mesh in ("phi", "e_density"))
    np.testing.assert_allclose(density / 1e18, np.where(phi < 0, np.exp(phi), 1 + phi))
    amperes = 1.602176634e-19 * 1e18 * DEBYE**2 * 419382.88
    for name, current in (("e", electrons), ("i", ions)):
        on_points = series.particles(end, "rod_surface", f"average_current_{name}")
        assert on_points.sum() == pytest.approx(amperes * current["mean"], rel=1e-6)


def test_a_body_that_charges_slowly_is_not_called_settled(rod):
    log = rod.run("out", *THIN, "time.steps=120", "time.charging_speedup=1", status=2)
    assert report(rod, "out")["settled"] is False and "Warning (unsettled): the run has not settled" in log
    log = rod.run("out", "species.i.density=1e-7", "species.e.density=1e-7", "time={dt: 20, steps: 60}")
    assert "rod.current.e, rod.current.i, rod.potential: withheld" in log and "so it is still charging" in log


def test_a_restart_settles_as_the_whole_run_does_and_again_after_a_change(rod):
    words = [*THIN, "output.fields_every=5000"]
    assert "transients are not physical" in rod.run("whole", *words, "output.checkpoint_every=15")
    whole = report(rod, "whole")
    assert whole["settled"] and whole["average_from"] > whole["deck"]["time"]["average_from"]
    shutil.copytree(rod.directory / "whole", rod.directory / "parts")
    (rod.directory / f"parts/checkpoint/step_{whole['steps']}.h5").unlink()
    for _ in range(2):  # the second has nothing left to do
        rod.run("parts", *words, "--restart")
        assert history(rod, "parts") == history(rod, "whole")
        assert report(rod, "parts")["potentials"] == whole["potentials"]
    on_points = [
        Series(rod.directory / run).particles(whole["steps"], "rod_surface", "average_current_e")
        for run in ("parts", "whole")
    ]
    np.testing.assert_allclose(*on_points, rtol=1e-12)
    assert report(rod, "parts")["first_step"] == whole["steps"]

    rod.run("parts", *words, "walls.x.potential=0.01", "allow=boltzmann", "--restart")
    assert report(rod, "parts")["average_from"] > whole["steps"]
    assert "species.i.speedup: is 2" in rod.run("parts", *words, "species.i.speedup=2", "--restart", status=1)


def test_output_gives_a_sped_up_species_its_true_velocities(rod):
    words = [*KINETIC, "species.i.drift=[0.01, 0, 0]", "time={dt: 0.2, steps: 0}", "output.particles_every=1"]
    assert "i move 39" in rod.run("out", *words)
    series = Series(rod.directory / "out")
    v = series.particles(0, "i", "momentum", "x") / series.particles(0, "i", "mass") / 419382.88
    assert (v.mean(), v.std()) == pytest.approx((0.01, 1836**-0.5), rel=0.1)
    assert series.particles(0, "i", "mass")[0] == pytest.approx(1836 * 9.1093837e-31, abs=1e-33)


@pytest.mark.parametrize(
    ("names", "words"),
    [
        ([], KINETIC),
        ([], [*KINETIC, "species.i.drift=[0.2, 0, 0]"]),
        ([], [NEEDLE]),
        (["boltzmann"], ["conductors.rod.potential=0.5"]),
        (["boltzmann"], ["electric_field=[0.01, 0, 0]"]),
        (["boltzmann"], ["magnetic_field=[0, 0, 3]"]),
        (["speedup"], [*KINETIC, "conductors.rod.potential=[[0, 0], [1000, -3]]"]),
        (["speedup"], [*KINETIC, "species.i.drift=[0.2, 0, 0]", "species.i.speedup=5"]),
        (["noise"], [*KINETIC, "species.i.temperature=0.02"]),
        (["step"], ["time.dt=26"]),
        (["wire"], [*KINETIC, NEEDLE, "conductors.rod.wire.radius=0.001", "walls.x.potential=1"]),
    ],
)
def test_the_shortcuts_know_their_range(rod, names, words):
    assert planned(rod, *words) == names


def test_a_tip_that_floats_above_the_plasma_is_warned_of(rod):
    wire = "wire: {from: [1, 1, -1], to: [1, 1, 2], radius: 0.001}"
    tip = f"conductors.tip={{{wire}, potential: {{relative_to: rod, bias: 6}}}}"
    assert "Warning (boltzmann): 'tip' attracts 'e'" in rod.run(
        "out", tip, "conductors.rod.cylinder.radius=1", "time={dt: 20, steps: 20}", status=2
    )


def test_mistakes_in_the_new_keys_are_named_together(rod):
    words = ["species.e.temperature=0", "species.e.speedup=3", "species.i.speedup=0.5", "time.settle_on=[rode]"]
    words.append("species.n={charge: 1, mass: 1, density: 1}")
    log = rod.run("out", *words, status=1)
    for key in ("e.temperature", "e.speedup", "i.speedup", "settle_on", "n.temperature"):
        assert f".{key}: " in log
    assert "needs a current to watch" in rod.run("out", "conductors={}", status=1)


def test_a_sweep_goes_on_from_each_bias_resumes_and_fits_the_plasma(rod):
    arguments = ["deck.yaml", "rod", -1, -4, "--points", 4, "--program", rod.path, "--set", "allow=box"]
    folder = rod.directory / "deck.sweep"
    (folder / "bias_-3.0.log").mkdir(parents=True)  # which interrupts the sweep there
    rod.tool("tuisku-sweep", *arguments, status=1)
    assert [row["bias"] for row in csv.DictReader((folder / "iv.csv").open())] == ["-2.0", "-1.0"]
    (folder / "bias_-3.0.log").rmdir()
    printed = rod.tool("tuisku-sweep", *arguments)
    reports = [report(rod, f"deck.sweep/bias_-{n}.0") for n in (1, 2, 3, 4)]
    assert [later["first_step"] for later in reports] == [0, *(earlier["steps"] for earlier in reports[:-1])]
    assert all(result["settled"] and result["average_from"] > result["first_step"] for result in reports)
    assert reports[3]["steps"] - reports[3]["average_from"] < reports[3]["first_step"] / 3
    assert (folder / "bias_-1.0.log").read_text().count("FOM") == 1

    fit = json.loads((folder / "fit.json").read_text())
    assert (fit["temperature"][0], fit["density"][0]) == pytest.approx((1, 1), rel=0.01)
    assert f"floating potential: {fit['floating_potential'][0]:.4g} ±" in printed
    rod.run("floats")
    assert fit["floating_potential"][0] == pytest.approx(report(rod, "floats")["potentials"][0]["mean"], rel=0.03)

    rod.tool("tuisku-sweep", *arguments, "--points", 2, "--set", "species.e.temperature=2")
    assert json.loads((folder / "fit.json").read_text())["temperature"][0] == pytest.approx(2, rel=0.01)
    assert (folder / "previous.1/bias_-1.0/history.csv").exists()
    assert json.loads((folder / "previous.1/fit.json").read_text()) == fit


def test_a_sweep_adds_its_bias_to_a_sine_and_has_the_other_conductors(rod):
    sine = "conductors.rod.potential={sine: {amplitude: 1, frequency: 0.00125}}"
    tip = "conductors.tip={wire: {from: [1, 1, -1], to: [1, 1, 2], radius: 0.1}, potential: -2}"
    rod.deck.write_text(ROD.replace("radius: 1.2", "radius: 1"))
    settings = [
        part for word in (sine, tip, "time={dt: 20, steps: 800}", "allow=[box, wire]") for part in ("--set", word)
    ]
    printed = rod.tool(
        "tuisku-sweep", "deck.yaml", "rod", -2, 2, "--points", 2, "--program", rod.path, *settings, status=2
    )
    assert "2  left out, since the run is not valid. Warning (boltzmann)" in printed
    (row,) = csv.DictReader((rod.directory / "deck.sweep/iv.csv").open())
    assert float(row["current.e"]) == pytest.approx(-THERMAL / 1.2 * math.exp(-2) * np.i0(1), rel=0.02)
    assert [float(row[name]) for name in ("potential", "tip.potential")] == pytest.approx([-2, -2])
    assert float(row["tip.current"]) < 0


def test_the_fit_leaves_out_what_drifts_and_needs_a_current_of_each_sign():
    deck = {
        "units": "normalized",
        "walls": {"x": {"potential": 0, "particles": "open"}},
        "species": {"e": {"charge": -1, "mass": 1, "density": 1}},
    }

    def fit(*rows):
        points = [Point(v, v, {"e": (-math.exp(v), 1e-4)}, (net, 0.01), drifting) for v, net, drifting in rows]
        return Curve(points, {"deck": deck, "conductors": []}, "p").fit()

    assert fit((-3, 1, False), (-2, -1, False)).floating_potential
    for second in ((-2, 0, False), (-2, -0.01, False), (-2, -1, True)):
        assert fit((-3, 1, False), second).floating_potential is None
    assert fit((-3, 1, False), (-2, -1, True)).temperature is None


def test_the_fit_knows_si_units_a_raised_plasma_and_its_own_errors():
    deck = {
        "units": "si",
        "walls": {"x": {"potential": 10, "particles": "open"}, "y": "periodic"},
        "species": {"e": {"charge": -1, "mass": 1, "density": 1e15}, "i": {"charge": 1, "mass": 1836, "density": 1e15}},
    }
    random, fits = np.random.default_rng(2), []
    for _ in range(200):
        points = []
        for volts in np.linspace(2, 14, 7):
            x = (volts - 10) / 2
            true = 1.602e-19 * 1e15 * 1e-4 * 236618 * (math.exp(x) if x < 0 else 1 + x)
            e, i = -true * random.normal(1, 0.03), 3e-4
            points.append(Point(volts, volts, {"e": (e, 0.03 * true), "i": (i, 0)}, (e + i, 0.03 * true), False))
        fit = Curve(points, {"deck": deck, "conductors": [{"name": "p", "area": 1e-4}]}, "p").fit()
        fits.append([fit.temperature, fit.density, fit.floating_potential])
    values, errors = np.transpose(fits)
    assert values.mean(axis=1) == pytest.approx([2, 1e15, 10 + 2 * math.log(3e-4 / 3.7906e-3)], rel=0.01)
    assert errors.mean(axis=1) == pytest.approx(values.std(axis=1), rel=0.3)
