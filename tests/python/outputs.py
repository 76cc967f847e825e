"""What tests read of a run's output, and how they compare it."""

import json
import time

import h5py
import numpy as np
from tuisku import Results


def history(program, output):
    return (program.directory / output / "history.csv").read_text(encoding="utf-8")


def report(program, output="out"):
    return json.loads((program.directory / output / "report.json").read_bytes())


def plan_file(program):
    return json.loads((program.directory / "plan.json").read_bytes())


def assert_alike(found, expected):
    """As two layouts agree: to a hundred times the solver's tolerance."""
    assert found.keys() == expected.keys()
    for name in expected.keys() - {"iterations", "residual"}:
        np.testing.assert_allclose(
            found[name], expected[name], atol=1e-9 * abs(expected[name]).max(), rtol=0, err_msg=name
        )


def wait_until(condition, process):
    deadline = time.monotonic() + 60
    while not condition():
        assert process.poll() is None, process.stdout.read()
        assert time.monotonic() < deadline
        time.sleep(0.0002)


def datasets(path):
    found = {}
    with h5py.File(path) as file:
        file.visititems(lambda name, item: found.update({name: item[...]}) if isinstance(item, h5py.Dataset) else None)
    return found


def planned(program, *words):
    log = program.run("out", *words, "allow=all", "--dry-run", "--plan", "plan.json")
    warnings = plan_file(program)["warnings"]
    assert all(f"Warning ({warning['name']}): {warning['message']}" in log for warning in warnings)
    return [warning["name"] for warning in warnings]


def columns(program, output="out"):
    return Results(program.directory / output).history
