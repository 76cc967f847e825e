"""Seeded random decks combine shortcuts and features, in range or not. Whatever they print must be right."""

import math
import os
import random
import subprocess

import pairs
import pytest
from outputs import report

SEEDS = range(int(os.environ.get("RANDOM_DECKS", "32")))
NOT_MAXWELLIAN = {"ionization", "drives", "magnetic field", "no fixed wall", "kappa", "motion"}
NOT_MAXWELLIAN |= {"magnets", "dielectrics", "sources", "profiles"}
RARE = ["kappa", "motion", "forces", "magnets", "dielectrics", "sources", "profiles", "initial potentials", "thinning"]
SHADED = 0.925
"""What an array's four cylinders leave each other of the electrons, with 48 particles a cell."""


def random_words(seed):
    chance = random.Random(seed)
    shortcuts = [name for name in pairs.SHORTCUTS if chance.random() < 0.22]
    common = [name for name in pairs.FEATURES if name not in RARE]
    features = [name for name in common if chance.random() < (0.1 if name in NOT_MAXWELLIAN else 0.3)]
    features += [name for name in RARE if random.Random(f"{name} {seed}").random() < 0.07]
    density = chance.choice([0.1, 1, 1, 10, 40])
    words = [word for name in shortcuts for word in pairs.SHORTCUTS[name]]
    words += [word for name in features for word in pairs.FEATURES[name]]
    words += [
        f"species.{name}.{key}={value}"
        for name in "ei"
        for key, value in (("density", density), ("particles_per_cell", chance.choice([4, 12, 24, 48])))
    ]
    step = chance.choice(["auto", "auto", "auto", 0.3, 1, 2])
    words += [f"seed={seed}", f"species.i.temperature={chance.choice([0.3, 1, 1, 2])}"]
    charging = "auto" if "faster charging" in shortcuts else 1
    return (
        [*words, f"time={{dt: {step}, steps: 800, charging_speedup: {charging}}}", "output.history_every=20"],
        shortcuts,
        features,
    )


def test_a_random_deck_is_right_or_says_why_not(program):
    pairs.prepare(program)
    compared = 0
    for seed in SEEDS:
        words, shortcuts, features = random_words(seed)
        run = subprocess.run(program.command(seed, *words), cwd=program.directory, capture_output=True, text=True)
        if run.returncode != 0:
            assert any(
                cause in run.stderr
                for cause in ("may be over 10 % wrong", "model: boltzmann", "is a wire", "in an array", "is unstable")
            ), (run.stderr, words)
            continue
        result, means = report(program, str(seed)), pairs.means_of(program, str(seed))
        thermal = pairs.thermal_current(pairs.WIRE_RADIUS if "thin wires" in shortcuts else pairs.RADIUS)
        thermal *= result["deck"]["species"]["e"]["density"] * math.prod(result["deck"]["array"])
        thermal *= SHADED if "arrays" in features and "thin wires" not in shortcuts else 1
        for name in ("probe", "grain") if NOT_MAXWELLIAN.isdisjoint(features) else ():
            potential = means.get(f"{name}.surface_potential") or means.get(
                f"{name}.potential", {"mean": -2, "error": 0}
            )
            current = means[f"{name}.current.e"]
            if current["mean"] is None or potential["mean"] is None or potential["mean"] > 0:
                continue
            compared += 1
            expected = -thermal * math.exp(potential["mean"])
            assert current["mean"] == pytest.approx(expected, abs=-0.1 * expected + 2 * current["error"]), (seed, words)
    assert compared >= len(SEEDS) / 4
