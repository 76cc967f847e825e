"""Load balancing, in whole runs."""

import numpy as np
import pytest
from decks import CROWDED
from outputs import assert_alike, datasets, history, report
from tuisku import Results

# A block of metal fills three quarters of the box, and the plasma the rest.
BALANCED = "parallel.balance_every=10"
BEAM = """
units: normalized
grid: {cells: [4, 160, 4], size: [4, 160, 4]}
walls: {y: {potential: 0, particles: open}}
time: {dt: 1, steps: 130}
parallel: {balance_every: 5}
species:
  beam: {charge: 1, mass: 1, density: 1.0e-9, temperature: 0, drift: [0, -0.4, 0], particles_per_cell: 300, fill: false}
"""


@pytest.fixture
def crowded(program):
    program.deck.write_text(CROWDED)
    return program


def imbalance(program, output):
    particles = report(program, output)["over_ranks"]["particles"]
    return particles["max"] / particles["mean"]


def test_balancing_evens_the_particles_and_keeps_the_results(crowded):
    crowded.run("even", ranks=4)
    assert "The cuts moved 1 time." in crowded.run("balanced", BALANCED, ranks=4)
    assert imbalance(crowded, "even") > 3 and imbalance(crowded, "balanced") < 1.15
    assert report(crowded, "even")["balance"] == {"moves": 0, "cuts": [[0, 24, 48, 72, 96], [0, 12], [0, 1]]}
    assert_alike(*(Results(crowded.directory / run).history for run in ("balanced", "even")))


def test_the_cuts_go_ahead_of_a_beam_and_keep_up_after_a_restart(program):
    program.deck.write_text(BEAM)
    program.run("whole", ranks=4)
    assert imbalance(program, "whole") < 1.5 and 3 <= report(program, "whole")["balance"]["moves"] <= 8
    program.run("halves", "time.steps=60", "--restart", ranks=4)
    program.run("halves", "--restart", ranks=4)
    assert imbalance(program, "halves") < 1.5
    assert_alike(*(Results(program.directory / run).history for run in ("halves", "whole")))


def test_a_restart_keeps_the_cuts_only_while_it_balances(crowded):
    common = [BALANCED, "output.checkpoint_every=25"]
    crowded.run("whole", *common, ranks=2)
    for name, words, ranks in (("same", [], 2), ("off", ["parallel.balance_every=0"], 2), ("more", [], 3)):
        crowded.run(name, *common, "time.steps=45", ranks=2)
        assert "from step 45" in crowded.run(name, *common, *words, "--restart", ranks=ranks)
        assert_alike(*(Results(crowded.directory / run).history for run in (name, "whole")))
    assert history(crowded, "same") == history(crowded, "whole")
    assert report(crowded, "same")["balance"] == {**report(crowded, "whole")["balance"], "moves": 0}
    assert report(crowded, "off")["balance"]["cuts"][0] == [0, 48, 96]


def test_averages_and_surface_currents_survive_a_move_in_the_middle_of_a_run(crowded):
    crowded.run("even", ranks=2)
    crowded.run("late", "time.steps=9", "output.fields_every=9", "--restart", ranks=2)
    crowded.run("late", BALANCED, "--restart", ranks=2)
    assert report(crowded, "late")["balance"]["moves"] == 1
    found, expected = (datasets(crowded.directory / run / "openpmd/data_60.h5") for run in ("late", "even"))
    averages = [name for name in expected if "average" in name]
    assert any("average_current" in name for name in averages)
    for name in averages:
        np.testing.assert_allclose(found[name], expected[name], atol=1e-7 * abs(expected[name]).max(), err_msg=name)


@pytest.mark.parametrize("words", [["time.steps=3"], ["conductors={}"]], ids=["too short", "even"])
def test_the_cuts_stay_where_a_move_would_not_repay_its_cost(crowded, words):
    crowded.run("out", BALANCED, *words, ranks=2)
    assert report(crowded, "out")["balance"]["moves"] == 0
