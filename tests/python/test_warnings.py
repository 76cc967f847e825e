"""A run knows its range: warnings before and during it, --strict, and the step and length that it chooses."""

import os

import pytest
from outputs import planned, report

CALM = """
units: normalized
grid: {cells: [12, 1, 1], size: [12, 1, 1]}
walls: {x: {potential: 0, particles: open}}
time: {dt: 0.5, steps: 40}
species:
  e: {charge: -1, mass: 1, density: 1, temperature: 1, particles_per_cell: 100}
  i: {charge: 1, mass: 4, density: 1, temperature: 1, particles_per_cell: 100}
"""
CUBE = ["grid={cells: [12, 12, 12], size: [12, 12, 12]}", "walls.y={potential: 0, particles: open}"]
BALL = "conductors.p={sphere: {center: [120, 120, 120], radius: 60}, potential: -1}"
ROD = "conductors.p={cylinder: {from: [6, 6, -1], to: [6, 6, 13], radius: 3}, potential: 0}"
FLOW = ["magnetic_field=[0, 0, 0.5]", "species.e.drift=[0.2, 0, 0]", "species.i.drift=[0.2, 0, 0]"]
FEW = ["species.e.particles_per_cell=4", "species.i.particles_per_cell=4"]


@pytest.fixture
def calm(program):
    program.deck.write_text(CALM)
    return program


def test_a_deck_in_range_has_no_warning_even_when_strict(calm):
    assert "Warning" not in calm.run("out", "--strict")
    assert report(calm)["warnings"] == []


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("step", ["time.dt=2"]),
        ("step", ["scheme=explicit", "time.dt=1"]),
        ("step", ["time.dt=1", "species.e.perturbation={amplitude: 0.1, mode: [1, 0, 0]}"]),
        ("step", ["walls.x_high={potential: -1}", "magnetic_field=[0, 0, 4]", "time.dt=0.7"]),
        ("noise", ["grid.size=[120, 1, 1]", "time.dt=5", "walls.x_high={potential: -1}"]),
        ("noise", [*FEW, "walls.x_high={potential: -5}"]),
        ("unsettled", ["time.steps=5", "walls.x_high={potential: -1}"]),
        ("clipped", [*CUBE, "conductors.p={sphere: {center: [1, 6, 6], radius: 3}, potential: 0}"]),
        (
            "wire",
            [
                *CUBE,
                "magnetic_field=[0, 0, 1]",
                "conductors.p={wire: {from: [4, 6, 6], to: [8, 6, 6], radius: 0.2}, potential: 3}",
            ],
        ),
        ("resolution", [*CUBE, "conductors.p={sphere: {center: [6, 6, 6], radius: 0.8}, potential: 0}"]),
        ("step", [*CUBE, "grid.size=[240, 240, 240]", "time.dt=18", BALL]),
        ("noise", [*CUBE, *FEW, "walls={}", "grid.size=[120, 120, 120]", "species.e.loading=random"]),
        ("motion", [*CUBE, ROD, "electric_field=[0, 0, 0.1]"]),
        ("motion", [*CUBE, ROD, *FLOW, "electric_field=[0, 0, 0]"]),
    ],
)
def test_a_dry_run_warns(calm, name, words):
    assert planned(calm, *words) == [name]


def stl_of_boxes(*boxes):
    facets = ""
    for low, high in boxes:
        for axis in range(3):
            for side in (low, high):
                u, v = (axis + 1) % 3, (axis + 2) % 3
                corners = [
                    {axis: side[axis], u: a[u], v: b[v]}
                    for a, b in ((low, low), (high, low), (high, high), (low, high))
                ]
                for triangle in (corners[:3], [corners[0], *corners[2:]]):
                    vertices = "".join(f"vertex {x[0]} {x[1]} {x[2]}\n" for x in triangle)
                    facets += f"facet normal 0 0 0\nouter loop\n{vertices}endloop\nendfacet\n"
    return f"solid s\n{facets}endsolid s\n"


@pytest.mark.parametrize(
    ("part", "names"), [(((6, 5.9, 5.9), (11, 6.05, 6.05)), ["resolution"]), (((6, 4, 5.9), (11, 8, 6)), [])]
)
def test_a_boom_that_the_grid_misses_is_named_and_a_thin_panel_is_not(calm, part, names):
    (calm.directory / "body.stl").write_text(stl_of_boxes(((2, 4, 4), (6, 8, 8)), part))
    assert planned(calm, *CUBE, "conductors.p={stl: {file: body.stl}, potential: 0}") == names


def test_a_deck_out_of_range_is_refused_unless_it_allows_that_and_strict_overrides_it(calm):
    log = calm.run("out", "time.dt=2", "allow=[noise]", status=1, ranks=2)
    assert "use a time.dt of 1.5 or less" in log and "--set 'allow=[noise, step]'" in log
    (warning,) = report(calm)["warnings"]
    assert (warning["value"], warning["limit"], report(calm)["status"]) == (2, 1.5, "error")
    calm.run("out", "time.dt=2", "--dry-run", status=1)
    assert "Warning (step)" in calm.run("out", "time.dt=2", "allow=[step]")
    assert report(calm)["warnings"] == [warning]
    calm.run("out", "time.dt=2", "allow=all", "--strict", "--dry-run", status=2)
    calm.run("out", "time.dt=2", "allow=all", "--strict", status=2, ranks=2)
    assert [report(calm)[key] for key in ("status", "steps", "warnings")] == ["invalid", 0, [warning]]
    assert "'step'" in calm.run("out", "allow=[stepp]", status=1)


def test_each_slip_of_a_unit_is_named(program):
    program.deck.write_text("""
grid: {cells: [20, 10, 1], size: [0.02, 0.01, 1]}
walls: {x_low: {potential: {sine: {amplitude: 5, frequency: 27.12}}}, x_high: {potential: 0}}
time: {steps: 100}
species:
  e: {charge: -1, mass: 1, density: 1.0e+13, temperature: 2}
  He+: {charge: 1, mass: 4, density: 1.0e+13, temperature: 0.03}
gases: {He: {mass: 7296, density: 1.0e+19, temperature: 77}}
collisions: [{species: He+, gas: He}]
conductors: {p: {box: {low: [0.008, 0.003, -1], high: [0.012, 0.007, 2]}, potential: 0,
                 coating: {thickness: 0.05, permittivity: 2}}}
""")
    slips = [line for line in program.run("out", status=1).splitlines() if line.startswith("Warning (units)")]
    names = ["gases.He.temperature", "species.He+.mass", "conductors.p.coating.thickness", "not MHz"]
    assert all(name in line for name, line in zip(names, slips, strict=True))


@pytest.mark.skipif("sanitize" in os.environ["TUISKU"], reason="the sanitizer maps terabytes")
def test_a_shells_limit_on_memory_is_met_with_a_report(calm):
    command = calm.command(
        "out",
        "grid={cells: [1.0e+6, 1, 1], size: [1.0e+6, 1, 1]}",
        "species.e.particles_per_cell=20",
        "species.i.particles_per_cell=20",
    )
    assert "ulimit" in calm.call(["bash", "-c", 'ulimit -v 2000000 && exec "$@"', "-", *command], status=1)
    assert "too little memory" in report(calm)["message"]


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("heating", [*FEW, "walls={}", "scheme=explicit", "time={dt: 0.8, steps: 3000}"]),
        (
            "momentum",
            [
                *FEW,
                "walls={}",
                "grid={cells: [96, 1, 1], size: [96, 1, 1]}",
                "species.i.mass=900",
                "species.i.drift=[0.1, 0, 0]",
                "species.e.drift=[0.1, 0, 0]",
                "time.steps=6000",
            ],
        ),
        ("emptying", ["walls={x: {potential: 0}}", "time.steps=200"]),
    ],
)
def test_a_run_warns_of_what_it_sees_also_across_a_restart(calm, name, words):
    words = [*words, "output.history_every=50"]
    assert name not in planned(calm, *words)
    assert f"Warning ({name})" in calm.run("out", *words, "--restart", status=2)
    whole = report(calm)
    assert name in [warning["name"] for warning in whole["warnings"]]
    assert whole["steps"] == whole["deck"]["time"]["steps"] and all(mean["mean"] is None for mean in whole["currents"])
    calm.run("out", *words, "--restart", f"allow=[{name}, heating]")
    assert report(calm)["warnings"] == whole["warnings"]
    calm.run("strict", *words, "--strict", status=2, ranks=2)
    assert report(calm, "strict")["steps"] > 0


def test_auto_is_the_longest_step_without_a_warning_and_a_duration_sets_the_steps(calm):
    words = ["species.e.drift=[0.7, 0, 0]", "species.i.drift=[0.7, 0, 0]"]
    calm.run("out", *words, "time={dt: auto, duration: 50}", "--strict")
    time = report(calm)["deck"]["time"]
    assert time["dt"] * (time["steps"] - 1) < 50 <= time["dt"] * time["steps"]
    assert planned(calm, *words, f"time.dt={1.01 * time['dt']}") == ["step"]
    calm.run("out", "time.duration=3")
    assert report(calm)["steps"] == 6


@pytest.mark.parametrize(
    ("word", "message"),
    [
        ("time={dt: 1}", "time.steps: missing"),
        ("time={dt: 1, steps: 2, duration: 2}", "keep one of the two"),
        ("time={dt: 1.0e-9, duration: 1.0e+9}", "the limit is"),
        ("species.i.same_places_as=ee", "the nearest is 'e'"),
        ("species.i.same_places_as=i", "has this key too"),
    ],
)
def test_mistakes_of_the_time_and_the_places_are_named(calm, word, message):
    assert message in calm.run("out", word, status=1)


def test_a_restart_cannot_change_the_historys_columns(calm):
    calm.run("out", "--restart")
    assert "output.moments" in calm.run("out", "--restart", "output.moments=true", status=1)
