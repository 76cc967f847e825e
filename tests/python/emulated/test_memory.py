"""The most memory that the emulated GPU holds, beside the dry run's estimate."""

import pytest
from outputs import plan_file, report

DECK = """
units: normalized
allow: all
grid: {cells: [24, 16, 16], size: [24, 16, 16]}
walls: {x: &open {potential: 0, particles: open}, y: *open, z: *open}
time: {dt: 0.8, steps: 6}
species:
  electrons: {charge: -1, mass: 1, density: 1, temperature: 1, particles_per_cell: 32}
  ions: {charge: 1, mass: 100, density: 1, temperature: 0.1, particles_per_cell: 32}
solver: {tolerance: 1.0e-4, gauss_every: 4}
output: {history_every: 6}
"""
BODY = "conductors.body={sphere: {center: [7, 8, 8], radius: 3}, potential: floating}"
CASES = {
    "wake": [BODY, "species.ions.drift=[1.5, 0, 0]", "species.electrons.drift=[1.5, 0, 0]"],
    "plate": ["conductors.plate={box: {low: [11.5, 1, 1], high: [12.5, 15, 15]}, potential: 10}"],
    "empty start": [
        "species={beam: {charge: 1, mass: 1000, density: 1, temperature: 1, drift: [6, 0, 0], particles_per_cell: 64}}",
        "species.beam.fill=false",
    ],
    "large matrix": ["species={}", "conductors.body={box: {low: [1, 1, 1], high: [23, 15, 15]}, potential: 1}"],
    "all output": ["time.steps=2", *(f"output.{kind}_every=2" for kind in ("fields", "particles", "checkpoint"))],
}


@pytest.mark.parametrize(("case", "ranks"), [*((case, 1) for case in CASES), ("wake", 2)])
def test_the_peak_is_within_a_tenth_of_the_estimate(program, case, ranks):
    program.deck.write_text(DECK)
    program.run("out", *CASES[case], "--dry-run", "--plan", "plan.json", ranks=ranks)
    estimate = plan_file(program)["bytes"]
    program.run("out", *CASES[case], ranks=ranks)
    peak = report(program, "out")["peak_device_bytes"]
    print(f"{case} on {ranks}: {peak / estimate:.3f} of {estimate / 1e6:.1f} MB")
    assert peak == pytest.approx(estimate, rel=0.1)
