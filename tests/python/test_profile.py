"""The profiler, in Tuisku and in tests/profiler/guest.cpp, and what it shows of Tuisku's labels and steps."""

import json
import os
import re
import shutil
from pathlib import Path

import pytest
from program import Program

BIN = Path(os.environ["TUISKU"]).parent
LIBRARY = BIN.parent / "lib" / "libtuisku_profiler.so"
LOADED = {"KOKKOS_PROFILE_LIBRARY": str(LIBRARY)}  # the name that Kokkos 3.4 and 4 both know
# "[unlabeled]" is the scratch memory of Kokkos' threads. A view without a label would show as "".
KOKKOS_OWN = r"Kokkos(Blas|Lapack|Sparse)?::.*|\[unlabeled\]"
OUTPUTS = [f"output.{name}_every=12" for name in ("fields", "particles", "checkpoint")]
ARRAY = ["array=[1, 2, 1]", "conductors={grain: {sphere: {center: [0, 3, 5], radius: 1.4}, potential: floating}}"]


def read(directory, name="profile"):
    return json.loads((directory / f"{name}.json").read_text(encoding="utf-8"))


def named(rows):
    return {row["name"]: row for row in rows}


def spread(value):
    return [value[which] for which in ("min", "mean", "max", "max_rank")]


def guest(program, actions, ranks=0, **environment):
    """With no ranks, the guest that is not even linked to MPI."""
    command = [os.environ["MPIEXEC"], "-n", str(ranks), BIN / "guest_mpi"] if ranks else [BIN / "guest"]
    return program.call([*command, *actions.split()], **LOADED, **environment)


def bad_labels(profile):
    """Those that are neither `tuisku::NAME::…` nor Kokkos' own. A region may be a bare `tuisku::NAME`."""
    rules = {"regions": r"tuisku(::\w+)+", "kernels": r"tuisku(::\w+){2,}", "memory": r"tuisku(::\w+){2,}"}
    return {
        row["name"]
        for kind, rule in rules.items()
        for row in profile[kind]
        if not re.fullmatch(f"{rule}|{KOKKOS_OWN}", row["name"])
    }


def in_steps(events, first):
    """What happened inside the steps from the `first` on, on any rank."""
    for pid in {event["pid"] for event in events}:
        own = [event for event in events if event["pid"] == pid and "ts" in event]
        for step in [event for event in own if event["name"] == "tuisku::step"][first:]:
            yield from (event for event in own if step["ts"] <= event["ts"] < step["ts"] + step["dur"])


def to_host(events):
    """On a CPU there is only one space, and the host's side of a copy is the one that is no view of Tuisku's."""
    return [
        event
        for event in events
        if event.get("cat") == "copy"
        and event["args"]["space"] == "Host"
        and (event["args"]["source_space"] != "Host" or not event["name"].startswith("tuisku::"))
    ]


@pytest.fixture(scope="module")
def profiled(tmp_path_factory):
    program = Program(tmp_path_factory.mktemp("profiled"))
    program.log = program.run("out", "--profile", *OUTPUTS, ranks=2, TUISKU_PROFILE_EVENTS="300000")
    program.profile = read(program.directory / "out")
    program.events = read(program.directory / "out", "trace")["traceEvents"]
    return program


def test_a_run_prints_a_table_and_still_ends_with_its_figure(profiled):
    assert re.search(r"tuisku::step +24 ", profiled.log)
    assert profiled.log.splitlines()[-1].startswith("FOM: ")
    assert sorted(path.name for path in profiled.directory.rglob("*.json")) == [
        "profile.json",
        "report.json",
        "trace.json",
    ]


def test_a_run_declares_its_metadata(profiled):
    metadata, report = profiled.profile["metadata"], read(profiled.directory / "out", "report")
    assert json.loads(metadata["tuisku.deck"]) == report["deck"]
    assert metadata["tuisku.commit"] == report["provenance"]["commit"]
    assert (metadata["tuisku.rank"], metadata["tuisku.ranks"]) == ("0", "2")


def test_every_label_is_hierarchical(profiled, program):
    program.run("out", "--profile", "--restart", *ARRAY, *OUTPUTS, "time.steps=2", ranks=2)
    program.run("out", "--profile", "--restart", *ARRAY, *OUTPUTS, "time.steps=3")
    program.run("explicit", "--profile", "scheme=explicit", "time.steps=4")
    program.call([program.path, "bench", "--n", "16", "--profile"])
    checks = {check["name"] for check in read(program.directory / "bench.out", "report")["checks"]}
    assert {"orbits work identity", "orbits particle count"} <= checks
    out = program.directory / "out"
    profiles = [profiled.profile, read(out, "profile.1")]
    profiles += [read(program.directory / name) for name in ("out", "explicit", "bench.out")]
    seen = {row["name"] for profile in profiles for row in profile["kernels"] + profile["memory"]}
    for part in ("particles::inject", "capacitance::fill", "array::potentials", "listing::copy", "migration::out"):
        assert f"tuisku::{part}" in seen
    assert [bad_labels(profile) for profile in profiles] == [set()] * 5


def test_a_steady_step_allocates_nothing_and_copies_no_field_to_the_host(profiled):
    assert [rank["dropped"] for rank in profiled.profile["traced"]] == [0, 0]
    steady = list(in_steps(profiled.events, 12))
    assert sum(event["name"] == "tuisku::step" for event in steady) == 2 * 12
    assert [event for event in steady if event["cat"] == "allocation"] == []
    # Dot products, counts and charges do come to the host, but are far smaller than a rank's half of a field.
    field_bytes = 8 * 12 * 10 * 9 // 2
    assert 0 < max(event["args"]["bytes"] for event in to_host(steady)) < field_bytes / 8
    # The same questions find the set-up's allocations, and the fields that the output reads.
    assert any(event.get("cat") == "allocation" for event in profiled.events)
    assert max(event["args"]["bytes"] for event in to_host(profiled.events)) >= field_bytes


def test_profiles_move_aside_and_only_a_run_that_asks_writes_one(program):
    out = program.directory / "out"
    program.run("out", "--profile", "time.steps=1", "time.average_from=0")
    program.run("out", "--profile", "--dry-run")
    assert sorted(program.directory.rglob("profile*")) == [out / "profile.json"]
    program.run("out", "time.steps=1", "time.average_from=0")
    assert sorted(program.directory.rglob("profile*")) == [out / "previous.1" / "profile.json"]
    assert (out / "previous.1" / "trace.json").exists()


def test_a_program_without_its_library_refuses_the_flag(program):
    (program.directory / "bin").mkdir()
    program.path = shutil.copy(program.path, program.directory / "bin")
    assert "Kokkos has not loaded" in program.run("out", "--profile", status=1)


def test_a_program_without_mpi(program):
    assert "guest::kept" in guest(program, "kokkos work end_kokkos")
    profile = read(program.directory)
    kernels, memory, work = named(profile["kernels"]), named(profile["memory"]), profile["regions"][0]
    assert [kernels[f"guest::{name}"]["kind"] for name in ("each", "sum", "scan")] == ["for", "reduce", "scan"]
    assert 0 < work["self_seconds"]["max"] < work["seconds"]["max"]
    # Kokkos adds a header to each view.
    for name, peak, at_peak in [("kept", 1e6, 1e6), ("brief", 5e6, 5e6), ("late", 4e6, 0)]:
        assert memory[f"guest::{name}"]["peak_bytes"]["max"] == pytest.approx(peak, abs=1000)
        assert memory[f"guest::{name}"]["bytes_at_peak"]["max"] == pytest.approx(at_peak, abs=1000)
    assert profile["spaces"][0]["peak_bytes"]["max"] == pytest.approx(6e6, rel=0.01)
    copies = [(row["source"], row["name"], row["bytes"]["max"]) for row in profile["copies"]]
    assert copies == [("guest::kept", "guest::host", 500)]
    assert named(profile["fills"])["guest::late"]["bytes"]["max"] == 4e6


@pytest.mark.parametrize("actions", ["mpi kokkos work end_kokkos end_mpi", "kokkos mpi work end_mpi end_kokkos"])
def test_ranks_are_merged_whichever_ends_first(program, actions):
    assert guest(program, actions, ranks=3, TUISKU_PROFILE_RANKS="2").count("The profile of") == 1
    profile = read(program.directory)
    kernels = named(profile["kernels"])
    assert spread(kernels["guest::each"]["calls"]) == [1, 2, 3, 2]
    assert spread(kernels["guest::second_rank"]["calls"]) == [0, 1 / 3, 1, 1]
    assert profile["metadata"]["guest.rank"] == "0"
    events = read(program.directory, "trace")["traceEvents"]
    assert [event["pid"] for event in events if event["name"] == "guest::each"] == [1, 2, 2]


def test_a_rank_that_never_comes_hangs_nothing(program):
    log = guest(program, "kokkos mpi work_on_root end_mpi end_kokkos", ranks=2, TUISKU_PROFILE_WAIT="1")
    assert "Not all ranks could be merged" in log
    assert len(list(program.directory.glob("profile.*.json"))) == 2


def test_odd_labels_are_escaped_and_fail_the_label_check(program):
    guest(program, "kokkos misbehave end_kokkos")
    odd = {'a "quote", a \\, a\nline, {Ö} and \ufffd', "never closed", "plain", "guest::thread"}
    assert bad_labels(read(program.directory)) == odd
    assert odd <= {event["name"] for event in read(program.directory, "trace")["traceEvents"]}


def test_labels_and_traces_are_bounded(program):
    log = guest(program, "mpi kokkos name_anew end_kokkos end_mpi", ranks=3, TUISKU_PROFILE_EVENTS="50")
    assert "The trace is cut after 50 events" in log and "rows are left out" in log
    profile, events = read(program.directory), read(program.directory, "trace")["traceEvents"]
    assert len(profile["kernels"]) <= 8192
    assert named(profile["kernels"])["(other labels)"]["calls"]["min"] >= 5000 - 4096
    assert len(events) == 3 * 52 and sum(event.get("cat") == "cut" for event in events) == 3


def test_bad_settings_are_named_and_do_not_stop_the_program(program):
    log = guest(program, "kokkos work end_kokkos", TUISKU_PROFILE_EVENTS="many", TUISKU_PROFILE_DIR=str(program.deck))
    assert "TUISKU_PROFILE_EVENTS is not a whole number" in log
    assert "profile.json: cannot write: Not a directory" in log
