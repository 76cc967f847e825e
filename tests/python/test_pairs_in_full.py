"""Each shortcut beside each feature, against the plain model or an independent value."""

import functools
import math

import pairs
import pytest
from program import Program
from scipy.special import erfcx

# The first keep a Maxwellian as it is, and test_collisions.py has their rates with unequal weights.
UNSEEN = ("Coulomb pairs", "initial potentials", "thinning")


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    program = pairs.prepare(Program(tmp_path_factory.mktemp("plain")))

    @functools.cache
    def means(feature):
        program.run("out", *pairs.FEATURES.get(feature, []), "--strict")
        return pairs.means_of(program, "out")

    return means


def means_with(program, shortcut, feature):
    pairs.prepare(program).run("out", *pairs.SHORTCUTS[shortcut], *pairs.FEATURES[feature], "--strict")
    return pairs.means_of(program, "out")


def differing(one, other, share, errors):
    """A current counts beside those of the ions, a potential beside the temperature, and a force beside the drag."""
    found = {}
    for name in one.keys() & other.keys() - {"probe.circuit_power"}:
        scale = max(abs(one[name]["mean"]), 1 if "potential" in name else one["grain.current.i"]["mean"] / 2)
        scale = one["probe.force_y"]["mean"] if "force" in name or "torque" in name else scale
        noise = math.hypot(one[name]["error"], other[name]["error"])
        if abs(one[name]["mean"] - other[name]["mean"]) > share * scale + errors * noise:
            found[name] = one[name]["mean"], other[name]["mean"], noise
    return found


@pytest.mark.parametrize("feature", [name for name in pairs.FEATURES if name not in UNSEEN])
def test_a_feature_changes_the_answer(plain, feature):
    assert differing(plain(feature), plain(None), 0.04, 2)


@pytest.mark.parametrize("feature", ["initial potentials", "thinning"])
def test_a_steady_state_forgets_its_start_and_its_weights(plain, feature):
    assert differing(plain(feature), plain(None), 0.04, 2) == {}


@pytest.mark.parametrize(("shortcut", "feature"), pairs.of_kind(lambda kind: kind == pairs.PLAIN))
def test_a_shortcut_gives_the_plain_answer(program, plain, shortcut, feature):
    means = means_with(program, shortcut, feature)
    assert means.keys() == plain(feature).keys()
    if (shortcut, feature) == ("Boltzmann species", "no fixed wall"):  # only they give the potential a level
        means = {name: mean for name, mean in means.items() if "potential" not in name}
    limits = (1e-9, 0) if shortcut == "sparse history" else (0.04, 2)
    assert differing(plain(feature), means, *limits) == {}


@pytest.mark.parametrize(("shortcut", "feature"), pairs.of_kind(lambda kind: kind == pairs.ORBITS))
def test_a_wire_collects_the_orbital_limit(program, shortcut, feature):
    means = {name: mean["mean"] for name, mean in means_with(program, shortcut, feature).items()}
    thermal = pairs.thermal_current(pairs.WIRE_RADIUS) * (2 if feature == "arrays" else 1)
    for name in ("probe", "grain"):
        depth = -means.get(f"{name}.potential", -2)
        assert means[f"{name}.current.e"] == pytest.approx(-thermal * math.exp(-depth), rel=0.07)
        attracted = 2 * math.sqrt(depth / math.pi) + erfcx(math.sqrt(depth))
        assert means[f"{name}.current.i"] == pytest.approx(thermal / 8 * attracted, rel=0.07)


@pytest.mark.parametrize(("shortcut", "feature"), pairs.of_kind(lambda kind: kind == pairs.RESOLVED))
def test_a_wire_draws_the_ions_that_a_resolved_cylinder_does(program, shortcut, feature):
    wires = means_with(program, shortcut, feature)
    program.run("fine", *pairs.CYLINDERS, *pairs.FEATURES[feature])
    cylinders = pairs.means_of(program, "fine")
    for name in wires.keys() & {"probe.current.i", "grain.current.i", "probe.force_y"}:
        assert wires[name]["mean"] == pytest.approx(cylinders[name]["mean"], rel=0.07), name
