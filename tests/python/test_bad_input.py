"""Bad input on several ranks: it is told once, and no rank is left waiting or allocates for it."""

import struct

import pytest

SPHERE = "conductors.probe={sphere: {center: [0, 6, 5], radius: 4}, potential: 1}"


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--no-such-flag"], "--no-such-flag"),
        (["--memory", "nan"], "--memory"),
        (["grid.size.0=-1"], "expected a number above 0"),
        (["conductors.probe={stl: {file: absent.stl}, potential: 1}"], "absent.stl: cannot read"),
        (["conductors.probe={stl: {file: deck.yaml}, potential: 1}"], "has no triangles"),
        ([SPHERE], "crosses that of"),
        (["parallel.ranks=[2, 1, 1]"], "makes 2 blocks, and the job has 3 ranks"),
        (["growth.factor=1000000", "species.electrons.particles_per_cell=9999"], "too little memory"),
        (["grid.cells=[4800, 4000, 3600]", "conductors={}"], "too little memory"),
        (["grid.cells=[9600, 8000, 7200]"], "probe: needs more than 16000000 surface points"),
        (["grid.cells=[120000, 100000, 90000]"], "probe: spans more than about 14,000 cells"),
        (
            [
                "grid.cells=[300, 250, 225]",
                "conductors.grain={sphere: {center: [0, 6, 5.5], radius: 4}, potential: 1}",
                "conductors.probe.sphere={center: [0, 6, 5.5], radius: 3.5}",
                "species={}",
            ],
            "too little memory",
        ),
    ],
)
def test_it_is_told_once(program, words, message):
    log = program.run("out", *words, ranks=3, status=1, SLURM_MEM_PER_NODE="30000")
    assert sum(message in line for line in log.splitlines()) == 1


@pytest.mark.parametrize(
    ("name", "triangles", "message"),
    [
        ("deck.yaml", 10**5, "larger than the limit of"),
        ("body.stl", 5 * 10**6 + 1, "has more than 5000000 triangles"),
        ("body.stl", 10**9, "larger than the limit of 1500000000 bytes"),
    ],
)
def test_a_file_past_a_limit_is_refused(program, name, triangles, message):
    with (program.directory / name).open("wb") as file:
        file.write(struct.pack("<80xI", triangles))
        file.truncate(84 + 50 * triangles)  # a hole, which takes no disk
    assert message in program.run("out", "conductors.probe={stl: {file: body.stl}, potential: 1}", status=1)
