"""Every value that a shipped deck is checked against comes from a script here, or from a named source."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

ROOT = Path(__file__).parents[2]
OF_OTHER_RUNS = {"argon", "helium", "sheath_1", "finite_needle", "wire_in_gas"}  # docs/validation.md says whose


def test_the_scripts_give_the_decks_values():
    computed = {}
    for script in (ROOT / "scripts/references").glob("[a-z]*.py"):
        for deck, values in json.loads(subprocess.check_output([sys.executable, script])).items():
            computed |= {(deck, name): value for name, value in values.items()}
    expected = {
        (path.stem, check["name"]): pytest.approx(float(check["expected"]), rel=float(check["tolerance"]) / 5, abs=0)
        for path in (ROOT / "inputs").rglob("*.yaml")
        for check in yaml.safe_load(path.read_text(encoding="utf-8")).get("checks", [])
        if "expected" in check and path.stem not in OF_OTHER_RUNS
    }
    assert computed == expected
