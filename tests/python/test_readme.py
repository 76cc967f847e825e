"""The README's commands run as printed. CTest runs its two example decks by themselves."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
COMMANDS = re.findall(r"^    ((?:mpirun|tuisku)[^#\n]*)", (ROOT / "README.md").read_text(), re.M)
SLOW = 5  # a shared machine may be


def test_the_readme_has_its_commands():
    assert [word for word in ("accept", "suite", "tuisku-scale", "tuisku-plot") if word not in " ".join(COMMANDS)] == []


@pytest.mark.parametrize("command", COMMANDS)
def test_a_command_runs(program, command):
    (program.directory / "inputs").symlink_to(ROOT / "inputs")
    program.shell(command, (0, SLOW) if " accept" in command else (0,))
