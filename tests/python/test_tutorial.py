"""The tutorial's commands run as printed, and print what it quotes."""

import re
from pathlib import Path

from pytest import approx

TUTORIAL = (Path(__file__).parents[2] / "docs/tutorial.md").read_text()
CURRENT = r"probe\.current\.electrons: (\S+) ± (\S+) A"
CONVERGED = r"probe\.current\.electrons +(\S+) +(\S+)"


def test_the_tutorial_from_deck_to_converged_result(program):
    is_converged = False
    for kind, text in re.findall(r"^```(\w+)\n(.*?)\n```", TUTORIAL, re.M | re.S):
        if kind == "yaml":
            (program.directory / "first.yaml").write_text(text)
        elif kind == "sh":
            log = program.shell(text)
        elif quoted := re.match(CURRENT, text):
            assert float(re.search(CURRENT, log)[1]) == approx(float(quoted[1]), abs=4 * float(quoted[2]))
            assert "Warning" not in log
        elif quoted := re.search(CONVERGED, text):
            value, error = map(float, re.search(CONVERGED, log).groups())
            assert value == approx(float(quoted[1]), abs=float(quoted[2]))
            assert value == approx(-5.80e-5, abs=error) and error < 0.1 * abs(value)
            is_converged = True
        else:
            assert text in log
    assert is_converged
    for picture in ("currents.png", "mean_slices.png"):
        assert (program.directory / "first.out/plots" / picture).exists()
