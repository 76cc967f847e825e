"""`tuisku tune`, and the runs that use its file. Which shape wins rests on timing, and is not tested."""

import json
from pathlib import Path

import pytest
from outputs import report

FORMAT_1 = Path(__file__).parent / "format_1/shapes.json"


@pytest.fixture
def shapes(program):
    program.environment["TUISKU_SHAPES"] = str(program.directory / "cache/shapes.json")
    return program.directory / "cache/shapes.json"


def test_tuning_checks_every_candidate_and_later_runs_use_its_file(program, shapes):
    shapes.parent.mkdir()
    shapes.write_bytes(FORMAT_1.read_bytes())
    others = json.loads(shapes.read_bytes())["shapes"]
    for _ in range(2):
        program.call([program.path, "tune", "stencil", "--n", "10"])
    checked = {check["name"].split("=")[1] for check in report(program, "tune.out")["checks"] if check["passed"]}
    assert checked == {"4", "8", "16", "32", "64", "4096"}
    stored = json.loads(shapes.read_bytes())
    *kept, own = stored["shapes"]
    assert (kept, own["kernel"], own["size"]) == (others, "stencil", 13**3)

    own["shape"] = {"band_rows": 4}
    stored["shapes"].append(own | {"kernel": "deposit", "size": 8, "shape": {"tile_cells": 16, "runs_per_thread": 999}})
    shapes.write_text(json.dumps(stored))
    program.run("out", "time.steps=4", "--restart")
    ran = {(entry["kernel"], entry["size"]): entry for entry in report(program, "out")["shapes"]}
    assert (ran["stencil", 15 * 13 * 12]["shape"], ran["stencil", 15 * 13 * 12]["source"]) == (own["shape"], "stored")
    assert ran["deposit", 7]["shape"] == {"tile_cells": 16, "runs_per_thread": 8, "deposits_from": 25}
    assert {entry["source"] for (kernel, _), entry in ran.items() if kernel == "symv_mixed"} == {"default"}
    assert "from step 4" in program.run("out", "--restart", TUISKU_SHAPES="")


@pytest.mark.parametrize(("kernel", "n", "stored"), [("symv", 300, "symv_single"), ("deposit", 256, "deposit")])
def test_the_other_kernels_are_searched_too(program, shapes, kernel, n, stored):
    program.call([program.path, "tune", kernel, "--n", str(n), "--precision", "single"])
    assert len({check["name"] for check in report(program, "tune.out")["checks"] if check["passed"]}) >= 6
    assert [entry["kernel"] for entry in json.loads(shapes.read_bytes())["shapes"]] == [stored]


def test_a_wrong_answer_stores_nothing(program, shapes):
    tool = str(Path(program.path).parents[1] / "tests/libspoiler.so")
    program.call([program.path, "tune", "symv", "--n", "300", "--precision", "single"], 2, KOKKOS_PROFILE_LIBRARY=tool)
    assert not shapes.exists()


def test_a_damaged_file_is_named_and_left_alone(program, shapes):
    shapes.parent.mkdir()
    shapes.write_text('{"format": 1, "shapes": [')
    assert f"{shapes}: is not a file of `tuisku tune`" in program.call([program.path, "tune"], status=1)
    assert shapes.read_text().endswith("[")
